import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Callout } from "../../components/Callout";
import { Checkboxes } from "../../components/Checkboxes";
import { CopyButton } from "../../components/CopyButton";
import { desktop } from "../../ipc/commands";
import { useCollections } from "../../state/overview";
import { Section, Setting } from "./Setting";
import "../../components/snippet.css";

export function Mcp({ library }: { library: string }) {
  const { data: command } = useQuery({ queryKey: ["command path"], queryFn: desktop.commandPath });
  const collections = useCollections();
  const [picked, setPicked] = useState(["default"]);
  const ticked = picked.filter((name) => collections.includes(name));
  const served = ticked.length > 0 ? ticked : collections.slice(0, 1);
  // The collections are named, so that the assistant gets the same ones when collections come and go.
  const flags = collections.every((name) => name === "default") ? [] : served.flatMap((name) => ["--collection", name]);
  const server = { command: command ?? "headwater", args: ["--library", library, "mcp", ...flags] };
  const snippet = JSON.stringify({ mcpServers: { headwater: server } }, null, 2);
  return (
    <Section title="MCP">
      <Setting
        title="Let an assistant use this library"
        text="Paste this into the settings of an MCP client, such as Claude Desktop or Cursor. It can then search, read and sync. What it reads goes wherever its own model runs."
      >
        <CopyButton label="Copy" text={snippet} />
      </Setting>
      <div className="setting sequel stack">
        {command === null && (
          <Callout
            tone="warn"
            message="The headwater command is not installed beside this window."
            remedy="Install it with the Headwater package or with Cargo, and put its full path after “command”."
          />
        )}
        {collections.length > 1 && (
          <Checkboxes
            label="Collections that it may read"
            options={collections.map((name) => [name, name])}
            value={served}
            onChange={(names) => setPicked(names.length > 0 ? names : served)}
          />
        )}
        <pre className="snippet">{snippet}</pre>
      </div>
    </Section>
  );
}

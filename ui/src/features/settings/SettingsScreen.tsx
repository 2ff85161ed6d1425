import { useMutation, useQuery } from "@tanstack/react-query";
import { Download, ListRestart } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "../../components/Button";
import { CopyButton } from "../../components/CopyButton";
import { ScreenFrame } from "../../components/ScreenFrame";
import { Select } from "../../components/Select";
import { desktop, engine } from "../../ipc/engine";
import type { ExportFormat } from "../../ipc/types";
import { notify } from "../../state/notices";
import { overviewQuery, useCollections, useShortPath } from "../../state/overview";
import { count, size } from "../../wording/format";
import { Checks } from "./Checks";
import "./settings.css";

const FORMATS: [ExportFormat, string][] = [
  ["markdown", "Markdown"],
  ["jsonl", "JSON Lines"],
];

export function SettingsScreen() {
  const library = useQuery(overviewQuery).data?.library;
  const shortPath = useShortPath();
  const rebuild = useMutation({
    mutationFn: engine.backfill,
    onSuccess: ({ documents, chunks }) =>
      notify("The search index was rebuilt.", `${count(chunks, "passage")} of ${count(documents, "document")}.`),
  });
  return (
    <ScreenFrame title="Settings">
      <div className="settings">
        <div className="panel">
          {library && (
            <Setting title="Library" text={`${shortPath(library.library)} · ${size(library.bytes)}`}>
              <CopyButton label="Copy path" text={library.library} />
            </Setting>
          )}
          <Export />
          <Setting title="Search index" text="Builds it again from the stored text. No file is read.">
            <Button icon={ListRestart} busy={rebuild.isPending} onClick={() => rebuild.mutate()}>
              Rebuild
            </Button>
          </Setting>
        </div>
        <Checks />
      </div>
    </ScreenFrame>
  );
}

function Export() {
  const collections = useCollections();
  const [format, setFormat] = useState<ExportFormat>("markdown");
  const [picked, setPicked] = useState("default");
  const collection = collections.includes(picked) ? picked : collections[0];
  const write = useMutation({
    mutationFn: () => desktop.export(format, collection),
    onSuccess: (summary) => summary && notify(`Exported ${count(summary.documents, "document")}.`, summary.path),
  });
  const text = format === "markdown" ? "A file for each document." : "One file: a line a passage, with its citation.";
  return (
    <Setting title="Export" text={text}>
      {collections.length > 1 && collection && (
        <Select
          label="Collection"
          value={collection}
          options={collections.map((name) => [name, `Collection: ${name}`])}
          onChange={setPicked}
        />
      )}
      <Select label="Format" value={format} options={FORMATS} onChange={setFormat} />
      <Button icon={Download} busy={write.isPending} disabled={!collection} onClick={() => write.mutate()}>
        Export…
      </Button>
    </Setting>
  );
}

function Setting({ title, text, children }: { title: string; text: string; children: ReactNode }) {
  return (
    <section className="setting row">
      <div className="grow">
        <h2>{title}</h2>
        <p className="muted">{text}</p>
      </div>
      {children}
    </section>
  );
}

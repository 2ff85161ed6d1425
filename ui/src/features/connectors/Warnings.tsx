import { Pencil } from "lucide-react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import type { ConnectorStatus, EngineError } from "../../ipc/types";

const NOT_KEPT: EngineError = {
  code: "no_keyring",
  message: "Its sign-in or the secret in its address was not saved, as this computer has no keyring.",
  remedy: "It lasts only until Headwater closes. Enter it again then, or take the header from an environment variable.",
};

/** What the user should know of a connector that did run. */
export function Warnings({ connector, onEdit }: { connector: ConnectorStatus; onEdit: () => void }) {
  const { secrets, polling, recent_runs } = connector;
  const standing = [secrets === "not_kept" ? NOT_KEPT : null, polling].filter((warning) => warning !== null);
  const ofLastRun = recent_runs[0]?.warnings.filter(({ code }) => !standing.some((each) => each.code === code)) ?? [];
  return [...standing, ...ofLastRun].map(({ code, message, remedy }) =>
    code === "polling" ? (
      <Callout key={message} tone="plain" message={message} remedy={remedy} />
    ) : (
      <Callout key={message} tone="warn" message={message} remedy={remedy}>
        <Button icon={Pencil} onClick={onEdit}>
          Edit…
        </Button>
      </Callout>
    ),
  );
}

import { Pencil } from "lucide-react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import type { ConnectorStatus, EngineError } from "../../ipc/types";
import { ownOption } from "../../wording/connectors";
import { count, quoted } from "../../wording/format";
import { isAutomatic } from "../../wording/schedules";

const NOT_KEPT: EngineError = {
  code: "no_keyring",
  message: "Its sign-in or the secret in its address was not saved, as this computer has no keyring.",
  remedy: "It lasts only until Headwater closes. Enter it again then, or take the header from an environment variable.",
};

/** Warns of a user's slot only; Headwater drops its own. The server is not asked while idle, so no size is given. */
function idleSlotWarning(connector: ConnectorStatus): EngineError | null {
  const [slot, { state }] = [ownOption(connector, "slot"), connector];
  if (!slot || (state !== "paused" && isAutomatic(connector))) return null;
  return {
    code: "wal_held_back",
    message: `Until the next sync, your slot ${quoted(slot)} makes PostgreSQL keep its log, which can fill the server’s disk.`,
    remedy: "Sync it often, or stop using the slot and drop it.",
  };
}

function droppedWarning(dropped: number): EngineError {
  return {
    code: "dropped",
    message: `${count(dropped, "request")} found the queue full, and ${dropped === 1 ? "was" : "were"} dropped.`,
    remedy: "Send those documents again. To lose none, have senders wait or be turned away.",
  };
}

export function Warnings({ connector, onEdit }: { connector: ConnectorStatus; onEdit: () => void }) {
  const { secrets, polling, stream, recent_runs } = connector;
  const ofStream = stream?.lag.dropped ? droppedWarning(stream.lag.dropped) : (stream?.lag.warning ?? null);
  const standing = [secrets === "not_kept" ? NOT_KEPT : null, polling, ofStream].filter((warning) => warning !== null);
  const told = ["live_elsewhere", stream?.error?.code, ...standing.map(({ code }) => code)];
  const untold = recent_runs[0]?.warnings.filter(({ code }) => !told.includes(code)) ?? [];
  // Each warning of drops counts those before it too.
  const lastDrops = untold.findLast(({ code }) => code === "dropped");
  const ofLastRun = untold.filter((warning) => warning.code !== "dropped" || warning === lastDrops);
  const all = [...standing, ...ofLastRun];
  const idleSlot = idleSlotWarning(connector);
  if (idleSlot && all.every(({ code }) => code !== idleSlot.code)) all.push(idleSlot);
  return all.map((warning) =>
    warning.code === "polling" ? (
      <Callout key={warning.message} tone="plain" {...warning} />
    ) : (
      <Callout key={warning.message} tone="warn" {...warning}>
        <Button icon={Pencil} onClick={onEdit}>
          Edit…
        </Button>
      </Callout>
    ),
  );
}

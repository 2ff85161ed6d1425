import type { ConnectorKind, ConnectorState, ConnectorStatus, Progress } from "../../ipc/types";
import { count, timeLeft } from "../../wording/format";
import type { Label } from "../../wording/labels";
import { ORIGINS, originOfKind } from "../../wording/origins";

const STATES: Record<ConnectorState, Label> = {
  syncing: { text: "Syncing", tone: "busy" },
  unavailable: { text: "Unavailable", tone: "bad" },
  needs_approval: { text: "Needs your approval", tone: "warn" },
  paused: { text: "Paused", tone: "plain" },
  never_synced: { text: "Not synced yet", tone: "plain" },
  interrupted: { text: "Stopped early", tone: "warn", hint: "The next sync goes on where this one left off." },
  has_problems: { text: "Has problems", tone: "warn" },
  up_to_date: { text: "Up to date", tone: "good" },
};

const WARNED: Label = { text: "Synced, with a warning", tone: "warn" };

function progressText({ stage, seconds_left }: Progress, kind: ConnectorKind): string {
  if (stage === "waiting") return "Waiting its turn";
  if (stage === "listing") return `Looking for ${ORIGINS[originOfKind(kind)].item}s`;
  if (stage === "stopping") return "Stopping";
  return seconds_left === null ? "Syncing" : `Syncing · ${timeLeft(seconds_left)}`;
}

/** The one state that a connector shows. */
export function connectorLabel(connector: ConnectorStatus, starting: boolean): Label {
  if (connector.progress) return { ...STATES.syncing, text: progressText(connector.progress, connector.kind) };
  if (starting) return STATES.syncing;
  if (connector.state !== "has_problems") return STATES[connector.state];
  return connector.problems > 0 ? { ...STATES.has_problems, text: count(connector.problems, "problem") } : WARNED;
}

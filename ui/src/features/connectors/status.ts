import type { ConnectorKind, ConnectorState, ConnectorStatus, Progress } from "../../ipc/types";
import { count, timeLeft } from "../../wording/format";
import type { Label } from "../../wording/labels";
import { ORIGINS, originOfKind } from "../../wording/origins";
import { comingMoment, isAutomatic } from "../../wording/schedules";
import type { Activity } from "./activity";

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

function progressText({ stage, seconds_left }: Progress, kind: ConnectorKind, isPartial: boolean): string {
  if (stage === "waiting") return "Waiting its turn";
  if (stage === "stopping") return "Stopping";
  if (stage === "listing" && !isPartial) return `Looking for ${ORIGINS[originOfKind(kind)].item}s`;
  const doing = isPartial ? "Syncing changes" : "Syncing";
  return seconds_left === null ? doing : `${doing} · ${timeLeft(seconds_left)}`;
}

/** The one state that a connector shows. */
export function connectorLabel(connector: ConnectorStatus, activity: Activity, starting: boolean): Label {
  const { state, progress, isPartial } = activity;
  if (progress) return { ...STATES.syncing, text: progressText(progress, connector.kind, isPartial) };
  if (starting) return STATES.syncing;
  if (state !== "has_problems") return STATES[state];
  return connector.problems > 0 ? { ...STATES.has_problems, text: count(connector.problems, "problem") } : WARNED;
}

/** What its schedule does next. A watcher needs no time told, unless it has failed. */
export function nextRunText(connector: ConnectorStatus, now = new Date()): string | undefined {
  const { next_run, watch, waits_for_user, paused, error } = connector;
  if (!isAutomatic(connector)) return undefined;
  if (paused) return "Paused until you resume it";
  if (waits_for_user) return "Waits for you";
  if (!next_run || (watch && !error)) return undefined;
  if (new Date(next_run) <= now) return "Due now";
  return `${error ? "Next try" : "Next sync"} ${comingMoment(next_run, now)}`;
}

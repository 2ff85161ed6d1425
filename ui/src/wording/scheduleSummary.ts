import type { ConnectorStatus } from "../ipc/types";
import { count } from "./format";

type Scheduled = Pick<ConnectorStatus, "kind" | "watch" | "every" | "cron" | "paused">;

/** What goes on by itself, such as “Watching 2 folders”. Undefined when nothing does. */
export function scheduleSummary(connectors: Scheduled[]): string | undefined {
  const active = connectors.filter((connector) => !connector.paused);
  const watched = active.filter((connector) => connector.watch);
  const scheduled = active.filter((connector) => connector.every ?? connector.cron);
  if (watched.length > 0) {
    const areFolders = watched.every((connector) => connector.kind === "folder");
    return `Watching ${count(watched.length, areFolders ? "folder" : "connector")}`;
  }
  return scheduled.length > 0 ? `${count(scheduled.length, "schedule")} set` : undefined;
}

import { useQuery } from "@tanstack/react-query";
import type { Connector } from "../../ipc/types";
import { useSync } from "../../state/actions";
import { overviewQuery } from "../../state/overview";
import { takesSyncs } from "../../wording/connectors";

/** Syncs a connector that was just added or set to read something else, unless its schedule does so at once. */
export function useFirstSync(): (connector: Connector, isNew: boolean) => void {
  const sync = useSync();
  const scheduled = useQuery({
    ...overviewQuery,
    select: ({ scheduler_is_running, settings }) => scheduler_is_running && !settings.paused,
  });
  return (connector, isNew) => {
    const { name, watch, every, paused } = connector;
    const startsByItself = scheduled.data && !paused && (watch || (isNew && every !== null));
    if (!startsByItself && takesSyncs(connector)) sync.mutate({ name });
  };
}

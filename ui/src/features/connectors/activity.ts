// What a card shows of the run under way. A watcher or a stream has many short runs, which must not make it flicker.
import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { engine } from "../../ipc/commands";
import type { ConnectorHealth, ConnectorStatus, Progress } from "../../ipc/types";
import { LIVE } from "../../state/client";

const UNNOTICED_MS = 1500;
/** Up to this many changed files are shown in one line, which keeps the card's height. */
const FEW_CHANGES = 20;

export type Activity = {
  state: ConnectorHealth;
  /** This is also null while an automatic run is too young to show. */
  progress: Progress | null;
  /** Whether the run looks only at the paths that changed. */
  isPartial: boolean;
  isUnfolded: boolean;
};

export function filesIn({ phases }: Progress): number {
  return Object.values(phases).reduce((sum, files) => sum + files, 0);
}

export function useActivity(connector: ConnectorStatus, requested: boolean): Activity {
  const { name, state, progress, watch, stream, recent_runs } = connector;
  const running = progress !== null;
  // A run under way is identified by the id of the run before it.
  const after = recent_runs[0]?.run_id ?? 0;
  const [atRest, setAtRest] = useState(state);
  if (!running && atRest !== state) setAtRest(state);

  const [noticed, setNoticed] = useState<number>();
  useEffect(() => {
    const timer = running ? setTimeout(setNoticed, UNNOTICED_MS, after) : undefined;
    return () => clearTimeout(timer);
  }, [running, after]);
  const { data: trigger } = useQuery({
    queryKey: [LIVE, "trigger", name, after],
    queryFn: async () => (await engine.runs(name, { offset: 0, limit: 1 })).rows[0]?.trigger ?? null,
    enabled: running && watch,
    gcTime: 0,
  });

  // A stream's runs are shown as its lag. Only its first run, which copies what is there, and listings show as runs.
  const isFirst = recent_runs.every((run) => run.error || run.interrupted);
  const isWorthShowing = stream
    ? noticed === after && (isFirst || trigger === "schedule" || trigger === "manual")
    : noticed === after || atRest === "never_synced" || atRest === "syncing";
  const isShown = requested || isWorthShowing;
  if (!progress || !isShown) return { state: atRest, progress: null, isPartial: false, isUnfolded: false };
  const isPartial = trigger === "watch";
  return { state, progress, isPartial, isUnfolded: !isPartial || filesIn(progress) > FEW_CHANGES };
}

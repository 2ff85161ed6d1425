import { queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { desktop, engine } from "../ipc/engine";
import type { ConnectorStatus } from "../ipc/types";
import { shortenHome } from "../wording/format";
import { LIVE, refresh } from "./client";

/** A process that is killed commits nothing, so only asking again shows that its run is over. */
const LIVE_RUN_POLL_MS = 1000;

export const overviewQuery = queryOptions({
  queryKey: [LIVE, "overview"],
  queryFn: engine.overview,
  staleTime: Number.POSITIVE_INFINITY,
});

export function usePollingDuringRuns(): void {
  const { data: running } = useQuery({
    ...overviewQuery,
    select: (overview) => overview.connectors.some((connector) => connector.progress),
  });
  useEffect(() => {
    const timer = running ? setInterval(refresh, LIVE_RUN_POLL_MS) : undefined;
    return () => clearInterval(timer);
  }, [running]);
}

export function useConnectors(): ConnectorStatus[] {
  return useQuery(overviewQuery).data?.connectors ?? [];
}

export function useCollections(): string[] {
  return [...new Set(useConnectors().map((connector) => connector.collection))].sort();
}

/** Writes a path under the home folder with `~`. */
export function useShortPath(): (path: string) => string {
  const home = useQuery({ queryKey: ["home"], queryFn: desktop.homeFolder, staleTime: "static" });
  return (path) => shortenHome(path, home.data);
}

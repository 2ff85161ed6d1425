import { MutationCache, QueryClient } from "@tanstack/react-query";
import { toEngineError } from "../ipc/error";
import type { EngineError } from "../ipc/types";
import { coalesce } from "./coalesce";
import { notifyError } from "./notices";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: EngineError;
    mutationMeta: { showsOwnError?: boolean };
  }
}

/** Queries whose key starts with this are fetched again whenever the library changes. */
export const LIVE = "live";

// The engine is local, so being offline must pause nothing.
export const client = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false, gcTime: 30_000 },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError: (error, _variables, _context, mutation) => {
      if (!mutation.meta?.showsOwnError) notifyError(toEngineError(error));
    },
    onSettled: (): Promise<void> => client.invalidateQueries({ queryKey: [LIVE, "overview"] }),
  }),
});

/** During a sync, the page rests this many times as long as its answers took, so slow ones are asked for seldom. */
const REST_FACTOR = 4;
const LONGEST_REST_MS = 2000;

let isBehind = false;

export const refresh = coalesce(async () => {
  isBehind = document.hidden;
  if (isBehind) return;
  // An answer already on its way may predate the change, so it is waited for and then asked again.
  await client.refetchQueries({ queryKey: [LIVE], fetchStatus: "fetching" }, { cancelRefetch: false });
  const began = performance.now();
  await client.invalidateQueries({ queryKey: [LIVE] });
  const rest = Math.min((performance.now() - began) * REST_FACTOR, LONGEST_REST_MS);
  await new Promise((resume) => setTimeout(resume, rest));
});

/** A minimised window asks nothing until it is back. */
export function catchUp(): void {
  if (isBehind) refresh();
}

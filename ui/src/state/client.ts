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

export const refresh = coalesce(async () => {
  // An answer already on its way may predate the change, so it is waited for and then asked again.
  await client.refetchQueries({ queryKey: [LIVE], fetchStatus: "fetching" }, { cancelRefetch: false });
  await client.invalidateQueries({ queryKey: [LIVE] });
});

// Actions that more than one screen offers.
import { useMutation, useMutationState } from "@tanstack/react-query";
import { desktop, engine } from "../ipc/engine";
import type { SourceRef, SyncRequest } from "../ipc/types";

type Sync = { name: string } & Partial<SyncRequest>;

export function useSync() {
  return useMutation({ mutationKey: ["sync"], mutationFn: ({ name, ...request }: Sync) => engine.sync(name, request) });
}

/** The connectors that this window has asked to sync, known before the library shows their runs. */
export function useRequestedSyncs(): string[] {
  return useMutationState({
    filters: { mutationKey: ["sync"], status: "pending" },
    select: (mutation) => (mutation.state.variables as Sync).name,
  });
}

export function useOriginal({ source, connector }: SourceRef): { open: () => void; reveal: () => void } {
  const open = useMutation({ mutationFn: () => desktop.openOriginal({ source, connector }) });
  const reveal = useMutation({ mutationFn: () => desktop.revealOriginal({ source, connector }) });
  return { open: () => open.mutate(), reveal: () => reveal.mutate() };
}

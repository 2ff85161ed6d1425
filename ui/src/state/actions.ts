import { useMutation, useMutationState } from "@tanstack/react-query";
import { Copy, ExternalLink, FolderOpen, type LucideIcon } from "lucide-react";
import { desktop, engine } from "../ipc/commands";
import type { SourceRef, SyncRequest } from "../ipc/types";
import { providerAt } from "./catalog";
import { notify, notifyError } from "./notices";

type Sync = { name: string } & Partial<SyncRequest>;

const PLAIN = { dry_run: false, verify: false, retry_failed: false, approve_deletions: false, approved: null };

/** A mutation whose error the caller shows itself, so that no notice appears for it. */
export function useFormMutation<Answer, Input = void>(
  mutationFn: (input: Input) => Promise<Answer>,
  onSuccess?: (answer: Answer, input: Input) => unknown,
) {
  return useMutation({ mutationFn, onSuccess, meta: { showsOwnError: true } });
}

/** `save` asks where to write, and answers with the path, or with null if the user cancels. */
export function useSaveAs<Input = void>(save: (input: Input) => Promise<string | null>, message: string) {
  return useMutation({ mutationFn: save, onSuccess: (path) => path && notify(message, path) });
}

export function useSync() {
  return useMutation({
    mutationKey: ["sync"],
    mutationFn: ({ name, ...request }: Sync) => engine.sync(name, { ...PLAIN, ...request }),
  });
}

/** The connectors that this window has asked to sync, known before the library shows their runs. */
export function useRequestedSyncs(): string[] {
  return useMutationState({
    filters: { mutationKey: ["sync"], status: "pending" },
    select: (mutation) => (mutation.state.variables as Sync).name,
  });
}

export type Action = { text: string; icon: LucideIcon; act: () => void };

/** The ways to a source's original: to `open` it, which only a file or a page allows, and to `locate` it. */
export function useOriginal({ source, connector }: SourceRef): { open?: Action; locate: Action } {
  const ask = useMutation({ mutationFn: (call: typeof desktop.openOriginal) => call({ source, connector }) });
  const { can } = providerAt(source);
  if (can.local) {
    return {
      open: { text: "Open original", icon: ExternalLink, act: () => ask.mutate(desktop.openOriginal) },
      locate: { text: "Show in folder", icon: FolderOpen, act: () => ask.mutate(desktop.revealOriginal) },
    };
  }
  const what = can.only_stream ? "ID" : "address";
  const copy = async (): Promise<void> => {
    if (await copyText(source)) notify(`Copied the ${what}.`, source);
  };
  const browse = { text: "Open in browser", icon: ExternalLink, act: () => ask.mutate(desktop.openInBrowser) };
  return { open: can.links ? browse : undefined, locate: { text: `Copy ${what}`, icon: Copy, act: copy } };
}

/** Returns false, after showing a notice, if the clipboard refuses. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    notifyError({ message: "The clipboard could not be written.", remedy: `Select this and copy it: ${text}` });
    return false;
  }
}

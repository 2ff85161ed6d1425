// Folders, files and links that are dropped on the window or pasted into it.
import { useEffect, useEffectEvent, useSyncExternalStore } from "react";
import { onNativeDrag } from "../ipc/events";
import { notifyError } from "./notices";
import { referenceOf, referencesIn } from "./references";

type DropHandler = (references: string[]) => void;

const handlers: DropHandler[] = [];
const listeners = new Set<() => void>();
/** References that were dropped while no screen could take them. */
let waiting: string[] | undefined;
let isOver = false;

function publish(): void {
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function setOver(is: boolean): void {
  isOver = is;
  publish();
}

function deliver(references: string[]): void {
  if (references.length === 0) {
    notifyError({ message: "That is not a folder, a file or a link.", remedy: "Drop one of those, or paste it." });
    return;
  }
  const handler = handlers.at(-1);
  if (!handler && hasDialog()) {
    notifyError({ message: "Nothing can be added while a dialog is open.", remedy: "Close it, and drop that again." });
    return;
  }
  waiting = handler ? undefined : references;
  handler?.(references);
  publish();
}

function hasDialog(): boolean {
  return document.querySelector("[role=dialog]") !== null;
}

function isField(target: EventTarget | null): boolean {
  return target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement;
}

/** Files come only from the shell. A link reaches the shell or the page, depending on the system, but never both. */
export function listenForDrops(): Promise<void> {
  document.addEventListener("dragstart", (event) => isField(event.target) || event.preventDefault());
  document.addEventListener("dragover", (event) => isField(event.target) || event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (isField(event.target)) return;
    event.preventDefault();
    const text = event.dataTransfer?.getData("text/uri-list") || event.dataTransfer?.getData("text/plain");
    if (text) deliver(referencesIn(text));
  });
  document.addEventListener("paste", (event) => {
    if (isField(event.target) || handlers.length === 0 || hasDialog()) return;
    const references = referencesIn(event.clipboardData?.getData("text/plain") ?? "");
    if (references.length === 0) return;
    // Otherwise the field that the dialog focuses would get the text a second time.
    event.preventDefault();
    deliver(references);
  });
  return onNativeDrag((items) => deliver(items.flatMap((item) => referenceOf(item) ?? [])), setOver);
}

/** Calls back with paths and addresses, never none. Of several callers, the last to be mounted is called. */
export function useDrop(callback: DropHandler): void {
  const take = useEffectEvent(callback);
  useEffect(() => {
    const handler: DropHandler = (references) => take(references);
    handlers.push(handler);
    if (waiting) deliver(waiting);
    return () => void handlers.splice(handlers.indexOf(handler), 1);
  }, []);
}

export function useIsDragOver(): boolean {
  return useSyncExternalStore(subscribe, () => isOver);
}

export function useIsDropWaiting(): boolean {
  return useSyncExternalStore(subscribe, () => waiting !== undefined);
}

// Folders, files and links that are dropped on the window or pasted into it.

import { useEffect, useEffectEvent } from "react";
import { onNativeDrag } from "../ipc/events";
import { notifyError } from "./notices";
import { referenceOf, referencesIn } from "./references";
import { createStore } from "./store";

type DropHandler = (references: string[]) => void;

const handlers: DropHandler[] = [];
/** References that were dropped while no screen could take them. */
const waiting = createStore<string[] | undefined>(undefined);
const isOver = createStore(false);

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
  waiting.set(handler ? undefined : references);
  handler?.(references);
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
  return onNativeDrag((items) => deliver(items.flatMap((item) => referenceOf(item) ?? [])), isOver.set);
}

/** Calls back with paths and addresses, never none. Of several callers, the last to be mounted is called. */
export function useDrop(callback: DropHandler): void {
  const take = useEffectEvent(callback);
  useEffect(() => {
    const handler: DropHandler = (references) => take(references);
    handlers.push(handler);
    const dropped = waiting.get();
    if (dropped) deliver(dropped);
    return () => void handlers.splice(handlers.indexOf(handler), 1);
  }, []);
}

export const useIsDragOver = isOver.use;

export function useIsDropWaiting(): boolean {
  return waiting.use() !== undefined;
}

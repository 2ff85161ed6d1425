import { useSyncExternalStore } from "react";

type Store<Value> = { get: () => Value; set: (value: Value) => void; use: () => Value };

/** A value that code outside React can change. A component that calls `use` is drawn again when it does. */
export function createStore<Value>(value: Value): Store<Value> {
  const listeners = new Set<() => void>();
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  const get = (): Value => value;
  const set = (next: Value): void => {
    value = next;
    for (const listener of listeners) listener();
  };
  return { get, set, use: () => useSyncExternalStore(subscribe, get) };
}

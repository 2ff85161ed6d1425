import type { Action, EngineError, ForgetSummary } from "../ipc/types";
import { count } from "../wording/format";
import { createStore } from "./store";

type Notice = { id: number; tone: "good" | "bad"; message: string; detail?: string; action?: Action };

const SHOWN_MS = 6000;
const MOST_SHOWN = 3;

const notices = createStore<Notice[]>([]);
let lastId = 0;

export const useNotices = notices.use;

function show(notice: Omit<Notice, "id">): number {
  const id = ++lastId;
  const others = notices.get().filter((shown) => shown.message !== notice.message);
  notices.set([...others, { ...notice, id }].slice(-MOST_SHOWN));
  return id;
}

export function dismiss(id: number): void {
  notices.set(notices.get().filter((notice) => notice.id !== id));
}

export function dismissMessage(message: string): void {
  notices.set(notices.get().filter((notice) => notice.message !== message));
}

export function notify(message: string, detail?: string): void {
  const id = show({ tone: "good", message, detail });
  setTimeout(() => dismiss(id), SHOWN_MS);
}

/** The notice stays until it is dismissed, since its remedy has to be read. */
export function notifyError(error: Pick<EngineError, "message" | "remedy" | "action">): void {
  show({ tone: "bad", message: error.message, detail: error.remedy, action: error.action });
}

/** Warns, after an erasure, of every place that still has the text. */
export function notifyRemains(erased: Pick<ForgetSummary, "shared_with" | "not_reached" | "saved_copies">): void {
  const { shared_with: shared, not_reached, saved_copies: saved } = erased;
  if (shared.length > 0) {
    notifyError({
      message: `The same text stays in the library for ${count(shared.length, "other document")}, such as ${shared[0]}.`,
      remedy: "Forget those too if the text must go.",
    });
  }
  if (not_reached.length + saved.length > 0) {
    const copies = saved.map((path) => `Your backup or export ${path} still has it.`);
    notifyError({ message: "Some copies may remain.", remedy: [...not_reached, ...copies].join(" ") });
  }
}

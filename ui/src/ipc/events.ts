import { listen, TauriEvent } from "@tauri-apps/api/event";
import type { Download, Verdict } from "./types";

/** Calls back after any process commits to the library, for as long as the page lives. */
export async function onLibraryChange(callback: () => void): Promise<void> {
  await listen("changed", callback);
}

/** Calls back as a model is downloaded, for as long as the page lives. */
export async function onDownload(callback: (download: Download) => void): Promise<void> {
  await listen<Download>("download", (event) => callback(event.payload));
}

/** Calls back with the paths or addresses dropped on the window, and as a drag comes over it and goes. */
export async function onNativeDrag(dropped: (items: string[]) => void, over: (is: boolean) => void): Promise<void> {
  await Promise.all([
    listen<string[]>("dropped", (event) => dropped(event.payload)),
    listen(TauriEvent.DRAG_ENTER, () => over(true)),
    listen(TauriEvent.DRAG_LEAVE, () => over(false)),
    listen(TauriEvent.DRAG_DROP, () => over(false)),
  ]);
}

/** Calls back with each verdict of an evaluation, until `work` ends. */
export async function withVerdicts<Answer>(
  callback: (verdict: Verdict) => void,
  work: () => Promise<Answer>,
): Promise<Answer> {
  const stop = await listen<Verdict>("verdict", (event) => callback(event.payload));
  return work().finally(stop);
}

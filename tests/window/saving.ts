import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { sees } from "./desk";
import type { Window } from "./driver";

async function xdotool(...args: string[]): Promise<string> {
  return (await promisify(execFile)("xdotool", args)).stdout.trim();
}

/** Answers the system's “Save as” dialog, and gives what was written there. */
export async function saveAs(app: Window, path: string): Promise<string> {
  const dialog = await xdotool("search", "--sync", "--onlyvisible", "--name", "^Save as$");
  await xdotool("windowfocus", "--sync", dialog);
  await xdotool("key", "ctrl+a");
  await xdotool("type", path);
  await xdotool("key", "Return");
  await sees(app, ".notice", path);
  return readFile(path, "utf8");
}

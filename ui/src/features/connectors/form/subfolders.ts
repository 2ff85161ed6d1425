// A subfolder that is unticked is one line of the patterns that are left out.
import { lines } from "./draft";

const SUBFOLDER_GLOB = /^\.\/((?:[^/*?[{}\\]|\[[*?[{}\\]\])+)\/$/;

/** Brackets do the escaping, since on Windows a backslash in a pattern is a separator. */
function globOf(name: string): string {
  return `./${name.replace(/[*?[{}\\]/g, "[$&]").replace(/[\r\n]/g, "?")}/`;
}

export function untickedIn(exclude: string): string[] {
  return lines(exclude).flatMap((line) => SUBFOLDER_GLOB.exec(line)?.[1]?.replace(/\[(.)\]/g, "$1") ?? []);
}

export function withTick(exclude: string, name: string, ticked: boolean): string {
  const others = lines(exclude).filter((line) => line !== globOf(name));
  return (ticked ? others : [...others, globOf(name)]).join("\n");
}

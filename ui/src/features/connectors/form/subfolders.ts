// A subfolder that is unticked is one line of the patterns that are left out.
import { lines } from "../../../components/options";

/** The engine takes such a line for one path, in its exact letter case, and not for a glob. */
const EXACT_PATH = /^path:(.+)\/$/;
/** A glob with no wildcard, in which brackets do the escaping. */
const PLAIN_GLOB = /^\.\/((?:[^*?[{}\\]|\[[*?[{}\\]\])+)\/$/;

function folderOf(line: string): string | undefined {
  return EXACT_PATH.exec(line)?.[1] ?? PLAIN_GLOB.exec(line)?.[1]?.replace(/\[(.)\]/g, "$1");
}

/** No line can hold a line break, so a glob stands in for a name that has one. */
function lineFor(path: string): string {
  return /[\r\n]/.test(path) ? `./${path.replace(/[*?[{}\\]/g, "[$&]").replace(/[\r\n]/g, "?")}/` : `path:${path}/`;
}

export function untickedIn(exclude: string): string[] {
  return lines(exclude).flatMap((line) => folderOf(line) ?? []);
}

export function withTick(exclude: string, path: string, ticked: boolean): string {
  const others = lines(exclude).filter((line) => folderOf(line) !== path && line !== lineFor(path));
  return (ticked ? others : [...others, lineFor(path)]).join("\n");
}

/** The paths of the folders directly in each one, in the order that a person would list them. The root's key is "". */
export function childrenOf(paths: string[]): Map<string, string[]> {
  const children = new Map<string, Set<string>>();
  for (const path of paths) {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      const parent = path.slice(0, Math.max(0, path.lastIndexOf("/", end - 1)));
      children.set(parent, (children.get(parent) ?? new Set()).add(path.slice(0, end)));
    }
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return new Map([...children].map(([parent, inside]) => [parent, [...inside].sort(compare)]));
}

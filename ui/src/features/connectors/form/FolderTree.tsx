import { ChevronDown, ChevronRight } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Share } from "../../../ipc/types";
import { number } from "../../../wording/format";
import type { Form } from "./draft";
import { Amount, Group } from "./Shares";
import { childrenOf, untickedIn, withTick } from "./subfolders";

const MOST_IN_ONE_FOLDER = 500;
const INDENT = 18;

export function FolderTree({ folders, draft, set }: Form & { folders: Share[] }) {
  const { exclude = "" } = draft.options;
  const unticked = useMemo(() => untickedIn(exclude), [exclude]);
  // The engine does not see a folder that is left out, so its name comes from its pattern.
  const tree = useMemo(() => childrenOf([...folders.map(({ name }) => name), ...unticked]), [folders, unticked]);
  const shares = useMemo(() => new Map(folders.map((folder) => [folder.name, folder])), [folders]);
  const [open, setOpen] = useState(() => [...childrenOf(unticked).keys()]);
  const isFlat = tree.size < 2;

  const rowsIn = (parent: string, depth: number): ReactNode[] => {
    const paths = tree.get(parent) ?? [];
    const rows = paths.slice(0, MOST_IN_ONE_FOLDER).flatMap((path) => {
      const [ticked, share] = [!unticked.includes(path), shares.get(path)];
      const name = path.slice(path.lastIndexOf("/") + 1);
      const isOpen = ticked && open.includes(path);
      const row = (
        <li key={path} className="share">
          <div className="branch" style={{ paddingLeft: depth * INDENT }}>
            {ticked && tree.has(path) ? (
              <button
                type="button"
                className="link twisty"
                aria-label={`Folders in ${path}`}
                aria-expanded={isOpen}
                onClick={() => setOpen(isOpen ? open.filter((other) => other !== path) : [...open, path])}
              >
                {isOpen ? <ChevronDown /> : <ChevronRight />}
              </button>
            ) : (
              !isFlat && <span className="twisty" />
            )}
            <label className="choice" title={path}>
              <input
                type="checkbox"
                checked={ticked}
                onChange={() => set({ options: { exclude: withTick(exclude, path, !ticked) } })}
              />
              <bdi className="clip">{name}</bdi>
            </label>
          </div>
          {ticked ? share && <Amount share={share} /> : <span className="muted left-out">left out</span>}
        </li>
      );
      return [row, ...(isOpen ? rowsIn(path, depth + 1) : [])];
    });
    const more = paths.length - MOST_IN_ONE_FOLDER;
    if (more <= 0) return rows;
    const rest = (
      <li key={`${parent}/`} className="hint">
        And {number(more)} more. Leave those out under More options.
      </li>
    );
    return [...rows, rest];
  };
  return <Group title="Subfolders">{rowsIn("", 0)}</Group>;
}

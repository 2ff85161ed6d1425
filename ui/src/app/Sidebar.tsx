import { Files, FolderSync, History, type LucideIcon, Search, Settings, TriangleAlert } from "lucide-react";
import { Logo } from "../components/Logo";
import { type Screen, useNavigation } from "../state/navigation";
import { useConnectors } from "../state/overview";
import { capitalised, number } from "../wording/format";
import { Standing } from "./Standing";
import { SCREEN_ORDER, shortcutOf } from "./shortcuts";

const ICONS: Record<Screen, LucideIcon> = {
  connectors: FolderSync,
  documents: Files,
  search: Search,
  problems: TriangleAlert,
  history: History,
  settings: Settings,
};

export function Sidebar({ screen }: { screen: Screen }) {
  const { go } = useNavigation();
  const problems = useConnectors().reduce((sum, connector) => sum + connector.problems, 0);
  return (
    <aside className="sidebar">
      <p className="brand">
        <Logo size={24} />
        Headwater
      </p>
      <nav aria-label="Screens">
        {SCREEN_ORDER.map((entry) => {
          const Icon = ICONS[entry];
          const shortcut = shortcutOf(entry);
          return (
            <button
              key={entry}
              type="button"
              title={`${capitalised(entry)} (${shortcut.shown})`}
              aria-keyshortcuts={shortcut.spoken}
              aria-current={entry === screen ? "page" : undefined}
              onClick={() => go({ screen: entry })}
            >
              <Icon />
              <span className="grow">{capitalised(entry)}</span>
              {entry === "search" && <kbd aria-hidden>{shortcut.shown}</kbd>}
              {entry === "problems" && problems > 0 && <span className="badge">{number(problems)}</span>}
            </button>
          );
        })}
      </nav>
      <Standing />
    </aside>
  );
}

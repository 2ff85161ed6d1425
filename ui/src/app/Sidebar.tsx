import { useQuery } from "@tanstack/react-query";
import { Files, FolderSync, History, type LucideIcon, Search, Settings, TriangleAlert } from "lucide-react";
import { Logo } from "../components/Logo";
import { Spinner } from "../components/Spinner";
import { type Screen, useNavigation } from "../state/navigation";
import { overviewQuery } from "../state/overview";
import { capitalised, count, number, size } from "../wording/format";

const ENTRIES: [Screen, LucideIcon][] = [
  ["connectors", FolderSync],
  ["documents", Files],
  ["search", Search],
  ["problems", TriangleAlert],
  ["history", History],
  ["settings", Settings],
];

export function Sidebar({ screen }: { screen: Screen }) {
  const { go } = useNavigation();
  const { data, error } = useQuery(overviewQuery);
  const connectors = data?.connectors ?? [];
  const problems = connectors.reduce((sum, connector) => sum + connector.problems, 0);
  const documents = connectors.reduce((sum, connector) => sum + connector.documents, 0);
  const syncing = connectors.filter((connector) => connector.progress).length;
  return (
    <aside className="sidebar">
      <p className="brand">
        <Logo size={24} />
        Headwater
      </p>
      <nav aria-label="Screens">
        {ENTRIES.map(([entry, Icon]) => (
          <button
            key={entry}
            type="button"
            aria-current={entry === screen ? "page" : undefined}
            onClick={() => go({ screen: entry })}
          >
            <Icon />
            <span className="grow">{capitalised(entry)}</span>
            {entry === "problems" && problems > 0 && <span className="badge">{number(problems)}</span>}
          </button>
        ))}
      </nav>
      <footer>
        {error && (
          <p role="alert" className="sidebar-error">
            {error.message} {error.remedy}
          </p>
        )}
        {syncing > 0 && (
          <p className="row">
            <Spinner /> Syncing {count(syncing, "connector")}
          </p>
        )}
        {data && connectors.length > 0 && (
          <p>
            {count(documents, "document")}
            <br />
            {size(data.library.bytes)} in the library
          </p>
        )}
      </footer>
    </aside>
  );
}

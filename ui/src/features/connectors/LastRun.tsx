import type { ConnectorStatus, RunReport } from "../../ipc/types";
import { useNavigation } from "../../state/navigation";
import { capitalised, count, moment, number } from "../../wording/format";
import { runSummary } from "../../wording/runs";

const SPARKLINE_RUNS = 12;

/** What the connector holds, and what its last sync did. */
export function LastRun({ connector }: { connector: ConnectorStatus }) {
  const { go } = useNavigation();
  const [last] = connector.recent_runs;
  if (!last) return null;
  return (
    <div className="last-run">
      <button type="button" className="link" onClick={() => go({ screen: "documents", connector: connector.name })}>
        <span className="document-count">{count(connector.documents, "document")}</span>
        {connector.missing > 0 && `, ${number(connector.missing)} missing`}
      </button>
      <button type="button" className="link clip" onClick={() => go({ screen: "history", connector: connector.name })}>
        {capitalised(moment(last.started_at))}: {last.error ? "could not run" : runSummary(last)}
      </button>
      <Sparkline runs={connector.recent_runs.slice(0, SPARKLINE_RUNS).reverse()} />
    </div>
  );
}

/** A bar a run, as high as the root of what it imported, so that a first sync does not flatten the rest. */
function Sparkline({ runs }: { runs: RunReport[] }) {
  if (runs.length < 2) return null;
  const most = Math.max(1, ...runs.map((run) => run.imported));
  const label = `Imported by the last ${runs.length} syncs: ${runs.map((run) => run.imported).join(", ")}`;
  return (
    <span className="sparkline" role="img" aria-label={label} title={label}>
      {runs.map((run) => (
        <span key={run.run_id} style={{ height: `${100 * Math.sqrt(run.imported / most)}%` }} />
      ))}
    </span>
  );
}

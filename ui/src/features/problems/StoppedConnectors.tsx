import { RefreshCw } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import type { ConnectorStatus } from "../../ipc/types";
import { useSync } from "../../state/actions";
import { useShortPath } from "../../state/overview";
import { placeOf, takesSyncs } from "../../wording/connectors";
import { count, moment } from "../../wording/format";
import { ConnectorDialog } from "../connectors/form/ConnectorDialog";
import { Unavailable } from "../connectors/Unavailable";
import { useSyncing } from "./retry";

export function StoppedConnectors({ connectors }: { connectors: ConnectorStatus[] }) {
  return (
    <div className="panel grow">
      <header className="panel-head">
        <div>
          <h2>{count(connectors.length, "connector")} cannot run</h2>
          <p className="muted">What was read before stays searchable, but nothing new comes in.</p>
        </div>
      </header>
      <ul className="stopped">
        {connectors.map((connector) => (
          <Stopped key={connector.uuid} connector={connector} />
        ))}
      </ul>
    </div>
  );
}

function Stopped({ connector }: { connector: ConnectorStatus }) {
  const { name, root, error, recent_runs } = connector;
  const [editing, setEditing] = useState(false);
  const shortPath = useShortPath();
  const sync = useSync();
  const isSyncing = useSyncing([name]);
  return (
    <li>
      <div className="row">
        <div className="grow">
          <h3 className="row">
            <bdi className="clip">{name}</bdi>
          </h3>
          <p className="muted clip" title={root}>
            <bdi>{shortPath(placeOf(connector))}</bdi>
            {recent_runs[0] && ` · tried ${moment(recent_runs[0].started_at)}`}
          </p>
        </div>
        {takesSyncs(connector) && (
          <Button icon={RefreshCw} busy={isSyncing} onClick={() => sync.mutate({ name })}>
            Try again
          </Button>
        )}
      </div>
      {error && <Unavailable connector={connector} error={error} onEdit={() => setEditing(true)} />}
      {editing && <ConnectorDialog connector={connector} remedy={{}} onClose={() => setEditing(false)} />}
    </li>
  );
}

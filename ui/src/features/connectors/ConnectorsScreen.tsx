import { Plus, RefreshCw } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Logo } from "../../components/Logo";
import { ScreenFrame } from "../../components/ScreenFrame";
import { useRequestedSyncs, useSync } from "../../state/actions";
import { useConnectors } from "../../state/overview";
import { ConnectorCard } from "./ConnectorCard";
import { ConnectorDialog } from "./form/ConnectorDialog";
import "./connectors.css";

export function ConnectorsScreen() {
  const connectors = useConnectors();
  const requested = useRequestedSyncs();
  const sync = useSync();
  const [adding, setAdding] = useState(false);
  const idle = connectors.filter((connector) => !connector.progress && !requested.includes(connector.name));
  const syncAll = (): void => {
    for (const { name } of idle) sync.mutate({ name });
  };
  const add = (
    <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add documents
    </Button>
  );
  const tools = (
    <>
      {connectors.length > 1 && (
        <Button icon={RefreshCw} disabled={idle.length === 0} onClick={syncAll}>
          Sync all
        </Button>
      )}
      {add}
    </>
  );
  return (
    <>
      {connectors.length === 0 ? (
        <section className="state welcome">
          <Logo size={84} />
          <h1>Make your documents searchable</h1>
          <p className="muted">
            Add a folder, a website or a cloud bucket of PDFs, Office files, pages, e-mails or notes. Headwater reads
            them on this computer, changes none of them, and finds any passage with its page.
          </p>
          {add}
        </section>
      ) : (
        <ScreenFrame title="Connectors" tools={tools}>
          <ul className="connectors">
            {connectors.map((connector) => (
              <ConnectorCard key={connector.uuid} connector={connector} starting={requested.includes(connector.name)} />
            ))}
          </ul>
        </ScreenFrame>
      )}
      {adding && <ConnectorDialog onClose={() => setAdding(false)} />}
    </>
  );
}

import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { PagedList, useRows } from "../../components/PagedList";
import { PathText } from "../../components/PathText";
import { Empty } from "../../components/States";
import { engine } from "../../ipc/engine";
import type { ConnectorStatus } from "../../ipc/types";
import { useSync } from "../../state/actions";
import { count, number, size } from "../../wording/format";
import { ORIGINS, originOfKind } from "../../wording/origins";

export function HeldDeletions({ connector }: { connector: ConnectorStatus }) {
  const { name, deletions_held: held, documents } = connector;
  const [reviewing, setReviewing] = useState(false);
  const sync = useSync();
  const keep = useMutation({ mutationFn: () => engine.keepMissing(name) });
  const keepButton = (
    <Button busy={keep.isPending} onClick={() => keep.mutate()}>
      Keep them
    </Button>
  );
  const words = ORIGINS[originOfKind(connector.kind)];
  const gone = `${number(held)} of ${count(documents, words.item)} ${held === 1 ? "is" : "are"} ${words.gone}.`;
  return (
    <>
      <Callout tone="warn" message={`${gone} Nothing has been withdrawn.`}>
        {keepButton}
        <Button onClick={() => setReviewing(true)}>Review the list</Button>
      </Callout>
      {reviewing && (
        <Dialog
          title={`Withdraw ${count(held, "document")}?`}
          description="Their originals are gone. Withdrawn documents leave search, but keep their history and citations. If you keep them, they stay searchable and are marked as missing."
          onClose={() => setReviewing(false)}
          extra={keepButton}
          action={{ text: "Withdraw them", danger: true, act: () => sync.mutate({ name, approve_deletions: true }) }}
        >
          <HeldList connector={name} />
        </Dialog>
      )}
    </>
  );
}

function HeldList({ connector }: { connector: string }) {
  const rows = useRows(["held", connector], (page) => engine.sources({ connector, held: true }, page));
  return (
    <div className="panel held-list">
      <PagedList
        label="Documents that are gone"
        rows={rows}
        rowHeight={32}
        rowClass="held-row"
        empty={<Empty icon={CircleCheck} title="No deletion is held any more" />}
        row={(source) => (
          <>
            <PathText path={source.name} />
            <span className="muted">{size(source.bytes)}</span>
          </>
        )}
      />
    </div>
  );
}

import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { PagedList, useRows } from "../../components/PagedList";
import { PathText } from "../../components/PathText";
import { Empty } from "../../components/States";
import { engine } from "../../ipc/engine";
import type { ConnectorStatus, SourceFilter } from "../../ipc/types";
import { useSync } from "../../state/actions";
import { notify } from "../../state/notices";
import { count, number, size } from "../../wording/format";
import { ORIGINS, originOfKind } from "../../wording/origins";

type DialogProps = { connector: ConnectorStatus; onClose: () => void };

const WITHDRAWING =
  "Withdrawn documents leave search, but keep their history and citations, and return if their originals do.";

export function HeldDeletions({ connector, onReview }: { connector: ConnectorStatus; onReview: () => void }) {
  const { name, deletions_held: held, documents } = connector;
  const words = ORIGINS[originOfKind(connector.kind)];
  const gone = `${number(held)} of ${count(documents, words.item)} ${held === 1 ? "is" : "are"} ${words.gone}.`;
  return (
    <Callout tone="warn" message={`${gone} Nothing has been withdrawn.`}>
      <KeepButton name={name} />
      <Button onClick={onReview}>Review the list</Button>
    </Callout>
  );
}

export function HeldDialog({ connector: { name, deletions_held: held }, onClose }: DialogProps) {
  const sync = useSync();
  const approve = (): void => {
    sync.mutate({ name, approve_deletions: true });
    onClose();
  };
  return (
    <Dialog
      title={`Withdraw ${count(held, "document")}?`}
      description={`${WITHDRAWING} If you keep them, they stay searchable and are marked as missing.`}
      onClose={onClose}
      extra={<KeepButton name={name} onKept={onClose} />}
      action={{ text: "Withdraw them", danger: true, disabled: held === 0, act: approve }}
    >
      <GoneList filter={{ connector: name, held: true }} />
    </Dialog>
  );
}

export function MissingDialog({ connector: { name, kind, missing }, onClose }: DialogProps) {
  const withdraw = useMutation({
    mutationFn: () => engine.withdrawMissing(name),
    onSuccess: (withdrawn) => {
      notify(`Withdrew ${count(withdrawn, "document")} from search.`);
      onClose();
    },
    meta: { showsOwnError: true },
  });
  const isOne = missing === 1;
  return (
    <Dialog
      title={`Withdraw ${count(missing, "missing document")}?`}
      description={`${isOne ? "It is" : "They are"} ${ORIGINS[originOfKind(kind)].gone}. ${WITHDRAWING}`}
      onClose={onClose}
      error={withdraw.error}
      action={{
        text: isOne ? "Withdraw it" : "Withdraw them",
        danger: true,
        disabled: missing === 0,
        busy: withdraw.isPending,
        act: withdraw.mutate,
      }}
    >
      <GoneList filter={{ connector: name, state: "missing" }} />
    </Dialog>
  );
}

function KeepButton({ name, onKept }: { name: string; onKept?: () => void }) {
  const keep = useMutation({ mutationFn: () => engine.keepMissing(name), onSuccess: onKept });
  return (
    <Button busy={keep.isPending} onClick={() => keep.mutate()}>
      Keep them
    </Button>
  );
}

function GoneList({ filter }: { filter: SourceFilter }) {
  const rows = useRows(["gone", filter], (page) => engine.sources(filter, page));
  return (
    <div className="panel held-list">
      <PagedList
        label="Documents that are gone"
        rows={rows}
        rowHeight={32}
        rowClass="held-row"
        empty={<Empty icon={CircleCheck} title="None is left" />}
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

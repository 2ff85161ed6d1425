import { useMutation, useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { PathText } from "../../components/PathText";
import { Empty, Loading } from "../../components/States";
import { VirtualList } from "../../components/VirtualList";
import { engine } from "../../ipc/commands";
import type { AbsentDocument, AbsentGroup, ConnectorStatus, EngineError } from "../../ipc/types";
import { useFormMutation, useSync } from "../../state/actions";
import { providerOf } from "../../state/catalog";
import { notify, notifyRemains } from "../../state/notices";
import { count, number, size } from "../../wording/format";

type DialogProps = { connector: ConnectorStatus; onClose: () => void };

const WITHDRAWING =
  "Withdrawn documents leave search, but keep their history and citations, and return if their originals do.";

export function HeldDeletions({ connector, onReview }: { connector: ConnectorStatus; onReview: () => void }) {
  const { name, deletions_held: held, documents } = connector;
  const words = providerOf(connector);
  const gone = `${number(held)} of ${count(documents, words.item)} ${held === 1 ? "is" : "are"} ${words.gone}.`;
  return (
    <Callout tone="warn" message={`${gone} Nothing has been withdrawn.`}>
      <KeepButton name={name} />
      <Button onClick={onReview}>Review the list</Button>
    </Callout>
  );
}

/** The list as it was when its dialog opened. An approval covers these documents, and none that went since. */
function useShown(
  name: string,
  which: AbsentGroup,
): { rows?: AbsentDocument[]; ids: number[]; error: EngineError | null } {
  const { data, error } = useQuery({
    queryKey: ["absentees", name, which],
    queryFn: () => engine.absentDocuments(name, which),
    staleTime: "static",
    gcTime: 0,
  });
  return { rows: data, ids: data?.map(({ id }) => id) ?? [], error };
}

export function HeldDialog({ connector: { name, deletions_held }, onClose }: DialogProps) {
  const sync = useSync();
  const { rows, ids, error } = useShown(name, "held");
  const approve = (): void => {
    sync.mutate({ name, approve_deletions: true, approved: ids });
    onClose();
  };
  return (
    <Dialog
      title={`Withdraw ${count(rows?.length ?? deletions_held, "document")}?`}
      description={`${WITHDRAWING} If you keep them, they stay searchable and are marked as missing.`}
      onClose={onClose}
      error={error}
      extra={<KeepButton name={name} shown={ids} onKept={onClose} />}
      action={{ text: "Withdraw them", danger: true, disabled: ids.length === 0, act: approve }}
    >
      <ShownList label="Documents that are gone" rows={rows} />
    </Dialog>
  );
}

export function MissingDialog({ connector: { name, kind, missing }, onClose }: DialogProps) {
  const { rows, ids, error } = useShown(name, "missing");
  const withdraw = useFormMutation(
    () => engine.withdrawMissing(name, ids),
    (withdrawn) => {
      notify(`Withdrew ${count(withdrawn, "document")} from search.`);
      onClose();
    },
  );
  const total = rows?.length ?? missing;
  return (
    <Dialog
      title={`Withdraw ${count(total, "missing document")}?`}
      description={`${total === 1 ? "It is" : "They are"} ${providerOf({ kind }).gone}. ${WITHDRAWING}`}
      onClose={onClose}
      error={error}
      action={{
        text: total === 1 ? "Withdraw it" : "Withdraw them",
        danger: true,
        disabled: ids.length === 0,
        mutation: withdraw,
      }}
    >
      <ShownList label="Documents that are gone" rows={rows} />
    </Dialog>
  );
}

export function LeftOutDialog({ connector: { name, left_out }, onClose }: DialogProps) {
  const { rows, ids, error } = useShown(name, "left_out");
  const forget = useFormMutation(
    () => engine.forgetLeftOut(name, ids),
    (erased) => {
      notify(`Forgot ${count(erased.sources, "document")}.`, `${count(erased.versions, "version")} erased.`);
      notifyRemains(erased);
      onClose();
    },
  );
  return (
    <Dialog
      title={`Also forget the ${count(rows?.length ?? left_out, "document")} left out?`}
      description="What is left out is gone from search and from your destinations, but its history stays in the library and in archives. Forgetting erases that too, and ends its citations. The originals are not touched."
      onClose={onClose}
      closeText="Keep the history"
      error={error}
      action={{ text: "Forget for good", danger: true, disabled: ids.length === 0, mutation: forget }}
    >
      <ShownList label="Documents that are left out" rows={rows} />
    </Dialog>
  );
}

function KeepButton({ name, shown, onKept }: { name: string; shown?: number[]; onKept?: () => void }) {
  const keep = useMutation({ mutationFn: () => engine.keepMissing(name, shown), onSuccess: onKept });
  return (
    <Button busy={keep.isPending} disabled={shown?.length === 0} onClick={() => keep.mutate()}>
      Keep them
    </Button>
  );
}

function ShownList({ label, rows }: { label: string; rows?: AbsentDocument[] }) {
  const row = (index: number): ReactNode => (
    <>
      <PathText path={rows?.[index]?.name ?? ""} />
      <span className="muted">{size(rows?.[index]?.bytes ?? 0)}</span>
    </>
  );
  return (
    <div className="panel held-list">
      {!rows && <Loading />}
      {rows?.length === 0 && <Empty icon={CircleCheck} title="None is left" />}
      {rows?.[0] && <VirtualList label={label} count={rows.length} rowHeight={32} rowClass="held-row" row={row} />}
    </div>
  );
}

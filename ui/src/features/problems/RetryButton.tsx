import { RotateCcw } from "lucide-react";
import { Button } from "../../components/Button";
import { useRequestedSyncs, useSync } from "../../state/actions";
import { notify, notifyError } from "../../state/notices";
import { capitalised, quoted } from "../../wording/format";
import { runSummary } from "../../wording/runs";

/** Syncs the connectors, converting their failed files again, and says what came of it. */
export function RetryButton({ label, connectors }: { label: string; connectors: string[] }) {
  const sync = useSync();
  const busy = useRequestedSyncs().some((name) => connectors.includes(name));
  const retry = async (name: string): Promise<void> => {
    const report = await sync.mutateAsync({ name, retry_failed: true });
    if (report.error) notifyError(report.error);
    else notify(`Tried ${quoted(name)} again.`, `${capitalised(runSummary(report))}.`);
  };
  // A refusal has been shown by the time that its promise rejects.
  return (
    <Button icon={RotateCcw} busy={busy} onClick={() => Promise.allSettled(connectors.map(retry))}>
      {label}
    </Button>
  );
}

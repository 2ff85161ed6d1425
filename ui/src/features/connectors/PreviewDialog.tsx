import { useQuery } from "@tanstack/react-query";
import { Callout } from "../../components/Callout";
import { Dialog } from "../../components/Dialog";
import { Loading } from "../../components/States";
import { engine } from "../../ipc/engine";
import type { Connector, RunReport } from "../../ipc/types";
import { useSync } from "../../state/actions";
import { number, quoted } from "../../wording/format";
import { ORIGINS, type Origin, originOfKind } from "../../wording/origins";

const METHODS: Record<Origin, string> = {
  local: "The files were only listed. Nothing was read and nothing was stored.",
  web: "The site was asked for its pages. Nothing was stored.",
  bucket: "The objects were only listed. Nothing was fetched and nothing was stored.",
};

export function PreviewDialog({ connector: { name, kind }, onClose }: { connector: Connector; onClose: () => void }) {
  const origin = originOfKind(kind);
  const sync = useSync();
  const preview = useQuery({
    queryKey: ["preview", name],
    queryFn: () => engine.sync(name, { dry_run: true }),
    gcTime: 0,
  });
  const error = preview.error ?? preview.data?.error;
  const start = (): void => {
    sync.mutate({ name });
    onClose();
  };
  return (
    <Dialog
      title={`What a sync of ${quoted(name)} would do`}
      description={METHODS[origin]}
      onClose={onClose}
      closeText="Close"
      error={error}
      action={{ text: "Sync now", act: start, disabled: Boolean(error) }}
    >
      {!error &&
        (preview.data ? (
          <Counts report={preview.data} origin={origin} />
        ) : (
          <Loading text={`Looking through the ${ORIGINS[origin].item}s…`} />
        ))}
      {preview.data?.warnings.map(({ message, remedy }) => (
        <Callout key={message} tone="warn" message={message} remedy={remedy} />
      ))}
    </Dialog>
  );
}

function Counts({ report, origin }: { report: RunReport; origin: Origin }) {
  const always: [string, number][] = [
    // A server need not say whether a page has changed.
    [origin === "web" ? "New or possibly changed, to be read" : "New or changed, to be read", report.parsed],
    ["Unchanged", report.unchanged],
  ];
  const ifAny: [string, number][] = [
    ["To be skipped", report.skipped],
    ["Known to fail", report.failed],
    ["No longer there", report.deleted_detected],
    ["To be withdrawn", report.retracted],
    ["Deletions that need your approval", report.deletions_held],
  ];
  return (
    <dl className="preview-counts">
      {[...always, ...ifAny.filter(([, value]) => value > 0)].map(([text, value]) => (
        <div key={text}>
          <dt>{text}</dt>
          <dd className="strong">{number(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

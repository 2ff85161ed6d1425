import { useMutation } from "@tanstack/react-query";
import { Dialog } from "../../components/Dialog";
import { engine } from "../../ipc/engine";
import type { Source } from "../../ipc/types";
import { useSync } from "../../state/actions";
import { notify } from "../../state/notices";
import { useConnectors } from "../../state/overview";
import { quoted } from "../../wording/format";

export function ReadmitDialog({
  source: { source, connector, name },
  onClose,
}: {
  source: Source;
  onClose: () => void;
}) {
  const sync = useSync();
  const inUse = useConnectors().some((each) => each.name === connector);
  const readmit = useMutation({
    mutationFn: () => engine.readmit([{ source, connector }]),
    onSuccess: () => {
      if (inUse) sync.mutate({ name: connector });
      notify(`${quoted(name)} is no longer left out.`, inUse ? `Syncing ${quoted(connector)} to read it.` : undefined);
      onClose();
    },
    meta: { showsOwnError: true },
  });
  return (
    <Dialog
      title={`Read ${quoted(name)} again?`}
      description="It was forgotten, so syncs leave it out. If the original is still there, it is read as a new document. The versions that were erased stay erased."
      onClose={onClose}
      error={readmit.error}
      action={{ text: "Read it again", busy: readmit.isPending, act: readmit.mutate }}
    />
  );
}

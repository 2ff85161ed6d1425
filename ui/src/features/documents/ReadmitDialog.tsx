import { Dialog } from "../../components/Dialog";
import { engine } from "../../ipc/commands";
import type { Source } from "../../ipc/types";
import { useFormMutation, useSync } from "../../state/actions";
import { providerOf } from "../../state/catalog";
import { notify } from "../../state/notices";
import { useConnectors } from "../../state/overview";
import { quoted } from "../../wording/format";

type Props = { source: Source; onClose: () => void };

export function ReadmitDialog({ source: { source, connector, name }, onClose }: Props) {
  const sync = useSync();
  const owner = useConnectors().find((each) => each.name === connector);
  const readmit = useFormMutation(
    () => engine.readmit([{ source, connector }]),
    () => {
      const syncs = owner && !providerOf(owner).can.only_stream;
      if (syncs) sync.mutate({ name: connector });
      const next = syncs ? `Syncing ${quoted(connector)} to read it.` : "It is read when it next changes or is sent.";
      notify(`${quoted(name)} is no longer left out.`, owner && next);
      onClose();
    },
  );
  return (
    <Dialog
      title={`Read ${quoted(name)} again?`}
      description="It was forgotten, so syncs leave it out. If the original is still there, it is read as a new document. The versions that were erased stay erased."
      onClose={onClose}
      action={{ text: "Read it again", mutation: readmit }}
    />
  );
}

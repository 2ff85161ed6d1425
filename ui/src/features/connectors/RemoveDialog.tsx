import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Dialog } from "../../components/Dialog";
import { Choice } from "../../components/Fields";
import { engine } from "../../ipc/commands";
import type { ConnectorStatus } from "../../ipc/types";
import { providerOf } from "../../state/catalog";
import { notify, notifyError, notifyRemains } from "../../state/notices";
import { ownOption } from "../../wording/connectors";
import { count, quoted } from "../../wording/format";

function sideEffects(connector: ConnectorStatus): string {
  const [{ can }, slot, queue] = [providerOf(connector), ownOption(connector, "slot"), ownOption(connector, "queue")];
  if (can.receives) return "It stops listening, and its secret is deleted.";
  if (queue) return "The bucket and its queue are not touched, so events will go on arriving there.";
  if (!can.only_stream) return "The originals are not touched.";
  return [
    "The table is not touched.",
    !slot && "Whatever Headwater made on the server to follow it is dropped.",
    slot && `Your slot ${quoted(slot)} stays, and holds back the server’s log until you drop it.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function RemoveDialog({ connector, onClose }: { connector: ConnectorStatus; onClose: () => void }) {
  const name = quoted(connector.name);
  const [purge, setPurge] = useState(false);
  const remove = useMutation({
    mutationFn: () => engine.remove(connector.name, purge),
    onSuccess: (removed) => {
      notify(purge ? `Removed ${name} and erased its text.` : `Removed ${name}.`);
      notifyRemains(removed);
      if (removed.queued.length > 0) {
        notifyError({
          message: `${count(removed.queued.length, "accepted request")} had not been imported: ${removed.queued.slice(0, 10).join(", ")}.`,
          remedy: purge
            ? "They were dropped, so send them again if they are needed."
            : "They are kept until you add the webhook again.",
        });
      }
    },
    // The connector can be gone although its server was not tidied, so an error is a notice that outlives the card.
    onError: onClose,
  });
  return (
    <Dialog
      title={`Remove ${name}?`}
      description={`Its ${count(connector.documents, "document")} will leave search. ${sideEffects(connector)}`}
      onClose={onClose}
      action={{ text: purge ? "Remove and erase" : "Remove", danger: true, busy: remove.isPending, act: remove.mutate }}
    >
      <Choice
        label="Also erase their text and history from the library"
        hint="Citations of these documents stop resolving. This cannot be undone."
        checked={purge}
        onChange={setPurge}
      />
    </Dialog>
  );
}

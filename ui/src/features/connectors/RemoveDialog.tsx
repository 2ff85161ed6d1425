import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Dialog } from "../../components/Dialog";
import { Choice } from "../../components/Fields";
import { engine } from "../../ipc/engine";
import type { ConnectorStatus } from "../../ipc/types";
import { notify } from "../../state/notices";
import { count, quoted } from "../../wording/format";

export function RemoveDialog({ connector, onClose }: { connector: ConnectorStatus; onClose: () => void }) {
  const name = quoted(connector.name);
  const [purge, setPurge] = useState(false);
  const remove = useMutation({
    mutationFn: () => engine.remove(connector.name, purge),
    onSuccess: () => notify(purge ? `Removed ${name} and erased its text.` : `Removed ${name}.`),
    meta: { showsOwnError: true },
  });
  return (
    <Dialog
      title={`Remove ${name}?`}
      description={`Its ${count(connector.documents, "document")} will leave search. The originals are not touched.`}
      onClose={onClose}
      error={remove.error}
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

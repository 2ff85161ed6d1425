import { useState } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Choices } from "../../components/Fields";
import { engine } from "../../ipc/commands";
import type { DestinationStatus } from "../../ipc/types";
import { useFormMutation } from "../../state/actions";
import { notify } from "../../state/notices";
import { quoted } from "../../wording/format";

type Props = { destination: DestinationStatus; onClose: () => void };

export function BackfillDialog({ destination: { name }, onClose }: Props) {
  const backfill = useFormMutation((startAgain: boolean) => engine.startBackfill(name, startAgain), onClose);
  return (
    <Dialog
      title={`Backfill ${quoted(name)}?`}
      description="Every document is written there again from the library’s stored text, which mends what was lost or changed there. No source is read."
      onClose={onClose}
      error={backfill.error}
      extra={
        backfill.error?.code === "root_unavailable" && (
          <Button onClick={() => backfill.mutate(true)}>Start a new archive there</Button>
        )
      }
      action={{ text: "Backfill", busy: backfill.isPending, act: () => backfill.mutate(false) }}
    />
  );
}

export function RemoveDialog({ destination: { name }, onClose }: Props) {
  const [purge, setPurge] = useState(false);
  const remove = useFormMutation(
    () => engine.removeDestination(name, purge),
    () =>
      notify(
        `Removed ${quoted(name)}.`,
        purge ? "What Headwater wrote there is gone." : "What Headwater wrote is still there.",
      ),
  );
  return (
    <Dialog
      title={`Remove ${quoted(name)}?`}
      description="It is no longer kept in step. The library is not touched."
      onClose={onClose}
      action={{ text: purge ? "Withdraw and remove" : "Remove", danger: true, mutation: remove }}
    >
      <Choices
        label="What Headwater wrote there"
        value={purge}
        onChange={setPurge}
        options={[
          [false, "Leave it", "A document that you forget later stays there, and you are told so."],
          [true, "Withdraw it", "Only what this library wrote is erased. The destination must be reachable."],
        ]}
      />
    </Dialog>
  );
}

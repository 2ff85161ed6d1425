import { useMutation } from "@tanstack/react-query";
import { ArchiveRestore, PackageOpen } from "lucide-react";
import { useState } from "react";
import { desktop, engine } from "../ipc/commands";
import type { RestoreSummary } from "../ipc/types";
import { notify, notifyError } from "../state/notices";
import { cloudOf } from "../wording/clouds";
import { count, quoted } from "../wording/format";
import { Button } from "./Button";
import { CloudFields } from "./CloudFields";
import { Dialog } from "./Dialog";
import { Field } from "./Fields";
import { PickButton } from "./PickButton";

function announce(summary: RestoreSummary | null): void {
  if (!summary) return;
  const away = summary.to_locate.map(quoted).join(", ");
  const details = [
    away && `Show Headwater the new place of ${away}, and nothing is converted again.`,
    summary.unaccepted.length > 0 && "Some of its set-up waits for your review.",
  ];
  notify(`Restored ${count(summary.documents, "document")}.`, details.filter(Boolean).join(" ") || undefined);
  if (summary.damaged.length > 0) {
    notifyError({
      message: `${count(summary.damaged.length, "file")} of the archive could not be read, such as ${summary.damaged[0]}.`,
      remedy: "All else was restored. A sync reads those documents again, if their sources still have them.",
    });
  }
}

/** For an empty library only. */
export function RestoreButtons({ look }: { look?: "quiet" }) {
  const restore = useMutation({ mutationFn: desktop.restoreBackup, onSuccess: announce });
  const [isAsking, setAsking] = useState(false);
  return (
    <div className="row">
      <Button look={look} icon={ArchiveRestore} busy={restore.isPending} onClick={() => restore.mutate()}>
        Restore a backup…
      </Button>
      <Button look={look} icon={PackageOpen} onClick={() => setAsking(true)}>
        Restore an archive…
      </Button>
      {isAsking && <ArchiveDialog onClose={() => setAsking(false)} />}
    </div>
  );
}

function ArchiveDialog({ onClose }: { onClose: () => void }) {
  const [address, setAddress] = useState("");
  const [bucket, setBucket] = useState({ endpoint: "", region: "", profile: "", account: "", project: "" });
  const given = cloudOf(address)?.options.map((option) => [option, bucket[option].trim() || undefined]) ?? [];
  const restore = useMutation({
    mutationFn: () => engine.restore(address.trim(), Object.fromEntries(given)),
    onSuccess: (summary) => {
      announce(summary);
      onClose();
    },
    meta: { showsOwnError: true },
  });
  return (
    <Dialog
      title="Restore an archive"
      description="Fills this library from an archive that Headwater wrote as a destination. Its connectors come too, and wait for your review before they run a program or contact a server."
      onClose={onClose}
      error={restore.error}
      action={{ text: "Restore", act: restore.mutate, busy: restore.isPending, disabled: address.trim() === "" }}
    >
      <Field
        label="Folder or bucket address"
        placeholder="A path, or s3://bucket/folder"
        hint="A bucket is reached with the sign-in that your cloud’s own tools have on this computer."
        value={address}
        onChange={setAddress}
      >
        <PickButton onPick={(path) => setAddress(path)} />
      </Field>
      <CloudFields address={address} values={bucket} set={(change) => setBucket({ ...bucket, ...change })} />
    </Dialog>
  );
}

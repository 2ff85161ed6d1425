import { useMutation } from "@tanstack/react-query";
import { ArchiveRestore } from "lucide-react";
import { desktop } from "../ipc/engine";
import { notify } from "../state/notices";
import { count, quoted } from "../wording/format";
import { Button } from "./Button";

/** For an empty library only. */
export function RestoreButton({ look }: { look?: "quiet" }) {
  const restore = useMutation({
    mutationFn: desktop.restore,
    onSuccess: (summary) => {
      if (!summary) return;
      const away = summary.to_locate.map(quoted).join(", ");
      notify(
        `Restored ${count(summary.documents, "document")}.`,
        away ? `Show Headwater the new place of ${away}, and nothing is converted again.` : undefined,
      );
    },
  });
  return (
    <Button look={look} icon={ArchiveRestore} busy={restore.isPending} onClick={() => restore.mutate()}>
      Restore a backup…
    </Button>
  );
}

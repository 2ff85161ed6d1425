import { useMutation } from "@tanstack/react-query";
import { Archive, Download, Upload } from "lucide-react";
import { Button } from "../../components/Button";
import { RestoreButton } from "../../components/RestoreButton";
import { desktop } from "../../ipc/engine";
import type { Applied, Applying } from "../../ipc/types";
import { notify } from "../../state/notices";
import { number } from "../../wording/format";
import { Section, Setting } from "./Setting";

const OUTCOMES: [Applying, string][] = [
  ["added", "added"],
  ["changed", "changed"],
  ["unchanged", "as they were"],
  ["not_in_file", "not in the file, and left alone"],
];

function outcomes(applied: Applied[]): string {
  const counted = OUTCOMES.map(([wanted, text]) => ({ text, rows: applied.filter((one) => one.outcome === wanted) }));
  const parts = counted.filter(({ rows }) => rows.length).map(({ text, rows }) => `${number(rows.length)} ${text}`);
  return parts.length ? `Connectors: ${parts.join(", ")}.` : "It names no connectors.";
}

export function Backups({ isEmpty }: { isEmpty: boolean }) {
  const backup = useMutation({
    mutationFn: desktop.saveBackup,
    onSuccess: (path) => path && notify("The backup was written.", path),
  });
  const save = useMutation({
    mutationFn: desktop.saveConfig,
    onSuccess: (path) => path && notify("The set-up was saved.", path),
  });
  const apply = useMutation({
    mutationFn: desktop.applyConfig,
    onSuccess: (applied) => applied && notify("The set-up was applied.", outcomes(applied)),
  });
  const restoring = isEmpty ? "" : " A new, empty library offers to restore it.";
  return (
    <Section title="Backup">
      <Setting title="The whole library" text={`One file with every version, made even while syncs run.${restoring}`}>
        {isEmpty ? (
          <RestoreButton />
        ) : (
          <Button icon={Archive} busy={backup.isPending} onClick={() => backup.mutate()}>
            Back up…
          </Button>
        )}
      </Setting>
      <Setting
        title="The set-up alone"
        text="Connectors and settings as a text file, with no documents and no secrets."
      >
        <Button icon={Download} busy={save.isPending} onClick={() => save.mutate()}>
          Export set-up…
        </Button>
        <Button icon={Upload} busy={apply.isPending} onClick={() => apply.mutate()}>
          Apply set-up…
        </Button>
      </Setting>
    </Section>
  );
}

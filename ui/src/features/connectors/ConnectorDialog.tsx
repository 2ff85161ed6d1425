import { useMutation } from "@tanstack/react-query";
import { FileText, FolderOpen } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Choice, Field } from "../../components/Fields";
import { desktop, engine } from "../../ipc/engine";
import type { Connector, OnDelete } from "../../ipc/types";
import { useSync } from "../../state/actions";
import { capitalised, quoted } from "../../wording/format";
import { changeBetween, type Draft, draftOf } from "./draft";
import { MoreOptions } from "./MoreOptions";
import { OcrOptions } from "./OcrOptions";

const QUESTION = "When a file is deleted";
const POLICIES: [OnDelete, label: string, hint: string][] = [
  ["report", "Keep it searchable", "Its text stays, marked as missing."],
  ["retract", "Withdraw it from search", "Its history is kept. You are asked first when many files vanish at once."],
  ["mirror", "Mirror the folder", "Whatever the folder lacks is withdrawn."],
];

/** Adds a connector, or edits the one given. */
export function ConnectorDialog({ connector, onClose }: { connector?: Connector; onClose: () => void }) {
  const [before] = useState(() => draftOf(connector));
  const [draft, setDraft] = useState(before);
  const sync = useSync();
  const save = useMutation({
    mutationFn: () => {
      const { root, ...options } = changeBetween(before, draft);
      return connector ? engine.edit(connector.name, { root, ...options }) : engine.add(root ?? "", options);
    },
    onSuccess: ({ name, root }) => {
      if (root !== connector?.root) sync.mutate({ name });
      onClose();
    },
    meta: { showsOwnError: true },
  });
  const set = (change: Partial<Draft>): void => {
    setDraft((current) => ({ ...current, ...change }));
    if (save.isError) save.reset();
  };
  const pick = useMutation({ mutationFn: desktop.pick, onSuccess: (root) => root !== null && set({ root }) });
  // Mirroring differs from withdrawing only at a destination, so it is offered only where it is already set.
  const policies = POLICIES.filter(([policy]) => policy !== "mirror" || before.onDelete === "mirror");
  const name = (
    <Field
      label="Name"
      dir="auto"
      placeholder={connector?.name ?? "The folder’s own name"}
      value={draft.name}
      onChange={(value) => set({ name: value })}
    />
  );

  return (
    <Dialog
      title={connector ? `Edit ${quoted(connector.name)}` : "Add a folder"}
      description={
        connector
          ? "Changes take effect at the next sync."
          : "Its subfolders are read too. You can also add a single file."
      }
      onClose={onClose}
      error={save.error}
      action={{
        text: connector ? "Save" : "Add and sync",
        act: save.mutate,
        busy: save.isPending,
        disabled: draft.root.trim() === "",
      }}
    >
      {connector && name}
      <Field
        label={connector ? capitalised(connector.kind) : "Folder or file"}
        placeholder="Type a path, or choose one"
        value={draft.root}
        onChange={(root) => set({ root })}
      >
        {connector?.kind !== "file" && (
          <Button icon={FolderOpen} disabled={pick.isPending} onClick={() => pick.mutate("folder")}>
            Folder…
          </Button>
        )}
        {connector?.kind !== "folder" && (
          <Button icon={FileText} disabled={pick.isPending} onClick={() => pick.mutate("file")}>
            File…
          </Button>
        )}
      </Field>
      {/* No fieldset: WebKit first counts its legend twice, and the dialog then jumps under the first click. */}
      <div className="choices" role="radiogroup" aria-label={QUESTION}>
        <p className="strong">{QUESTION}</p>
        {policies.map(([policy, label, hint]) => (
          <Choice
            key={policy}
            group="on-delete"
            label={label}
            hint={hint}
            checked={draft.onDelete === policy}
            onChange={() => set({ onDelete: policy })}
          />
        ))}
      </div>
      <OcrOptions draft={draft} set={set} saved={before.ocr} />
      <MoreOptions draft={draft} set={set}>
        {!connector && name}
      </MoreOptions>
    </Dialog>
  );
}

import { useMutation, useQuery } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field } from "../../components/Fields";
import { Unanswered } from "../../components/States";
import { engine } from "../../ipc/engine";
import { LIVE } from "../../state/client";
import { count, quoted } from "../../wording/format";
import { Section, Setting } from "./Setting";

export function Collections() {
  const query = useQuery({ queryKey: [LIVE, "collections"], queryFn: engine.collections });
  const [renaming, setRenaming] = useState<string>();
  return (
    <Section title="Collections">
      {!query.data && <Unanswered query={query} />}
      {query.data?.map(({ name, connectors, documents }) => (
        <Setting key={name} title={name} text={`${count(connectors, "connector")}, ${count(documents, "document")}`}>
          <Button icon={Pencil} aria-label={`Rename ${name}`} onClick={() => setRenaming(name)}>
            Rename…
          </Button>
        </Setting>
      ))}
      <p className="setting muted">
        Each collection is searched and exported on its own. To start one, name it when you add or edit a connector.
      </p>
      {renaming !== undefined && <RenameDialog old={renaming} onClose={() => setRenaming(undefined)} />}
    </Section>
  );
}

function RenameDialog({ old, onClose }: { old: string; onClose: () => void }) {
  const [name, setName] = useState(old);
  const rename = useMutation({
    mutationFn: () => engine.renameCollection(old, name),
    onSuccess: onClose,
    meta: { showsOwnError: true },
  });
  return (
    <Dialog
      title={`Rename ${quoted(old)}`}
      description="Its documents and their citations stay as they are."
      onClose={onClose}
      error={rename.error}
      action={{ text: "Rename", act: rename.mutate, busy: rename.isPending, disabled: ["", old].includes(name.trim()) }}
    >
      <Field label="New name" dir="auto" value={name} onChange={setName} />
    </Dialog>
  );
}

import { useQuery } from "@tanstack/react-query";
import { Pencil, Scissors } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field } from "../../components/Fields";
import { LoadingOrError } from "../../components/States";
import { engine } from "../../ipc/commands";
import type { Collection } from "../../ipc/types";
import { useFormMutation } from "../../state/actions";
import { LIVE } from "../../state/client";
import { count, quoted } from "../../wording/format";
import { Section, Setting } from "./Setting";

export function Collections() {
  const query = useQuery({ queryKey: [LIVE, "collections"], queryFn: engine.collections });
  const [renaming, setRenaming] = useState<string>();
  const [resizing, setResizing] = useState<Pick<Collection, "name" | "chunk_size">>();
  return (
    <Section title="Collections">
      {!query.data && <LoadingOrError query={query} />}
      {query.data?.map(({ name, connectors, documents, chunk_size }) => (
        <Setting
          key={name}
          title={name}
          text={`${count(connectors, "connector")}, ${count(documents, "document")}, passages of up to ${count(chunk_size, "byte")}`}
        >
          <Button
            icon={Scissors}
            aria-label={`Chunk size of ${name}`}
            onClick={() => setResizing({ name, chunk_size })}
          >
            Chunk size…
          </Button>
          <Button icon={Pencil} aria-label={`Rename ${name}`} onClick={() => setRenaming(name)}>
            Rename…
          </Button>
        </Setting>
      ))}
      <p className="setting muted">
        Each collection is searched and exported on its own. To start one, name it when you add or edit a connector.
      </p>
      {renaming !== undefined && <RenameDialog old={renaming} onClose={() => setRenaming(undefined)} />}
      {resizing && <ChunkSizeDialog {...resizing} onClose={() => setResizing(undefined)} />}
    </Section>
  );
}

function RenameDialog({ old, onClose }: { old: string; onClose: () => void }) {
  const [name, setName] = useState(old);
  const rename = useFormMutation(() => engine.renameCollection(old, name), onClose);
  return (
    <Dialog
      title={`Rename ${quoted(old)}`}
      description="Its documents and their citations stay as they are."
      onClose={onClose}
      action={{ text: "Rename", disabled: ["", old].includes(name.trim()), mutation: rename }}
    >
      <Field label="New name" dir="auto" value={name} onChange={setName} />
    </Dialog>
  );
}

function ChunkSizeDialog({
  name,
  chunk_size,
  onClose,
}: Pick<Collection, "name" | "chunk_size"> & { onClose: () => void }) {
  const [bytes, setBytes] = useState(String(chunk_size));
  const resize = useFormMutation(() => engine.setChunkSize(name, Number(bytes)), onClose);
  return (
    <Dialog
      title={`Chunk size of ${quoted(name)}`}
      description="Its documents are cut into passages again. Those that change get new vectors and are written to its indexes. Citations stay good."
      onClose={onClose}
      action={{ text: "Cut again", disabled: Number(bytes) === chunk_size, mutation: resize }}
    >
      <Field
        label="Most bytes in a passage"
        type="number"
        min={0}
        max={1_000_000}
        placeholder="Default"
        hint="A token is about four bytes of English."
        value={bytes}
        onChange={setBytes}
      />
    </Dialog>
  );
}

import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Callout } from "../../components/Callout";
import { CloudFields } from "../../components/CloudFields";
import { Dialog } from "../../components/Dialog";
import { Field } from "../../components/Fields";
import { KeyFields } from "../../components/KeyFields";
import { PickButton } from "../../components/PickButton";
import { Segments } from "../../components/Segments";
import { SelectField } from "../../components/Select";
import { useTrial } from "../../components/Trial";
import { Whereabouts } from "../../components/Whereabouts";
import { engine } from "../../ipc/commands";
import type { DestinationStatus } from "../../ipc/types";
import { useModel } from "../../state/models";
import { useCollections } from "../../state/overview";
import { quoted } from "../../wording/format";
import { changeOf, type Draft, draftOf, KINDS, type Kind, receiverOf } from "./draft";

const TABS = (Object.keys(KINDS) as Kind[]).map((kind): [Kind, string] => [kind, KINDS[kind].name]);

/** Adds a destination, or edits the one given. */
export function DestinationDialog({ destination, onClose }: { destination?: DestinationStatus; onClose: () => void }) {
  const collections = useCollections();
  const hasEmbeddings = useModel("embeddings") !== undefined;
  const blank = draftOf(destination, collections.includes("default") ? "default" : (collections[0] ?? "default"));
  const [draft, setDraft] = useState(blank);
  const trial = useTrial(async () => engine.testDestination(await changeOf(draft), destination?.name));
  const save = useMutation({
    mutationFn: async () => {
      const change = await changeOf(draft);
      return destination ? engine.editDestination(destination.name, change) : engine.addDestination(change);
    },
    onSuccess: onClose,
    meta: { showsOwnError: true },
  });
  const set = (change: Partial<Draft>): void => {
    setDraft({ ...draft, ...change });
    trial.reset();
    if (save.isError) save.reset();
  };
  const { kind, url, collection } = draft;
  const { about, example, hint, secret } = KINDS[kind];
  return (
    <Dialog
      title={destination ? `Edit ${quoted(destination.name)}` : "Add a destination"}
      description={
        destination
          ? "A new address is given every document again, and the old one keeps what it has."
          : "Headwater fills it and keeps it in step. A test creates nothing there."
      }
      onClose={onClose}
      notes={
        <>
          <Whereabouts receiver={receiverOf(draft)} sent={`All the text in the collection ${quoted(collection)}`} />
          {trial.passed}
        </>
      }
      error={save.error ?? trial.error}
      extra={trial.button}
      action={{
        text: destination ? "Save" : "Add and fill",
        act: save.mutate,
        busy: save.isPending,
        disabled: url.trim() === "",
      }}
    >
      {!destination && (
        <div className="choices">
          <Segments
            label="Kind of destination"
            options={TABS}
            value={kind}
            onChange={(next) => next === kind || set({ ...blank, name: draft.name, collection, kind: next })}
          />
          <p className="hint">{about}</p>
        </div>
      )}
      <Field
        label={kind === "folder" ? "Folder" : "Address"}
        placeholder={example}
        hint={hint}
        autoFocus
        required
        value={url}
        onChange={(typed) => set({ url: typed })}
      >
        {kind === "folder" && <PickButton onPick={(url) => set({ url })} />}
      </Field>
      {kind === "bucket" && <CloudFields address={url} values={draft} set={set} />}
      {secret && <KeyFields label={secret} value={draft.key} saved={destination} onChange={(key) => set({ key })} />}
      <div className="field-row">
        <Field
          label="Name"
          dir="auto"
          placeholder={destination?.name ?? "Taken from its kind"}
          value={draft.name}
          onChange={(name) => set({ name })}
        />
        {!destination && collections.length > 1 && (
          <SelectField
            label="Collection"
            value={collection}
            options={collections.map((name) => [name, name])}
            onChange={(name) => set({ collection: name })}
          />
        )}
      </div>
      {kind === "qdrant" && !hasEmbeddings && (
        <Callout tone="warn" message="Nothing is written to Qdrant until you turn on embeddings in Settings." />
      )}
    </Dialog>
  );
}

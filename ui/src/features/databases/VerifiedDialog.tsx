import { useState } from "react";
import { Dialog } from "../../components/Dialog";
import { Field } from "../../components/Fields";
import { SelectField } from "../../components/Select";
import { engine } from "../../ipc/commands";
import type { Parameter, ParameterType } from "../../ipc/types";
import { useFormMutation } from "../../state/actions";
import { notify } from "../../state/notices";
import { quoted } from "../../wording/format";
import { parametersIn } from "./parameters";

const TYPES: [ParameterType, string][] = [
  ["text", "Text"],
  ["integer", "A whole number"],
  ["number", "A number"],
  ["boolean", "True or false"],
  ["date", "A date"],
];

type Props = { database: string; question?: string; sql?: string; onClose: () => void };

export function VerifiedDialog({ database, question = "", sql = "", onClose }: Props) {
  const [draft, setDraft] = useState({ name: "", question, sql });
  const [types, setTypes] = useState(new Map<string, ParameterType>());
  const parameters = parametersIn(draft.sql).map((name): Parameter => ({ name, type: types.get(name) ?? "text" }));
  const save = useFormMutation(
    () => engine.addVerifiedQuery(database, { ...draft, parameters }),
    ({ name }) => {
      notify(`Saved the verified query ${quoted(name)}.`);
      onClose();
    },
  );
  const bound = (field: keyof typeof draft) => ({
    value: draft[field],
    onChange: (value: string): void => {
      setDraft({ ...draft, [field]: value });
      if (save.isError) save.reset();
    },
  });
  return (
    <Dialog
      title="Save a verified query"
      description="It is run in place of the model’s SQL whenever a question means the same, so read it through first."
      onClose={onClose}
      action={{ text: "Save", mutation: save }}
    >
      <Field label="Name" dir="auto" autoFocus required {...bound("name")} />
      <Field label="The question that it answers" dir="auto" required {...bound("question")} />
      <div className="code">
        <Field
          label="SQL"
          hint="Write :name for a value that is taken from the question."
          lines={5}
          {...bound("sql")}
        />
      </div>
      {parameters.map(({ name, type }) => (
        <SelectField
          key={name}
          label={`Type of :${name}`}
          value={type}
          options={TYPES}
          onChange={(next) => setTypes(new Map(types).set(name, next))}
        />
      ))}
    </Dialog>
  );
}

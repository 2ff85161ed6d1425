import { Plus, X } from "lucide-react";
import { useState } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Choice, Field } from "../../components/Fields";
import { Segments } from "../../components/Segments";
import { engine } from "../../ipc/commands";
import type { CollectionRules, Operation, Rules, Term } from "../../ipc/types";
import { useFormMutation } from "../../state/actions";
import { client } from "../../state/client";
import { quoted } from "../../wording/format";
import { ALL_OPERATIONS, OPERATIONS, rulesQuery } from "./operations";

const STARTER = `{
  "type": "object",
  "properties": {
    "supplier": { "type": "string" },
    "due": { "type": "string", "description": "YYYY-MM-DD" },
    "total": { "type": "number" }
  }
}`;

type Props = { saved: CollectionRules; first: Operation; onClose: () => void };

export function RulesDialog({ saved: { collection, pending: _, ...saved }, first, onClose }: Props) {
  const [rules, setRules] = useState<Rules>(saved);
  const [operation, setOperation] = useState(first);
  const filled = (terms: Term[]): Term[] => terms.filter(({ name, description }) => (name + description).trim());
  const save = useFormMutation(
    () => engine.setRules(collection, { ...rules, labels: filled(rules.labels), sections: filled(rules.sections) }),
    (now) => {
      client.setQueryData(rulesQuery(collection).queryKey, now);
      onClose();
    },
  );
  const set = (change: Partial<Rules>): void => {
    setRules({ ...rules, ...change });
    if (save.isError) save.reset();
  };
  const others = rules.automatic.filter((each) => each !== operation);
  return (
    <Dialog
      title={`Rules of the collection ${quoted(collection)}`}
      description="A document keeps its results until the operation is run on it again."
      onClose={onClose}
      action={{ text: "Save", mutation: save }}
    >
      <Segments
        label="Operation"
        options={ALL_OPERATIONS.map((each) => [each, OPERATIONS[each].verb])}
        value={operation}
        onChange={setOperation}
      />
      {operation === "classify" && (
        <Terms
          noun="label"
          hint="The model picks one of your labels, or “uncategorized”. With none, it names the type itself."
          terms={rules.labels}
          onChange={(labels) => set({ labels })}
        />
      )}
      {operation === "split" && (
        <Terms
          noun="section"
          hint="The model uses only these names, or “uncategorized”. With none, it names the sections itself."
          terms={rules.sections}
          onChange={(sections) => set({ sections })}
        />
      )}
      {operation === "extract" && (
        <div className="choices code">
          <Field
            label="JSON Schema"
            hint="An object with the fields that you want. A description tells the model what a field means."
            lines={10}
            value={rules.schema ?? ""}
            onChange={(schema) => set({ schema })}
          />
          {!rules.schema?.trim() && (
            <div className="row">
              <Button onClick={() => set({ schema: STARTER })}>Start from an example</Button>
            </div>
          )}
        </div>
      )}
      <Choice
        label={`${OPERATIONS[operation].verb} each new version`}
        hint="It runs in the background and never holds up a sync. Documents that are here already are left alone."
        checked={rules.automatic.includes(operation)}
        onChange={(on) => set({ automatic: on ? [...others, operation] : others })}
      />
    </Dialog>
  );
}

type TermsProps = { noun: string; hint: string; terms: Term[]; onChange: (terms: Term[]) => void };

function Terms({ noun, hint, terms, onChange }: TermsProps) {
  return (
    <div className="choices">
      <p className="hint">{hint}</p>
      {terms.map((term, index) => {
        const bound = (field: keyof Term) => ({
          value: term[field],
          onChange: (value: string) => onChange(terms.with(index, { ...term, [field]: value })),
        });
        return (
          <div key={index} className="field-row term">
            <Field label="Name" dir="auto" autoFocus={term.name === ""} {...bound("name")} />
            <Field label="Description" dir="auto" placeholder="Helps the model choose" {...bound("description")}>
              <Button
                look="quiet"
                icon={X}
                aria-label={`Remove this ${noun}`}
                onClick={() => onChange(terms.toSpliced(index, 1))}
              />
            </Field>
          </div>
        );
      })}
      <div className="row">
        <Button icon={Plus} onClick={() => onChange([...terms, { name: "", description: "" }])}>
          Add a {noun}
        </Button>
      </div>
    </div>
  );
}

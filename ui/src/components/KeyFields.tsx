import type { Model } from "../ipc/types";
import { Field } from "./Fields";
import { SelectField } from "./Select";

export type Saved = Pick<Model, "key_env" | "key_in_keyring">;

/** `value` is the secret itself, or the name of the variable that holds it. */
export type Key = { place: "keyring" | "variable" | "none"; value: string };

export const KEY_PLACES: [Key["place"], string][] = [
  ["keyring", "In the system keyring"],
  ["variable", "In an environment variable"],
];

export function keyOf(saved?: Saved): Key {
  if (saved?.key_env) return { place: "variable", value: saved.key_env };
  return { place: saved && !saved.key_in_keyring ? "none" : "keyring", value: "" };
}

/** If nothing is typed for the keyring, the saved key stays. */
export function keyChange({ place, value }: Key): { key?: string; key_env: string } {
  if (place === "keyring") return { key: value || undefined, key_env: "" };
  return { key: "", key_env: place === "variable" ? value : "" };
}

/** `none` names the choice of keeping no key. */
type Props = { label: string; none?: string; value: Key; saved?: Saved; onChange: (key: Key) => void };

export function KeyFields({ label, none = "None is needed", value: { place, value }, saved, onChange }: Props) {
  const bound = { value, onChange: (typed: string) => onChange({ place, value: typed }) };
  const isKept = saved?.key_in_keyring;
  return (
    <div className="field-row">
      <SelectField<Key["place"]>
        label={`${label} kept`}
        value={place}
        options={[...KEY_PLACES, ["none", none]]}
        onChange={(next) => onChange({ place: next, value: "" })}
      />
      {place === "keyring" && (
        <Field
          label={label}
          type="password"
          placeholder={isKept ? "Saved. Type to replace it" : undefined}
          hint={isKept ? "Another server needs it typed again." : "It is never shown again."}
          {...bound}
        />
      )}
      {place === "variable" && (
        <Field label="Variable’s name" hint="Set it where Headwater is started." required {...bound} />
      )}
    </div>
  );
}

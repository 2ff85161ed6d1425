import { type ComponentProps, type ReactNode, useId } from "react";

type FieldProps = Omit<ComponentProps<"input">, "onChange" | "value"> & {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
  /** Giving a number of lines makes the field a text area. */
  lines?: number;
  /** Buttons beside the input. */
  children?: ReactNode;
};

export function Field({ label, hint, value, onChange, lines, placeholder, autoFocus, children, ...rest }: FieldProps) {
  const id = useId();
  const shared = { id, value, placeholder, autoFocus, spellCheck: false, "aria-describedby": hint && `${id}-hint` };
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="row">
        {lines ? (
          <textarea {...shared} rows={lines} onChange={(event) => onChange(event.target.value)} />
        ) : (
          <input {...shared} autoComplete="off" {...rest} onChange={(event) => onChange(event.target.value)} />
        )}
        {children}
      </div>
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  );
}

type ChoiceProps = {
  /** Choices that share a group are radio buttons; one with none is a checkbox. */
  group?: string;
  label: string;
  hint?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
};

export function Choice({ group, label, hint, checked, onChange }: ChoiceProps) {
  return (
    <label className="choice">
      <input
        type={group ? "radio" : "checkbox"}
        name={group}
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      <span>
        {label}
        {hint && <span className="hint">{hint}</span>}
      </span>
    </label>
  );
}

type ChoicesProps<Value> = {
  label: string;
  options: [value: Value, label: string, hint?: string][];
  value: Value;
  onChange: (value: Value) => void;
};

/** Avoids a fieldset: WebKit first counts its legend twice, and a dialog then jumps under the first click. */
export function Choices<Value>({ label, options, value, onChange }: ChoicesProps<Value>) {
  const group = useId();
  return (
    <div className="choices" role="radiogroup" aria-label={label}>
      <p className="strong">{label}</p>
      {options.map(([option, text, hint]) => (
        <Choice
          key={text}
          group={group}
          label={text}
          hint={hint}
          checked={option === value}
          onChange={() => onChange(option)}
        />
      ))}
    </div>
  );
}

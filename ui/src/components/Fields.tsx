import { type ComponentProps, type ReactNode, useId } from "react";

type FieldProps = Omit<ComponentProps<"input">, "onChange" | "value"> & {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
  /** More than one makes it a text area. */
  lines?: number;
  /** Buttons beside the input. */
  children?: ReactNode;
};

export function Field({ label, hint, value, onChange, lines, placeholder, children, ...rest }: FieldProps) {
  const id = useId();
  const shared = { id, value, placeholder, spellCheck: false, "aria-describedby": hint && `${id}-hint` };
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

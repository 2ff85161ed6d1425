import { ChevronDown } from "lucide-react";
import { useId } from "react";
import { useConnectors } from "../state/overview";

type Props<Value> = {
  label: string;
  value: Value;
  options: [value: Value, text: string][];
  onChange: (value: Value) => void;
};

export function Select<Value>({ id, label, value, options, onChange }: Props<Value> & { id?: string }) {
  return (
    <span className="select">
      <select
        id={id}
        aria-label={label}
        value={options.findIndex(([option]) => option === value)}
        onChange={(event) => {
          const option = options[event.target.selectedIndex];
          if (option) onChange(option[0]);
        }}
      >
        {options.map(([option, text], index) => (
          <option key={String(option)} value={index}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

/** A select in a form, with its label in view. */
export function SelectField<Value>(props: Props<Value>) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{props.label}</label>
      <Select id={id} {...props} />
    </div>
  );
}

/** Shows nothing while there is no choice to make. */
export function ConnectorFilter({ value, onChange }: Pick<Props<string | undefined>, "value" | "onChange">) {
  const names = useConnectors().map(({ name }): [string, string] => [name, name]);
  if (names.length < 2 && value === undefined) return null;
  return (
    <Select label="Connector" value={value} onChange={onChange} options={[[undefined, "All connectors"], ...names]} />
  );
}

import { ChevronDown } from "lucide-react";
import { useId } from "react";
import { useCollections, useConnectors } from "../state/overview";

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

export function SelectField<Value>(props: Props<Value>) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{props.label}</label>
      <Select id={id} {...props} />
    </div>
  );
}

export function ConnectorFilter({ value, onChange }: Pick<Props<string | undefined>, "value" | "onChange">) {
  const names = useConnectors().map(({ name }): [string, string] => [name, name]);
  if (names.length < 2 && value === undefined) return null;
  return (
    <Select label="Connector" value={value} onChange={onChange} options={[[undefined, "All connectors"], ...names]} />
  );
}

export function CollectionSelect({ value = "", onChange }: { value?: string; onChange: (name: string) => void }) {
  const options = useCollections().map((name): [string, string] => [name, `Collection: ${name}`]);
  return options.length > 1 && <Select label="Collection" value={value} options={options} onChange={onChange} />;
}

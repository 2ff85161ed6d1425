import type { LucideIcon } from "lucide-react";

type Props<Value> = {
  label: string;
  options: [value: Value, text: string, icon?: LucideIcon][];
  value: Value;
  onChange: (value: Value) => void;
};

export function Segments<Value>({ label, options, value, onChange }: Props<Value>) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: WebKit misjudges the height of a fieldset
    <div className="segments" role="group" aria-label={label}>
      {options.map(([option, text, Icon]) => (
        <button key={text} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {Icon && <Icon />}
          {text}
        </button>
      ))}
    </div>
  );
}

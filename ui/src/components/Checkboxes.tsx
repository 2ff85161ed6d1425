import { Choice } from "./Fields";
import "./ticks.css";

type Props = {
  label: string;
  options: [value: string, text: string][];
  value: string[];
  onChange: (value: string[]) => void;
};

/** A group of checkboxes. `value` keeps the order in which they were ticked. */
export function Checkboxes({ label, options, value, onChange }: Props) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: see Choices
    <div className="choices" role="group" aria-label={label}>
      <p className="strong">{label}</p>
      <div className="ticks">
        {options.map(([option, text]) => (
          <Choice
            key={option}
            label={text}
            checked={value.includes(option)}
            onChange={(on) => onChange(on ? [...value, option] : value.filter((other) => other !== option))}
          />
        ))}
      </div>
    </div>
  );
}

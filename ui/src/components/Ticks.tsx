import { Choice } from "./Fields";
import "./ticks.css";

type Props = {
  label: string;
  options: [value: string, text: string][];
  value: string[];
  onChange: (value: string[]) => void;
};

/** Any number of a few things, in the order that they were ticked. */
export function Ticks({ label, options, value, onChange }: Props) {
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

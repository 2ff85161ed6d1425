import { Select } from "../../components/Select";
import type { Period } from "./dates";

type Choice = number | "range" | undefined;

const CHOICES: [Choice, string][] = [
  [undefined, "Any date"],
  [7, "Past week"],
  [31, "Past month"],
  [366, "Past year"],
  ["range", "Between…"],
];

export function DateFilter({ value, onChange }: { value: Period; onChange: (period: Period) => void }) {
  const { days, range } = value;
  const field = (end: "from" | "to", label: string) =>
    range && (
      <input
        type="date"
        className="date"
        aria-label={label}
        data-blank={range[end] === ""}
        value={range[end]}
        onChange={(event) => onChange({ range: { ...range, [end]: event.target.value } })}
      />
    );
  return (
    <span className="row">
      <Select<Choice>
        label="Date"
        value={range ? "range" : days}
        options={CHOICES}
        onChange={(choice) => onChange(choice === "range" ? { range: { from: "", to: "" } } : { days: choice })}
      />
      {field("from", "First day")}
      {range && "and"}
      {field("to", "Last day")}
    </span>
  );
}

import { SelectField } from "../../../components/Select";
import { count } from "../../../wording/format";
import { intervalOf, UNITS } from "../../../wording/schedules";
import type { Form } from "./draft";

const SPANS = ["1d", "7d", "30d", "365d"];

/** `saved` is what the connector has now, which the command may have set to any length. */
export function DedupField({ draft, set, saved = "" }: Form & { saved?: string }) {
  const spans = [...new Set([...SPANS, saved])].filter(Boolean).map((span): [string, string] => {
    const { amount, unit } = intervalOf(span);
    return [span, `Index once, if they come within ${count(amount, UNITS[unit])}`];
  });
  return (
    <SelectField
      label="Identical documents in the collection"
      options={[["", "Index each of them"], ...spans]}
      value={draft.options.dedup ?? ""}
      onChange={(dedup) => set({ options: { dedup } })}
    />
  );
}

import { Disclosure } from "../../components/Disclosure";
import { SelectField } from "../../components/Select";
import type { QueryLimits } from "../../ipc/types";
import { MIB } from "../../wording/format";

type Options = [number | undefined, string][];

// Each list starts with the engine's default. An answer is drawn whole, so the largest limits are not offered.
const SECONDS: Options = [
  [undefined, "30 seconds"],
  [300, "5 minutes"],
  [3600, "1 hour"],
];
const ROWS: Options = [
  [undefined, "1,000"],
  [5000, "5,000"],
];
const BYTES: Options = [
  [undefined, "4 MiB"],
  [16 * MIB, "16 MiB"],
];
const LIMITS: [key: keyof QueryLimits, label: string, Options][] = [
  ["max_seconds", "Time limit", SECONDS],
  ["max_rows", "Most rows", ROWS],
  ["max_bytes", "Largest answer", BYTES],
];

export type LimitsProps = { limits: QueryLimits; onLimits: (limits: QueryLimits) => void };

export function Limits({ limits, onLimits }: LimitsProps) {
  return (
    <Disclosure>
      <div className="field-row">
        {LIMITS.map(([key, label, options]) => (
          <SelectField
            key={key}
            label={label}
            options={options}
            value={limits[key]}
            onChange={(value) => onLimits({ ...limits, [key]: value })}
          />
        ))}
      </div>
    </Disclosure>
  );
}

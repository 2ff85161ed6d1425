import { unitOf } from "../../../components/options";
import type { OptionSpec } from "../../../ipc/types";

export const LIMITS = {
  size: { option: "max_file_bytes", description: "A file is read whole, so a larger one takes more time and memory." },
  time: { option: "max_convert_seconds", description: "How long one file may take before it is given up." },
  memory: { option: "max_convert_memory_mib", description: "How much memory one file may take before it is given up." },
};

export type Limit = keyof typeof LIMITS;

/** Returns twice the highest current limit, and at least the default and `needed`, in the unit of the field. */
export function suggestedLimit(spec: OptionSpec, connectors: object[], needed: number): number {
  const usual = spec.usual ?? 0;
  const doubled = connectors.map((each) => 2 * ((each as Record<string, number | null>)[spec.name] ?? usual));
  return Math.ceil(Math.min(spec.maximum ?? Infinity, Math.max(usual, needed, ...doubled)) / unitOf(spec));
}

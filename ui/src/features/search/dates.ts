import type { SourceFilter } from "../../ipc/types";

/** A number of days back from today, or two days that are both included and may be blank. */
export type Period = { days?: number; range?: { from: string; to: string } };

function shifted(day: Date, days: number): string | undefined {
  const moved = new Date(day.getTime() + days * 86_400_000);
  // A date field takes years that no document has.
  return moved.getUTCFullYear() <= 9999 ? moved.toISOString().slice(0, 10) : undefined;
}

export function datesOf({ days, range }: Period, now = new Date()): Pick<SourceFilter, "after" | "before"> {
  if (!range) return { after: days === undefined ? undefined : shifted(now, -days) };
  return { after: shifted(new Date(range.from), 0), before: shifted(new Date(range.to), 1) };
}

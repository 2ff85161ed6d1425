import type { Connector, ConnectorChange } from "../../../ipc/types";
import { cronOf, intervalOf, type SetTimes, setTimesOf, type Unit, WEEK } from "../../../wording/schedules";

export type Repeat = "never" | "every" | "times" | "cron";

/** The form keeps what was entered for each way to repeat, so that trying another loses nothing. */
export type Timing = { watch: boolean; repeat: Repeat; amount: string; unit: Unit; times: SetTimes; cron: string };

const FIRST_INTERVAL = "6h";
const FIRST_TIMES: SetTimes = { days: WEEK, hours: [9], minute: 0 };

function repeatOf(every?: string | null, cron?: string | null): Repeat {
  if (cron) return setTimesOf(cron) ? "times" : "cron";
  return every ? "every" : "never";
}

export function timingOf({ watch = false, every, cron }: Partial<Connector> = {}): Timing {
  const { amount, unit } = intervalOf(every ?? FIRST_INTERVAL);
  const times = setTimesOf(cron ?? "") ?? FIRST_TIMES;
  return { watch, repeat: repeatOf(every, cron), amount: String(amount), unit, times, cron: cron ?? "" };
}

export function cronIn({ repeat, times, cron }: Timing): string {
  if (repeat === "times") return cronOf(times);
  return repeat === "cron" ? cron.trim() : "";
}

export function scheduleIn(timing: Timing): ConnectorChange {
  const every = timing.repeat === "every" ? `${Number(timing.amount)}${timing.unit}` : "";
  return { watch: timing.watch, every, cron: cronIn(timing) };
}

/** Returns all of the schedule or none, since the engine replaces it whole. */
export function timingChange(before: Timing, after: Timing): ConnectorChange {
  return JSON.stringify(scheduleIn(before)) === JSON.stringify(scheduleIn(after)) ? {} : scheduleIn(after);
}

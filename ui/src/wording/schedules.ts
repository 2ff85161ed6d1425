import type { Connector, Time } from "../ipc/types";
import { count, day, daysBetween } from "./format";

export const UNITS = { s: "second", m: "minute", h: "hour", d: "day" };
export type Unit = keyof typeof UNITS;

/** Cron's numbers for the days, Monday first. */
export const WEEK = [1, 2, 3, 4, 5, 6, 0];
export const DAY_NAMES = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** The part of cron that the picker can show. Cron gives all the hours one minute. */
export type SetTimes = { days: number[]; hours: number[]; minute: number };

const SIMPLE_CRON = /^([0-5]?\d) (\d\d?(?:,\d\d?)*) \* \* (\*|[0-7](?:-[0-7])?(?:,[0-7](?:-[0-7])?)*)$/;
const lists = new Intl.ListFormat("en-GB");

export function ascending(values: number[]): number[] {
  return [...new Set(values)].sort((one, other) => one - other);
}

export function intervalOf(every: string): { amount: number; unit: Unit } {
  return { amount: Number.parseInt(every, 10), unit: every.slice(-1) as Unit };
}

export function setTimesOf(cron: string): SetTimes | undefined {
  const [, minute, hours, weekdays] = SIMPLE_CRON.exec(cron.trim().replace(/\s+/g, " ")) ?? [];
  if (!minute || !hours || !weekdays) return undefined;
  const ranges = (weekdays === "*" ? "0-6" : weekdays).split(",").map((range) => range.split("-").map(Number));
  const days = ranges.map(([from = 0, to = from]) => Array.from({ length: to - from + 1 }, (_, at) => (from + at) % 7));
  const times = {
    days: ascending(days.flat()),
    hours: ascending(hours.split(",").map(Number)),
    minute: Number(minute),
  };
  return days.every((range) => range.length > 0) && times.hours.every((hour) => hour < 24) ? times : undefined;
}

export function cronOf({ days, hours, minute }: SetTimes): string {
  return `${minute} ${ascending(hours)} * * ${days.length === WEEK.length ? "*" : ascending(days)}`;
}

export function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}

function daysText(days: number[]): string {
  const known = { "0,1,2,3,4,5,6": "daily", "1,2,3,4,5": "weekdays", "0,6": "weekends" }[String(days)];
  const names = WEEK.filter((each) => days.includes(each)).map((each) => DAY_NAMES[each] ?? "");
  return known ?? (names.length === 1 ? `${names[0]}s` : lists.format(names.map((name) => name.slice(0, 3))));
}

type Schedule = Pick<Connector, "watch" | "every" | "cron">;

export function isAutomatic({ watch, every, cron }: Schedule): boolean {
  return watch || every !== null || cron !== null;
}

export function scheduleText({ watch, every, cron }: Schedule): string {
  if (watch) return "watched";
  if (every) {
    const { amount, unit } = intervalOf(every);
    return `every ${amount === 1 ? UNITS[unit] : count(amount, UNITS[unit])}`;
  }
  if (!cron) return "manual";
  const times = setTimesOf(cron);
  if (!times) return "at set times";
  const clocks = times.hours.map((hour) => `${twoDigits(hour)}:${twoDigits(times.minute)}`);
  return `${daysText(times.days)} ${clocks.length > 2 ? `at ${clocks.length} times` : `at ${lists.format(clocks)}`}`;
}

/** Formats a time to come as `today at 18:00`, `tomorrow at 07:30`, `Monday at 07:30` or `3 Feb at 07:30`. */
export function comingMoment(time: Time, now = new Date()): string {
  const date = new Date(time);
  const ahead = daysBetween(now, date);
  const near = ahead === 1 ? "tomorrow" : DAY_NAMES[date.getDay()];
  const clock = date.toLocaleTimeString("en-GB", { timeStyle: "short" });
  return `${ahead >= 1 && ahead < 7 ? near : day(time, now)} at ${clock}`;
}

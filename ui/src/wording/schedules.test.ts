import { expect, test } from "vitest";
import { comingMoment, cronOf, scheduleText, setTimesOf } from "./schedules";

test("what the picker writes as cron, it reads back", () => {
  const cron = cronOf({ days: [5, 0, 1], hours: [18, 7, 18], minute: 30 });
  expect(cron).toBe("30 7,18 * * 0,1,5");
  expect(setTimesOf(cron)).toEqual({ days: [0, 1, 5], hours: [7, 18], minute: 30 });
  expect(setTimesOf("0  9 * * 5-7")?.days).toEqual([0, 5, 6]);
});

test.each(["*/5 * * * *", "0 9 1 * *", "0,30 9 * * *", "0 9 * * 5-1", "0 24 * * *", "0 0 9 * * *", "@daily"])(
  "%s is beyond the picker",
  (cron) => expect(setTimesOf(cron)).toBeUndefined(),
);

test.each([
  [{}, "manual"],
  [{ watch: true, every: "6h" }, "watched"],
  [{ every: "1h" }, "every hour"],
  [{ every: "15m" }, "every 15 minutes"],
  [{ cron: "30 7 * * 1-5" }, "weekdays at 07:30"],
  [{ cron: "0 6,18 * * *" }, "daily at 06:00 and 18:00"],
  [{ cron: "0 6 * * 7" }, "Sundays at 06:00"],
  [{ cron: "0 6,12,18 * * 0,1,3" }, "Mon, Wed and Sun at 3 times"],
  [{ cron: "0 6 1 * *" }, "at set times"],
])("the schedule %o reads “%s”", (schedule, text) => {
  expect(scheduleText({ watch: false, every: null, cron: null, ...schedule })).toBe(text);
});

test("a time to come is named by its weekday for less than a week", () => {
  const on = (date: number) => comingMoment(new Date(2026, 2, date, 7, 30).toISOString(), new Date(2026, 2, 2, 6));
  expect([2, 3, 8, 9].map(on)).toEqual(["today at 07:30", "tomorrow at 07:30", "Sunday at 07:30", "9 Mar at 07:30"]);
});

import { expect, test } from "vitest";
import { day, duration, rate, shortenHome, size } from "./format";

test("sizes use the largest unit that fits", () => {
  expect([0, 1, 1536, 64 * 2 ** 20].map(size)).toEqual(["0 bytes", "1 byte", "1.5 KiB", "64 MiB"]);
});

test("a duration that rounds up moves to the next unit", () => {
  expect([24.4, 999.7, 59_700, 3_599_800].map(duration)).toEqual(["24 ms", "1 s", "1 min 0 s", "1 h 0 min"]);
});

test("a slow rate is told by the minute", () => {
  expect([38.2, 0.05].map(rate)).toEqual(["38 a second", "3 a minute"]);
});

test("days are counted by the calendar, not by hours", () => {
  const times = ["2025-03-10T00:01", "2025-03-09T23:59", "2025-01-03T12:00", "2024-12-03T12:00"];
  const now = new Date("2025-03-10T00:05");
  expect(times.map((time) => day(time, now))).toEqual(["today", "yesterday", "3 Jan", "3 Dec 2024"]);
});

test("only a path inside the home folder is shortened", () => {
  const paths = ["/home/ann/Documents", "/home/ann", "/home/anna/Documents"];
  expect(paths.map((path) => shortenHome(path, "/home/ann"))).toEqual(["~/Documents", "~", "/home/anna/Documents"]);
});

import { expect, test } from "vitest";
import { datesOf } from "./dates";

test("a range includes its last day, and either end may be blank", () => {
  expect(datesOf({ range: { from: "2024-02-01", to: "2024-02-29" } })).toEqual({
    after: "2024-02-01",
    before: "2024-03-01",
  });
  expect(datesOf({ range: { from: "", to: "9999-12-31" } })).toEqual({});
  expect(datesOf({ days: 7 }, new Date("2024-03-03T10:00Z"))).toEqual({ after: "2024-02-25" });
});

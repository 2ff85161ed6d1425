import { expect, test } from "vitest";
import { segments } from "./bars";

const NOTHING = { unchanged: 0, imported: 0, skipped: 0, failed: 0 };

test("one failure among thousands can be seen, and the bar is still full", () => {
  const [unchanged, failed] = segments({ ...NOTHING, unchanged: 99_999, failed: 1 }, 50);
  expect(failed?.height).toBeGreaterThanOrEqual(5);
  expect(failed?.y).toBeCloseTo(0);
  expect((unchanged?.height ?? 0) + (failed?.height ?? 0)).toBeCloseTo(50);
});

test("a run with no documents has no bar", () => {
  expect(segments(NOTHING, 50)).toEqual([]);
});

import { expect, test } from "vitest";
import { suggestedLimit } from "./limits";

test("a suggested limit lowers no connector's", () => {
  expect(suggestedLimit("time", [{ max_convert_seconds: 5 }, { max_convert_seconds: null }], 0)).toBe(240);
});

test("a suggested size fits the file, as far as the engine allows", () => {
  const sizes = [0, 300.5 * 2 ** 20, 2 ** 40];
  expect(sizes.map((bytes) => suggestedLimit("size", [{}], bytes))).toEqual([128, 301, 2048]);
});

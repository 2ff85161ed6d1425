import { expect, test } from "vitest";
import { option } from "../../../state/catalog.fixture";
import { suggestedLimit } from "./limits";

test("a suggested limit lowers no connector's", () => {
  expect(
    suggestedLimit(
      option("max_convert_seconds", "number", { usual: 120 }),
      [{ max_convert_seconds: 5 }, { max_convert_seconds: null }],
      0,
    ),
  ).toBe(240);
});

test("a suggested size fits the file, as far as the engine allows", () => {
  const size = option("max_file_bytes", "number", { format: "bytes", usual: 64 * 2 ** 20, maximum: 2 ** 31 });
  const sizes = [0, 300.5 * 2 ** 20, 2 ** 40];
  expect(sizes.map((bytes) => suggestedLimit(size, [{}], bytes))).toEqual([128, 301, 2048]);
});

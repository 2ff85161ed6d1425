import { expect, test } from "vitest";
import { locatorText } from "./labels";

test.each([
  ["page", "12", "page 12", "p. 12"],
  ["fragment", "seals", "#seals", "#seals"],
  ["fragment", "text/ch2.xhtml#seals", "text/ch2.xhtml#seals", "#seals"],
  ["fragment", "text/ch2.xhtml", "text/ch2.xhtml", "ch2.xhtml"],
  ["sheet", "Sales!A1:F40", "sheet Sales!A1:F40", "A1:F40"],
] as const)("the %s %s is named in full, and by its end in the margin", (kind, value, long, short) => {
  expect([locatorText({ kind, value }), locatorText({ kind, value }, "short")]).toEqual([long, short]);
});

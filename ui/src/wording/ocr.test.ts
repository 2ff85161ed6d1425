import { expect, test } from "vitest";
import { languageName } from "./ocr";

test("a language is named, and a code with no name stays as it is", () => {
  const codes = ["deu", "chi_sim", "script/Latin", "qqq"];
  expect(codes.map(languageName)).toEqual(["German", "Chinese, simplified", "script/Latin", "qqq"]);
});

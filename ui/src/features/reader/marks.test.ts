import { expect, test } from "vitest";
import { splitAtWords } from "./marks";

test("a word is marked in any case, but not inside another word", () => {
  expect(splitAtWords("Seal, sealed, résumé seal", ["seal", "sum"])).toEqual([
    "",
    "Seal",
    ", sealed, résumé ",
    "seal",
    "",
  ]);
});

test("a word of a script without spaces is marked inside a sentence", () => {
  expect(splitAtWords("私は東京に行く", ["東京"])).toEqual(["私は", "東京", "に行く"]);
});

test("punctuation in a word is no pattern", () => {
  expect(splitAtWords("a.b axb (c", ["a.b", "(c"])).toEqual(["", "a.b", " axb ", "(c", ""]);
});

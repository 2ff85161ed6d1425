import { expect, test } from "vitest";
import { toBlocks } from "./blocks";
import { matchingBlock } from "./place";

const cut = (letters: string) => ({ snapshot: letters, blocks: toBlocks([...letters].join("\n\n")) });

test.each([
  ["follows its text past an insertion", "abc", 1, "xyabc", 3],
  ["stays on a paragraph that was edited", "abc", 1, "xaBc", 2],
  ["is not misled by a text that repeats", "a-b-c", 3, "-a-b-c", 4],
  ["stays inside a text that shrank", "abcd", 3, "x", 0],
])("the place %s", (_, from, index, to, expected) => {
  expect(matchingBlock(index, cut(from), cut(to))).toBe(expected);
});

import { expect, test } from "vitest";
import type { DifferencePart, Edit } from "../../../ipc/types";
import { tableOf } from "./table";

const part = (change: Edit, text: string): DifferencePart => ({ change, text });
const head = part("same", "| Bolt | Dry |\n| --- | --- |\n| M8 | ");

test("an edit stays in its cell", () => {
  const edit = [part("removed", "22"), part("added", "24")];
  expect(tableOf([head, ...edit, part("same", " |")])).toEqual([
    [[part("same", " Bolt ")], [part("same", " Dry ")]],
    [[part("same", " M8 ")], [part("same", " "), ...edit, part("same", " ")]],
  ]);
});

test("what would hide an edit or lose text is not drawn as a table", () => {
  expect(tableOf([head, part("added", "1 | "), part("same", "2 |")])).toBeUndefined();
  expect(tableOf([part("same", "| a | b | and more")])).toBeUndefined();
  expect(tableOf([part("same", "| a "), part("added", "|"), part("same", " b |")])).toBeUndefined();
});

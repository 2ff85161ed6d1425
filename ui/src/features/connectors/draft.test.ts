import { expect, test } from "vitest";
import { changeBetween, draftOf } from "./draft";

test("only the settings that were changed are sent", () => {
  const before = { ...draftOf(), root: "/manuals", name: "Manuals", seconds: "30" };
  const change = changeBetween(before, { ...before, exclude: " drafts/** \n\n*.{bak,tmp}", fileMib: "1.5" });
  expect(change).toEqual({ exclude: ["drafts/**", "*.{bak,tmp}"], max_file_bytes: 1_572_864 });
});

test("a limit or a collection that is cleared goes back to the default", () => {
  const before = { ...draftOf(), seconds: "30", collection: "legal" };
  expect(changeBetween(before, draftOf())).toEqual({ max_convert_seconds: 0, collection: "default" });
});

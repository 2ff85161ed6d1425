import { expect, test } from "vitest";
import { tending } from "./standing";

const manual = { kind: "folder", watch: false, every: null, cron: null, paused: false } as const;
const watched = { ...manual, watch: true };

test("only what is neither manual nor paused counts as watched or scheduled", () => {
  expect(tending([manual, { ...watched, paused: true }])).toBeUndefined();
  expect(tending([manual, watched, watched])).toBe("Watching 2 folders");
  expect(tending([watched, { ...watched, kind: "file" }])).toBe("Watching 2 connectors");
  expect(tending([{ ...manual, every: "6h" }])).toBe("1 schedule set");
});

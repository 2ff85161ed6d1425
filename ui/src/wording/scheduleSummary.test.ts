import { expect, test } from "vitest";
import { scheduleSummary } from "./scheduleSummary";

const manual = { kind: "folder", watch: false, every: null, cron: null, paused: false } as const;
const watched = { ...manual, watch: true };

test("only what is neither manual nor paused counts as watched or scheduled", () => {
  expect(scheduleSummary([manual, { ...watched, paused: true }])).toBeUndefined();
  expect(scheduleSummary([manual, watched, watched])).toBe("Watching 2 folders");
  expect(scheduleSummary([watched, { ...watched, kind: "file" }])).toBe("Watching 2 connectors");
  expect(scheduleSummary([{ ...manual, every: "6h" }])).toBe("1 schedule set");
});

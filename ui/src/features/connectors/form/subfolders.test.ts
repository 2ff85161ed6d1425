import { expect, test } from "vitest";
import { untickedIn, withTick } from "./subfolders";

test("an unticked subfolder is anchored and escaped, and the user's own patterns stay", () => {
  const exclude = withTick("*.bak\n./old*/", "[2024] {a,b}*", false);
  expect(exclude).toBe("*.bak\n./old*/\n./[[]2024] [{]a,b[}][*]/");
  expect(untickedIn(exclude)).toEqual(["[2024] {a,b}*"]);
  expect(withTick(exclude, "[2024] {a,b}*", true)).toBe("*.bak\n./old*/");
});

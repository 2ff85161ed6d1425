import { expect, test, vi } from "vitest";
import { coalesce } from "./coalesce";

test("calls made during a run become exactly one more run", async () => {
  const work = vi.fn(() => Promise.resolve());
  const request = coalesce(work);
  const all = Promise.all([request(), request(), request()]);
  expect(work).toHaveBeenCalledTimes(1);
  await all;
  expect(work).toHaveBeenCalledTimes(2);
});

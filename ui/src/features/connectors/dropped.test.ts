import "../../state/catalog.fixture";
import { expect, test } from "vitest";
import { perConnector } from "./dropped";

test("each dropped folder is a connector, and the links are one together", () => {
  const dropped = ["https://example.org/a", "/manuals", "https://example.org/b", "/notes", "/manuals"];
  expect(perConnector(dropped)).toEqual(["/manuals", "/notes", "https://example.org/a\nhttps://example.org/b"]);
});

import "./catalog.fixture";
import { expect, test } from "vitest";
import { referencesIn } from "./references";

test("an address keeps its escapes, and a file's address becomes its path", () => {
  const text = "# a comment\r\nhttps://example.com/a%2Fb?q=1%262\r\nfile:///srv/a%20b/100%25\r\nfile:///C:/Plans\r\n";
  expect(referencesIn(text)).toEqual(["https://example.com/a%2Fb?q=1%262", "/srv/a b/100%", "C:/Plans"]);
});

test("a copied path loses its quotes and keeps its spaces", () => {
  expect(referencesIn(' "C:\\My plans" \n~/old notes')).toEqual(["C:\\My plans", "~/old notes"]);
});

test("prose, scripts and broken addresses are no references", () => {
  expect(referencesIn("see the manual\njavascript:alert(1)\nfile:///%ff\nhttps://")).toEqual([]);
});

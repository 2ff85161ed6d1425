import { expect, test } from "vitest";
import { citationIn, citationNote } from "./citations";

const citation = `${"a".repeat(64)}:5-20`;
const quotation = { text: "Prime it.", title: "Pump", source: "/docs/pump #2.pdf", citation };

test("a note gives the quote, the place, a link to the page and the citation", () => {
  expect(citationNote({ ...quotation, section: "Pump > Start", locator: { kind: "page", value: "12" } })).toBe(
    `“Prime it.”\nPump › Start, page 12\nfile:///docs/pump%20%232.pdf#page=12\nHeadwater citation: ${citation}`,
  );
});

test.each([
  ["C:\\docs\\a b.html", "top", "file:///C:/docs/a%20b.html#top"],
  ["\\\\nas\\docs\\a.epub", "one.xhtml#top", "file://nas/docs/a.epub"],
  ["https://example.org/a?b=1", "top", "https://example.org/a?b=1#top"],
  ["s3://docs/a b.html", "top", "s3://docs/a b.html"],
])("%s at %s is linked as %s", (source, value, link) => {
  expect(citationNote({ ...quotation, source, locator: { kind: "fragment", value } }).split("\n")[2]).toBe(link);
});

test("a pasted note gives its own citation, not one that it quotes", () => {
  expect(citationIn(citationNote({ ...quotation, text: `See ${"b".repeat(64)}:0-1.` }))).toBe(citation);
  expect(citationIn(` ${citation}.`)).toBe(citation);
  expect(citationIn(`checksum ${"a".repeat(64)}`)).toBeUndefined();
});

// A citation as it is passed to a colleague, and finding one in what was pasted.
import type { Citation, Locator } from "../ipc/types";
import { crumbs, locatorText } from "./labels";

type Quotation = {
  text: string;
  title: string;
  source: string;
  section?: string | null;
  locator?: Locator | null;
  citation: Citation;
};

/** A breadcrumb's names, without a first one that repeats the title. */
export function trailOf(section: string | null | undefined, title: string): string[] {
  return section ? crumbs(section).filter((name, depth) => depth > 0 || name !== title) : [];
}

export function citationNote({ text, title, source, section, locator, citation }: Quotation): string {
  const place = [title, ...trailOf(section, title)].join(" › ");
  return [
    `“${text.replace(/^#{1,6} /gm, "")}”`,
    locator && locator.kind !== "fragment" ? `${place}, ${locatorText(locator)}` : place,
    link(source, locator),
    `Headwater citation: ${citation}`,
  ].join("\n");
}

function link(source: string, locator: Locator | null | undefined): string {
  const isUrl = /^https?:/.test(source);
  if (!isUrl && /^[\w+]{2,}:/.test(source)) return source;
  const address = isUrl ? source : fileUrl(source);
  if (locator?.kind === "page") return `${address}#page=${locator.value}`;
  // A book's fragment names a file inside it, which no browser can follow.
  const anchored = locator?.kind === "fragment" && !/[#/]|html$/.test(locator.value);
  return anchored ? `${address}#${encodeURIComponent(locator.value)}` : address;
}

function fileUrl(path: string): string {
  const slashed = path.startsWith("/") ? path : path.replaceAll("\\", "/");
  const encoded = encodeURI(slashed).replace(/[#?]/g, encodeURIComponent);
  if (encoded.startsWith("//")) return `file:${encoded}`;
  return encoded.startsWith("/") ? `file://${encoded}` : `file:///${encoded}`;
}

/** Finds the last citation, since a quote may hold another. A truncated one counts, so that the engine reports it. */
export function citationIn(text: string): string | undefined {
  return text.match(/\b[0-9a-f]{64}:\d+(?:-\d*)?/gi)?.at(-1);
}

import type { Document } from "../../ipc/types";
import { crumbs } from "../../wording/labels";

export type OutlineEntry = { paragraph: number; name: string; depth: number; page?: string };

export function outlineOf({ sections, locators }: Pick<Document, "sections" | "locators">): OutlineEntry[] {
  const numbered = locators.filter(({ locator }) => locator.kind === "page" || locator.kind === "slide");
  const pages = new Map(numbered.map(({ paragraph, locator }) => [paragraph, locator.value]));
  return sections
    .filter(({ section }) => section !== "")
    .map(({ paragraph, section }) => {
      const names = crumbs(section);
      return { paragraph, name: names.at(-1) ?? "", depth: names.length - 1, page: pages.get(paragraph) };
    });
}

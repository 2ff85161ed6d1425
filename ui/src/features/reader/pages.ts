import type { Document, PageBox } from "../../ipc/types";

export type Pages = {
  ofParagraph: Map<number, number>;
  firstParagraph: Map<number, number>;
  /** Each page's boxes, largest first, so that a box inside another lies on top of it. */
  boxes: Map<number, PageBox[]>;
};

export function hasPages(parser: string | null): boolean {
  return parser === "pdf" || parser === "image";
}

export function pagesOf({ locators, boxes }: Pick<Document, "locators" | "boxes">): Pages {
  const pages: Pages = { ofParagraph: new Map(), firstParagraph: new Map(), boxes: new Map() };
  for (const { paragraph, locator } of locators) {
    if (locator.kind !== "page") continue;
    const page = Number(locator.value);
    pages.ofParagraph.set(paragraph, page);
    if (!pages.firstParagraph.has(page)) pages.firstParagraph.set(page, paragraph);
  }
  const area = ({ rect }: PageBox): number => (rect.right - rect.left) * (rect.bottom - rect.top);
  for (const box of boxes) {
    const page = pages.ofParagraph.get(box.paragraph);
    if (page === undefined) continue;
    const ofPage = pages.boxes.get(page) ?? [];
    ofPage.push(box);
    pages.boxes.set(page, ofPage);
  }
  for (const ofPage of pages.boxes.values()) ofPage.sort((a, b) => area(b) - area(a));
  return pages;
}

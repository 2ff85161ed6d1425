import { expect } from "vitest";
import { goTo, sees, test } from "./desk";
import { tablePdf } from "./pdf";

test("hits are narrowed by folder and date, and an empty result says why", async ({ desk, app }) => {
  await desk.write({
    "fees/2024/rise.md": "---\nauthor: Accounts\ndate: 2024-03-01\n---\nThe fee rose.",
    "fees/fall.md": "The fee fell.",
    "other.md": "No fee applies.",
  });
  await desk.command("ingest", desk.folder);
  await goTo(app, "Search");
  await app.type("Search your documents", "what are the fees");
  await sees(app, ".results", "3 passages");
  await app.click("[aria-label=Folder] option", "fees");
  await sees(app, ".results", "2 passages");
  await app.click("[aria-label=Folder] option", "fees/2024");
  await expect.poll(() => app.texts(".hit-path")).toEqual(["manuals › fees/2024/rise.md · 1 Mar 2024 · Accounts"]);
  await app.click("[aria-label=Date] option", "Past week");
  await sees(app, ".results", "the filters leave none");
  await app.press("Clear the filters");
  await sees(app, ".results", "3 passages");
});

test("a hit in a table opens at its row, which is boxed on the page", async ({ desk, app }) => {
  const rows = Array.from({ length: 28 }, (_, n) => [`Widget${n}`, `${n}.50`, "each"]);
  await desk.write({ "prices.pdf": tablePdf([["Part", "Price", "Unit"], ...rows]) });
  await desk.command("ingest", desk.folder);
  await goTo(app, "Search");
  await app.type("Search your documents", "price of widget25 ");
  await app.click(".hit", "Part: Widget25 · Price: 25.50");
  await sees(app, "tr[aria-current=true]", "Widget25 25.50");
  const middleOfBox = `const [box, page] = [".page-box[aria-current=true]", ".page-picture img"]
    .map((selector) => document.querySelector(selector)?.getBoundingClientRect());
    return box && page && 842 * (1 - ((box.top + box.bottom) / 2 - page.top) / page.height);`;
  await expect.poll(() => app.evaluate(middleOfBox)).toBeCloseTo(690 - 20 * 26, -1);
  const isInView = `const { top, bottom } = document.querySelector("tr[aria-current=true]").getBoundingClientRect();
    return top > 0 && bottom < innerHeight;`;
  await expect.poll(() => app.evaluate(isInView)).toBe(true);
});

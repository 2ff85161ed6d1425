import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { addFolder, goTo, IDLE_CARD, sees, test } from "./desk";
import { KEYS } from "./driver";

const CHOSEN = ".block[aria-current=true]";

test("a file named and filled with HTML markup shows as text", async ({ desk, app }) => {
  const name = '<img src=x class="injected">.txt';
  const markup = '<b class="injected">walrus</b> <script class="injected">document.title = "ran"</script>';
  const injected = () => app.evaluate("return document.querySelectorAll('.injected').length");
  await desk.write({ [name]: markup });
  await addFolder(app, desk.folder);
  await sees(app, IDLE_CARD, "1 imported");

  for (const screen of ["Documents", "History"]) {
    await goTo(app, screen);
    await sees(app, `[aria-label=${screen}] .list-row`, name);
    expect(await injected()).toBe(0);
  }
  await goTo(app, "Search");
  await app.type("Search your documents", "walrus");
  await sees(app, ".hit", '<b class="injected">walrus</b>');
  await app.click(".hit");
  await sees(app, CHOSEN, markup);
  expect(await app.text(".reader-heading")).toContain(name);
  expect(await injected()).toBe(0);
});

test("a copied citation, pasted into search, gives its paragraph back", async ({ desk, app }) => {
  await desk.write({ "menu.md": "# Café 東京 🍵\n\nCrème brûlée is served cold.\n\nTea is served hot.\n" });
  await desk.command("ingest", desk.folder);
  await goTo(app, "Documents");
  await app.click(".list-row", "menu.md");
  await app.click(".block", "Crème");
  await app.press("Copy citation");
  await sees(app, CHOSEN, "Copied");
  await goTo(app, "Search");
  await app.type("Search your documents", KEYS.paste);
  await expect.poll(() => app.text(".cited")).toBe("Crème brûlée is served cold.");
});

test("a hit deep in 50,000 paragraphs opens in view, with few of them drawn", async ({ desk, app }) => {
  const paragraphs = Array.from({ length: 50_000 }, (_, index) => `Entry ${index} is dull.`);
  paragraphs[43_210] = "Here the narwhal surfaces.";
  await desk.write({ "log.md": paragraphs.join("\n\n") });
  await desk.command("ingest", desk.folder);
  await goTo(app, "Search");
  await app.type("Search your documents", "narwhal unicorn");
  await sees(app, ".results", "None has all of these words");
  await app.click(".hit");
  await sees(app, CHOSEN, "Here the narwhal surfaces.");
  const inView = `const { top, bottom } = document.querySelector("${CHOSEN}").getBoundingClientRect();
    return top > 0 && bottom < innerHeight;`;
  await expect.poll(() => app.evaluate(inView)).toBe(true);
  expect((await app.texts(".block")).length).toBeLessThan(100);
  await app.keys(".paragraphs", KEYS.end);
  await sees(app, CHOSEN, "Entry 49999 is dull.");
});

test("a document is withdrawn and put back, and forgotten only after a confirmation", async ({ desk, app }) => {
  const states = async () => (await desk.command("list")).map((line) => line.state);
  await desk.write({ "secret.txt": "The cellar key is under the pot." });
  await desk.command("ingest", desk.folder);
  await goTo(app, "Documents");
  await app.click(".list-row", "secret.txt");
  await app.press("More for this document");
  await app.press("Withdraw from search");
  await sees(app, ".reader-notes", "This document is withdrawn");
  expect(await states()).toEqual(["retracted"]);
  await app.press("Undo");
  await expect.poll(states).toEqual(["current"]);

  await app.press("More for this document");
  await app.press("Forget…");
  await sees(app, ".dialog", "This cannot be undone");
  expect(await states()).toEqual(["current"]);
  await app.press("Forget for good");
  await sees(app, "main", "No documents yet");
  expect(await desk.command("search", "cellar")).toEqual([]);
});

test("a script is not opened, even through a link named like a document", async ({ desk, app }) => {
  await desk.write({ "setup.sh": "echo hello\n" });
  await symlink("setup.sh", join(desk.folder, "readme.txt"));
  await addFolder(app, desk.folder);
  await sees(app, IDLE_CARD, "document");
  for (const name of ["setup.sh", "readme.txt"]) {
    await goTo(app, "Documents");
    await app.click(".list-row", name);
    await app.press("Open original");
    await sees(app, ".notice", "another file could be a program");
    await app.press("Dismiss");
  }
});

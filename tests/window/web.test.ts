import { chmod, readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { check, checkAndAdd, editConnector, goTo, IDLE_CARD, sees, test } from "./desk";
import { KEYS, type Window } from "./driver";
import { pdfOf } from "./pdf";
import { page, serve } from "./site";

const GUIDE = {
  "/guide/": page("Guide", "How to look after the pump.", ["seals", "service.pdf", "/shop"]),
  "/guide/seals": page("Seals", "Replace the lip seal every spring.", ["deeper"]),
  "/guide/deeper": page("Bearings", "Grease the bearings monthly."),
  "/guide/service.pdf": pdfOf(["Prime the casing with clean water before the first start."]),
  "/shop": page("Shop", "Buy a new pump."),
};

async function typeAddresses(app: Window, addresses: string): Promise<void> {
  await app.press("Add documents");
  await app.press("Website");
  await app.type("Web addresses", addresses);
}

test("a URL is asked for only once it is checked, and a button allows its private network", async ({ desk, app }) => {
  const site = await serve(GUIDE);
  await typeAddresses(app, `${site.url}/guide/seals`);
  await check(app);
  await app.click(".findings button", "Allow private networks");
  await sees(app, ".found", "1 document");
  await app.type("Web addresses", "-and-more");
  await sees(app, ".findings", "Nothing is sent to the server");
  await app.type("Web addresses", KEYS.backspace.repeat("-and-more".length));
  await sees(app, ".found", "1 document");
  expect(site.requests).toEqual(["/guide/seals"]);
  expect(await desk.command("connectors")).toEqual([]);
  await app.press("Add and sync");
  await sees(app, IDLE_CARD, "1 imported");

  await goTo(app, "Search");
  await app.type("Search your documents", "spring");
  await app.click(".hit");
  await sees(app, ".reader header", "Open in browser");
  await app.press("More for this document");
  await expect
    .poll(() => app.texts("[role=menuitem]"))
    .toEqual(["Copy address", "Save the original…", "Withdraw from search", "Forget…"]);
});

test("a page is handed to the browser by its address", async ({ desk, onTestFinished }) => {
  const site = await serve(GUIDE);
  await desk.command("ingest", `${site.url}/shop`, "--allow-private-networks");
  // A stand-in for the desktop's opener, which notes what it is given.
  await desk.write({ "xdg-open": '#!/bin/sh\necho "$@" > "$0.given"\n' });
  await chmod(join(desk.folder, "xdg-open"), 0o755);
  const app = await desk.open({ PATH: desk.folder + delimiter + process.env.PATH });
  onTestFinished(() => app.close());
  await goTo(app, "Documents");
  await app.click(".list-row", "shop");
  await app.press("Open in browser");
  await expect.poll(() => readFile(join(desk.folder, "xdg-open.given"), "utf8")).toBe(`${site.url}/shop\n`);
});

test("a site is previewed and crawled, and its card says when the cap was met", async ({ app }) => {
  const site = await serve(GUIDE);
  await typeAddresses(app, `${site.url}/guide/`);
  await app.click(".choice", "by following its links");
  await app.click(".choice", "Allow private networks");
  await check(app);
  await sees(app, ".found", "4 documents");
  expect(await app.text("[aria-label=Formats]")).toMatch(/HTML 3.*PDF 1/s);
  await app.type("Most pages", "2");
  await checkAndAdd(app);
  await sees(app, IDLE_CARD, "2 imported");
  expect(await app.texts(`${IDLE_CARD} .callout`)).toHaveLength(1);

  await app.press("Edit…");
  await app.type("Most pages", "0");
  await app.press("Save");
  await sees(app, IDLE_CARD, "2 imported, 2 unchanged");
  expect(await app.texts(`${IDLE_CARD} .callout`)).toEqual([]);
  expect(site.requests).not.toContain("/shop");
});

test("a pasted list is one connector, and grows by editing", async ({ desk, app }) => {
  const site = await serve(GUIDE);
  await typeAddresses(app, `${site.url}/shop ${site.url}/guide/seals`);
  await app.click(".choice", "Allow private networks");
  await checkAndAdd(app);
  await sees(app, IDLE_CARD, "2 imported");
  await editConnector(app);
  await app.type("Web addresses", ` ${site.url}/guide/deeper`);
  await check(app);
  await sees(app, ".found", "3 documents");
  await app.press("Save");
  await sees(app, IDLE_CARD, "1 imported, 2 unchanged");
  expect(await app.text(IDLE_CARD)).toContain("and 2 more addresses");
  expect(await desk.command("connectors")).toHaveLength(1);
});

test("a page that is refused can still be added, and is mended from Problems", async ({ desk, onTestFinished }) => {
  const site = await serve(GUIDE);
  site.authorization = `Basic ${btoa("ada:hush4711")}`;
  // With no bus there is no keyring.
  const app = await desk.open({ DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(desk.root, "no-bus")}` });
  onTestFinished(() => app.close());
  await app.press("Add documents");
  await app.type("Folder or file", `${site.url}/shop`);
  await check(app);
  await app.press("Add anyway");
  await sees(app, IDLE_CARD, "1 failed");
  expect(site.requests).toEqual([]);

  await goTo(app, "Problems");
  await app.press("Allow private networks");
  await sees(app, ".causes", "Needs a sign-in");
  expect(await app.text(".problem-detail")).not.toContain("Show in folder");
  await app.press("Sign in…");
  await app.type("User", "ada");
  await app.keys(".dialog-body > .choices [type=password]", "hush4711");
  await app.press("Save");
  await sees(app, "main", "No problems");

  await goTo(app, "Connectors");
  await sees(app, IDLE_CARD, "was not saved");
  await editConnector(app);
  await sees(app, ".dialog", "Values are never shown");
  expect(await app.texts(".dialog-body > .choices [type=password]")).toEqual([]);
  expect(JSON.stringify(await desk.command("connectors"))).not.toContain(btoa("ada:hush4711"));
});

import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { goTo, sees } from "./desk";
import { KEYS, type Window } from "./driver";
import { test } from "./session";

function offers(app: Window, reference: string): Promise<void> {
  const script = "return [...document.querySelectorAll('.dialog :is(input, textarea)')].map((field) => field.value)";
  return expect.poll(() => app.evaluate(script)).toContain(reference);
}

test("a folder or a link dragged from another program is offered as it is, from any screen", async ({
  desk,
  session,
}) => {
  const source = join(desk.root, "source");
  const flags = (await session.run("pkg-config", "--cflags", "--libs", "gtk+-3.0")).split(/\s+/);
  await session.run("cc", join(import.meta.dirname, "drag-source.c"), "-o", source, ...flags);
  const folder = join(desk.root, "Café 100%25 #1");
  await mkdir(folder);
  const link = "http://127.0.0.1:9/a%2Fb?q=1%262";
  const app = await desk.open(session.env);
  try {
    for (const [uri, reference] of [
      [pathToFileURL(folder).href, folder],
      [link, link],
    ] as const) {
      await goTo(app, "History");
      const program = session.start(source, [uri]);
      await session.shows("Headwater", "Source");
      const mouse = (...steps: string[]) => session.run("xdotool", ...steps);
      await mouse(
        "search",
        "--onlyvisible",
        "--name",
        "^Source$",
        "mousemove",
        "--window",
        "%1",
        "50",
        "50",
        "mousedown",
        "1",
      );
      // The two programs talk as the pointer moves, so it moves until the page shows that they have.
      let step = 0;
      await expect
        .poll(async () => {
          await mouse("mousemove", `${900 + (step++ % 20)}`, "700");
          return app.text(".drop-hint");
        })
        .toContain("Drop");
      await mouse("mousemove", "890", "700", "sleep", "0.5", "mouseup", "1");
      await offers(app, reference);
      await session.stop(program);
      await app.press("Cancel");
    }
  } finally {
    await app.close();
  }
});

test("a path pasted on the Connectors screen is offered", async ({ desk, app }) => {
  await desk.write({ "a.txt": "Order two gaskets." });
  await goTo(app, "Search");
  await app.type("Search your documents", `${desk.folder}\uE009ac\uE000`);
  await goTo(app, "Connectors");
  await sees(app, "main", "Add documents");
  await app.keys("body", KEYS.paste);
  await offers(app, desk.folder);
});

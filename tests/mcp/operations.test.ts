import { writeFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { libraryOf, modelThatSays } from "./library";

test("with a chat model, a client classifies, splits and extracts, and searches by label", async () => {
  const { client, path, run, ask } = await libraryOf({ "bill.md": "Pay 40 euros.", "note.md": "Pay attention." });
  const url = await modelThatSays(
    { label: "invoice", quote: "Pay" },
    { sections: [{ name: "sum", first_paragraph: 0 }] },
    { euros: { value: 40, quote: "40 euros" } },
  );
  await run("model", "set", "chat", "openai", "--url", url, "--model", "any");
  expect((await client.listTools()).tools.map((tool) => tool.name)).toContain("extract");

  const source = path("bill.md");
  expect(await ask("classify", { source })).toMatchObject({ label: "invoice" });
  expect((await ask("search", { query: "pay", label: "invoice" })).hits).toMatchObject([{ source, label: "invoice" }]);
  expect(await ask("split", { source, sections: ["sum"] })).toMatchObject({ value: [{ name: "sum" }] });
  const { findings } = await ask("extract", { source, schema: { properties: { euros: { type: "integer" } } } });
  expect(await ask("cite", { citation: findings[0].citation })).toMatchObject({ text: "40 euros" });
});

test("a sync runs the automatic operations, as the command does", async () => {
  const { path, run, ask } = await libraryOf({ "note.md": "Take care." });
  const url = await modelThatSays({ label: "invoice", quote: "Pay" });
  await run("model", "set", "chat", "openai", "--url", url, "--model", "any");
  await run("rules", "--automatic", "classify");
  await writeFile(path("bill.md"), "Pay 40 euros.");
  await ask("sync", { connector: "docs" });
  expect((await ask("search", { query: "pay" })).hits).toMatchObject([{ label: "invoice" }]);
});

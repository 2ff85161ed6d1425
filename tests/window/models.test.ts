import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect } from "vitest";
import { COMMAND, goTo, SERVICES, sees, test } from "./desk";
import { KEYS } from "./driver";
import { listen } from "./site";

const NOTES = { "cat.md": "The kitten sleeps on the sofa.", "tax.md": "Invoices are due within thirty days." };
const MODELS = "[aria-label=Models]";

test("the built-in model is downloaded, after one stop, and finds by meaning", async ({ desk, onTestFinished }) => {
  await desk.write(NOTES);
  await desk.command("ingest", desk.folder);
  let stalls = true;
  const hub = createServer(async ({ url = "" }, response) => {
    const file = join(SERVICES, "minilm", url.split("/resolve/main/")[1] ?? "none");
    if (!existsSync(file)) return response.writeHead(404).end();
    const bytes = await readFile(file);
    response.writeHead(200, { "content-length": bytes.length });
    return stalls && file.endsWith(".safetensors") ? response.write(bytes.subarray(0, 20 << 20)) : response.end(bytes);
  });
  const app = await desk.open({ HF_ENDPOINT: await listen(hub) });
  onTestFinished(() => app.close());
  await goTo(app, "Settings");
  await app.press("Use the built-in model");
  await sees(app, MODELS, "20 MiB of 87 MiB");
  await app.click(`${MODELS} button`, "Stop");
  stalls = false;
  await expect.poll(() => app.text(MODELS)).not.toContain("Downloading");
  expect(await app.texts(".notice")).toEqual([]);

  await goTo(app, "Search");
  await app.type("Search your documents", "napping pet");
  await sees(app, ".results", "Nothing was found");
  await app.press("Turn it on");
  await expect.poll(async () => (await app.texts(".hit"))[0]).toMatch(/By meaning.*kitten/);
  await app.click("option", "Words only");
  await sees(app, ".results", "Nothing was found");
  await goTo(app, "Settings");
  await sees(app, MODELS, "all-MiniLM-L6-v2. Text stays on this computer.");
});

test("a model on a server shows why it is stuck, and is asked only on Enter", async ({ desk, onTestFinished }) => {
  await desk.write(NOTES);
  await desk.command("add", desk.folder, "--watch");
  const asked: string[] = [];
  let accepted = "another key";
  const server = createServer(async (request, response) => {
    if (request.method === "GET") return response.writeHead(404).end();
    const { input } = (await json(request)) as { input: string[] };
    if (request.headers.authorization !== `Bearer ${accepted}`) return response.writeHead(401).end("{}");
    asked.push(...input);
    const data = input.map((text, index) => ({ index, embedding: /kitten|pet/.test(text) ? [1, 0] : [0, 1] }));
    return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ data }));
  });
  const app = await desk.open({ MODEL_KEY: "only-for-this-test" });
  onTestFinished(() => app.close());
  await goTo(app, "Settings");
  await app.press("Choose a model for embeddings");
  await app.press("OpenAI-compatible");
  await sees(app, ".dialog", "is sent to api.openai.com");
  await app.type("Server address", await listen(server));
  await sees(app, ".dialog", "stays on this computer");
  await app.click("option", "In an environment variable");
  await app.type("Variable’s name", "MODEL_KEY");
  await app.click(".dialog [type=submit]");
  await sees(app, ".standing", "Embedding is stuck");
  await sees(app, `${MODELS} [role=alert]`, "key");
  accepted = "only-for-this-test";
  await app.press("Try now");
  await expect.poll(() => app.text(".standing")).not.toContain("to go");

  asked.length = 0;
  await goTo(app, "Search");
  await app.type("Search your documents", "napping pet");
  await sees(app, ".results", "Nothing was found");
  expect(asked).toEqual([]);
  await app.type("Search your documents", KEYS.enter);
  await expect.poll(async () => (await app.texts(".hit"))[0]).toContain("kitten");
  await desk.write({ "new.md": "A later note." });
  await sees(app, ".standing", "3 documents");
  await expect.poll(() => asked).toContain("A later note.");
  expect(asked.filter((text) => text.includes("pet"))).toEqual(["napping pet"]);
});

test("Settings names the real command for MCP, and changes a collection's chunk size", async ({ desk, app }) => {
  await desk.write(NOTES);
  await desk.command("ingest", desk.folder);
  await goTo(app, "Settings");
  await sees(app, ".snippet", COMMAND);
  const { headwater } = JSON.parse(await app.text(".snippet")).mcpServers;
  expect(headwater).toEqual({ command: COMMAND, args: ["--library", desk.library, "mcp"] });

  await app.press("Chunk size of default");
  await app.type("Most bytes", `${KEYS.end}${KEYS.backspace}${KEYS.enter}`);
  await sees(app, "[aria-label=Collections]", "up to 200 bytes");
});

test("a default model that a server on this computer runs elsewhere is shown so before it is saved", async ({
  app,
}) => {
  const server = createServer((request, response) => {
    const answer = request.url?.endsWith("/version") ? { version: "0.12.0" } : { remote_host: "https://cloud.example" };
    request.resume().on("end", () => response.end(JSON.stringify(answer)));
  });
  await goTo(app, "Settings");
  await app.press("Choose a model for embeddings");
  await app.press("OpenAI-compatible");
  await app.type("Server address", await listen(server));
  await sees(app, ".dialog", "is sent to cloud.example");
});

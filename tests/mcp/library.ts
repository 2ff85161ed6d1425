import { execFile } from "node:child_process";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished } from "vitest";

export const COMMAND = join(import.meta.dirname, "../../target/debug/headwater");
const SERVICES = process.env.HEADWATER_SERVICES ?? join(homedir(), ".cache/headwater-services");
export const EMBEDDING_MODEL = join(SERVICES, "minilm");

/** A library whose connector `docs` has synced these files, and the official client connected to it. */
export async function libraryOf(files: Record<string, string | Buffer>, ...options: string[]) {
  const home = await realpath(await mkdtemp(join(tmpdir(), "headwater-mcp-")));
  const library = ["--library", join(home, "library")];
  onTestFinished(() => rm(home, { recursive: true }));
  const path = (name: string) => join(home, "docs", name);
  const run = (...args: string[]) => promisify(execFile)(COMMAND, [...library, ...args]);
  const serve = (...args: string[]) =>
    clientOf(new StdioClientTransport({ command: COMMAND, args: [...library, "mcp", ...args] }));

  await mkdir(path(""));
  for (const [name, bytes] of Object.entries(files)) {
    await mkdir(dirname(path(name)), { recursive: true });
    await writeFile(path(name), bytes);
  }
  await run("add", path(""), "--name", "docs", ...options);
  const session = await serve();
  await session.ask("sync", { connector: "docs" });
  return { ...session, library, path, run, serve };
}

export async function clientOf(transport: Transport) {
  const client = new Client({ name: "tests", version: "1" });
  onTestFinished(() => client.close());
  const call = async (name: string, args: object, isError: boolean) => {
    const result = (await client.callTool({ name, arguments: { ...args } })) as CallToolResult;
    const text = result.content[0]?.type === "text" ? result.content[0].text : "";
    expect(result.isError, text).toBe(isError);
    const answer = JSON.parse(text);
    expect(result.structuredContent).toEqual(answer);
    return answer;
  };
  const ask = (name: string, args = {}) => call(name, args, false);
  const refusal = async (name: string, args: object) => (await call(name, args, true)).error;
  await client.connect(transport);
  return { client, ask, refusal };
}

/** The address of a chat model that gives these answers in turn. */
export async function modelThatSays(...answers: object[]) {
  const server = createServer((request, response) => {
    if (request.method === "GET") return response.writeHead(404).end();
    const message = { content: JSON.stringify(answers.shift()) };
    request.resume().on("end", () => response.end(JSON.stringify({ choices: [{ message }] })));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
}

/** A site that never answers. `asked` settles at its first request. */
export async function silentSite() {
  const server = createServer();
  const asked = new Promise((resolve) => server.once("request", resolve));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/page`, asked };
}

import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { COMMAND, clientOf, libraryOf } from "./library";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

test("`watch --listen` serves its collection to a client with the token, also after a restart", async () => {
  const { library, path, run } = await libraryOf({ "a.txt": "Prime the impeller.", "b.txt": "A private impeller." });
  await run("edit", "docs", "--exclude", "b.txt", "--collection", "manuals");
  const address = `127.0.0.1:${await freePort()}`;
  const start = async (...options: string[]) => {
    const args = [...library, "watch", "--listen", address, "--token-env", "TOKEN", ...options];
    const service = spawn(COMMAND, args, { env: { ...process.env, TOKEN: "s3cret" }, stdio: "ignore" });
    onTestFinished(() => void service.kill("SIGKILL"));
    await vi.waitFor(() => fetch(`http://${address}/healthz`), { timeout: 30_000 });
    return service;
  };
  const connect = (token: string) => {
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    return clientOf(new StreamableHTTPClientTransport(new URL(`http://${address}/mcp`), { requestInit }));
  };
  const service = await start();
  await run("ingest", path("b.txt"), "--name", "other");
  await expect(connect("wrong")).rejects.toThrow(/token/);
  const { ask, client, refusal } = await connect("s3cret");
  expect((await client.listTools()).tools.map((tool) => tool.name)).toContain("search");
  expect((await ask("search", { query: "impeller" })).hits).toMatchObject([{ text: "Prime the impeller." }]);
  expect(await refusal("search", { query: "impeller", collection: "default" })).toMatchObject({ code: "not_found" });

  service.kill();
  expect(await once(service, "exit")).toEqual([0, null]);
  await start("--collection", "manuals");
  await writeFile(path("c.txt"), "Grease the bearing.");
  expect(await ask("sync", { connector: "docs" })).toMatchObject({ imported: 1 });
});

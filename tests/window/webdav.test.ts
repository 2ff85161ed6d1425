import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { check, IDLE_CARD, SERVICES, sees, test } from "./desk";
import { freePort } from "./driver";
import { startKeyring } from "./keyring";

const PASSWORD = "[type=password]:not(details *)";

async function serveShare(folder: string): Promise<string> {
  const host = `127.0.0.1:${await freePort()}`;
  const words = ["serve", "webdav", folder, "--addr", host, "--user", "ann", "--pass", "hush4711", "--config", ""];
  const server = spawn(join(SERVICES, "rclone/bin/rclone"), words, { env: {}, stdio: "ignore" });
  onTestFinished(async () => {
    if (server.kill()) await once(server, "exit");
  });
  await expect.poll(async () => (await fetch(`http://${host}`)).status).toBe(401);
  return `webdav+http://ann@${host}/`;
}

test("a WebDAV share is previewed and read, and its password goes to the keyring", async ({ desk }) => {
  await desk.write({ "pump.md": "Prime the pump.", "seals/lip.md": "Replace the seal." });
  const address = await serveShare(desk.folder);
  const app = await desk.open(await startKeyring(desk.root));
  onTestFinished(() => app.close());
  await app.press("Add documents");
  await app.press("WebDAV");
  await app.type("Folder’s address", address);
  await app.keys(PASSWORD, "hush");
  await check(app);
  await sees(app, ".findings", "password");
  await app.keys(PASSWORD, "4711");
  await check(app);
  await sees(app, ".found", "2 documents");
  await app.press("Add and sync");
  await sees(app, IDLE_CARD, "2 imported");
  const connectors = await desk.command("connectors");
  expect(connectors).toMatchObject([{ kind: "webdav", secret_in_keyring: true }]);
  expect(JSON.stringify(connectors)).not.toContain("hush");
});

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";

function endWithTest(service: ChildProcess): void {
  onTestFinished(() => void service.kill("SIGKILL"));
}

/** A message bus of the test's own, with GNOME's keyring on it. Gives the variable that leads there. */
export async function startKeyring(folder: string): Promise<NodeJS.ProcessEnv> {
  // No service folders, so that the bus starts nothing by itself.
  const allow = "<allow own='*'/><allow send_destination='*'/><allow receive_sender='*'/>";
  const config = join(folder, "bus.conf");
  await writeFile(
    config,
    `<busconfig><listen>unix:dir=${folder}</listen><policy context='default'>${allow}</policy></busconfig>`,
  );
  const bus = spawn("dbus-daemon", ["--nofork", "--print-address", "--config-file", config], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  endWithTest(bus);
  const address = String(await once(bus.stdout, "data")).trim();
  const env = { PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, DBUS_SESSION_BUS_ADDRESS: address };
  const keyring = spawn("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], {
    env,
    stdio: ["pipe", "ignore", "ignore"],
  });
  endWithTest(keyring);
  keyring.stdin.end("login");
  const list = ["--session", "--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"];
  const names = async () => (await promisify(execFile)("dbus-send", list, { env })).stdout;
  await expect.poll(names).toContain("org.freedesktop.secrets");
  return { DBUS_SESSION_BUS_ADDRESS: address };
}

// A desktop of the test's own: a session bus that starts nothing by itself, and real programs on it.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { test as base, DESKTOP, type Desk } from "./desk";

const TRAY = "gtk-sni-tray-standalone";
const WATCHER = "org.kde.StatusNotifierWatcher";
const PROPERTY = "org.freedesktop.DBus.Properties.Get";

export class Session {
  readonly env: NodeJS.ProcessEnv;
  private readonly children: ChildProcess[] = [];

  constructor(private readonly desk: Desk) {
    const bus = `unix:path=${join(desk.root, "bus")}`;
    this.env = { ...desk.home, DBUS_SESSION_BUS_ADDRESS: bus, GDK_BACKEND: "x11", NO_AT_BRIDGE: "1" };
  }

  async begin(): Promise<void> {
    const config = join(this.desk.root, "bus.conf");
    const policy = '<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>';
    const listen = `<listen>${this.env.DBUS_SESSION_BUS_ADDRESS}</listen>`;
    await writeFile(config, `<busconfig><type>session</type>${listen}${policy}</policy></busconfig>`);
    this.start("dbus-daemon", ["--nofork", `--config-file=${config}`]);
    this.start("openbox");
    await expect.poll(() => existsSync(join(this.desk.root, "bus"))).toBe(true);
    await expect.poll(() => this.run("wmctrl", "-m")).toContain("Openbox");
  }

  async end(): Promise<void> {
    for (const child of this.children.reverse()) await this.stop(child, "SIGKILL");
  }

  start(program: string, args: string[] = [], env: NodeJS.ProcessEnv = {}): ChildProcess {
    const child = spawn(program, args, { env: { ...process.env, ...this.env, ...env }, stdio: "ignore" });
    this.children.push(child);
    return child;
  }

  async stop(child: ChildProcess, signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (child.kill(signal)) await once(child, "exit");
  }

  async run(program: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(program, args, { env: { ...process.env, ...this.env } })).stdout.trim();
  }

  /** Starts the window as a user does, with no driver. */
  launch(args: string[] = [], env: NodeJS.ProcessEnv = {}): ChildProcess {
    const plain = { WEBKIT_DISABLE_COMPOSITING_MODE: "1", ...env };
    return this.start(DESKTOP, ["--library", this.desk.library, ...args], plain);
  }

  /** The windows on the screen, each as its title and size. */
  async windows(): Promise<string[]> {
    const lines = (await this.run("wmctrl", "-lG")).split("\n").map((line) => line.split(/\s+/));
    return lines
      .filter((line) => line[7] && line[7] !== TRAY)
      .map((line) => `${line.slice(7).join(" ")} ${line[4]}x${line[5]}`);
  }

  shows(...titles: string[]): Promise<void> {
    return expect.poll(async () => (await this.windows()).map((each) => each.replace(/ \S+$/, ""))).toEqual(titles);
  }

  /** As the button in its title bar does. */
  async close(title: string): Promise<void> {
    await this.run("wmctrl", "-F", "-c", title);
  }

  async startTray(): Promise<ChildProcess> {
    this.start("status-notifier-watcher");
    await expect.poll(() => this.askWatcher("IsStatusNotifierHostRegistered")).toContain("false");
    const tray = this.start(TRAY, ["--bottom"]);
    await expect.poll(() => this.askWatcher("IsStatusNotifierHostRegistered")).toContain("true");
    return tray;
  }

  async trayMenu(): Promise<string[]> {
    return (await this.trayEntries()).map((entry) => entry.label);
  }

  async chooseInTray(label: string): Promise<void> {
    await expect.poll(() => this.trayMenu()).toContain(label);
    const id = (await this.trayEntries()).find((entry) => entry.label === label)?.id;
    await this.callMenu("Event", `${id}`, "clicked", "<0>", "0");
  }

  async startNotifications(): Promise<void> {
    const config = join(this.desk.root, "dunstrc");
    await writeFile(config, "[global]\nmarkup = full\nstack_duplicates = false\n");
    this.start("dunst", ["-config", config]);
    await expect.poll(() => this.notifications()).toEqual([]);
  }

  /** The body of every notification so far, as the server was given it. */
  async notifications(): Promise<string[]> {
    const dunst = (method: string) =>
      this.call("org.freedesktop.Notifications", "/org/freedesktop/Notifications", `org.dunstproject.cmd0.${method}`);
    await dunst("NotificationCloseAll");
    const history = await dunst("NotificationListHistory");
    return [...history.matchAll(/'body': <'(.*?)'>/g)].map((match) => match[1] ?? "").sort();
  }

  private async trayEntries(): Promise<{ id: number; label: string }[]> {
    const layout = await this.callMenu("GetLayout", "0", "1", "['label']");
    return [...layout.matchAll(/\((\d+), \{'label': <'([^']+)'>/g)]
      .map((match) => ({ id: Number(match[1]), label: match[2] ?? "" }))
      .filter((entry) => entry.id > 0 && entry.label !== "Label Empty");
  }

  private async callMenu(method: string, ...args: string[]): Promise<string> {
    const [, name = ""] = /'(:[\d.]+)/.exec(await this.askWatcher("RegisteredStatusNotifierItems")) ?? [];
    const tree = await this.run("gdbus", "introspect", "--session", "-d", name, "-o", "/org/ayatana", "--recurse");
    return this.call(name, /\/org[\w/]+\/Menu\b/.exec(tree)?.[0] ?? "", `com.canonical.dbusmenu.${method}`, ...args);
  }

  private askWatcher(property: string): Promise<string> {
    return this.call(WATCHER, "/StatusNotifierWatcher", PROPERTY, WATCHER, property);
  }

  private call(name: string, path: string, method: string, ...args: string[]): Promise<string> {
    return this.run("gdbus", "call", "--session", "-d", name, "-o", path, "-m", method, ...args);
  }
}

export const test = base.extend<{ session: Session }>({
  session: async ({ desk }, use) => {
    const session = new Session(desk);
    try {
      await session.begin();
      await use(session);
    } finally {
      await session.end();
    }
  },
});

export function endsWell(child: ChildProcess): Promise<void> {
  return expect.poll(() => child.exitCode ?? child.signalCode).toBe(0);
}

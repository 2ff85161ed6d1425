import type { Key } from "../../components/KeyFields";

export const LOOPBACK = "127.0.0.1";
export const EVERY_NETWORK = "0.0.0.0";
const SECRET_BYTES = 24;

export type Listener = { host: string; port: string };

export function listenerOf(root: string): Listener {
  const [, host = "", port = ""] = /\/\/(.*):([^:]*)$/.exec(root) ?? [];
  return { host, port };
}

export function newSecret(): Key {
  const bytes = crypto.getRandomValues(new Uint8Array(SECRET_BYTES));
  return { place: "keyring", value: Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("") };
}

function shellWord(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function authorization({ place, value }: Key): string {
  const header = "Authorization: Bearer";
  if (place !== "variable") return shellWord(`${header} ${value}`);
  return /^[A-Za-z_]\w*$/.test(value) ? `"${header} $${value}"` : `"${header} $(printenv ${shellWord(value)})"`;
}

/** The command is quoted for a POSIX shell on this computer. */
export function curlLine({ host, port }: Listener, secret: Key): string {
  const reached = { [EVERY_NETWORK]: LOOPBACK, "[::]": "[::1]" }[host] ?? host;
  return [
    `curl -i -X PUT ${shellWord(`http://${reached}:${port}/documents/hello.txt`)}`,
    `-H ${authorization(secret)}`,
    "-H 'Content-Type: text/plain'",
    "--data-binary 'Hello from curl.'",
  ].join(" \\\n  ");
}

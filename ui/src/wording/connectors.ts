import type { Connector } from "../ipc/types";
import { providerOf } from "../state/catalog";
import { count } from "./format";

/** Returns false while a connector's stream brings every change, since a sync would only be skipped. */
export function takesSyncs(connector: Connector): boolean {
  return !(providerOf(connector).can.only_stream && connector.watch && !connector.paused);
}

/** The value of an option of the connector's kind, as text. It is empty if the option is not set. */
export function ownOption(connector: Connector | undefined, name: string): string {
  const value = (connector as Record<string, unknown> | undefined)?.[name];
  return Array.isArray(value) ? value.join("\n") : String(value || "");
}

/** Takes an option that has become the address's last parameter, such as a table, out of it. */
export function splitRoot(connector: Connector): { address: string; options: Record<string, string> } {
  const [, address = "", name = "", value = ""] = /^(.*)[?&](\w+)=([^&]*)$/.exec(connector.root) ?? [];
  const isOption = providerOf(connector).options.some((spec) => spec.name === name && spec.format === "in_address");
  return isOption
    ? { address, options: { [name]: decodeURIComponent(value) } }
    : { address: connector.root, options: {} };
}

export function placeOf(connector: Connector): string {
  const { address, options } = splitRoot(connector);
  return [
    ...Object.values(options),
    providerOf(connector).can.receives ? address.replace(/^\w+:/, "http:") : address,
  ].join(" in ");
}

/** What a connector takes besides its root, and how it gets in. */
export function reach(connector: Connector): string[] {
  const { more_urls, secret_headers } = connector;
  const set = providerOf(connector).options.filter(({ name }) => ownOption(connector, name));
  const facts = set.map(({ name, fact, format }) => {
    const value = ownOption(connector, name);
    return fact.replace("{}", () => (format === "stream" ? value.replace(/.*\//, "") : value));
  });
  return [
    more_urls.length > 0 && `and ${count(more_urls.length, "more address", "more addresses")}`,
    ...facts,
    (secret_headers.length > 0 || set.some(({ login }) => login)) && "with sign-in",
  ].filter((fact): fact is string => Boolean(fact));
}

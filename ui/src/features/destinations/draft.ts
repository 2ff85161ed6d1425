import { type Key, keyChange, keyOf } from "../../components/KeyFields";
import { optionsFor, patchOf, type Typed, typedOf } from "../../components/options";
import { parseUrl } from "../../components/url";
import type { DestinationChange, DestinationProvider, DestinationStatus, EngineError } from "../../ipc/types";
import { addressFor, schemeOf } from "../../state/catalog";

export type Draft = Record<"name" | "url" | "collection", string> & {
  provider: DestinationProvider;
  options: Typed;
  key: Key;
};

export function draftOf(provider: DestinationProvider, collection: string, saved?: DestinationStatus): Draft {
  const { name = "", url = "" } = saved ?? {};
  return { provider, name, url, collection, options: typedOf(provider.options, saved), key: keyOf(saved) };
}

/** Rejects an address of another kind, since the engine takes any bare word for a folder. */
export async function changeOf(draft: Draft): Promise<DestinationChange> {
  const { provider, name, collection, options, key } = draft;
  const url = addressFor(provider, draft.url);
  const scheme = schemeOf(provider, url);
  if (!scheme && (!provider.can.archive || url.includes("://"))) {
    const message = `That is no ${provider.label} address.`;
    const remedy = `Write it like this: ${provider.address.example}.`;
    return Promise.reject<DestinationChange>({ code: "invalid_argument", message, remedy } satisfies EngineError);
  }
  const own = { ...patchOf(provider.options, {}), ...patchOf(optionsFor(provider.options, scheme?.name), options) };
  return { name, url, collection, ...own, ...(provider.secret && keyChange(key)) };
}

/** Who is sent the text, as far as the address tells. Null when it stays on this computer. */
export function receiverOf({ provider, url, options }: Pick<Draft, "provider" | "url" | "options">): string | null {
  const cloud = schemeOf(provider, url)?.label;
  const endpoint = cloud && options.endpoint?.trim();
  if (provider.can.archive && !endpoint) return cloud || null;
  const parsed = parseUrl(endpoint || url.trim());
  // PostgreSQL's `host` comes before the address's own, and may be the folder of a socket.
  const host = parsed?.searchParams.getAll("host").at(-1) || parsed?.hostname;
  if (!host) return "the server at this address";
  return /^(localhost$|127(\.\d+){3}$|\[::1\]$|\/)/i.test(host) ? null : host;
}

// A destination as its form holds it.
import { Cloud, Database, FolderArchive, type LucideIcon, ScanSearch, Waypoints } from "lucide-react";
import { type Key, keyChange, keyOf } from "../../components/KeyFields";
import type { DestinationChange, DestinationKind, DestinationStatus, EngineError } from "../../ipc/types";
import { type BucketOption, cloudOf } from "../../wording/clouds";

export type Kind = "folder" | "bucket" | Exclude<DestinationKind, "archive">;

type Words = { name: string; icon: LucideIcon; about: string; example: string; hint?: string; secret?: string };

export const KINDS: Record<Kind, Words> = {
  folder: {
    name: "Folder",
    icon: FolderArchive,
    about: "An archive: each document as Markdown, for Obsidian or Open WebUI, and every version to restore from.",
    example: "Type a path, or choose one",
  },
  bucket: {
    name: "Bucket",
    icon: Cloud,
    about: "An archive in a bucket: each document as Markdown, and every version to restore from.",
    example: "s3://bucket/folder",
    hint: "Start with s3://, gs:// or az://. It uses the sign-in of your cloud’s own tools.",
  },
  postgresql: {
    name: "PostgreSQL",
    icon: Database,
    about: "A table with a row for each passage. With embeddings on, it needs pgvector.",
    example: "postgresql://user@host:5432/database",
    hint: "Add ?table=name to choose the table.",
    secret: "Password",
  },
  opensearch: {
    name: "OpenSearch",
    icon: ScanSearch,
    about: "An index with a record for each passage. With embeddings on, it needs the k-NN plugin.",
    example: "https://user@host:9200/index",
    secret: "Password",
  },
  qdrant: {
    name: "Qdrant",
    icon: Waypoints,
    about: "A Qdrant collection with a point for each passage. It needs embeddings.",
    example: "https://host:6333/collection",
    secret: "API key",
  },
};

export type Draft = Record<BucketOption | "name" | "url" | "collection", string> & { kind: Kind; key: Key };

export function kindOf({ kind, url }: DestinationStatus): Kind {
  if (kind !== "archive") return kind;
  return cloudOf(url) ? "bucket" : "folder";
}

export function draftOf(saved: DestinationStatus | undefined, collection: string): Draft {
  return {
    kind: saved ? kindOf(saved) : "folder",
    name: saved?.name ?? "",
    url: saved?.url ?? "",
    collection: saved?.collection ?? collection,
    key: keyOf(saved),
    endpoint: saved?.endpoint ?? "",
    region: saved?.region ?? "",
    profile: saved?.profile ?? "",
    account: saved?.account ?? "",
    project: saved?.project ?? "",
  };
}

/** As the engine takes it. Undefined when it is of another kind, since the engine takes any bare word for a folder. */
export function addressOf({ kind, url }: Pick<Draft, "kind" | "url">): string | undefined {
  const typed = url.trim();
  const scheme = /^([^/]*):\/\//.exec(typed)?.[1]?.toLowerCase() ?? "file";
  const isHttp = (text: string): boolean => text === "http" || text === "https";
  if (kind === "folder") return scheme === "file" ? typed : undefined;
  if (kind === "bucket") return cloudOf(typed) && typed;
  if (kind === "postgresql") return scheme === kind || scheme === "postgres" ? typed : undefined;
  if (isHttp(scheme)) return `${kind}+${typed}`;
  return isHttp(scheme.replace(`${kind}+`, "")) ? typed : undefined;
}

/** It rejects, as the engine would, an address of another kind. */
export async function changeOf(draft: Draft): Promise<DestinationChange> {
  const { kind, name, collection, key } = draft;
  const url = addressOf(draft);
  if (url === undefined) {
    const remedy = kind === "folder" ? "Give a path, or choose another kind." : `Write it like ${KINDS[kind].example}.`;
    const mistake: EngineError = {
      code: "invalid_argument",
      message: `That is no ${KINDS[kind].name} address.`,
      remedy,
    };
    return Promise.reject(mistake);
  }
  const options = cloudOf(url)?.options.map((option) => [option, draft[option]]) ?? [];
  return { name, url, collection, ...Object.fromEntries(options), ...(KINDS[kind].secret && keyChange(key)) };
}

/** Who is sent the text, as far as the address tells. Null when it stays on this computer. */
export function receiverOf({ kind, url, endpoint }: Pick<Draft, "kind" | "url" | "endpoint">): string | null {
  if (kind === "folder") return null;
  if (kind === "bucket" && endpoint.trim() === "") return cloudOf(url)?.name ?? "the bucket’s cloud";
  const address = (kind === "bucket" ? endpoint : url).trim();
  const parsed = parse(address);
  // PostgreSQL's `host` comes before the address's own, and may be the folder of a socket.
  const host = (kind === "postgresql" && parsed?.searchParams.getAll("host").at(-1)) || parsed?.hostname;
  if (!host) return "the server at this address";
  return /^(localhost$|127(\.\d+){3}$|\[::1\]$|\/)/i.test(host) ? null : host;
}

/** The web view of macOS 11 has no `URL.canParse`. */
function parse(address: string): URL | undefined {
  try {
    return new URL(address);
  } catch {
    return undefined;
  }
}

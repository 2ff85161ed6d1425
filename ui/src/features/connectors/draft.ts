// A connector's settings as the form holds them.
import type { Connector, ConnectorChange, OnDelete, OnError } from "../../ipc/types";

const MIB = 1024 * 1024;

export type Draft = {
  root: string;
  name: string;
  collection: string;
  /** A pattern a line. */
  include: string;
  exclude: string;
  hidden: boolean;
  onDelete: OnDelete;
  onError: OnError;
  /** Blank for none. */
  ocr: string;
  ocrLanguages: string;
  /** Blank for the default. */
  fileMib: string;
  seconds: string;
  memoryMib: string;
};

export function draftOf(connector?: Connector): Draft {
  return {
    root: connector?.root ?? "",
    name: connector?.name ?? "",
    collection: connector?.collection ?? "",
    include: connector?.include.join("\n") ?? "",
    exclude: connector?.exclude.join("\n") ?? "",
    hidden: connector?.hidden ?? false,
    onDelete: connector?.on_delete ?? "report",
    onError: connector?.on_error ?? "skip",
    ocr: connector?.ocr ?? "",
    ocrLanguages: connector?.ocr_languages ?? "",
    fileMib: connector?.max_file_bytes ? String(connector.max_file_bytes / MIB) : "",
    seconds: String(connector?.max_convert_seconds ?? ""),
    memoryMib: String(connector?.max_convert_memory_mib ?? ""),
  };
}

function patterns(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Only what the user changed, so that a setting made meanwhile from the command line survives. */
export function changeBetween(before: Draft, after: Draft): ConnectorChange {
  const changed = <Key extends keyof Draft, Value>(key: Key, read: (value: Draft[Key]) => Value): Value | undefined =>
    before[key] === after[key] ? undefined : read(after[key]);
  return {
    root: changed("root", (root) => root.trim()),
    name: changed("name", (name) => name.trim() || undefined),
    collection: changed("collection", (collection) => collection.trim() || "default"),
    include: changed("include", patterns),
    exclude: changed("exclude", patterns),
    hidden: changed("hidden", Boolean),
    on_delete: changed("onDelete", (policy) => policy),
    on_error: changed("onError", (policy) => policy),
    ocr: changed("ocr", String),
    ocr_languages: changed("ocrLanguages", String),
    max_file_bytes: changed("fileMib", (mib) => Math.ceil(Number(mib) * MIB)),
    max_convert_seconds: changed("seconds", Number),
    max_convert_memory_mib: changed("memoryMib", Number),
  };
}

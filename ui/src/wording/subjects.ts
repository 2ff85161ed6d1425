import type { Subject } from "../ipc/types";
import { quoted } from "./format";

/** Returns a row's subject without the row's other fields. */
export function subjectOf(row: Subject): Subject {
  if ("connector" in row) return { connector: row.connector };
  if ("destination" in row) return { destination: row.destination };
  if ("database" in row) return { database: row.database };
  if ("model" in row) return { model: row.model };
  return "collection" in row ? { collection: row.collection } : { settings: row.settings };
}

export function subjectText(row: Subject): string {
  if ("connector" in row) return `Connector ${quoted(row.connector)}`;
  if ("destination" in row) return `Destination ${quoted(row.destination)}`;
  if ("database" in row) return `Database ${quoted(row.database)}`;
  if ("model" in row) return `The ${row.model} model`;
  return "collection" in row ? `Collection ${quoted(row.collection)}` : "Settings";
}

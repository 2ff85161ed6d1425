import { originOf } from "../../wording/origins";

/** One reference for each connector to add. Links that come together are one list. */
export function perConnector(references: string[]): string[] {
  const links = references.filter((reference) => originOf(reference) === "web");
  const others = references.filter((reference) => originOf(reference) !== "web");
  return [...new Set(others), ...(links.length > 0 ? [links.join("\n")] : [])];
}

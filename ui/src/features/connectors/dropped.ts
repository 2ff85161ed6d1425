import { providerAt } from "../../state/catalog";

/** Returns one reference for each connector to add. Links that come together are one list. */
export function perConnector(references: string[]): string[] {
  const links = references.filter((reference) => providerAt(reference).can.address_lists);
  const others = references.filter((reference) => !providerAt(reference).can.address_lists);
  return [...new Set(others), ...(links.length > 0 ? [links.join("\n")] : [])];
}

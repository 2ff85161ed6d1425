// The three kinds of place that documents come from, and the words for each.
import type { Connector, ConnectorKind } from "../ipc/types";
import { count } from "./format";

export type Origin = "local" | "web" | "bucket";

/** `gone` completes “3 files are …”. */
export const ORIGINS: Record<Origin, { item: string; gone: string }> = {
  local: { item: "file", gone: "no longer in the folder" },
  web: { item: "page", gone: "no longer on the site" },
  bucket: { item: "object", gone: "no longer in the bucket" },
};

export function originOfKind(kind: ConnectorKind): Origin {
  return kind === "folder" || kind === "file" ? "local" : kind;
}

/** Of a source id, or of what the user typed. */
export function originOf(address: string): Origin {
  if (/^https?:\/\//i.test(address)) return "web";
  return /^(s3|gs|az):\/\//i.test(address) ? "bucket" : "local";
}

/** What a connector takes besides its root, and how it gets in. */
export function reach(connector: Connector): string[] {
  const { more_urls, crawl, sitemap, secret_headers, header_env, endpoint, profile, account } = connector;
  return [
    more_urls.length > 0 && `and ${count(more_urls.length, "more address", "more addresses")}`,
    crawl > 0 && `${count(crawl, "link")} deep`,
    sitemap && "sitemap",
    secret_headers.length + header_env.length > 0 && "with sign-in",
    endpoint && `at ${endpoint}`,
    profile && `profile ${profile}`,
    account && `account ${account}`,
  ].filter((fact): fact is string => Boolean(fact));
}

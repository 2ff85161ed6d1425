import { engine } from "../../ipc/commands";
import type { Passage, SearchRequest, SearchResults } from "../../ipc/types";
import { citationIn } from "../../wording/citations";

export type Hits = SearchResults & { kind: "hits"; anyWord: boolean };
export type Found = Hits | { kind: "passage"; passage: Passage };

export type Scope = Pick<SearchRequest, "collection" | "connector" | "format" | "label" | "destination" | "mode">;

export async function find(query: string, scope: Scope, limit: number): Promise<Found> {
  const citation = citationIn(query);
  if (citation) return { kind: "passage", passage: await engine.cite(citation) };
  const request = { query, ...scope, limit, as_you_type: true };
  const found = await engine.search(request);
  const canWiden = found.mode === "keyword" && !scope.destination && /\S\s+\S/.test(query);
  if (found.hits.length > 0 || !canWiden) return { kind: "hits", ...found, anyWord: false };
  // An embedding model that has just failed is not asked again.
  const wider = await engine.search({ ...request, any_word: true, mode: "keyword", rerank: scope.mode !== "keyword" });
  return { kind: "hits", ...wider, warnings: [...found.warnings, ...wider.warnings], anyWord: true };
}

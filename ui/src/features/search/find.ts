import { engine } from "../../ipc/commands";
import type { Passage, SearchRequest, SearchResults } from "../../ipc/types";
import { citationIn } from "../../wording/citations";

export type Hits = SearchResults & { kind: "hits" };
export type Found = Hits | { kind: "passage"; passage: Passage };

export type Scope = Pick<SearchRequest, "filter" | "destination" | "mode">;

export async function find(query: string, scope: Scope, limit: number): Promise<Found> {
  const citation = citationIn(query);
  if (citation) return { kind: "passage", passage: await engine.cite(citation) };
  return { kind: "hits", ...(await engine.search({ query, ...scope, limit, as_you_type: true })) };
}

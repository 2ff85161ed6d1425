// What the text in the search box comes to.
import { engine } from "../../ipc/engine";
import type { Hit, Passage } from "../../ipc/types";

export type Found = { kind: "hits"; hits: Hit[]; anyWord: boolean } | { kind: "passage"; passage: Passage };

const CITATION = /\b[0-9a-f]{64}:\d+-\d+\b/i;

export async function find(query: string, collection: string | undefined, limit: number): Promise<Found> {
  const citation = CITATION.exec(query)?.[0];
  if (citation) return { kind: "passage", passage: await engine.cite(citation) };
  const request = { query, collection, limit, as_you_type: true };
  const hits = await engine.search(request);
  if (hits.length > 0 || !/\S\s+\S/.test(query)) return { kind: "hits", hits, anyWord: false };
  return { kind: "hits", hits: await engine.search({ ...request, any_word: true }), anyWord: true };
}

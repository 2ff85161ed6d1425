import type { ModelProvider, Role } from "../../../ipc/types";
import { catalog } from "../../../state/catalog";

export type Job = {
  role: Role;
  title: string;
  purpose: string;
  /** Describes what the provider is sent. */
  sent: string;
  /** Describes the effect of turning the model off. */
  without: string;
};

export const JOBS: Job[] = [
  {
    role: "embeddings",
    title: "Embeddings",
    purpose: "Finds passages by their meaning as well as their words.",
    sent: "The text of every document and search",
    without:
      "Search goes back to words alone, and indexes are written again without vectors. One that needs vectors takes nothing until there is a model again.",
  },
  {
    role: "rerank",
    title: "Reranking",
    purpose: "Has a second model put the best hits of a search first.",
    sent: "Each search, with the text of its best hits,",
    without: "Hits keep the order that the search gives them.",
  },
  {
    role: "chat",
    title: "Chat",
    purpose: "Classifies and splits documents, extracts their fields, and writes SQL for your questions.",
    sent: "Each document that it works on, and each question with the database’s schema,",
    without: "Operations stop, and a database takes only your own SQL. Labels, results and rules are kept.",
  },
  {
    role: "vision",
    title: "Vision",
    purpose: "Reads scanned pages from their pictures, for connectors that choose it as their OCR.",
    sent: "A picture of each page that has no usable text",
    without: "Connectors that use it as their OCR can read no more scans.",
  },
];

export function providersFor(role: Role): ModelProvider[] {
  return catalog.models.filter(({ roles }) => roles.some(([each]) => each === role));
}

export const BUILT_IN_NOTE = "The built-in model is a download of 90 MB, and text stays on this computer.";

export function builtInFor(role: Role): ModelProvider | undefined {
  return providersFor(role).find(({ api }) => api === "local");
}

import { type ReactNode, useState } from "react";
import { CollectionSelect, Select } from "../../components/Select";
import type { SearchMode } from "../../ipc/types";
import { catalog, named } from "../../state/catalog";
import { useModel } from "../../state/models";
import { useCollections, useDatabases, useDestinations } from "../../state/overview";
import { type Filters, useFilters } from "./Filters";
import type { Scope } from "./find";

/** With no mode, the engine uses the best that is available. */
const MODES: [SearchMode | undefined, string][] = [
  [undefined, "Words and meaning"],
  ["semantic", "Meaning only"],
  ["keyword", "Words only"],
];

type Scoped = {
  scope: Scope;
  /** Whether the search would go to a server, which may charge for it. */
  asksServer: boolean;
  /** The database that is asked as well. */
  database?: string;
  filters: Filters;
  collections: ReactNode;
  modes: ReactNode;
};

type Picked = Pick<Scope, "destination" | "mode"> & { collection: string };

export function useScope(firstDestination?: string): Scoped {
  const collections = useCollections();
  const indexes = useDestinations().filter(({ kind }) => !named(catalog.destinations, kind).can.archive);
  const [embeddings, reranker] = [useModel("embeddings"), useModel("rerank")];
  const [picked, setPicked] = useState<Picked>({ collection: "default", destination: firstDestination });
  const pick = (change: Partial<Picked>): void => setPicked({ ...picked, ...change });
  const [alsoAsked, setAlsoAsked] = useState<string>();
  const [added, chat] = [useDatabases(), useModel("chat")];
  const databases = chat ? added.map(({ name }) => name) : [];
  const database = databases.find((name) => name === alsoAsked);
  const index = indexes.find(({ name }) => name === picked.destination);
  const collection = index?.collection ?? collections.find((name) => name === picked.collection) ?? collections[0];
  const filters = useFilters(collection);
  const hasModes = embeddings !== undefined && (!index || named(catalog.destinations, index.kind).can.keywords);
  const mode = hasModes ? picked.mode : undefined;
  const asksModel =
    reranker !== undefined || (embeddings !== undefined && named(catalog.models, embeddings.provider).api !== "local");
  return {
    scope: { filter: filters.filter, destination: index?.name, mode },
    asksServer: index !== undefined || (asksModel && mode !== "keyword"),
    database,
    filters,
    collections: !index && <CollectionSelect value={collection} onChange={(name) => pick({ collection: name })} />,
    modes: (
      <>
        {hasModes && <Select label="Search by" value={mode} options={MODES} onChange={(by) => pick({ mode: by })} />}
        {indexes.length > 0 && (
          <Select
            label="Where to search"
            value={index?.name}
            options={[
              [undefined, "In this library"],
              ...indexes.map(({ name }): [string, string] => [name, `In ${name}`]),
            ]}
            onChange={(destination) => pick({ destination })}
          />
        )}
        {databases.length > 0 && (
          <Select
            label="Database to ask as well"
            value={database}
            options={[
              [undefined, "Documents only"],
              ...databases.map((name): [string, string] => [name, `Also ask ${name}`]),
            ]}
            onChange={setAlsoAsked}
          />
        )}
      </>
    ),
  };
}

import { type ReactNode, useState } from "react";
import { FormatFilter } from "../../components/FormatFilter";
import { LabelFilter } from "../../components/Labels";
import { CollectionSelect, Select } from "../../components/Select";
import type { SearchMode } from "../../ipc/types";
import { catalog, named } from "../../state/catalog";
import { useModel } from "../../state/models";
import { useCollections, useConnectors, useDatabases, useDestinations } from "../../state/overview";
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
  filters: ReactNode;
  modes: ReactNode;
  clearFilters: () => void;
};

export function useScope(firstDestination?: string): Scoped {
  const collections = useCollections();
  const indexes = useDestinations().filter(({ kind }) => !named(catalog.destinations, kind).can.archive);
  const [embeddings, reranker] = [useModel("embeddings"), useModel("rerank")];
  const [picked, setPicked] = useState<Scope>({ collection: "default", destination: firstDestination });
  const pick = (change: Scope): void => setPicked({ ...picked, ...change });
  const [alsoAsked, setAlsoAsked] = useState<string>();
  const [added, chat] = [useDatabases(), useModel("chat")];
  const databases = chat ? added.map(({ name }) => name) : [];
  const database = databases.find((name) => name === alsoAsked);
  const index = indexes.find(({ name }) => name === picked.destination);
  const collection = collections.find((name) => name === picked.collection) ?? collections[0];
  const names = useConnectors()
    .filter((each) => each.collection === collection)
    .map(({ name }) => name);
  const connector = names.find((name) => name === picked.connector);
  const hasModes = embeddings !== undefined && (!index || named(catalog.destinations, index.kind).can.keywords);
  const mode = hasModes ? picked.mode : undefined;
  const asksModel =
    reranker !== undefined || (embeddings !== undefined && named(catalog.models, embeddings.provider).api !== "local");
  const narrowing = (
    <>
      <CollectionSelect value={collection} onChange={(name) => pick({ collection: name })} />
      {names.length > 1 && (
        <Select
          label="Connector"
          value={connector}
          options={[[undefined, "All connectors"], ...names.map((name): [string, string] => [name, name])]}
          onChange={(name) => pick({ connector: name })}
        />
      )}
      <FormatFilter value={picked.format} onChange={(format) => pick({ format })} />
      <LabelFilter collection={collection} value={picked.label} onChange={(label) => pick({ label })} />
    </>
  );
  return {
    scope: index
      ? { destination: index.name, mode }
      : { collection, connector, format: picked.format, label: picked.label, mode },
    asksServer: index !== undefined || (asksModel && mode !== "keyword"),
    database,
    filters: !index && narrowing,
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
    clearFilters: () => pick({ connector: undefined, format: undefined, label: undefined }),
  };
}

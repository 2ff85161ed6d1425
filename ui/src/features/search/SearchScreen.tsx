import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search, SearchX } from "lucide-react";
import { type KeyboardEvent, useCallback, useState } from "react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { FormatFilter } from "../../components/FormatFilter";
import { ScreenFrame } from "../../components/ScreenFrame";
import { SearchBox } from "../../components/SearchBox";
import { Select } from "../../components/Select";
import { Empty, Unanswered } from "../../components/States";
import { LIVE } from "../../state/client";
import { useCollections, useConnectors } from "../../state/overview";
import { citationIn } from "../../wording/citations";
import { count, number } from "../../wording/format";
import { find } from "./find";
import { HitCard, PassageCards } from "./Results";
import "./search.css";

const HITS_AT_A_TIME = 30;
/** Past this, narrower words serve better than a longer list. */
const MOST_HITS = 300;

export function SearchScreen() {
  const collections = useCollections();
  const connectors = useConnectors();
  const hasDocuments = connectors.some((connector) => connector.documents > 0);
  const [picked, setPicked] = useState("default");
  const collection = collections.includes(picked) ? picked : collections[0];
  const names = connectors.filter((each) => each.collection === collection).map(({ name }) => name);
  const [narrowed, setNarrowed] = useState<{ connector?: string; format?: string }>({});
  const connector = names.find((name) => name === narrowed.connector);
  const scope = { collection, connector, format: narrowed.format };
  const [{ query, limit }, setAsked] = useState({ query: "", limit: HITS_AT_A_TIME });
  const ask = useCallback((text: string) => setAsked({ query: text, limit: HITS_AT_A_TIME }), []);
  const asked = query.trim() !== "";
  const search = useQuery({
    queryKey: [LIVE, "search", query, scope, limit],
    queryFn: () => find(query, scope, limit),
    enabled: asked,
    placeholderData: asked ? keepPreviousData : undefined,
  });

  function results() {
    const found = search.data;
    if (!asked) return <Invitation hasDocuments={hasDocuments} />;
    if (search.error && citationIn(query)) {
      return (
        <Empty icon={SearchX} title="This citation leads nowhere">
          {search.error.message} {search.error.remedy}
        </Empty>
      );
    }
    if (search.error || !found) return <Unanswered query={search} text="Searching…" />;
    if (found.kind === "passage") return <PassageCards passage={found.passage} />;
    const { hits, anyWord } = found;
    if (hits.length === 0 && (connector || scope.format)) {
      return (
        <Empty
          icon={SearchX}
          title="Nothing was found with these filters"
          action={<Button onClick={() => setNarrowed({})}>Clear the filters</Button>}
        />
      );
    }
    if (hits.length === 0) {
      return (
        <Empty icon={SearchX} title="Nothing was found">
          Check the spelling or try other words{collections.length > 1 && ", or another collection"}. Files that could
          not be read are listed under Problems.
        </Empty>
      );
    }
    const cutShort = hits.length >= limit || (search.isPlaceholderData && limit > HITS_AT_A_TIME);
    return (
      <>
        {anyWord && <Callout tone="plain" message="No passage has all of these words. These have some of them." />}
        <p className="hint" role="status">
          {cutShort ? `The best ${number(hits.length)} passages` : count(hits.length, "passage")}
        </p>
        {hits.map((hit) => (
          <HitCard key={`${hit.source} ${hit.citation}`} hit={hit} />
        ))}
        {cutShort && limit < MOST_HITS && (
          <Button busy={search.isPlaceholderData} onClick={() => setAsked({ query, limit: limit + HITS_AT_A_TIME })}>
            Show more
          </Button>
        )}
      </>
    );
  }

  const filters = (
    <>
      {collections.length > 1 && collection && (
        <Select
          label="Collection"
          value={collection}
          options={collections.map((name) => [name, `Collection: ${name}`])}
          onChange={setPicked}
        />
      )}
      {names.length > 1 && (
        <Select
          label="Connector"
          value={connector}
          options={[[undefined, "All connectors"], ...names.map((name): [string, string] => [name, name])]}
          onChange={(name) => setNarrowed({ ...narrowed, connector: name })}
        />
      )}
      <FormatFilter value={scope.format} onChange={(format) => setNarrowed({ ...narrowed, format })} />
    </>
  );

  return (
    <ScreenFrame title="Search" tools={filters}>
      <search className="search" onKeyDown={walkResults}>
        <div className="row search-bar">
          <SearchBox label="Search your documents, or paste a citation" autoFocus onSettle={ask} />
        </div>
        <div key={JSON.stringify([query, scope])} className="results" aria-busy={search.isPlaceholderData}>
          {results()}
        </div>
      </search>
    </ScreenFrame>
  );
}

function Invitation({ hasDocuments }: { hasDocuments: boolean }) {
  return hasDocuments ? (
    <Empty icon={Search} title="Find a passage">
      Type a few words. Case and accents do not matter, and words in double quotes must stand together.
    </Empty>
  ) : (
    <Empty icon={Search} title="Nothing to search yet">
      Add a folder, a site or a bucket under Connectors, and its documents can be searched as they come in.
    </Empty>
  );
}

/** The arrow keys go from the box through the results and back. */
function walkResults(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, .hit")];
  const from = stops.findLastIndex((stop) => (stop.closest(".result") ?? stop).contains(event.target as Node));
  if (!step || from < 0 || event.nativeEvent.isComposing) return;
  event.preventDefault();
  stops[from + step]?.focus();
}

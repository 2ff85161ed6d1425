import { Fragment, type ReactNode } from "react";
import { Callout } from "../../components/Callout";
import { Pill } from "../../components/Pill";
import type { Hit, Passage } from "../../ipc/types";
import { type Target, useNavigation } from "../../state/navigation";
import { useShortPath } from "../../state/overview";
import { capitalised, splitPath } from "../../wording/format";
import { crumbs, locatorText, SOURCE_STATES } from "../../wording/labels";

export function HitCard({ hit }: { hit: Hit }) {
  const words = hit.snippet.filter((part) => part.marked).map((part) => part.text);
  return (
    <Card
      place={hit}
      title={hit.title ?? splitPath(hit.name)[1]}
      path={hit.name}
      target={{ citation: hit.citation, paragraph: hit.paragraph, words }}
    >
      {hit.snippet.map(({ text, marked }, index) => (marked ? <mark key={index}>{text}</mark> : text))}
    </Card>
  );
}

/** A citation's text, once for each document that holds it. */
export function PassageCards({ passage }: { passage: Passage }) {
  const shortPath = useShortPath();
  const { citation, paragraph, text, sources } = passage;
  return (
    <>
      <p className="hint" role="status">
        The passage that this citation names
      </p>
      {sources.length > 0 && !sources.some((source) => source.current) && (
        <Callout tone="warn" message="The document has changed since it was cited. This is its text as it was then." />
      )}
      {sources.length === 0 && <p className="panel hit hit-text">{text}</p>}
      {sources.map((source) => (
        <Card
          key={`${source.connector} ${source.source}`}
          place={source}
          title={splitPath(source.source)[1]}
          path={shortPath(source.source)}
          target={{ citation, paragraph, words: [] }}
        >
          <span className="cited">{text}</span>
        </Card>
      ))}
    </>
  );
}

type CardProps = {
  place: Pick<Hit, "source" | "connector" | "state" | "section" | "locator">;
  title: string;
  path: string;
  target: Target;
  children: ReactNode;
};

function Card({ place: { source, connector, state, section, locator }, title, path, target, children }: CardProps) {
  const { read } = useNavigation();
  const trail = section ? crumbs(section).filter((name, depth) => depth > 0 || name !== title) : [];
  return (
    <button type="button" className="panel hit" onClick={() => read({ source: { source, connector }, target })}>
      <span className="row">
        <span className="grow clip">
          <bdi className="hit-title">{title}</bdi>
          <span className="muted">
            {trail.map((name, depth) => (
              <Fragment key={trail.slice(0, depth + 1).join()}>
                {" › "}
                <bdi>{name}</bdi>
              </Fragment>
            ))}
          </span>
        </span>
        {state !== "current" && <Pill {...SOURCE_STATES[state]} />}
        {locator && <span className="hit-locator clip">{capitalised(locatorText(locator))}</span>}
      </span>
      <span className="hit-text" dir="auto">
        {children}
      </span>
      <span className="hint clip">
        <bdi>{connector}</bdi> › <bdi>{path}</bdi>
      </span>
    </button>
  );
}

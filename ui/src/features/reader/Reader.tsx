import { useQuery } from "@tanstack/react-query";
import { ArrowLeft, FileX } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { Button } from "../../components/Button";
import { Callout } from "../../components/Callout";
import { Select } from "../../components/Select";
import { Empty, Unanswered } from "../../components/States";
import { engine } from "../../ipc/engine";
import type { DocHash, Document, Metadata, Reason, Source, Version } from "../../ipc/types";
import { LIVE } from "../../state/client";
import { type Reading, useNavigation } from "../../state/navigation";
import { count, moment, splitPath } from "../../wording/format";
import { formatName, SOURCE_STATES } from "../../wording/labels";
import { readCitation } from "./blocks";
import { DocumentBody } from "./DocumentBody";
import { SourceActions, WithdrawalNote } from "./SourceActions";
import "./reader.css";

const REASONS: Record<Reason, string> = {
  added: "first read",
  file_changed: "the original changed",
  converter_changed: "read again by another converter",
};

/** A version by its text, and by its number too where the user picked it, since two may hold one text. */
type Wanted = { snapshot: DocHash; number?: number };

export function Reader({ source: reference, target }: Reading) {
  const { back } = useNavigation();
  const cited = target && readCitation(target.citation).snapshot;
  const [wanted, setWanted] = useState<Wanted | undefined>(cited ? { snapshot: cited } : undefined);
  const known = useQuery({
    queryKey: [LIVE, "source", reference],
    queryFn: () => Promise.all([engine.source(reference), engine.versions(reference)]),
  });
  const [source, versions = []] = known.data ?? [];
  const at = wanted && wanted.snapshot !== source?.doc_sha256 ? wanted.snapshot : undefined;
  // The text may be megabytes, so it is fetched again only when its source has changed.
  const shown = useQuery({
    queryKey: ["document", source, at],
    queryFn: () => engine.show(reference, at),
    enabled: source !== undefined,
    placeholderData: (previous) => previous,
    gcTime: 0,
  });
  const document = known.error ? undefined : shown.data;
  const version =
    versions.find((each) => each.number === wanted?.number) ??
    versions.find((each) => (at ? each.doc_sha256 === at : each.current));

  const onKeyDown = (event: KeyboardEvent): void => {
    // React also passes on the keys of menus and dialogs, which lie outside this element.
    if (event.key === "Escape" && event.currentTarget.contains(event.target as Node)) back();
  };

  return (
    <section className="screen reader" aria-label="Document" onKeyDown={onKeyDown}>
      <header className="screen-header">
        <Button icon={ArrowLeft} aria-label="Back" autoFocus onClick={back} />
        <Heading path={reference.source} source={source} document={document} />
        {version && versions.length > 1 && (
          <Select
            label="Version"
            value={version.number}
            options={versions.map((each) => [each.number, versionText(each, versions.length)])}
            onChange={(number) => {
              const picked = versions.find((each) => each.number === number);
              setWanted(picked && !picked.current ? { snapshot: picked.doc_sha256, number } : undefined);
            }}
          />
        )}
        {source && <SourceActions source={source} />}
      </header>
      {source && document ? (
        <>
          <div className="reader-notes">
            {at && (
              <Callout tone="plain" message={`This is an earlier version${madeWhen(version)}.`}>
                <Button onClick={() => setWanted(undefined)}>Show the newest</Button>
              </Callout>
            )}
            <Labels metadata={document.metadata} source={source.source} />
            <StateNote source={source} />
            {document.diagnostics.map(({ code, message, remedy }) => (
              <Callout
                key={code + message}
                tone={source.state === "failed" ? "bad" : "warn"}
                message={message}
                remedy={remedy}
              />
            ))}
          </div>
          {document.text ? (
            <DocumentBody
              key={document.doc_sha256}
              document={document}
              target={document.doc_sha256 === cited ? target : undefined}
            />
          ) : (
            <div className="panel grow">
              <Empty icon={FileX} title="There is no text to show">
                {SOURCE_STATES[source.state].hint}
              </Empty>
            </div>
          )}
        </>
      ) : (
        <Unanswered query={known.error ? known : shown} />
      )}
    </section>
  );
}

function versionText(version: Version, total: number): string {
  return `Version ${version.number} of ${total}, ${moment(version.created_at)}: ${REASONS[version.reason]}`;
}

function madeWhen(version: Version | undefined): string {
  return version ? `, from ${moment(version.created_at)}` : "";
}

function Heading({ path, source, document }: { path: string; source?: Source; document?: Document }) {
  const title = document?.metadata.title ?? source?.title ?? splitPath(path)[1];
  const pages = document?.page_count && count(document.page_count, source?.parser === "pptx" ? "slide" : "page");
  const facts = [source?.parser && formatName(source.parser), pages].filter(Boolean);
  return (
    <div className="grow reader-heading">
      <h1 className="clip" title={title}>
        <bdi>{title}</bdi>
      </h1>
      <p className="muted clip" title={path}>
        {source && (
          <>
            <bdi>{source.connector}</bdi> › <bdi>{source.name}</bdi>
            {facts.map((fact) => ` · ${fact}`)}
          </>
        )}
      </p>
    </div>
  );
}

/** An object's tags, and the address that a page gives as its own where that is another. */
function Labels({ metadata: { tags, canonical_url: canonical }, source }: { metadata: Metadata; source: string }) {
  return (
    <>
      {tags.length > 0 && (
        <ul className="tags" aria-label="Tags">
          {tags.map((tag) => (
            <li key={tag} className="pill clip" data-tone="plain" title={tag}>
              <bdi>{tag}</bdi>
            </li>
          ))}
        </ul>
      )}
      {canonical && canonical !== source && (
        <p className="hint canonical clip" title={canonical}>
          The page gives its own address as <bdi>{canonical}</bdi>
        </p>
      )}
    </>
  );
}

function StateNote({ source }: { source: Source }) {
  if (source.state === "retracted") return <WithdrawalNote source={source} />;
  const doubtful = source.state === "missing" || source.state === "stale";
  return doubtful && <Callout tone="warn" message={SOURCE_STATES[source.state].hint} />;
}

import { useMutation } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, ImageOff, RefreshCw, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Button } from "../../components/Button";
import { PagePicture, type PictureBox } from "../../components/PagePicture";
import { Empty } from "../../components/States";
import { engine } from "../../ipc/commands";
import type { Document, EngineError, Source } from "../../ipc/types";
import { useRequestedSyncs, useSync } from "../../state/actions";
import { useConnectors } from "../../state/overview";
import { advice, number } from "../../wording/format";

type Props = { source: Source; document: Document; page: number; boxes?: PictureBox[]; onTurn: (page: number) => void };

export function PagePane({ source, document, page, boxes, onTurn }: Props) {
  const sheet = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [large, setLarge] = useState(false);
  const [counted, setCounted] = useState<number>();
  const total = document.page_count ?? counted ?? 1;
  // With no text there is no version, and so no box either.
  const at = document.text ? document.doc_sha256 : undefined;

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (sheet.current) observer.observe(sheet.current);
    return () => observer.disconnect();
  }, []);
  const showChosen = (): void => {
    sheet.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  };
  useEffect(showChosen, [boxes, width]);

  return (
    <aside className="panel page-pane" aria-label="Page of the original" data-large={large}>
      <div ref={sheet} className="page-sheet" onLoadCapture={showChosen}>
        {width > 0 && (
          <PagePicture
            source={source}
            at={at}
            raw={document.fingerprint_inputs.raw_content_sha256}
            page={page}
            width={width}
            boxes={boxes}
            onCount={setCounted}
            unavailable={(error, retry) => (
              <NoPicture source={source} earlier={at !== undefined && at !== source.doc_sha256} {...{ error, retry }} />
            )}
          />
        )}
      </div>
      <div className="row pager">
        <Button
          look="quiet"
          icon={ChevronLeft}
          aria-label="Previous page"
          aria-disabled={page <= 1 || undefined}
          onClick={() => page > 1 && onTurn(page - 1)}
        />
        <PageNumber page={page} total={total} onTurn={onTurn} />
        <Button
          look="quiet"
          icon={ChevronRight}
          aria-label="Next page"
          aria-disabled={page >= total || undefined}
          onClick={() => page < total && onTurn(page + 1)}
        />
        <Button
          look="quiet"
          icon={large ? ZoomOut : ZoomIn}
          aria-label={large ? "Make the page smaller" : "Make the page larger"}
          onClick={() => setLarge(!large)}
        />
      </div>
    </aside>
  );
}

function PageNumber({ page, total, onTurn }: { page: number; total: number; onTurn: (page: number) => void }) {
  const [typed, setTyped] = useState<string>();
  const turn = (): void => {
    if (typed) onTurn(Math.max(1, Math.min(Number(typed), total)));
    setTyped(undefined);
  };
  return (
    <label className="page-number muted">
      Page
      <input
        inputMode="numeric"
        aria-label="Page number"
        style={{ width: `calc(${Math.max(2, String(total).length)}ch + 12px)` }}
        value={typed ?? page}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTyped(event.target.value.replace(/\D/g, ""))}
        onBlur={turn}
        onKeyDown={(event) => event.key === "Enter" && turn()}
      />
      of {number(total)}
    </label>
  );
}

type NoPictureProps = { source: Source; earlier: boolean; error: EngineError; retry: () => void };

function NoPicture({ source, earlier, error, retry }: NoPictureProps) {
  const name = source.connector;
  const connector = useConnectors().find((each) => each.name === name);
  const sync = useSync();
  const syncing = useRequestedSyncs().includes(name);
  const syncNow = (): void => sync.mutate({ name }, { onSuccess: () => retry() });
  const keep = useMutation({ mutationFn: () => engine.edit(name, { keep_originals: true }), onSuccess: syncNow });
  const fixable = error.code === "original_unavailable" && connector !== undefined;
  const beyondSync = fixable && (earlier || source.state === "missing");
  const actions = (
    <>
      {fixable && !beyondSync ? (
        <Button look="primary" icon={RefreshCw} busy={syncing} onClick={syncNow}>
          Sync now
        </Button>
      ) : (
        <Button onClick={() => retry()}>Try again</Button>
      )}
      {fixable && !connector.keep_originals && (
        <Button busy={keep.isPending} onClick={() => keep.mutate()}>
          Keep originals
        </Button>
      )}
    </>
  );
  const keeping = connector?.keep_originals ? "" : " “Keep originals” stores a copy of each file from now on.";
  return (
    <Empty icon={ImageOff} title="No picture of this page" action={actions}>
      {error.message} {beyondSync ? `Its pages show again if that file is put back.${keeping}` : advice(error)}
    </Empty>
  );
}

import { useQuery } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Choice } from "../../components/Fields";
import { PagePicture } from "../../components/PagePicture";
import { Pill } from "../../components/Pill";
import { engine } from "../../ipc/commands";
import type { EngineError, Problem } from "../../ipc/types";
import { LIVE } from "../../state/client";
import { count, number, splitPath } from "../../wording/format";
import type { Label } from "../../wording/labels";

const PICTURE_PX = 116;
const STEP_PX = PICTURE_PX + 16;
const ENLARGED_PX = 520;
/** A document of up to this many pages is taken in at a glance, and needs no filter. */
const FEW_PAGES = 5;

/** The document's pages, with those that were not read marked. Only those in view exist. */
export function PageStrip({ problem }: { problem: Problem }) {
  const marked = problem.pages ?? [];
  const [total, setTotal] = useState<number>();
  const [onlyMarked, setOnlyMarked] = useState(false);
  const [enlarged, setEnlarged] = useState<number>();
  const [error, setError] = useState<EngineError>();
  const verdict = useVerdicts(problem);
  const pages = onlyMarked ? marked : Array.from({ length: total ?? marked.at(-1) ?? 0 }, (_, index) => index + 1);
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    horizontal: true,
    count: pages.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => STEP_PX,
  });
  // The page before the first marked one shows what a page that was read looks like.
  const start = onlyMarked ? 0 : Math.max(0, (marked[0] ?? 1) - 2);
  useEffect(() => {
    scroller.current?.scrollTo({ left: start * STEP_PX });
  }, [start]);

  if (error && total === undefined) return <p className="muted">Its pages cannot be shown. {error.message}</p>;
  return (
    <div className="page-review">
      <div className="row">
        <p className="grow muted">
          {total === undefined ? count(marked.length, "page") : `${number(marked.length)} of ${count(total, "page")}`}{" "}
          {problem.code === "ocr_required" ? "not read" : "partly read"}
        </p>
        {total !== undefined && total > Math.max(FEW_PAGES, marked.length) && (
          <Choice label="Only these" checked={onlyMarked} onChange={setOnlyMarked} />
        )}
      </div>
      <div ref={scroller} className="page-strip">
        <ul aria-label="Pages" style={{ width: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start: left }) => {
            const page = pages[index] ?? 1;
            const { text, tone } = verdict(page);
            return (
              <li key={page} style={{ left, width: PICTURE_PX }}>
                <button
                  type="button"
                  className="page-tile"
                  data-tone={tone}
                  title="Enlarge"
                  onClick={() => setEnlarged(page)}
                >
                  <span className="page-frame">
                    <PagePicture
                      source={problem}
                      page={page}
                      width={PICTURE_PX}
                      onCount={setTotal}
                      unavailable={(why) => <Undrawn error={why} report={setError} />}
                    />
                  </span>
                  <Pill text={`${page} · ${text}`} tone={tone} />
                </button>
              </li>
            );
          })}
        </ul>
      </div>
      {enlarged !== undefined && (
        <Dialog
          title={`Page ${enlarged}: ${verdict(enlarged).text}`}
          description={splitPath(problem.name)[1]}
          closeText="Close"
          onClose={() => setEnlarged(undefined)}
          extra={[-1, 1].map((step) => {
            const page = pages[pages.indexOf(enlarged) + step];
            return (
              <Button
                key={step}
                icon={step < 0 ? ChevronLeft : ChevronRight}
                aria-label={step < 0 ? "Previous page" : "Next page"}
                aria-disabled={page === undefined || undefined}
                onClick={() => setEnlarged(page ?? enlarged)}
              />
            );
          })}
        >
          <PagePicture source={problem} page={enlarged} width={ENLARGED_PX} />
        </Dialog>
      )}
    </div>
  );
}

function Undrawn({ error, report }: { error: EngineError; report: (error: EngineError) => void }) {
  useEffect(() => report(error), [report, error]);
  return (
    <span className="hint" title={error.message}>
      No picture
    </span>
  );
}

/** A page counts as read only if none of the document's problems names it. */
function useVerdicts(problem: Problem): (page: number) => Label {
  const { connector, name, source, state } = problem;
  const { data = [] } = useQuery({
    queryKey: [LIVE, "problems of", connector, source],
    queryFn: () => engine.problems({ connector, name }, { offset: 0, limit: 1000 }),
    select: ({ rows }) => rows.filter((row) => row.source === source),
  });
  return (page) => {
    const about = [problem, ...data].find(({ pages }) => pages?.includes(page));
    if (about) return { text: about.code === "ocr_required" ? "not read" : "partly read", tone: "warn" };
    return state === "failed" || state === "stale"
      ? { text: "no text", tone: "plain" }
      : { text: "read", tone: "good" };
  };
}

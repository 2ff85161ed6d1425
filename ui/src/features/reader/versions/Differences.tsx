import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronDown, ChevronUp, UnfoldVertical } from "lucide-react";
import { useCallback, useMemo, useRef, useState } from "react";
import { Button } from "../../../components/Button";
import { Pill } from "../../../components/Pill";
import type { Difference, Edit } from "../../../ipc/types";
import { count, number } from "../../../wording/format";
import type { Label } from "../../../wording/labels";
import { type Fold, type Piece, toPieces, toRows } from "./rows";

const EDITS: Record<Exclude<Edit, "same">, Label> = {
  changed: { text: "Changed", tone: "warn" },
  added: { text: "Added", tone: "good" },
  removed: { text: "Removed", tone: "bad" },
};
const TAGS = { same: "span", changed: "span", added: "ins", removed: "del" } as const;
const ROW_PX = 60;

/** Give it a new key for another pair of versions. */
export function Differences({ differences }: { differences: Difference[] }) {
  const scroller = useRef<HTMLElement>(null);
  const pieces = useMemo(() => toPieces(differences), [differences]);
  const tally = useMemo(() => summary(differences), [differences]);
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const [cursor, setCursor] = useState(-1);
  const rows = useMemo(() => toRows(pieces, opened), [pieces, opened]);
  const changes = useMemo(() => pieces.filter(({ change }) => change !== "same"), [pieces]);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => `${rows[index]?.id} ${"folded" in (rows[index] ?? {})}`, [rows]),
    estimateSize: () => ROW_PX,
    overscan: 6,
    paddingStart: 8,
    paddingEnd: 16,
  });
  const step = (by: number): void => {
    const next = (Math.max(cursor, by < 0 ? 0 : -1) + by + changes.length) % changes.length;
    setCursor(next);
    virtualizer.scrollToIndex(rows.indexOf(changes[next] as Piece), { align: "center" });
  };
  const unfold = ({ id }: Fold): void => {
    setOpened(new Set([...opened, id]));
    scroller.current?.focus({ preventScroll: true });
  };

  return (
    <>
      <div className="row diff-summary">
        <p className="grow muted" role="status">
          {tally}
        </p>
        {changes.length > 1 && (
          <>
            <Button look="quiet" icon={ChevronUp} aria-label="Previous change" onClick={() => step(-1)} />
            <Button look="quiet" icon={ChevronDown} aria-label="Next change" onClick={() => step(1)} />
          </>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <article ref={scroller} className="diff" aria-label="Changes" tabIndex={0}>
        <div className="paragraph-space" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, key, start }) => {
            const row = rows[index] as Piece | Fold;
            return (
              <div
                key={key}
                ref={virtualizer.measureElement}
                className="slot"
                data-index={index}
                style={{ top: start }}
              >
                {"folded" in row ? (
                  <button type="button" className="row diff-fold" onClick={() => unfold(row)}>
                    <UnfoldVertical />
                    Show{" "}
                    {row.folded.every(({ whole }) => whole)
                      ? count(row.folded.length, "unchanged paragraph")
                      : "the unchanged text"}
                  </button>
                ) : (
                  <PieceRow piece={row} current={row === changes[cursor]} />
                )}
              </div>
            );
          })}
        </div>
      </article>
    </>
  );
}

function PieceRow({ piece: { change, parts, whole }, current }: { piece: Piece; current: boolean }) {
  const marks = (whole && /^#{1,6} (?=[^\n]*$)/.exec(parts[0]?.text ?? "")?.[0]) || "";
  return (
    <div className="diff-row" data-change={change} aria-current={current}>
      {change !== "same" && <Pill {...EDITS[change]} />}
      <p className={marks ? "block-text block-heading" : "block-text"}>
        {parts.map(({ change: edit, text }, index) => {
          const Tag = TAGS[edit];
          return <Tag key={index}>{index === 0 ? text.slice(marks.length) : text}</Tag>;
        })}
      </p>
    </div>
  );
}

/** “2 paragraphs changed, 1 added”. */
function summary(differences: Difference[]): string {
  return Object.keys(EDITS)
    .map((edit) => ({ edit, total: differences.filter(({ change }) => change === edit).length }))
    .filter(({ total }) => total > 0)
    .map(({ edit, total }, index) => `${index === 0 ? count(total, "paragraph") : number(total)} ${edit}`)
    .join(", ");
}

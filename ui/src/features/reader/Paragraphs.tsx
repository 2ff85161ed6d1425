import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useCallback, useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from "react";
import { CopyButton } from "../../components/CopyButton";
import { moveCursor } from "../../components/cursor";
import type { Locator } from "../../ipc/types";
import { number, size } from "../../wording/format";
import { locatorText } from "../../wording/labels";
import { BlockText } from "./BlockText";
import { type Block, readCitation } from "./blocks";
import { blockKeys, type Cut, matchingBlock } from "./place";

const LINE_PX = 23;
const LINE_CHARS = 70;
/** A block that shows no more than this at the top counts as scrolled past. */
const SLIVER_PX = 24;
const NO_WORDS: string[] = [];

/** The chosen block, and where to scroll it to; a block that was clicked stays where it is. */
export type Chosen = { block: number; align?: "start" | "center" | "auto" };

type Props = {
  cut: Cut;
  locators: Map<number, Locator>;
  words: string[];
  /** The offset of the table row to mark. */
  rowStart?: number;
  chosen?: Chosen;
  /** What “Copy citation” copies. */
  noteOf: (block: Block) => string;
  onChoose: (chosen: Chosen) => void;
  /** Receives, while scrolling, the chosen block if it is in view, or else the one at the top. */
  onReach: (block: number) => void;
};

export function Paragraphs({ cut, locators, words, rowStart, chosen, noteOf, onChoose, onReach }: Props) {
  const { blocks } = cut;
  const scroller = useRef<HTMLElement>(null);
  const keys = useMemo(() => blockKeys(blocks), [blocks]);
  const virtualizer = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keys[index] ?? index, [keys]),
    estimateSize: (index) => 12 + LINE_PX * Math.ceil((blocks[index]?.text.length ?? 1) / LINE_CHARS),
    overscan: 6,
    paddingStart: 12,
    paddingEnd: 24,
    scrollPaddingStart: 12,
    scrollPaddingEnd: 12,
  });
  /** The block that the eye is on, and how far below the top of the view it starts. */
  const anchor = useRef<{ cut: Cut; block: number; gap: number }>(undefined);

  const locate = (): number | undefined => {
    const { scrollTop: top = 0, clientHeight: height = 0 } = scroller.current ?? {};
    const marked = chosen && virtualizer.measurementsCache[chosen.block];
    const inView = marked && marked.end > top && marked.start < top + height;
    const item = inView ? marked : virtualizer.getVirtualItemForOffset(top + SLIVER_PX);
    if (item) anchor.current = top > 0 ? { cut, block: item.index, gap: item.start - top } : undefined;
    return item?.index;
  };
  useLayoutEffect(() => {
    const was = anchor.current;
    if (!was || was.cut === cut || !scroller.current) return void locate();
    const block = matchingBlock(was.block, was.cut, cut);
    anchor.current = { ...was, cut, block };
    // Asking for the size brings the measurements up to date.
    virtualizer.getTotalSize();
    scroller.current.scrollTop = (virtualizer.measurementsCache[block]?.start ?? 0) - was.gap;
  });

  useEffect(() => scroller.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    if (!chosen?.align) return;
    // The middle of a block that is taller than the view would hide its start.
    const tall = virtualizer.options.estimateSize(chosen.block) > (scroller.current?.clientHeight ?? 0) / 2;
    virtualizer.scrollToIndex(chosen.block, { align: tall ? "start" : chosen.align });
    const first = (selector: string) => scroller.current?.querySelector(selector);
    requestAnimationFrame(() => {
      const row = first("tr[aria-current=true]");
      (row ?? (tall ? first("mark") : null))?.scrollIntoView({ block: row ? "center" : "nearest" });
    });
  }, [chosen, virtualizer]);

  // Lines wrap anew when a pane opens, which could push the chosen block out of view.
  const keepChosenInView = useEffectEvent(() => {
    if (chosen && anchor.current?.block === chosen.block) virtualizer.scrollToIndex(chosen.block, { align: "start" });
  });
  useEffect(() => {
    let width: number | undefined;
    const observer = new ResizeObserver(([entry]) => {
      if (width !== undefined && width !== entry?.contentRect.width) keepChosenInView();
      width = entry?.contentRect.width;
    });
    if (scroller.current) observer.observe(scroller.current, { box: "border-box" });
    return () => observer.disconnect();
  }, []);

  const onKeyDown = (event: KeyboardEvent): void => {
    // Page keys go on scrolling, since a block may be taller than the view.
    if (event.key.startsWith("Page")) return;
    const moved = moveCursor(event.key, chosen?.block, blocks.length);
    if (moved === undefined) return;
    event.preventDefault();
    scroller.current?.focus({ preventScroll: true });
    const startsHere = !chosen && event.key.startsWith("Arrow");
    onChoose({ block: startsHere ? (locate() ?? moved) : moved, align: "auto" });
  };
  const onScroll = (): void => {
    const reached = locate();
    if (reached !== undefined) onReach(reached);
  };

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the arrow keys choose a paragraph in it
    <article ref={scroller} className="panel paragraphs" aria-label="Text" tabIndex={0} {...{ onKeyDown, onScroll }}>
      <div className="paragraph-space" data-located={locators.size > 0} style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, key, start }) => {
          const block = blocks[index] as Block;
          const locator = locators.get(block.paragraph);
          const isChosen = index === chosen?.block;
          return (
            <div key={key} ref={virtualizer.measureElement} className="slot" data-index={index} style={{ top: start }}>
              {block.chunk && <ChunkRule {...block.chunk} />}
              {/* biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/noStaticElementInteractions: the article takes the keys */}
              <div className="block" aria-current={isChosen} onClick={() => isChosen || onChoose({ block: index })}>
                {locator && (
                  <span className="block-locator clip" title={locatorText(locator)}>
                    {locatorText(locator, "short")}
                  </span>
                )}
                <div className="block-body">
                  <BlockText block={block} words={isChosen ? words : NO_WORDS} rowStart={rowStart} />
                  {isChosen && <CopyButton label="Copy citation" text={noteOf(block)} />}
                </div>
              </div>
            </div>
          );
        })}
      </div>
    </article>
  );
}

function ChunkRule({ number: ordinal, of, citation }: NonNullable<Block["chunk"]>) {
  const { snapshot, start, end } = readCitation(citation);
  return (
    <div className="row chunk-rule">
      <span className="strong">
        Chunk {number(ordinal)} of {number(of)}
      </span>
      <span className="grow clip muted" title={citation}>
        <code>{`${snapshot.slice(0, 6)}…:${start}-${end}`}</code> · {size(end - start)}
      </span>
      <CopyButton label="Copy" text={citation} />
    </div>
  );
}

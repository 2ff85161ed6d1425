import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, useEffect, useMemo, useRef } from "react";
import { CopyButton } from "../../components/CopyButton";
import { moveCursor } from "../../components/cursor";
import type { Document } from "../../ipc/types";
import { locatorText } from "../../wording/labels";
import { BlockText } from "./BlockText";
import { type Block, citationOf } from "./blocks";

const LINE_PX = 23;
const LINE_CHARS = 85;
const NO_WORDS: string[] = [];

/** The chosen block, and where to scroll it to; a block that was clicked stays where it is. */
export type Chosen = { block: number; align?: "start" | "center" | "auto" };

type Props = {
  document: Document;
  blocks: Block[];
  words: string[];
  chosen?: Chosen;
  onChoose: (chosen: Chosen) => void;
};

export function Paragraphs({ document, blocks, words, chosen, onChoose }: Props) {
  const scroller = useRef<HTMLElement>(null);
  const locators = useMemo(() => new Map(document.locators.map((at) => [at.paragraph, at.locator])), [document]);
  const virtualizer = useVirtualizer({
    count: blocks.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => 12 + LINE_PX * Math.ceil((blocks[index]?.text.length ?? 1) / LINE_CHARS),
    overscan: 6,
    paddingStart: 12,
    paddingEnd: 24,
    scrollPaddingStart: 12,
    scrollPaddingEnd: 12,
  });

  useEffect(() => scroller.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    if (!chosen?.align) return;
    // The middle of a block that is taller than the view would hide its start.
    const tall = virtualizer.options.estimateSize(chosen.block) > (scroller.current?.clientHeight ?? 0) / 2;
    virtualizer.scrollToIndex(chosen.block, { align: tall ? "start" : chosen.align });
    if (tall)
      requestAnimationFrame(() => scroller.current?.querySelector("mark")?.scrollIntoView({ block: "nearest" }));
  }, [chosen, virtualizer]);

  const onKeyDown = (event: KeyboardEvent): void => {
    // Page keys go on scrolling, since a block may be taller than the view.
    if (event.key.startsWith("Page")) return;
    const block = moveCursor(event.key, chosen?.block, blocks.length);
    if (block === undefined) return;
    event.preventDefault();
    scroller.current?.focus({ preventScroll: true });
    onChoose({ block, align: "auto" });
  };

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the arrow keys choose a paragraph in it
    <article ref={scroller} className="panel paragraphs" aria-label="Text" tabIndex={0} onKeyDown={onKeyDown}>
      <div className="paragraph-space" data-located={locators.size > 0} style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => {
          const block = blocks[index] as Block;
          const locator = locators.get(block.paragraph);
          const isChosen = index === chosen?.block;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/noStaticElementInteractions: the article takes the keys
            <div
              key={index}
              ref={virtualizer.measureElement}
              className="block"
              data-index={index}
              aria-current={isChosen}
              style={{ top: start }}
              onClick={() => isChosen || onChoose({ block: index })}
            >
              {locator && (
                <span className="block-locator clip" title={locatorText(locator)}>
                  {locatorText(locator, "short")}
                </span>
              )}
              <div className="block-body">
                <BlockText block={block} words={isChosen ? words : NO_WORDS} />
                {isChosen && <CopyButton label="Copy citation" text={citationOf(document.doc_sha256, block)} />}
              </div>
            </div>
          );
        })}
      </div>
    </article>
  );
}

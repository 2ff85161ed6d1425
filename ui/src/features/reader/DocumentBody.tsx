import { useMemo, useState } from "react";
import { VirtualList } from "../../components/VirtualList";
import type { Document } from "../../ipc/types";
import type { Target } from "../../state/navigation";
import { targetBlock, toBlocks } from "./blocks";
import { type OutlineEntry, outlineOf } from "./outline";
import { type Chosen, Paragraphs } from "./Paragraphs";

const DEEPEST_INDENT = 4;

/** The outline beside the text. Give it a new key for another snapshot. */
export function DocumentBody({ document, target }: { document: Document; target?: Target }) {
  const blocks = useMemo(() => toBlocks(document.text), [document.text]);
  const outline = useMemo(() => outlineOf(document), [document]);
  const [chosen, setChosen] = useState<Chosen | undefined>(() => {
    const block = target && targetBlock(blocks, target);
    return block === undefined ? undefined : { block, align: "center" };
  });
  const paragraph = chosen ? (blocks[chosen.block]?.paragraph ?? -1) : -1;
  const section = outline.findLastIndex((entry) => entry.paragraph <= paragraph);
  const goTo = (index: number): void =>
    setChosen({ block: blocks.findIndex((block) => block.paragraph === outline[index]?.paragraph), align: "start" });
  return (
    <div className="panes">
      {outline.length > 1 && (
        <div className="panel outline">
          <VirtualList
            label="Outline"
            count={outline.length}
            rowHeight={32}
            rowClass="outline-row"
            selected={section < 0 ? undefined : section}
            onSelect={goTo}
            row={(index) => outlineRow(outline[index] as OutlineEntry)}
          />
        </div>
      )}
      <Paragraphs
        document={document}
        blocks={blocks}
        words={target?.words ?? []}
        chosen={chosen}
        onChoose={setChosen}
      />
    </div>
  );
}

function outlineRow({ name, depth, page }: OutlineEntry) {
  return (
    <>
      <span className="clip" title={name} style={{ paddingLeft: 11 * Math.min(depth, DEEPEST_INDENT) }}>
        <bdi>{name}</bdi>
      </span>
      <span className="muted">{page}</span>
    </>
  );
}

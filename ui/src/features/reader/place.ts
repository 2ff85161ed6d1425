// Keeps the reader's place when the text is cut anew, or gives way to another version.
import type { DocHash } from "../../ipc/types";
import type { Block } from "./blocks";

/** A snapshot, split into blocks for drawing. */
export type Cut = { snapshot: DocHash; blocks: Block[] };

/** Names that stay with a block's text from one version to the next. */
export function blockKeys(blocks: Block[]): string[] {
  const seen = new Map<string, number>();
  return blocks.map(({ text }) => {
    const repeat = seen.get(text) ?? 0;
    seen.set(text, repeat + 1);
    return `${repeat} ${text}`;
  });
}

/** Maps each text to its index, or to undefined if the text occurs more than once. */
function landmarks(blocks: Block[]): Map<string, number | undefined> {
  const places = new Map<string, number | undefined>();
  for (const [index, { text }] of blocks.entries()) places.set(text, places.has(text) ? undefined : index);
  return places;
}

/** Finds the block of `to` that matches one of `from`. An edited block is found by its nearest unedited neighbour. */
export function matchingBlock(index: number, from: Cut, to: Cut): number {
  const clamped = (found: number): number => Math.max(0, Math.min(found, to.blocks.length - 1));
  if (from.snapshot === to.snapshot) {
    const start = from.blocks[index]?.start ?? 0;
    return clamped(to.blocks.findLastIndex((block) => block.start <= start));
  }
  const [before, after] = [landmarks(from.blocks), landmarks(to.blocks)];
  for (let distance = 0; distance < from.blocks.length; distance++) {
    for (const step of [-distance, distance]) {
      const text = from.blocks[index + step]?.text;
      const found = text === undefined || before.get(text) === undefined ? undefined : after.get(text);
      if (found !== undefined) return clamped(found - step);
    }
  }
  return clamped(index);
}

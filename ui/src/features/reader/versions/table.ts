import type { DifferencePart } from "../../../ipc/types";

type Cell = DifferencePart[];

/** A compared table's rows of cells. Undefined for other text, and where an edit leaves the columns uneven. */
export function tableOf(parts: DifferencePart[]): Cell[][] | undefined {
  if (!parts[0]?.text.startsWith("|")) return undefined;
  const lines: Cell[][] = [[[]]];
  for (const { change, text } of parts) {
    for (const token of text.split(/(\n|(?<!\\)\|)/)) {
      if (token === "\n") lines.push([[]]);
      else if (token === "|") lines.at(-1)?.push([]);
      else if (token)
        lines
          .at(-1)
          ?.at(-1)
          ?.push({ change, text: token.replaceAll("\\|", "|") });
    }
  }
  const rows = lines.filter((line) => line.length > 1 || line[0]?.length);
  const columns = rows[0]?.length ?? 0;
  const isEven = rows.every((row) => row.length === columns && !row[0]?.length && !row.at(-1)?.length);
  if (!isEven || columns < 3) return undefined;
  const isRule = (cell: Cell): boolean => cell.map(({ text }) => text).join("") === " --- ";
  const cells = rows.map((row) => row.slice(1, -1)).filter((row, index) => index !== 1 || !row.every(isRule));
  // A change to the bars alone would be lost with them.
  const showsEdit = cells.flat(2).some(({ change }) => change !== "same");
  return showsEdit || parts.every(({ change }) => change === "same") ? cells : undefined;
}

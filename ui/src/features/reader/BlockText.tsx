// biome-ignore-all lint/suspicious/noArrayIndexKey: a snapshot never changes, so a place in it is an identity
import type { ReactNode } from "react";
import { type Block, LIST_ITEM, lineAt, tableCells } from "./blocks";
import { splitAtWords } from "./marks";

type Mark = (text: string) => ReactNode;
type Props = { block: Block; mark: Mark };

/** Draws a block by its shape. Its characters only ever become text nodes. */
export function BlockText({ block, words, rowStart }: { block: Block; words: string[]; rowStart?: number }) {
  const mark: Mark = (text) =>
    splitAtWords(text, words).map((part, index) => (index % 2 === 1 ? <mark key={index}>{part}</mark> : part));
  switch (block.kind) {
    case "heading": {
      const level = block.text.indexOf(" ");
      const Heading = `h${Math.min(level + 1, 6)}` as "h2";
      return (
        <Heading className="block-heading" data-level={level} dir="auto">
          {mark(block.text.slice(level + 1))}
        </Heading>
      );
    }
    case "table":
      return <Table block={block} mark={mark} line={lineAt(block, rowStart)} />;
    case "list":
      return <List block={block} mark={mark} />;
    case "code": {
      const lines = block.text.split("\n").slice(block.first ? 1 : 0, block.last ? -1 : undefined);
      return <pre className="block-code">{mark(lines.join("\n"))}</pre>;
    }
    case "text":
      return <p className="block-text">{mark(block.text)}</p>;
  }
}

function Table({ block, mark, line }: Props & { line?: number }) {
  const headLines = block.first ? 2 : 0;
  const rows = block.text.split("\n").slice(headLines);
  const cells = (row: string, Cell: "th" | "td") =>
    tableCells(row).map((cell, column) => (
      <Cell key={column} dir="auto">
        {mark(cell)}
      </Cell>
    ));
  return (
    <div className="block-table">
      <table>
        <thead>
          <tr>{cells(block.lead, "th")}</tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index} aria-current={index + headLines === line || undefined}>
              {cells(row, "td")}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function List({ block, mark }: Props) {
  const items: { indent: number; marker: string; text: string }[] = [];
  for (const line of block.text.split("\n")) {
    const [, indent = "", marker = "", text = line.trimStart()] = LIST_ITEM.exec(line) ?? [];
    const open = items.at(-1);
    if (!marker && open) open.text += `\n${text}`;
    else items.push({ indent: indent.length, marker: marker === "-" ? "•" : marker, text });
  }
  return (
    <ul className="block-list" dir="auto">
      {items.map(({ indent, marker, text }, index) => (
        <li key={index} style={{ marginInlineStart: `${indent * 0.7}em` }}>
          <span className="muted">{marker}</span>
          <span className="block-text">{mark(text)}</span>
        </li>
      ))}
    </ul>
  );
}

const ROWS_A_PAGE = 10;

/** Where a key moves the cursor in a list of `count` rows; undefined for any other key. */
export function moveCursor(key: string, cursor: number | undefined, count: number): number | undefined {
  const from = cursor ?? -1;
  const moves: Record<string, number> = {
    ArrowDown: from + 1,
    ArrowUp: from - 1,
    PageDown: from + ROWS_A_PAGE,
    PageUp: from - ROWS_A_PAGE,
    Home: 0,
    End: count - 1,
  };
  const to = moves[key];
  return to === undefined || count === 0 ? undefined : Math.max(0, Math.min(count - 1, to));
}

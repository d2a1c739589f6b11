// Which part of a large table is drawn. The rest is empty space of the same size.
import type { Column } from "./columns";

export const ROW_HEIGHT = 32;
/** Half a row shows that there are more. */
const VISIBLE_ROWS = 9.5;
const SPARE_ROWS = 7;
const ROW_STEP = 4;
const SPARE_WIDTH = 160;
const MAX_VISIBLE_WIDTH = 870;
/** A smaller table is drawn whole, for the browser's own search and for screen readers. */
const [MAX_WHOLE_ROWS, MAX_WHOLE_COLUMNS] = [60, 14];

/** From `first` to before `end`. */
export interface Span {
  first: number;
  end: number;
}

export const gridHeight = (rows: number) =>
  ROW_HEIGHT * (1 + (rows <= VISIBLE_ROWS + 1 ? Math.max(rows, 1) : VISIBLE_ROWS));

export const widthOf = (columns: Column[]) =>
  columns.reduce((sum, column) => sum + column.width, 0);

/** In steps, so that most frames of a scroll draw nothing new. */
export const topRowAt = (scrollTop: number) =>
  Math.round(scrollTop / ROW_HEIGHT / ROW_STEP) * ROW_STEP;

export const isDrawnWhole = (rows: number) => rows <= MAX_WHOLE_ROWS;

export function rowSpan(rows: number, top: number): Span {
  if (isDrawnWhole(rows)) return { first: 0, end: rows };

  return {
    first: Math.max(0, top - SPARE_ROWS),
    end: Math.min(rows, top + Math.ceil(VISIBLE_ROWS) + SPARE_ROWS),
  };
}

export function columnSpan(columns: Column[], scrollLeft: number): Span {
  const span = { first: 0, end: columns.length };
  if (columns.length <= MAX_WHOLE_COLUMNS) return span;
  let left = 0;
  for (const [index, { width }] of columns.entries()) {
    if (left > scrollLeft + MAX_VISIBLE_WIDTH + SPARE_WIDTH) return { ...span, end: index };
    left += width;
    if (left < scrollLeft - SPARE_WIDTH) span.first = index + 1;
  }
  return span;
}

/** Scrolls the table, and not the page, until that place shows. The header is row -1. */
export function reveal(
  scroller: HTMLElement,
  columns: Column[],
  row: number | null,
  column: number | null,
) {
  const within = (now: number, least: number, most: number) => Math.min(most, Math.max(least, now));
  if (row !== null && row >= 0) {
    scroller.scrollTop = within(
      scroller.scrollTop,
      (row + 2) * ROW_HEIGHT - scroller.clientHeight,
      row * ROW_HEIGHT,
    );
  }
  if (column !== null) {
    const left = widthOf(columns.slice(0, column));
    scroller.scrollLeft = within(
      scroller.scrollLeft,
      left + (columns[column]?.width ?? 0) - scroller.clientWidth,
      left,
    );
  }
}

import {
  type KeyboardEvent,
  type MouseEvent,
  useEffect,
  useId,
  useMemo,
  useRef,
  useState,
} from "react";

import type { Cell, Query, Row } from "../api/types";
import { useWidth } from "../lib/hooks";
import { CellValue } from "./CellValue";
import { describeColumns, nextSort, type Sort } from "./columns";
import { GridHeader, GridRow } from "./GridRows";
import {
  columnSpan,
  gridHeight,
  isDrawnWhole,
  reveal,
  ROW_HEIGHT,
  rowSpan,
  topRowAt,
  widthOf,
} from "./window";

/** On the screen, so after sorting. The header is row -1. */
interface Place {
  row: number;
  column: number;
}

const MOVES: Record<string, [rows: number, columns: number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  PageUp: [-9, 0],
  PageDown: [9, 0],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

interface Props {
  label: string;
  query: Query;
  order: number[];
  sort?: Sort;
  onSort: (sort?: Sort) => void;
  lit?: Cell[];
  isSought?: boolean;
  tintOf?: (row: Row) => string | undefined;
}

/** One stop for Tab. The arrow keys move within it, and Enter on a heading sorts. */
export function Grid({ label, query, order, sort, onSort, lit, isSought, tintOf }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const columns = useMemo(() => describeColumns(query), [query]);
  const [topRow, setTopRow] = useState(0);
  const [left, setLeft] = useState(0);
  const [box, setBox] = useState<HTMLElement | null>(null);
  const hasMoreToRight = left + (useWidth(box) || Infinity) < widthOf(columns) - 1;
  const [active, setActive] = useState<Place>();
  const rows = rowSpan(order.length, topRow);
  const { first, end } = columnSpan(columns, left);
  const activeValue = active && query.rows[order[active.row] ?? -1]?.[active.column];
  const isActiveDrawn =
    active &&
    (active.row < 0 || (active.row >= rows.first && active.row < rows.end)) &&
    active.column >= first &&
    active.column < end;

  useEffect(() => {
    const cell = lit?.find((each) => each.row !== null) ?? lit?.[0];
    if (!cell || !scroller.current) return;
    reveal(
      scroller.current,
      columns,
      cell.row === null ? null : order.indexOf(cell.row),
      cell.column,
    );
  }, [lit, columns, order]);

  useEffect(() => {
    if (isSought) scroller.current?.scrollIntoView({ block: "nearest" });
  }, [isSought, lit]);

  const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
    const { row, column } = active ?? { row: -1, column: 0 };
    const move = MOVES[event.key];
    if (move && scroller.current) {
      const [down, right] = event.ctrlKey && !Number.isFinite(move[1]) ? [move[1], 0] : move;
      const next = {
        row: Math.max(-1, Math.min(order.length - 1, row + down)),
        column: Math.max(0, Math.min(columns.length - 1, column + right)),
      };
      setActive(next);
      reveal(scroller.current, columns, next.row, next.column);
    } else if (row < 0 && (event.key === "Enter" || event.key === " ")) {
      onSort(nextSort(sort, column));
    } else return;
    event.preventDefault();
  };

  const onClick = (event: MouseEvent) => {
    const cell = (event.target as Element).closest("[aria-colindex]");
    if (!cell) return;
    const row = Number(cell.parentElement?.getAttribute("aria-rowindex")) - 2;
    const column = Number(cell.getAttribute("aria-colindex")) - 1;
    setActive({ row, column });
    if (row < 0) onSort(nextSort(sort, column));
  };

  const shared = (row: number) => ({
    columns,
    first,
    end,
    activeId: id,
    activeColumn: active?.row === row ? active.column : undefined,
  });
  return (
    <div
      ref={setBox}
      className="relative flex h-full flex-col"
      onBlur={(event) => event.currentTarget.contains(event.relatedTarget) || setActive(undefined)}
    >
      <div
        ref={scroller}
        onScroll={({ currentTarget }) => {
          setTopRow(topRowAt(currentTarget.scrollTop));
          setLeft(currentTarget.scrollLeft);
        }}
        style={{ height: order.length > 10 ? gridHeight(order.length) : undefined }}
        // Beside a taller chart, it takes that height.
        className={`scroll-my-4 overflow-auto [overflow-anchor:none] ${isDrawnWhole(order.length) ? "grow" : ""}`}
      >
        <table
          role="grid"
          tabIndex={0}
          aria-label={label}
          aria-readonly
          aria-rowcount={order.length + 1}
          aria-colcount={columns.length}
          aria-activedescendant={isActiveDrawn ? id : undefined}
          onFocus={(event) =>
            event.target.matches(":focus-visible") &&
            setActive(
              active ?? {
                row:
                  rows.first === 0
                    ? -1
                    : Math.ceil((scroller.current?.scrollTop ?? 0) / ROW_HEIGHT),
                column: first,
              },
            )
          }
          onKeyDown={onKeyDown}
          onClick={onClick}
          style={{ minWidth: widthOf(columns) }}
          className="w-full table-fixed border-separate border-spacing-0 text-[13px] outline-none"
        >
          <GridHeader {...shared(-1)} sort={sort} />
          <tbody>
            <tr aria-hidden style={{ height: rows.first * ROW_HEIGHT }} />
            {order.slice(rows.first, rows.end).map((index, offset) => {
              const values = query.rows[index] ?? [];
              const place = rows.first + offset;
              return (
                <GridRow
                  key={index}
                  {...shared(place)}
                  index={index}
                  place={place}
                  values={values}
                  lit={lit}
                  tint={tintOf?.(values)}
                />
              );
            })}
            <tr aria-hidden style={{ height: (order.length - rows.end) * ROW_HEIGHT }} />
          </tbody>
        </table>
        {order.length === 0 && <p className="px-4 py-1.5 text-[13px] text-soft">No rows.</p>}
      </div>
      {/* Where scroll bars are hidden, a number that the edge cuts would look whole. */}
      {hasMoreToRight && (
        <div className="pointer-events-none absolute inset-y-0 right-0 w-5 bg-linear-to-l from-edge/70" />
      )}
      {active && activeValue !== undefined && (
        <CellValue column={columns[active.column]} value={activeValue} />
      )}
    </div>
  );
}

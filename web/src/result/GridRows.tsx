import { ArrowDown, ArrowUp } from "lucide-react";
import { memo } from "react";

import type { Cell, Row } from "../api/types";
import type { Column, Sort } from "./columns";
import { type Span, widthOf } from "./window";

const CELL = "h-8 truncate border-b px-3.5";
const ACTIVE = "outline-2 -outline-offset-2 outline-accent";

interface Shared extends Span {
  columns: Column[];
  activeColumn?: number;
  activeId: string;
}

export const GridHeader = memo(function GridHeader({
  columns,
  first,
  end,
  activeColumn,
  activeId,
  sort,
}: Shared & { sort?: Sort }) {
  const Arrow = sort?.isDescending ? ArrowDown : ArrowUp;
  return (
    <thead className="sticky top-0 bg-card">
      <tr aria-rowindex={1}>
        {first > 0 && <td aria-hidden style={{ width: widthOf(columns.slice(0, first)) }} />}
        {columns.slice(first, end).map(({ name, width, isNumeric }, offset) => {
          const column = first + offset;
          const isSorted = sort?.column === column;
          return (
            <th
              key={column}
              scope="col"
              id={column === activeColumn ? activeId : undefined}
              aria-colindex={column + 1}
              aria-sort={isSorted ? (sort.isDescending ? "descending" : "ascending") : "none"}
              title={`Sort by ${name}`}
              style={{ width }}
              className={`${CELL} cursor-pointer border-edge caption select-none hover:text-ink ${column === activeColumn ? ACTIVE : ""}`}
            >
              <span className={`flex items-center gap-1 ${isNumeric ? "flex-row-reverse" : ""}`}>
                <span className="truncate">{name}</span>
                {isSorted && <Arrow className="size-3 text-accent" />}
              </span>
            </th>
          );
        })}
        {end < columns.length && <td aria-hidden style={{ width: widthOf(columns.slice(end)) }} />}
      </tr>
    </thead>
  );
});

interface RowProps extends Shared {
  /** In the result, and on the screen. */
  index: number;
  place: number;
  values: Row;
  lit?: Cell[];
  tint?: string;
}

export const GridRow = memo(function GridRow({
  columns,
  first,
  end,
  activeColumn,
  activeId,
  index,
  place,
  values,
  lit,
  tint,
}: RowProps) {
  const marks = lit?.filter(({ row }) => row === null || row === index) ?? [];
  // A share lights its part more strongly than the whole.
  const hasParts = lit?.some(({ row }) => row !== null);
  return (
    <tr aria-rowindex={place + 2} className={`nth-last-2:*:border-transparent ${tint ?? ""}`}>
      {first > 0 && <td aria-hidden />}
      {columns.slice(first, end).map(({ isNumeric, show }, offset) => {
        const column = first + offset;
        const value = values[column] ?? null;
        const own = marks.filter((mark) => mark.column === null || mark.column === column);
        const isStrong = !hasParts || own.some(({ row }) => row !== null);
        const looks = [
          CELL,
          isNumeric && "text-right tabular-nums",
          value === null && "text-soft italic",
          own.length > 0 && (isStrong ? "bg-mark font-medium text-ink" : "bg-mark/35"),
          column === activeColumn && ACTIVE,
        ];
        return (
          <td
            key={column}
            id={column === activeColumn ? activeId : undefined}
            aria-colindex={column + 1}
            aria-selected={own.length > 0 || undefined}
            className={looks.filter(Boolean).join(" ")}
          >
            {show(value)}
          </td>
        );
      })}
    </tr>
  );
});

// Says in plain words where a figure came from.
import type { Cell, Figure, Query } from "../api/types";

const MAX_NAMED_ROWS = 4;
const MAX_NAME_CHARACTERS = 30;

const ELSEWHERE: Partial<Record<Figure["source"], string>> = {
  question: "It comes from your question.",
  sql: "It is a constant in the query.",
  definition: "It comes from a metric’s definition, or a standing rule.",
  earlier_answer: "It comes from an earlier answer in this conversation.",
  catalog: "It comes from the database’s own description of its tables.",
  tool: "It comes from the reply of a tool.",
  calendar: "It comes from today’s date.",
};

/** By its first text, unless that is the cell itself. */
function nameRow(query: Query, row: number, column: number | null) {
  const name = query.rows[row]?.find(
    (value, index) => index !== column && typeof value === "string" && value !== "",
  );
  return typeof name === "string" && name.length <= MAX_NAME_CHARACTERS ? name : `row ${row + 1}`;
}

function describeColumn(query: Query, column: number | null, cells: Cell[]) {
  const name = column === null ? undefined : `“${query.columns[column]?.name ?? ""}”`;
  const rows = [...new Set(cells.flatMap(({ row }) => row ?? []))];
  const named =
    rows.length > MAX_NAMED_ROWS
      ? "the marked rows"
      : rows.map((row) => nameRow(query, row, column)).join(", ");
  const all = cells.some(({ row }) => row === null) ? "all rows" : "";
  if (query.rows.length === 1 && name) return name;
  return (name ? `${name} for ` : "") + [named, all].filter(Boolean).join(", and ");
}

function describeCells(cells: Cell[], queries: Query[]) {
  const parts = queries.flatMap((query, index) => {
    const own = cells.filter((cell) => cell.query === index);
    const where = queries.length > 1 ? ` in ${query.intent ?? `result ${index + 1}`}` : "";
    return [...new Set(own.map((cell) => cell.column))].map(
      (column) =>
        describeColumn(
          query,
          column,
          own.filter((cell) => cell.column === column),
        ) + where,
    );
  });
  return parts.join("; ") || "the result";
}

export const describeSource = ({ source, cells }: Figure, queries: Query[]) =>
  ELSEWHERE[source] ??
  `${source === "cell" ? "Read from" : "Worked out from"} ${describeCells(cells, queries)}.`;

export const describeFigure = (figure: Figure, queries: Query[]) =>
  [describeSource(figure, queries), figure.arithmetic].filter(Boolean).join(" ");

import type { Query, Value } from "../api/types";
import { spellOut } from "../lib/words";

const FORMULA = /^ *[=+\-@\t\r\n]/;
const NUMBER = /^-?\d+(\.\d+)?$/;

function field(value: Value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = (FORMULA.test(value) && !NUMBER.test(value) ? "'" : "") + spellOut(value);
  return text === "" || /[,;"\r\n\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The rows as they are sorted on the screen, with every digit, and safe in a spreadsheet. */
export function delimited({ columns, rows }: Query, order: number[], separator: string) {
  const lines = [columns.map((column) => column.name), ...order.map((index) => rows[index] ?? [])];
  // An empty line would be skipped, and its row lost.
  return lines.map((values) => (values.map(field).join(separator) || '""') + "\n").join("");
}

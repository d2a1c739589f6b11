// How the values of each column are shown and ordered.
import type { Query, Value } from "../api/types";
import { spellOut } from "../lib/words";

export interface Column {
  name: string;
  isNumeric: boolean;
  width: number;
  show: (value: Value) => string;
}

export interface Sort {
  column: number;
  isDescending: boolean;
}

const MAX_DECIMALS = 4;
const MAX_SHOWN_CHARACTERS = 200;

const [MIN_WIDTH, MAX_WIDTH, PADDING, SORT_MARK] = [72, 320, 30, 14];
/** The server sends a number that a double cannot hold as text. */
const LONG_NUMBER = /^-?(?=[\d.]{16})\d+(\.\d+)?$/;
const NOT_AN_AMOUNT = /(^|[^a-z])(id|key|code|zip|postcode|phone|number|no|year|yr)$/i;
const TEXT_ORDER = new Intl.Collator(undefined, { numeric: true });

const isNumber = (value: Value) =>
  typeof value === "number" || (typeof value === "string" && LONG_NUMBER.test(value));

/** Not counting the noise that sums of binary fractions leave. */
function decimalsOf(number: number) {
  let decimals = 0;
  while (
    decimals <= MAX_DECIMALS &&
    Math.abs(Math.round(number * 10 ** decimals) / 10 ** decimals - number) >
      Math.abs(number) * 1e-14
  )
    decimals++;
  return decimals;
}

function numberFormat(name: string, numbers: number[]) {
  const decimals = numbers.reduce((most, number) => Math.max(most, decimalsOf(number)), 0);
  const isRounded = decimals > MAX_DECIMALS;
  const hasSmall = numbers.some((number) => number !== 0 && Math.abs(number) < 1);
  const digits = isRounded ? (hasSmall ? MAX_DECIMALS : 2) : decimals;
  const areYears = decimals === 0 && numbers.every((number) => number >= 1800 && number <= 2200);
  const useGrouping = !areYears && !NOT_AN_AMOUNT.test(name.replace(/([a-z])([A-Z])/g, "$1 $2"));
  const usual = new Intl.NumberFormat("en-US", {
    useGrouping,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  return (number: number) => {
    const size = Math.abs(number);
    if (size >= 1e21) return String(number);
    return isRounded && size > 0 && size < 0.01 ? number.toPrecision(3) : usual.format(number);
  };
}

/** About, in pixels. Measuring would have to wait for the font. */
function textWidth(text: string) {
  const widthOf = (character: string) => {
    if (character >= "\u2e80") return 14;
    return /[\d\p{Lu}mw@+-]/u.test(character) ? 8.7 : /[ .,:ijl]/.test(character) ? 4.2 : 7.5;
  };
  return Array.from(text, widthOf).reduce((sum, width) => sum + width, 0);
}

function describeColumn(name: string, values: Value[]): Column {
  const numbers = values.filter((value) => typeof value === "number");
  const format = numbers.length > 0 ? numberFormat(name, numbers) : String;
  const show = (value: Value) => {
    if (typeof value === "number") return format(value);
    return value === null ? "null" : spellOut(String(value).slice(0, MAX_SHOWN_CHARACTERS));
  };
  // A number must never be cut, so the longest value of each kind sets the width.
  const longest = (best: Value, value: Value) =>
    typeof value === "string" && value.length > String(best).length ? value : best;
  const widest = [
    values.reduce(longest, null),
    ...(numbers.length > 0
      ? [numbers.reduce((a, b) => Math.max(a, b)), numbers.reduce((a, b) => Math.min(a, b))]
      : []),
  ];
  const width =
    PADDING +
    Math.max(textWidth(name) * 0.92 + SORT_MARK, ...widest.map((value) => textWidth(show(value))));
  return {
    name: spellOut(name),
    isNumeric: values.some(isNumber) && values.every((value) => value === null || isNumber(value)),
    width: Math.round(Math.min(MAX_WIDTH, Math.max(MIN_WIDTH, width))),
    show,
  };
}

export const describeColumns = ({ columns, rows }: Query) =>
  columns.map(({ name }, index) =>
    describeColumn(
      name,
      rows.map((row) => row[index] ?? null),
    ),
  );

function compare(one: Value, other: Value) {
  const byText = () => TEXT_ORDER.compare(String(one), String(other));
  if (!isNumber(one) || !isNumber(other))
    return Number(isNumber(other)) - Number(isNumber(one)) || byText();
  return Number(one) - Number(other) || (Number(one) < 0 ? -byText() : byText());
}

/** The rows' indexes in that order, with NULL last either way. */
export function orderRows({ rows }: Query, sort?: Sort) {
  const order = rows.map((_, index) => index);
  if (!sort) return order;
  const valueAt = (index: number) => rows[index]?.[sort.column] ?? null;
  return order.sort((first, second) => {
    const [one, other] = [valueAt(first), valueAt(second)];
    if (one === null || other === null) return Number(one === null) - Number(other === null);
    return sort.isDescending ? compare(other, one) : compare(one, other);
  });
}

/** Ascending, descending, and then as the database gave them. */
export function nextSort(sort: Sort | undefined, column: number): Sort | undefined {
  if (sort?.column !== column) return { column, isDescending: false };
  return sort.isDescending ? undefined : { column, isDescending: true };
}

// Enough of every dialect to colour a statement. The server's guard decides what it means.

export interface Token {
  kind: "comment" | "string" | "name" | "number" | "keyword" | "other";
  text: string;
}

const KEYWORDS = new Set(
  `all and any as asc between by case cast cross desc distinct else end except exists false fetch
  filter first following from full group having ilike in inner intersect interval is join last
  lateral left like limit natural not null nulls offset on only or order outer over partition
  preceding recursive right rows select then true unbounded union using values when where window
  with`.split(/\s+/),
);
const TOKEN =
  /(--.*|\/\*[^]*?(?:\*\/|$))|('[^']*'?)|("[^"]*"?|`[^`]*`?|\[[^\]]*\]?)|(\d+(?:\.\d+)?\b)|[\p{L}\p{N}_]+|\s+|[^]/gu;
const KINDS = ["comment", "string", "name", "number"] as const;
const CLAUSE =
  /^(select|from|where|group|having|order|limit|union|except|intersect|left|right|inner|cross|full|natural|join)$/i;
const JOIN_WORD = /^(left|right|inner|cross|full|natural|outer|distinct|within)$/i;
const SHORT_STATEMENT = 60;

export const tokenize = (sql: string) =>
  Array.from(sql.matchAll(TOKEN), ([text, ...groups]): Token => {
    const kind = KINDS[groups.findIndex(Boolean)];
    return { kind: kind ?? (KEYWORDS.has(text.toLowerCase()) ? "keyword" : "other"), text };
  });

/** Puts each clause of a long one-line statement on its own line. Only spaces change. */
export function breakLines(sql: string) {
  // With these, dialects disagree on where a string or a comment ends.
  if (sql.length <= SHORT_STATEMENT || /[\n\\$#]|--|\/\*/.test(sql)) return sql;
  const texts = tokenize(sql).map((token) => token.text);
  const isQuery = [true];
  return texts
    .map((text, index) => {
      const [before = "", next = "", afterNext] = [
        texts[index - 1],
        texts[index + 1],
        texts[index + 2],
      ];
      if (text === "(") isQuery.push(/^(select|with)$/i.test(next.trim() || (afterNext ?? "")));
      if (text === ")" && isQuery.length > 1) isQuery.pop();
      const isBreak =
        text.trim() === "" &&
        isQuery.at(-1) &&
        CLAUSE.test(next) &&
        afterNext !== "(" &&
        !JOIN_WORD.test(before);
      return isBreak ? "\n" + "  ".repeat(isQuery.length - 1) : text;
    })
    .join("");
}

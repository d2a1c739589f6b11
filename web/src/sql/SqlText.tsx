import { memo } from "react";

import { spellOut } from "../lib/words";
import { breakLines, tokenize } from "./tokens";

const COLOURS = {
  comment: "text-soft italic",
  string: "text-string",
  number: "text-number",
  keyword: "text-keyword",
  name: "",
  other: "",
};
/** Past this, colouring every keystroke would be felt. */
const MAX_COLOURED_CHARACTERS = 20_000;

export function Coloured({ sql }: { sql: string }) {
  if (sql.length > MAX_COLOURED_CHARACTERS) return sql;
  return tokenize(sql).map(({ kind, text }, index) =>
    COLOURS[kind] ? (
      <span key={index} className={COLOURS[kind]}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}

export const SqlText = memo(function SqlText({
  sql,
  isOneLine,
}: {
  sql: string;
  isOneLine?: boolean;
}) {
  return (
    <pre translate="no" className={`code ${isOneLine ? "truncate!" : ""}`}>
      <Coloured sql={spellOut(breakLines(sql.trim()))} />
    </pre>
  );
});

import type { Warning } from "../api/types";
import { Note } from "../ui/Note";

/** The server's message gives the evidence. This says what it means for the reader. */
const TITLES = new Map([
  ["truncated", "Not all rows."],
  ["hidden_column", "Hidden columns."],
  ["untraced_figure", "Part of the answer was withheld."],
  ["not_enough_data", "Not enough data."],
  ["verified_failed", "Not verified."],
  ["not_stored", "Not saved."],
  ["unfinished", "Unfinished."],
  ["several_queries", "Check the query."],
  ["no_query", "Not from your data."],
  ["call_failed", "A step failed."],
  ["write_refused", "A change was refused."],
  ["history_cut", "A long conversation."],
  ["checks_skipped", "Not checked."],
  ["empty_result", "Nothing found."],
  ["limit_cuts_tie", "A tie was cut."],
  ["columns_changed", "Other columns."],
]);

export function Warnings({ warnings }: { warnings: Warning[] }) {
  return warnings.map(({ code, message }, index) => (
    <Note key={index} tone="warning" title={TITLES.get(code) ?? "This may be wrong."}>
      {message}
    </Note>
  ));
}

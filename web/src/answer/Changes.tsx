import { Check } from "lucide-react";
import { useEffect, useRef } from "react";

import type { Query, Rerun } from "../api/types";
import { count, moment } from "../lib/words";
import { ResultBody } from "../result/ResultBody";
import { Note, ProblemNote } from "../ui/Note";

/** By the word in the first column of a row that differs. */
const TINTS = new Map([
  ["added", "bg-accent-wash"],
  ["now", "bg-warn-wash"],
  ["was", "text-soft"],
  ["removed", "bg-bad-wash"],
]);
const KINDS = { now: "changed", added: "added", removed: "removed" };

function tally({ rows }: Query) {
  return Object.entries(KINDS)
    .map(([word, verb]) => ({ verb, amount: rows.filter((row) => row[0] === word).length }))
    .filter(({ amount }) => amount > 0)
    .map(({ verb, amount }) => `${count(amount, "row")} ${verb}`)
    .join(", ");
}

/** What a second run of one statement gave. `of` names it, where there are several. */
export function Changes({ rerun, askedAt, of }: { rerun: Rerun; askedAt: string; of?: string }) {
  const box = useRef<HTMLDivElement>(null);
  const { changes, error } = rerun;
  const lead = of ? `${of}: ` : "";

  useEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
  }, []);

  return (
    <div ref={box} className="scroll-mb-4">
      <ProblemNote problem={error} />
      {changes?.rows.length === 0 && (
        <Note tone="good" icon={Check} title={`${lead}Nothing has changed`}>
          since {moment(askedAt)}.{" "}
          {rerun.query?.truncated && "Only the rows before the cut were compared."}
        </Note>
      )}
      {changes && changes.rows.length > 0 && (
        <section aria-label="What changed" className="overflow-clip rounded-xl border bg-card">
          <ResultBody
            title={lead + tally(changes)}
            remark={`since ${moment(askedAt)}`}
            question="changes"
            query={changes}
            chart={null}
            tintOf={(row) => TINTS.get(String(row[0]))}
          />
        </section>
      )}
    </div>
  );
}

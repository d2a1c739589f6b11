import { BadgeCheck, BookOpen, Lightbulb } from "lucide-react";

import type { Answer } from "../api/types";
import { useMetrics } from "../catalog/catalog";
import { MetricDefinition } from "../catalog/MetricDefinition";
import { databases, pickDatabase } from "../databases/databases";
import { useStore } from "../lib/store";
import { sentence } from "../lib/words";
import { Fold } from "../ui/Fold";
import { Note, ProblemNote } from "../ui/Note";
import { Warnings } from "./Warnings";

function Definition({ name, sessionId }: { name: string; sessionId: string }) {
  const { data, problem, reload } = useMetrics(sessionId);
  if (!data) return <ProblemNote problem={problem} onRetry={reload} />;
  const metric = data.find((each) => each.name === name);
  return metric ? <MetricDefinition metric={metric} /> : "It is no longer defined.";
}

/** What an answer rests on, and what speaks against it. */
export function Grounds({ answer, database }: { answer: Answer; database: string }) {
  const session = pickDatabase(useStore(databases), null, database);
  // A cut is shown on its result.
  const warnings = answer.warnings.filter(({ code }) => code !== "truncated");
  return (
    <div className="flex flex-col gap-1.5 empty:hidden">
      {answer.verified && (
        <Note tone="good" icon={BadgeCheck} title="Verified.">
          Someone checked this query and saved it for this question. The model had no part in it.
        </Note>
      )}
      {answer.status === "declined" && answer.error?.code === "refused" && (
        <Note title="The guard refused it.">{sentence(answer.error.message)}</Note>
      )}
      <Warnings warnings={warnings} />
      {answer.assumptions.map((assumption) => (
        <Note key={assumption} icon={Lightbulb} title="Assumption.">
          {assumption}
        </Note>
      ))}
      {answer.metrics.map((name) => (
        <Fold
          key={name}
          summary={
            <>
              <BookOpen /> Uses the metric <span className="font-medium text-ink">{name}</span>
            </>
          }
        >
          <div className="mt-1 mb-1 ml-2 border-l pl-3.5 text-[13px]">
            {session ? (
              <Definition name={name} sessionId={session.session_id} />
            ) : (
              "Connect its database to see the definition."
            )}
          </div>
        </Fold>
      ))}
    </div>
  );
}

import { Check, Hand, Wrench, X } from "lucide-react";

import { useShowsSql } from "../account/account";
import { duration } from "../lib/words";
import { SqlText } from "../sql/SqlText";
import { Spinner } from "../ui/Button";
import { Fold } from "../ui/Fold";
import { ProgressBar } from "../ui/ProgressBar";
import type { Step } from "./steps";

/** As in "table 2 of 5", which is stale once the step is done. */
const LAST_COUNT = /:? (table )?\d+ of \d+$/;

function Sign({ step }: { step: Step }) {
  if (step.end === undefined) return step.kind === "approval" ? <Hand /> : <Spinner />;
  if (step.hasFailed) return <X role="img" aria-label="Failed" className="text-bad" />;
  return step.kind === "repair" ? <Wrench className="text-warn" /> : <Check />;
}

function StepItem({ step, now }: { step: Step; now?: number }) {
  const showsSql = useShowsSql();
  const isOpen = step.end === undefined;
  const time = Math.max(0, (step.end ?? now ?? 0) - step.start);
  // Finished steps must not push the answer off the screen while it streams.
  const isBrief = now !== undefined && !isOpen;
  return (
    <li className="group relative flex gap-2.5 pb-2.5 last:pb-0">
      <span className="absolute top-5.5 bottom-0 left-2 border-l group-last:hidden" />
      <span className="mt-0.5 text-accent">
        <Sign step={step} />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p className="flex gap-3">
          <span className="min-w-0 flex-1">
            <span className={isOpen ? "font-medium" : ""}>
              {isOpen ? step.label : step.label.replace(LAST_COUNT, "")}
            </span>
            {step.outcome && <span className="text-soft"> · {step.outcome}</span>}
          </span>
          {step.kind !== "repair" && (!isOpen || time >= 1000) && (
            <span aria-hidden={isOpen} className="shrink-0 text-soft tabular-nums">
              {duration(time)}
            </span>
          )}
        </p>
        {isOpen && step.progress && (
          <ProgressBar label={step.label} done={step.progress.done} total={step.progress.total} />
        )}
        {step.sql && showsSql && (
          <div className="rounded-lg bg-panel px-3 py-1.5">
            <SqlText sql={step.sql} isOneLine={isBrief} />
          </div>
        )}
        {step.reason && <p className={step.hasFailed ? "text-bad" : "text-warn"}>{step.reason}</p>}
        {step.reasoning && (
          <Fold summary="The model’s reasoning, unchecked">
            <p className="whitespace-pre-wrap text-soft">{step.reasoning.trim()}</p>
          </Fold>
        )}
      </div>
    </li>
  );
}

/** `now` is given while the question runs. */
export function StepList({ steps, now }: { steps: Step[]; now?: number }) {
  if (steps.length === 0)
    return (
      <p className="pl-5.5 text-[13px] text-soft">This needed neither the model nor a query.</p>
    );
  return (
    <ol
      aria-label="Steps"
      aria-live={now === undefined ? undefined : "polite"}
      aria-relevant="additions"
      className="pt-2.5 pb-1 text-[13px] leading-5"
    >
      {steps.map((step, index) => (
        <StepItem key={index} step={step} now={now} />
      ))}
    </ol>
  );
}

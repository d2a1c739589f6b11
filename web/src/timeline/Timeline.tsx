import { useCallback, useEffect, useState } from "react";

import { api, dataOf } from "../api/client";
import type { Turn } from "../conversation/turn";
import { useLoad } from "../lib/hooks";
import { count, duration, moment } from "../lib/words";
import { Fold } from "../ui/Fold";
import { Note, ProblemNote } from "../ui/Note";
import { StepList } from "./StepList";
import { advance, type Step } from "./steps";

function LiveSteps({ steps, askedAt }: { steps: Step[]; askedAt: string }) {
  const [now, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now() - Date.parse(askedAt)), 500);
    return () => clearInterval(timer);
  }, [askedAt]);
  return (
    <StepList
      steps={steps.length > 0 ? steps : [{ kind: "work", label: "Sending", start: 0 }]}
      now={now}
    />
  );
}

function TracedSteps({ conversation, turn }: { conversation: string; turn: number }) {
  const { data, problem, reload } = useLoad(
    useCallback(
      async (signal: AbortSignal) => {
        const params = { path: { conversation, turn } };
        const { events } = await dataOf(
          api.GET("/api/v1/conversations/{conversation}/turns/{turn}/trace", { params, signal }),
        );
        return events.reduce<Step[]>(
          (steps, event) =>
            event.type === "question" ? steps : advance(steps, event, event.elapsed_ms),
          [],
        );
      },
      [conversation, turn],
    ),
  );
  if (problem?.status === 404)
    return <Note title="These steps were not kept.">{problem.hint}</Note>;
  return data ? <StepList steps={data} /> : <ProblemNote problem={problem} onRetry={reload} />;
}

function summarise(steps: Step[], elapsed = 0) {
  const repairs = steps.filter((step) => step.kind === "repair").length;
  const parts = [
    count(steps.length, "step"),
    repairs > 0 && count(repairs, "repair"),
    duration(elapsed),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** Open while the question runs, and then folded into one line. */
export function Timeline({ conversation, turn }: { conversation: string; turn: Turn }) {
  const { steps, number } = turn;
  if (turn.isRunning) return <LiveSteps steps={steps ?? []} askedAt={turn.askedAt} />;
  if (steps?.length) {
    return (
      <Fold summary={summarise(steps, turn.elapsed)}>
        <StepList steps={steps} />
      </Fold>
    );
  }
  if (steps !== undefined || number === undefined) return null;
  return (
    <Fold summary={`Steps · ${moment(turn.askedAt)}`}>
      <TracedSteps conversation={conversation} turn={number} />
    </Fold>
  );
}

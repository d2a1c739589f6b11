import { BadgeCheck, CornerDownRight } from "lucide-react";
import { useCallback } from "react";

import { api, dataOf } from "../api/client";
import { useLoad } from "../lib/hooks";
import { ProblemNote } from "../ui/Note";

interface ListProps {
  questions: { question: string; verified?: boolean }[];
  onAsk: (question: string) => void;
}

export function QuestionList({ questions, onAsk }: ListProps) {
  if (questions.length === 0) return null;
  return (
    <ul aria-label="Suggested questions">
      {questions.map(({ question, verified }) => (
        <li key={question}>
          <button
            type="button"
            onClick={() => onAsk(question)}
            className="flex w-full items-center gap-3 rounded-lg px-3 py-2.5 text-left hover:bg-hover"
          >
            <CornerDownRight className="text-soft" />
            <span className="min-w-0 flex-1">{question}</span>
            {verified && (
              <span className="flex items-center gap-1 text-xs font-medium text-accent">
                <BadgeCheck /> Verified
              </span>
            )}
          </button>
        </li>
      ))}
    </ul>
  );
}

export function Suggestions({
  sessionId,
  onAsk,
}: {
  sessionId: string;
  onAsk: ListProps["onAsk"];
}) {
  const { data, problem, reload } = useLoad(
    useCallback(
      (signal: AbortSignal) => {
        const language = navigator.language.startsWith("zh") ? "zh" : "en";
        return dataOf(
          api.GET("/api/v1/suggestions", {
            params: { query: { session_id: sessionId, language } },
            signal,
          }),
        );
      },
      [sessionId],
    ),
  );
  return problem ? (
    <ProblemNote problem={problem} onRetry={reload} />
  ) : (
    <QuestionList questions={data?.suggestions ?? []} onAsk={onAsk} />
  );
}

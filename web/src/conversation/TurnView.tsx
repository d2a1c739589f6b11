import { CircleStop } from "lucide-react";
import { memo, useLayoutEffect, useRef } from "react";

import { AnswerView } from "../answer/AnswerView";
import { moment } from "../lib/words";
import { Timeline } from "../timeline/Timeline";
import { Note, ProblemNote, RetryButton } from "../ui/Note";
import { Approval } from "./Approval";
import { Clarification } from "./Clarification";
import { QuestionList } from "./Suggestions";
import type { Turn } from "./turn";

interface Props {
  conversation: string;
  turn: Turn;
  /** The option that this turn chose, and the one that the next turn chose from this. */
  option?: string;
  reply?: string;
  isLast: boolean;
  onAsk: (question: string) => void;
}

/** What a screen reader says when a question needs its asker again. */
function announcement({ isRunning, approval, answer, steps }: Turn) {
  if (approval) return "A query waits for your approval.";
  return steps && !isRunning ? (answer?.answer ?? "") : "";
}

export const TurnView = memo(function TurnView({
  conversation,
  turn,
  option,
  reply,
  isLast,
  onAsk,
}: Props) {
  const article = useRef<HTMLElement>(null);
  const { answer, approval } = turn;
  const failure = turn.problem ?? (answer?.status === "failed" ? answer.error : null);
  const retry = isLast ? () => onAsk(turn.question) : undefined;

  // The last turn fills the screen, so it starts at the top and stays there while it grows.
  useLayoutEffect(() => {
    if (isLast) article.current?.scrollIntoView();
  }, [isLast]);

  return (
    <article ref={article} className={`flex flex-col gap-3 py-6 ${isLast ? "min-h-[100cqh]" : ""}`}>
      <header>
        <h2
          title={moment(turn.askedAt)}
          className="max-h-60 overflow-y-auto text-lg font-semibold tracking-tight whitespace-pre-wrap sm:text-xl"
        >
          {option && <span className="font-normal text-soft">You chose: </span>}
          {option ?? turn.question}
        </h2>
        <Timeline conversation={conversation} turn={turn} />
      </header>
      {turn.notices.map((notice, index) => (
        <Note key={index}>{notice}</Note>
      ))}
      {approval && (
        <Approval
          key={approval.sql}
          conversation={conversation}
          sql={approval.sql}
          error={approval.error}
        />
      )}
      {failure?.code === "cancelled" ? (
        <Note icon={CircleStop} action={retry && <RetryButton onClick={retry} />}>
          This question was stopped.
        </Note>
      ) : (
        <ProblemNote problem={failure} onRetry={retry} />
      )}
      {answer?.clarification ? (
        <Clarification
          {...answer.clarification}
          chosen={reply}
          onReply={isLast ? onAsk : undefined}
        />
      ) : (
        <AnswerView conversation={conversation} turn={turn} />
      )}
      {isLast && answer && (
        <QuestionList
          questions={answer.suggestions.map((question) => ({ question }))}
          onAsk={onAsk}
        />
      )}
      {isLast && (
        <p aria-live="polite" className="sr-only">
          {announcement(turn)}
        </p>
      )}
    </article>
  );
});

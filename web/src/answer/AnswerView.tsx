import { useMemo, useState } from "react";

import { useShowsSql } from "../account/account";
import type { Figure } from "../api/types";
import type { Turn } from "../conversation/turn";
import { ResultBody } from "../result/ResultBody";
import { SqlSection } from "../sql/SqlSection";
import { AnswerActions } from "./AnswerActions";
import { Evidence } from "./Evidence";
import { Grounds } from "./Grounds";
import { Prose } from "./Prose";

export function AnswerView({ conversation, turn }: { conversation: string; turn: Turn }) {
  const { answer, queries, number } = turn;
  const showsSql = useShowsSql();
  const [pointed, setPointed] = useState<Figure>();
  const [pinned, setPinned] = useState<Figure>();
  const figure = pointed ?? pinned;
  const lit = useMemo(
    () => queries.map((_, index) => figure?.cells.filter((cell) => cell.query === index)),
    [queries, figure],
  );
  const hasSeveral = queries.length > 1;

  return (
    <>
      {turn.text && (
        <Prose
          text={turn.text}
          answer={answer}
          pinned={pinned}
          onPoint={setPointed}
          onPin={setPinned}
        />
      )}
      {answer && <Evidence answer={answer} figure={figure} />}
      {answer && <Grounds answer={answer} database={turn.database} />}
      {queries.map((query, index) => {
        const title = query.intent ?? (hasSeveral ? `Result ${index + 1}` : "Result");
        return (
          <section
            key={index}
            aria-label={title}
            className="overflow-clip rounded-xl border bg-card"
          >
            <ResultBody
              title={title}
              question={turn.question}
              query={query}
              // The answer does not say which of several results its own chart is of.
              chart={hasSeveral && answer?.chart ? undefined : (answer?.chart ?? null)}
              stored={
                number === undefined ? undefined : { conversation, turn: number, query: index }
              }
              lit={lit[index]}
              isSought={figure === pinned && pinned?.cells[0]?.query === index}
            />
            {showsSql && (
              <SqlSection sql={query.sql} database={turn.database} place={conversation} />
            )}
          </section>
        );
      })}
      {answer && queries.length > 0 && (
        <AnswerActions conversation={conversation} turn={turn} answer={answer} />
      )}
    </>
  );
}

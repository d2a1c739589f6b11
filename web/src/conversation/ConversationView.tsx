import { useCallback, useEffect, useState } from "react";

import type { Database } from "../api/types";
import { nameOf } from "../databases/databases";
import { useStore } from "../lib/store";
import { count } from "../lib/words";
import { Boundary } from "../ui/Boundary";
import { Button } from "../ui/Button";
import { Note, ProblemNote } from "../ui/Note";
import { ask, stop } from "./asking";
import { Composer, focusComposer } from "./Composer";
import { Suggestions } from "./Suggestions";
import { syncThread, threadOf } from "./threads";
import { chosenOptions } from "./turn";
import { TurnView } from "./TurnView";

/** A long conversation opens with this many of its last turns, or up to twice as many. */
const RECENT_TURNS = 10;
const COLUMN = "mx-auto w-full max-w-228 px-4 sm:px-6";

export function ConversationView({ id, database }: { id: string | null; database?: Database }) {
  const { title, turns, isLoaded, loadProblem } = useStore(threadOf(id));
  const last = turns.at(-1);
  const chosen = chosenOptions(turns);
  const [showsAll, setShowsAll] = useState(false);
  const folded = showsAll
    ? 0
    : Math.max(0, Math.floor(turns.length / RECENT_TURNS) - 1) * RECENT_TURNS;

  useEffect(() => {
    if (id !== null && !threadOf(id).get().turns.at(-1)?.isRunning) void syncThread(id);
  }, [id]);

  const onAsk = useCallback(
    (question: string) => {
      if (database) ask(id, question, database);
      focusComposer();
    },
    [id, database],
  );

  const composer = (
    <div className="flex flex-col gap-2">
      {last && last.database !== database?.database && (
        <Note tone="warning" title={`${last.database} is not connected.`}>
          {database ? `A new question here goes to ${nameOf(database)}.` : "Connect it to go on."}
        </Note>
      )}

      <Composer
        id={id}
        placeholder={
          last?.answer?.clarification
            ? "Reply in your own words"
            : last
              ? "Ask a follow-up"
              : "Ask a question about your data"
        }
        onAsk={isLoaded && database && !last?.isRunning ? onAsk : undefined}
        onStop={id !== null && last?.isRunning ? () => stop(id) : undefined}
      />
    </div>
  );

  if (id === null) {
    return (
      <div className="relative flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-2xl flex-col gap-6 px-4 pt-[14dvh] pb-8">
          <div>
            <h1 className="text-[28px] leading-tight font-semibold tracking-tight">
              What would you like to know?
            </h1>
            <p className="mt-2 text-[15px] text-soft">
              Every figure in an answer is traced to its source, and you can see how.
            </p>
          </div>
          {composer}
          {database && (
            <Suggestions key={database.session_id} sessionId={database.session_id} onAsk={onAsk} />
          )}
        </div>
      </div>
    );
  }
  return (
    <>
      <h1 className="sr-only">{title || "Conversation"}</h1>
      <div
        data-scroller
        className="[container-type:size] relative flex-1 scroll-pb-6 overflow-y-auto"
      >
        <div className={`divide-y ${COLUMN}`}>
          {folded > 0 && (
            <div className="py-4 text-center">
              <Button onClick={() => setShowsAll(true)}>
                Show {count(folded, "earlier question")}
              </Button>
            </div>
          )}
          {turns.slice(folded).map((turn, index) => (
            <Boundary key={turn.key}>
              <TurnView
                conversation={id}
                turn={turn}
                option={chosen[folded + index]}
                reply={chosen[folded + index + 1]}
                isLast={turn === last}
                onAsk={onAsk}
              />
            </Boundary>
          ))}
          {!last && (
            <div className="py-8">
              <ProblemNote problem={loadProblem} onRetry={() => void syncThread(id)} />
              {isLoaded && (
                <Note title="There is no conversation here.">
                  It may have been deleted, or be someone else’s. A question starts a new one.
                </Note>
              )}
            </div>
          )}
        </div>
      </div>
      <div className={`relative pb-3 sm:pb-4 ${COLUMN}`}>
        <div className="pointer-events-none absolute inset-x-0 bottom-full h-5 bg-linear-to-t from-paper from-30%" />
        {composer}
      </div>
    </>
  );
}

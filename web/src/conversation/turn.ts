import type { Answer, AskEvent, Failure, Query, StoredTurn } from "../api/types";
import { advance, type Step } from "../timeline/steps";

/** One question, from when it is sent. */
export interface Turn {
  key: number;
  question: string;
  askedAt: string;
  database: string;
  /** Its place in the store, once that is known. */
  number?: number;
  isRunning: boolean;
  /** Absent for a stored turn, whose steps are in its trace. */
  steps?: Step[];
  elapsed?: number;
  notices: string[];
  approval?: { sql: string; error: Failure | null };
  /** These two grow with the stream, and then are the answer's. */
  text: string;
  queries: Query[];
  answer?: Answer;
  /** Why no answer arrived. */
  problem?: Failure;
}

let lastKey = 0;

export const newTurn = (question: string, database: string): Turn => ({
  key: ++lastKey,
  question,
  askedAt: new Date().toISOString(),
  database,
  isRunning: false,
  notices: [],
  text: "",
  queries: [],
});

function withAnswer(turn: Turn, answer: Answer): Turn {
  // Rows that are on the screen already keep their sorting and their chart.
  const queries = answer.queries.map(
    (query) =>
      turn.queries.find(
        (shown) => shown.sql === query.sql && shown.duration_ms === query.duration_ms,
      ) ?? query,
  );
  return { ...turn, answer, queries, text: answer.answer, isRunning: false, problem: undefined };
}

export function applyEvent(before: Turn, event: AskEvent, elapsed: number): Turn {
  const turn = {
    ...before,
    steps: advance(before.steps ?? [], event, elapsed),
    elapsed,
    approval: undefined,
  };
  switch (event.type) {
    case "answer_text":
      return { ...turn, text: turn.text + event.text };
    case "answer_reset":
      return { ...turn, text: "" };
    case "notice":
      return { ...turn, notices: [...turn.notices, event.text] };
    case "rows":
      return { ...turn, queries: [...turn.queries, event.query] };
    case "approval":
      return { ...turn, approval: event };
    case "end":
      return withAnswer(turn, event.answer);
    default:
      return turn;
  }
}

export const lastNumber = (turns: Turn[]) => turns.findLast((turn) => turn.number)?.number ?? 0;

const gist = ({ question, status, answer }: Answer) => JSON.stringify([question, status, answer]);

/** Numbers the turns that were asked here, and puts in those that were asked elsewhere. */
export function mergeStored(known: Turn[], stored: StoredTurn[]) {
  const turns = [...known];
  const settled = lastNumber(turns);
  let place = turns.findLastIndex((turn) => turn.number) + 1;

  for (const { number, asked_at, database, answer } of stored.filter(
    (each) => each.number > settled,
  )) {
    const find = (fits: (turn: Turn) => boolean) =>
      turns.findIndex((turn, index) => index >= place && fits(turn));
    const same = find((turn) => turn.answer !== undefined && gist(turn.answer) === gist(answer));
    const found =
      same >= 0 ? same : find((turn) => !turn.answer && turn.question === answer.question);
    const own = turns[found];
    if (own?.isRunning) break;
    if (own) {
      // To the server, a lost connection is a cancelled question. The page knows better.
      const isKnown = own.answer ?? answer.error?.code === "cancelled";
      turns[found] = { ...(isKnown ? own : withAnswer(own, answer)), number };
      place = found + 1;
    } else {
      const turn = withAnswer(newTurn(answer.question, database), answer);
      turns.splice(place++, 0, { ...turn, number, askedAt: asked_at });
    }
  }
  return turns;
}

/** For each turn, the option that it chose by number, if it did. */
export function chosenOptions(turns: Turn[]) {
  let offered: string[] = [];
  return turns.map(({ question, answer }) => {
    const chosen = /^\d+$/.test(question) ? offered[Number(question) - 1] : undefined;
    if (answer && answer.status !== "failed") offered = answer.clarification?.options ?? [];
    return chosen;
  });
}

import { api, dataOf } from "../api/client";
import { readEvents } from "../api/events";
import { dropped, type Problem, toProblem } from "../api/problem";
import type { AskEvent, Database } from "../api/types";
import { navigate, route } from "../lib/route";
import { Store } from "../lib/store";
import { closeSteps } from "../timeline/steps";
import { draftOf } from "./drafts";
import { historyChanges, noteInHand, syncThread, threadOf } from "./threads";
import { applyEvent, lastNumber, newTurn, type Turn } from "./turn";

const STOPPED = { code: "cancelled", message: "stopped", hint: "" };
/** How long the server gets to end a stopped question, before its connection is closed. */
const STOP_GRACE_MS = 2000;

const connections = new Map<string, AbortController>();

/** The conversations with a question in hand. A new one is not in the store until that ends. */
export const busyConversations = new Store<{ id: string; question: string }[]>([]);

addEventListener("beforeunload", (event) => {
  if (connections.size > 0) event.preventDefault();
});

function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The server never took the question, so it goes back to where it was typed. */
function giveBack(id: string, turn: Turn, problem: Problem) {
  const store = threadOf(id);
  store.update((thread) => ({
    ...thread,
    turns: thread.turns.filter((each) => each.key !== turn.key),
  }));
  const home = store.get().turns.length > 0 ? id : null;
  draftOf(home).update(({ text }) => ({
    text: [turn.question, text].filter(Boolean).join("\n"),
    problem,
  }));
  if (route.get() === id) navigate(home);
}

async function follow(id: string, turn: Turn, session_id: string, signal: AbortSignal) {
  const change = (next: (turn: Turn) => Turn) =>
    threadOf(id).update((thread) => ({
      ...thread,
      turns: thread.turns.map((each) => (each.key === turn.key ? next(each) : each)),
    }));
  const elapsed = () => Date.now() - Date.parse(turn.askedAt);
  const body = { question: turn.question, conversation: id, session_id, stream: true };
  let isTaken = false;

  try {
    const stream = await dataOf(api.POST("/api/v1/prompt", { body, parseAs: "stream", signal }));
    isTaken = true;
    for await (const event of readEvents<AskEvent>(stream)) {
      change((current) => applyEvent(current, event, elapsed()));
      if (event.type === "end") return;
    }
    throw dropped();
  } catch (error) {
    if (!isTaken && !signal.aborted) {
      giveBack(id, turn, toProblem(error));
      return;
    }
    change((current) => ({
      ...current,
      isRunning: false,
      approval: undefined,
      elapsed: elapsed(),
      steps: closeSteps(current.steps ?? [], elapsed(), true),
      problem: signal.aborted ? STOPPED : toProblem(error),
    }));
  }
}

/** It goes on while another conversation is shown. At the start page, it begins a new one. */
export function ask(where: string | null, question: string, { database, session_id }: Database) {
  const id = where ?? newId();
  if (connections.has(id)) return;
  const connection = new AbortController();
  const turn = { ...newTurn(question, database), isRunning: true, steps: [] };

  connections.set(id, connection);
  busyConversations.update((busy) => [{ id, question }, ...busy]);
  draftOf(where).update(({ text }) => ({ text }));
  noteInHand(id, { question, database, after: lastNumber(threadOf(id).get().turns) });
  threadOf(id).update((thread) => ({
    ...thread,
    title: thread.title || question,
    turns: [...thread.turns, turn],
    isLoaded: true,
  }));
  navigate(id);

  void follow(id, turn, session_id, connection.signal).then(async () => {
    const last = threadOf(id).get().turns.at(-1);
    connections.delete(id);
    busyConversations.update((busy) => busy.filter((each) => each.id !== id));
    // Leaving the page breaks the stream too, and the note is for that.
    if (last?.problem?.code !== "dropped") noteInHand(id, null);
    if (last?.key !== turn.key) return;
    historyChanges.update((count) => count + 1);
    await syncThread(id);
  });
}

/** Asking gives an orderly end. Closing the connection works on any replica. */
export function stop(conversation: string) {
  const connection = connections.get(conversation);
  const close = () => connection?.abort();
  api
    .POST("/api/v1/conversations/{conversation}/cancel", { params: { path: { conversation } } })
    .catch(close);
  setTimeout(close, STOP_GRACE_MS);
}

export async function decide(conversation: string, approved: boolean, sql?: string) {
  await api.POST("/api/v1/conversations/{conversation}/approval", {
    params: { path: { conversation } },
    body: { approved, sql },
  });
}

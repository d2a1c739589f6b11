import { api, dataOf } from "../api/client";
import { type Problem, toProblem } from "../api/problem";
import { keep } from "../lib/kept";
import { Store } from "../lib/store";
import { draftOf } from "./drafts";
import { lastNumber, mergeStored, newTurn, type Turn } from "./turn";

/** What the page knows of one conversation. */
export interface Thread {
  title: string;
  turns: Turn[];
  isLoaded: boolean;
  loadProblem?: Problem;
}

const RELOADED = {
  code: "dropped",
  message: "the page was closed or reloaded, which stopped this question",
  hint: "",
};

const threads = new Map<string | null, Store<Thread>>();

/** Counts the changes that the list of conversations should show. */
export const historyChanges = new Store(0);

/** Null is the start page, which never has turns. */
export function threadOf(id: string | null) {
  const store =
    threads.get(id) ?? new Store<Thread>({ title: "", turns: [], isLoaded: id === null });
  threads.set(id, store);
  return store;
}

/** Without an id, all of them. */
export function forgetThreads(only?: string) {
  for (const [id, store] of threads) {
    if (id === null || (only ?? id) !== id || store.get().turns.at(-1)?.isRunning) continue;
    draftOf(id).set({ text: "" });
    noteInHand(id, null);
    threads.delete(id);
  }
  historyChanges.update((count) => count + 1);
}

interface InHand {
  question: string;
  database: string;
  after: number;
}

/** A reload can come back before the server has stored the question that it stopped. */
export function noteInHand(id: string, inHand: InHand | null) {
  keep(sessionStorage, `in hand ${id}`, inHand && JSON.stringify(inHand));
}

function interruptedTurns(id: string, stored: number): Turn[] {
  const inHand = JSON.parse(sessionStorage.getItem(`in hand ${id}`) ?? "null") as InHand | null;
  if (!inHand || stored > inHand.after) return [];
  return [{ ...newTurn(inHand.question, inHand.database), problem: RELOADED }];
}

/** Null for one that is not in the store, which may be off. */
async function fetchTurns(conversation: string, after: number) {
  const params = { path: { conversation }, query: { after } };
  return dataOf(api.GET("/api/v1/conversations/{conversation}", { params })).catch(
    (error: unknown) => {
      if (toProblem(error).status !== 404) throw error;
      return null;
    },
  );
}

/** Fetches the stored turns that the page lacks. */
export async function syncThread(id: string) {
  const store = threadOf(id);
  store.update((thread) => ({ ...thread, loadProblem: undefined }));
  try {
    const stored = await fetchTurns(id, lastNumber(store.get().turns));
    store.update((thread) => {
      const turns = mergeStored(thread.turns, stored?.turns ?? []);
      if (!thread.isLoaded) turns.push(...interruptedTurns(id, lastNumber(turns)));
      return { ...thread, turns, title: stored?.title ?? thread.title, isLoaded: true };
    });
  } catch (error) {
    // What is on the screen still holds, and the next visit or answer tries again.
    if (!store.get().isLoaded)
      store.update((thread) => ({ ...thread, loadProblem: toProblem(error) }));
  }
}

import type { Problem } from "../api/problem";
import { keep } from "../lib/kept";
import { Store } from "../lib/store";

/** Typed, and not yet taken by the server. It is apart from the turns, so a key redraws none. */
interface Draft {
  text: string;
  /** Why the server did not take it. */
  problem?: Problem;
}

const drafts = new Map<string | null, Store<Draft>>();

/** Null is the start page. */
export function draftOf(id: string | null) {
  const known = drafts.get(id);
  if (known) return known;
  const key = `draft ${id ?? ""}`;
  const store = new Store<Draft>({ text: sessionStorage.getItem(key) ?? "" });
  store.subscribe(() => keep(sessionStorage, key, store.get().text || null));
  drafts.set(id, store);
  return store;
}

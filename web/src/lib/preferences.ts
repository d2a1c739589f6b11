import { keep } from "./kept";
import { Store } from "./store";

export type Theme = "system" | "light" | "dark";

/** A choice that this browser remembers. Null until it is made. */
function preference<T extends string>(key: string) {
  const store = new Store(localStorage.getItem(key) as T | null);
  store.subscribe(() => keep(localStorage, key, store.get()));
  return store;
}

export const themeChoice = preference<Theme>("theme");
export const sqlChoice = preference<"shown" | "hidden">("sql");
export const databaseChoice = preference<string>("database");

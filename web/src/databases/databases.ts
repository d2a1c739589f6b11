import { api, dataOf } from "../api/client";
import { readEvents } from "../api/events";
import { dropped, Problem } from "../api/problem";
import type { ConnectEvent, Database } from "../api/types";
import { databaseChoice } from "../lib/preferences";
import { navigate } from "../lib/route";
import { Store } from "../lib/store";

export const DEMO = { database_url: "demo", name: "Demo shop" };

export const databases = new Store<Database[]>([]);

export async function loadDatabases() {
  databases.set((await dataOf(api.GET("/api/v1/database/sessions"))).sessions);
  return true;
}

export const nameOf = ({ name, database }: Database) =>
  name === "demo" && database === "demo" ? DEMO.name : name;

/** The chosen one, unless a conversation is `about` another. Two sessions can share a database. */
export function pickDatabase(all: Database[], choice: string | null, about?: string) {
  const fitting = all.filter((each) => about === undefined || each.database === about);
  return fitting.find((each) => each.session_id === choice) ?? fitting[0];
}

/** The session in which a stored answer's statements can run again. */
export function sessionFor(database: string) {
  const session = pickDatabase(databases.get(), databaseChoice.get(), database);
  if (session) return session.session_id;
  throw new Problem({
    code: "config",
    message: `the database ${database} is not connected`,
    hint: "Connect it again first.",
  });
}

/** A conversation is about one database, so another begins. */
export function switchDatabase(sessionId: string) {
  databaseChoice.set(sessionId);
  navigate(null);
}

export async function connect(
  body: { database_url: string; name?: string },
  onProgress: (text: string) => void,
  signal: AbortSignal,
) {
  const stream = await dataOf(
    api.POST("/api/v1/database/connect", {
      body: { ...body, stream: true },
      parseAs: "stream",
      signal,
    }),
  );
  for await (const event of readEvents<ConnectEvent>(stream)) {
    if (event.type === "error") throw new Problem(event.error);
    if (event.type === "progress") onProgress(event.text);
    if (event.type === "connected") {
      await loadDatabases();
      switchDatabase(event.session_id);
      return;
    }
  }
  throw dropped();
}

export async function disconnect(session_id: string) {
  await api.DELETE("/api/v1/database/sessions/{session_id}", { params: { path: { session_id } } });
  await loadDatabases();
}

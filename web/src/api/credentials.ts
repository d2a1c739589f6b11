// The tokens of this browser. They are in IndexedDB, because its transactions hold across tabs:
// with localStorage, a tab can read a refresh token that another has just spent.

export interface Credentials {
  access: string;
  refresh?: string;
  /** When a tab began to exchange the refresh token. */
  claimedAt?: number;
}

const TABLE = "credentials";
let database: Promise<IDBDatabase> | undefined;

function open() {
  return new Promise<IDBDatabase>((resolve, reject) => {
    const request = indexedDB.open("askdb");
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Error("this browser does not let askdb keep a sign-in"));
  });
}

/** Replaces them in one step that no tab can interrupt. Gives what they were before. */
export async function changeCredentials(change: (old?: Credentials) => Credentials | undefined) {
  const transaction = (await (database ??= open())).transaction(TABLE, "readwrite");
  const table = transaction.objectStore(TABLE);
  const reading = table.get(TABLE) as IDBRequest<Credentials | undefined>;
  reading.onsuccess = () => {
    const next = change(reading.result);
    if (next !== reading.result) table.put(next, TABLE);
  };
  return new Promise<Credentials | undefined>((resolve, reject) => {
    transaction.oncomplete = () => resolve(reading.result);
    transaction.onabort = () => reject(new Error("could not keep the sign-in in this browser"));
  });
}

export const readCredentials = () => changeCredentials((old) => old);

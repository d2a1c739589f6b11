import { useState } from "react";

/** Null forgets it. */
export function keep(storage: Storage, key: string, text: string | null) {
  try {
    if (text === null) storage.removeItem(key);
    else storage.setItem(key, text);
  } catch {
    // The storage is full. The text is still on the screen, and only a reload would lose it.
  }
}

/** Like useState, but it outlasts a reload of the tab. The key must not change. */
export function useKeptText(key: string) {
  const [text, setText] = useState(() => sessionStorage.getItem(key));
  const change = (next: string | null) => {
    keep(sessionStorage, key, next);
    setText(next);
  };
  return [text, change] as const;
}

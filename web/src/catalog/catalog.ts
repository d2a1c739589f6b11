import { useCallback } from "react";

import { api, dataOf } from "../api/client";
import type { Table } from "../api/types";
import { useLoad } from "../lib/hooks";

export const tableName = (table: Table) =>
  table.needs_schema ? `${table.schema}.${table.name}` : table.name;

export function useMetrics(session_id: string) {
  return useLoad(
    useCallback(
      async (signal: AbortSignal) =>
        (await dataOf(api.GET("/api/v1/metrics", { params: { query: { session_id } }, signal })))
          .metrics,
      [session_id],
    ),
  );
}

export function useSchema(session_id: string) {
  return useLoad(
    useCallback(
      (signal: AbortSignal) =>
        dataOf(api.GET("/api/v1/schema", { params: { query: { session_id } }, signal })),
      [session_id],
    ),
  );
}

const fold = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Tells whether texts hold all the words of `search` between them, in any case and accents. */
export function matcher(search: string) {
  const words = fold(search).split(/\s+/).filter(Boolean);
  return (...texts: (string | null)[]) => {
    const text = words.length > 0 ? fold(texts.join(" ")) : "";
    return words.every((word) => text.includes(word));
  };
}

import { useCallback, useState } from "react";

import { api, dataOf } from "../api/client";
import type { Chart, ChartType, Query } from "../api/types";
import { useLoad } from "../lib/hooks";

export interface StoredResult {
  conversation: string;
  turn: number;
  query: number;
}

interface Source {
  query: Query;
  question: string;
  /** The one that came with the rows; null if they have none. */
  given?: Chart | null;
  stored?: StoredResult;
  isWanted: boolean;
}

/** The server draws every type, from rows that it stored or is sent. No statement runs again. */
export function useChart({ query, question, given, stored, isWanted }: Source) {
  const [type, setType] = useState<ChartType>();
  const asksServer = isWanted && (type !== undefined || given === undefined);
  const { conversation, turn, query: index } = (asksServer && stored) || {};

  const { data, problem, isLoading, reload } = useLoad(
    useCallback(
      async (signal: AbortSignal) => {
        if (!asksServer) return undefined;
        const reply =
          conversation === undefined || turn === undefined
            ? api.POST("/api/v1/chart", { body: { query, question, chart_type: type }, signal })
            : api.GET("/api/v1/conversations/{conversation}/turns/{turn}/chart", {
                params: { path: { conversation, turn }, query: { query: index, chart_type: type } },
                signal,
              });
        return (await dataOf(reply)).chart;
      },
      [asksServer, conversation, turn, index, query, question, type],
    ),
  );
  const chart = data ?? given ?? undefined;
  const isUnfit = type !== undefined && !isLoading && !problem && chart?.usermeta.type !== type;
  return { chart, type: type ?? chart?.usermeta.type, isUnfit, setType, problem, reload };
}

export type Drawing = ReturnType<typeof useChart>;

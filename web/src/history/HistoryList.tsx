import { Fragment, useCallback, useEffect, useState } from "react";

import { api, dataOf } from "../api/client";
import { busyConversations } from "../conversation/asking";
import { historyChanges } from "../conversation/threads";
import { useLoad, useSettled } from "../lib/hooks";
import { linkTo } from "../lib/route";
import { useStore } from "../lib/store";
import { Button, Spinner } from "../ui/Button";
import { SearchField } from "../ui/fields";
import { ProblemNote } from "../ui/Note";
import { periodOf } from "./history";
import { HistoryItem } from "./HistoryItem";

const PAGE = 100;
const HEADING = "px-2 pt-4 pb-1 caption";

export function HistoryList() {
  const [typed, setTyped] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const search = useSettled(typed).trim() || undefined;
  const { data, problem, reload } = useLoad(
    useCallback(
      (signal: AbortSignal) =>
        dataOf(api.GET("/api/v1/conversations", { params: { query: { search, limit } }, signal })),
      [search, limit],
    ),
  );
  useEffect(() => historyChanges.subscribe(reload), [reload]);
  const busy = useStore(busyConversations);
  const conversations = (data?.conversations ?? []).filter(({ id }) =>
    busy.every((each) => each.id !== id),
  );
  const periods = conversations.map((each) => periodOf(each.updated_at));

  return (
    <>
      <div className="px-3 pb-1">
        <SearchField label="Search history" value={typed} onText={setTyped} />
      </div>
      <nav aria-label="History" className="relative flex-1 overflow-y-auto px-2 pb-2">
        <ProblemNote problem={problem} onRetry={reload} />
        {busy.length > 0 && <h2 className={HEADING}>In progress</h2>}
        {busy.map(({ id, question }) => (
          <a
            key={id}
            {...linkTo(id)}
            className="flex items-center gap-2 rounded-lg p-2 text-[13px] font-medium hover:bg-hover"
          >
            <Spinner />
            <span className="truncate">{question}</span>
          </a>
        ))}
        {conversations.map((conversation, index) => (
          <Fragment key={conversation.id}>
            {periods[index] !== periods[index - 1] && <h2 className={HEADING}>{periods[index]}</h2>}
            <HistoryItem conversation={conversation} />
          </Fragment>
        ))}
        {data && conversations.length + busy.length === 0 && (
          <p className="px-2 pt-4 text-[13px] text-soft">
            {search ? "Nothing matches." : "Your conversations will be here."}
          </p>
        )}
        {data?.conversations.length === limit && (
          <Button look="quiet" onClick={() => setLimit(limit + PAGE)}>
            Show older
          </Button>
        )}
      </nav>
    </>
  );
}

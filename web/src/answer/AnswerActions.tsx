import { BadgeCheck, RefreshCw } from "lucide-react";
import { useState } from "react";

import { useAccount } from "../account/account";
import { api, dataOf } from "../api/client";
import type { Answer, Rerun } from "../api/types";
import type { Turn } from "../conversation/turn";
import { databases, sessionFor } from "../databases/databases";
import { useAction } from "../lib/hooks";
import { useStore } from "../lib/store";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { ProblemNote } from "../ui/Note";
import { Changes } from "./Changes";
import { VerifyDialog } from "./VerifyDialog";

export function AnswerActions({
  conversation,
  turn,
  answer,
}: {
  conversation: string;
  turn: Turn;
  answer: Answer;
}) {
  const { me } = useAccount();
  const isOfOwnDatabase = useStore(databases).some(
    (each) => each.is_default && each.database === turn.database,
  );
  const [reruns, setReruns] = useState<Rerun[]>([]);
  const [verifying, setVerifying] = useState<"asked" | "saved">();
  const { run, stop, isBusy, problem } = useAction();

  const path = turn.number === undefined ? undefined : { conversation, turn: turn.number };
  const isVerifiable =
    me.may_verify &&
    isOfOwnDatabase &&
    answer.status === "answered" &&
    !answer.verified &&
    answer.queries.length === 1;

  const rerun = (at: NonNullable<typeof path>) =>
    run(async (signal) => {
      setReruns([]);
      const request = {
        params: { path: at },
        body: { session_id: sessionFor(turn.database) },
        signal,
      };
      setReruns(
        (await dataOf(api.POST("/api/v1/conversations/{conversation}/turns/{turn}/rerun", request)))
          .reruns,
      );
    });

  return (
    <>
      <div className="-mt-1 -ml-2 flex flex-wrap items-center">
        {answer.answer && <CopyButton label="Copy the answer" text={() => answer.answer} />}
        {path && (
          <Button
            look="quiet"
            icon={RefreshCw}
            isBusy={isBusy}
            onClick={isBusy ? stop : () => rerun(path)}
          >
            {isBusy ? "Stop the re-run" : "Re-run and compare"}
          </Button>
        )}
        {path && isVerifiable && verifying !== "saved" && (
          <Button look="quiet" icon={BadgeCheck} onClick={() => setVerifying("asked")}>
            Mark as verified
          </Button>
        )}
        {verifying === "saved" && (
          <p
            role="status"
            className="flex items-center gap-1.5 px-2 text-[13px] font-medium text-accent"
          >
            <BadgeCheck /> Saved as verified
          </p>
        )}
      </div>
      <ProblemNote problem={problem} />
      <div aria-live="polite" className="contents">
        {reruns.map((each, index) => (
          <Changes
            key={index}
            rerun={each}
            askedAt={turn.askedAt}
            of={
              reruns.length > 1
                ? (answer.queries[index]?.intent ?? `Result ${index + 1}`)
                : undefined
            }
          />
        ))}
      </div>
      {path && verifying === "asked" && (
        <VerifyDialog
          path={path}
          answer={answer}
          onClose={() => setVerifying(undefined)}
          onSaved={() => setVerifying("saved")}
        />
      )}
    </>
  );
}

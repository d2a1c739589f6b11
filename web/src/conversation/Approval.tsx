import { Pencil, Play } from "lucide-react";
import { useState } from "react";

import { useAction } from "../lib/hooks";
import { SqlEditor } from "../sql/SqlEditor";
import { SqlText } from "../sql/SqlText";
import { breakLines } from "../sql/tokens";
import { Button } from "../ui/Button";
import { ProblemNote } from "../ui/Note";
import { decide } from "./asking";
import { focusComposer } from "./Composer";
import type { Turn } from "./turn";

export function Approval({
  conversation,
  sql,
  error,
}: { conversation: string } & NonNullable<Turn["approval"]>) {
  const [edit, setEdit] = useState(error ? sql : undefined);
  const { run, isBusy, problem } = useAction();

  const reply = (approved: boolean) => {
    const changed = approved && edit !== breakLines(sql) ? edit : undefined;
    run(() => decide(conversation, approved, changed));
    if (changed === undefined) focusComposer();
  };
  return (
    <section
      aria-label="Approval"
      className="flex flex-col gap-3 rounded-xl border border-accent bg-card p-4"
    >
      <h3 className="font-semibold">Run this query?</h3>
      {edit === undefined ? (
        <SqlText sql={sql} />
      ) : (
        <SqlEditor sql={edit} onChange={setEdit} onRun={() => reply(true)} />
      )}
      <ProblemNote problem={problem ?? error} />
      <div className="flex flex-wrap gap-2">
        <Button look="primary" icon={Play} isBusy={isBusy} onClick={() => reply(true)}>
          {edit === undefined ? "Run it" : "Run my edit"}
        </Button>
        {edit === undefined && (
          <Button icon={Pencil} onClick={() => setEdit(breakLines(sql))}>
            Edit
          </Button>
        )}
        <Button onClick={() => reply(false)}>Don’t run</Button>
      </div>
    </section>
  );
}

import { Pencil, Play } from "lucide-react";
import { useState } from "react";

import { api, dataOf } from "../api/client";
import { Problem } from "../api/problem";
import type { Chart, Query } from "../api/types";
import { sessionFor } from "../databases/databases";
import { useAction } from "../lib/hooks";
import { useKeptText } from "../lib/kept";
import { ResultBody } from "../result/ResultBody";
import { Button } from "../ui/Button";
import { CopyButton } from "../ui/CopyButton";
import { ProblemNote } from "../ui/Note";
import { SqlEditor } from "./SqlEditor";
import { SqlText } from "./SqlText";
import { breakLines } from "./tokens";

interface EditProps {
  sql: string;
  database: string;
  onChange: (sql: string | null) => void;
}

function Edit({ sql, database, onChange }: EditProps) {
  const [outcome, setOutcome] = useState<{ query: Query; chart: Chart | null }>();
  const { run, stop, isBusy, problem } = useAction();

  const runEdit = () =>
    run(async (signal) => {
      setOutcome(undefined);
      const body = { sql, session_id: sessionFor(database) };
      const { query, chart, error } = await dataOf(api.POST("/api/v1/sql", { body, signal }));
      if (error) throw new Problem(error);
      if (query) setOutcome({ query, chart });
    });

  return (
    <>
      <div className="flex flex-col gap-3 border-t bg-paper p-3">
        <SqlEditor sql={sql} onChange={onChange} onRun={runEdit} />
        <ProblemNote problem={problem} />
        <div className="flex flex-wrap items-center gap-2">
          <Button look="primary" icon={Play} isBusy={isBusy} title="Ctrl+Enter" onClick={runEdit}>
            Run
          </Button>
          {isBusy ? (
            <Button onClick={stop}>Stop the query</Button>
          ) : (
            <Button onClick={() => onChange(null)}>Discard edit</Button>
          )}
          <p className="text-xs text-soft">
            It passes the same guard, and the answer above stays as it is.
          </p>
        </div>
      </div>
      {outcome && (
        <section aria-label="Result of your edit" className="border-t">
          <ResultBody
            title="Result of your edit"
            question=""
            query={outcome.query}
            chart={outcome.chart}
          />
        </section>
      )}
    </>
  );
}

/** `place` names the result, so that an edit of it outlasts a reload. */
export function SqlSection({
  sql,
  database,
  place,
}: {
  sql: string;
  database: string;
  place: string;
}) {
  const [edit, setEdit] = useKeptText(`edit ${place} ${sql}`);
  if (edit !== null) return <Edit sql={edit} database={database} onChange={setEdit} />;
  return (
    <div className="flex items-start gap-x-2 border-t bg-paper p-1.5 pl-4 max-sm:flex-col">
      <div className="min-w-0 flex-1 py-1.5 pr-2.5 max-sm:w-full">
        <SqlText sql={sql} />
      </div>
      <div className="flex max-sm:self-end">
        <Button look="quiet" icon={Pencil} onClick={() => setEdit(breakLines(sql))}>
          Edit SQL
        </Button>
        <CopyButton label="Copy the SQL" text={() => sql} />
      </div>
    </div>
  );
}

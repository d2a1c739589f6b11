import { useState } from "react";

import { api } from "../api/client";
import type { Answer } from "../api/types";
import { useAction } from "../lib/hooks";
import { SqlText } from "../sql/SqlText";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Field, Form } from "../ui/fields";
import { ProblemNote } from "../ui/Note";

interface Props {
  path: { conversation: string; turn: number };
  answer: Answer;
  onSaved: () => void;
  onClose: () => void;
}

export function VerifyDialog({ path, answer, onSaved, onClose }: Props) {
  const asked = /^\d+$/.test(answer.question) ? "" : answer.question;
  const [question, setQuestion] = useState(asked);
  const { run, isBusy, problem } = useAction();

  // Left as it was, the server can tell that a follow-up does not stand alone, and says so.
  const body = question === asked ? {} : { question };
  const save = () =>
    api
      .POST("/api/v1/conversations/{conversation}/turns/{turn}/verify", { params: { path }, body })
      .then(onSaved);

  return (
    <Dialog title="Mark as verified" onClose={onClose}>
      <Form onSend={() => run(save)}>
        <p className="text-soft">
          From now on, everyone who asks this question gets this query, with no model involved.
        </p>
        <Field
          label="The whole question"
          data-first
          required
          value={question}
          onText={setQuestion}
        />
        <div className="rounded-lg border bg-card px-3 py-2">
          <SqlText sql={answer.queries[0]?.sql ?? ""} />
        </div>
        <ProblemNote problem={problem} />
        <Button type="submit" look="primary" isBusy={isBusy} className="self-end">
          Save as verified
        </Button>
      </Form>
    </Dialog>
  );
}

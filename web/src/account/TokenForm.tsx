import { useState } from "react";

import { useAction } from "../lib/hooks";
import { Button } from "../ui/Button";
import { Field, Form } from "../ui/fields";
import { ProblemNote } from "../ui/Note";
import { signInWithToken } from "./account";

export function TokenForm() {
  const [text, setText] = useState("");
  const { run, isBusy, problem } = useAction();
  const token = text.trim().replace(/^.*#token=/, "");
  return (
    <Form onSend={() => run(() => signInWithToken(token))}>
      <Field
        label="Link or token"
        type="password"
        required
        autoFocus
        value={text}
        onText={setText}
      />
      <ProblemNote problem={problem} />
      <Button type="submit" look="primary" isBusy={isBusy}>
        Sign in
      </Button>
    </Form>
  );
}

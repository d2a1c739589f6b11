import { useState } from "react";

import { credentialsOf, dataOf, openApi } from "../api/client";
import { useAction } from "../lib/hooks";
import { useKeptText } from "../lib/kept";
import { Button } from "../ui/Button";
import { Field, Form } from "../ui/fields";
import { ProblemNote } from "../ui/Note";
import { signIn } from "./account";

export function MailForm() {
  // A phone may reload the tab while its owner reads their mail.
  const [sentTo, setSentTo] = useKeptText("code sent to");
  const [email, setEmail] = useState(sentTo ?? "");
  const [code, setCode] = useState("");
  const { run, isBusy, problem } = useAction();

  const sendCode = async () => {
    await openApi.POST("/api/v1/auth/send-otp", { body: { email } });
    setCode("");
    setSentTo(email);
  };
  const redeem = async () => {
    const body = { email, otp: code.replace(/\s/g, "") };
    await signIn(credentialsOf(await dataOf(openApi.POST("/api/v1/auth/signin", { body }))));
    setSentTo(null);
  };

  return sentTo === null ? (
    <Form key="address" onSend={() => run(sendCode)}>
      <Field
        label="Email"
        type="email"
        autoComplete="email"
        required
        autoFocus
        value={email}
        onText={setEmail}
      />
      <ProblemNote problem={problem} />
      <Button type="submit" look="primary" isBusy={isBusy}>
        Email me a code
      </Button>
    </Form>
  ) : (
    <Form key="code" onSend={() => run(redeem)}>
      <p className="text-soft">
        If <strong className="font-medium text-ink">{sentTo}</strong> may use this askdb, a code is
        on its way there.
      </p>
      <Field
        label="6-digit code"
        inputMode="numeric"
        autoComplete="one-time-code"
        required
        autoFocus
        maxLength={20}
        value={code}
        onText={setCode}
      />
      <ProblemNote problem={problem} />
      <Button type="submit" look="primary" isBusy={isBusy}>
        Sign in
      </Button>
      <Button look="quiet" onClick={() => setSentTo(null)}>
        Get another code
      </Button>
    </Form>
  );
}

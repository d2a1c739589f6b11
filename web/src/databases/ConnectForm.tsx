import { Store } from "lucide-react";
import { useState } from "react";

import { useAction } from "../lib/hooks";
import { Button, Spinner } from "../ui/Button";
import { Choice, Field, Form } from "../ui/fields";
import { ProblemNote } from "../ui/Note";
import { connect, DEMO } from "./databases";
import { DetailFields, NO_DETAILS, urlOf } from "./DetailFields";

/** What is typed here holds a password, so the browser keeps none of it. */
export function ConnectForm({
  offersDemo,
  onConnected,
}: {
  offersDemo: boolean;
  onConnected?: () => void;
}) {
  const [way, setWay] = useState<"url" | "details">("url");
  const [url, setUrl] = useState("");
  const [details, setDetails] = useState(NO_DETAILS);
  const [name, setName] = useState("");
  const [progress, setProgress] = useState("");
  const { run, stop, isBusy, problem } = useAction();

  const start = (target: typeof DEMO) =>
    run((signal) => {
      setProgress("Connecting");
      return connect(target, setProgress, signal).then(onConnected);
    });

  return (
    <Form onSend={() => start({ database_url: way === "url" ? url : urlOf(details), name })}>
      <div className="flex items-center justify-between gap-3">
        <h2 className="font-semibold">Connect a database</h2>
        <Choice
          label="Connect by"
          options={{ url: "URL", details: "Form" }}
          value={way}
          onChoose={setWay}
        />
      </div>
      {way === "url" ? (
        <Field
          label="Database URL"
          required
          placeholder="postgresql://user:password@host/database"
          value={url}
          onText={setUrl}
        />
      ) : (
        <DetailFields details={details} onChange={setDetails} />
      )}
      <Field label="Name (optional)" maxLength={200} value={name} onText={setName} />
      <p className="text-xs text-soft">
        askdb only reads. An account that cannot write is safest all the same.
      </p>
      <ProblemNote problem={problem} />
      {isBusy ? (
        <div className="flex items-center gap-2">
          <p role="status" className="flex flex-1 items-center gap-2 text-soft">
            <Spinner />
            {progress}
          </p>
          <Button onClick={stop}>Cancel</Button>
        </div>
      ) : (
        <div className="flex flex-wrap gap-2">
          <Button type="submit" look="primary">
            Connect
          </Button>
          {offersDemo && (
            <Button icon={Store} onClick={() => start(DEMO)}>
              Try the demo shop
            </Button>
          )}
        </div>
      )}
    </Form>
  );
}

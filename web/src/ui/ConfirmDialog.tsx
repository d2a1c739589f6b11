import type { ReactNode } from "react";

import { useAction } from "../lib/hooks";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { ProblemNote } from "./Note";

interface Props {
  title: string;
  verb: string;
  onConfirm: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

/** Asks before something that cannot be undone. */
export function ConfirmDialog({ title, verb, onConfirm, onClose, children }: Props) {
  const { run, isBusy, problem } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <p className="text-soft">{children}</p>
      <ProblemNote problem={problem} />
      <div className="flex justify-end gap-2">
        <Button data-first onClick={onClose}>
          Cancel
        </Button>
        <Button look="danger" isBusy={isBusy} onClick={() => run(() => onConfirm().then(onClose))}>
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}

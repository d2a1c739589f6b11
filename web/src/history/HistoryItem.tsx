import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";

import type { ConversationSummary } from "../api/types";
import { useAction } from "../lib/hooks";
import { linkTo, route } from "../lib/route";
import { useStore } from "../lib/store";
import { Button, IconButton } from "../ui/Button";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Dialog } from "../ui/Dialog";
import { Field, Form } from "../ui/fields";
import { ProblemNote } from "../ui/Note";
import { deleteConversation, renameConversation } from "./history";

interface Props {
  conversation: ConversationSummary;
}

function RenameDialog({ conversation, onClose }: Props & { onClose: () => void }) {
  const [title, setTitle] = useState(conversation.title);
  const { run, isBusy, problem } = useAction();
  return (
    <Dialog title="Rename conversation" onClose={onClose}>
      <Form
        onSend={() => run(() => renameConversation(conversation.id, title.trim()).then(onClose))}
      >
        <Field
          label="Title"
          data-first
          required
          maxLength={200}
          value={title}
          onText={setTitle}
          onFocus={(event) => event.target.select()}
        />
        <ProblemNote problem={problem} />
        <Button type="submit" look="primary" isBusy={isBusy} className="self-end">
          Rename
        </Button>
      </Form>
    </Dialog>
  );
}

export function HistoryItem({ conversation }: Props) {
  const { id, title } = conversation;
  const isOpen = useStore(route) === id;
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const close = () => setDialog(undefined);

  return (
    <div
      className={`group flex items-center rounded-lg hover:bg-hover ${isOpen ? "bg-hover font-medium" : ""}`}
    >
      <a
        {...linkTo(id)}
        title={title}
        aria-current={isOpen ? "page" : undefined}
        className="min-w-0 flex-1 truncate rounded-lg px-2 py-2 text-[13px] -outline-offset-2"
      >
        {title}
      </a>
      <span className="flex overflow-hidden *:-outline-offset-2 pointer-fine:w-0 pointer-fine:group-hover:w-auto pointer-fine:group-has-focus-visible:w-auto">
        <IconButton label={`Rename “${title}”`} icon={Pencil} onClick={() => setDialog("rename")} />
        <IconButton label={`Delete “${title}”`} icon={Trash2} onClick={() => setDialog("delete")} />
      </span>
      {dialog === "rename" && <RenameDialog conversation={conversation} onClose={close} />}
      {dialog === "delete" && (
        <ConfirmDialog
          title="Delete this conversation?"
          verb="Delete"
          onConfirm={() => deleteConversation(id)}
          onClose={close}
        >
          “{title}” goes for good, with its answers and their stored rows.
        </ConfirmDialog>
      )}
    </div>
  );
}

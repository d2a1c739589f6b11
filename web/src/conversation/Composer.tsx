import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef } from "react";

import { isComposing } from "../lib/keys";
import { hasMouse } from "../lib/screen";
import { useStore } from "../lib/store";
import { Note, ProblemNote } from "../ui/Note";
import { draftOf } from "./drafts";

const ID = "question";
const MAX_QUESTION_BYTES = 20_000;

/** Not on a touch screen, where the keyboard would cover the answer. */
export function focusComposer() {
  if (hasMouse.get()) document.getElementById(ID)?.focus();
}

interface Props {
  id: string | null;
  placeholder: string;
  /** Absent while nothing can be asked. */
  onAsk?: (question: string) => void;
  /** Present while a question runs. */
  onStop?: () => void;
}

export function Composer({ id, placeholder, onAsk, onStop }: Props) {
  const box = useRef<HTMLTextAreaElement>(null);
  const draft = draftOf(id);
  const { text, problem } = useStore(draft);
  const isTooLong = new TextEncoder().encode(text).length > MAX_QUESTION_BYTES;
  const canSend = onAsk !== undefined && text.trim() !== "" && !isTooLong;

  const send = () => {
    if (!canSend) return;
    draft.set({ text: "" });
    onAsk(text.trim());
  };

  useEffect(focusComposer, []);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    element.style.height = "";
    if (text) element.style.height = `${element.scrollHeight}px`;
  }, [text]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    send();
  };
  return (
    <>
      <ProblemNote problem={problem} onRetry={send} />
      {isTooLong && <Note tone="error">A question may have 20,000 bytes. Shorten this one.</Note>}
      <div className="flex items-end gap-2 rounded-2xl border border-edge bg-card p-2 pl-4 shadow-sm -outline-offset-1 outline-accent has-[textarea:focus]:outline-2">
        <textarea
          ref={box}
          id={ID}
          rows={1}
          aria-label="Question"
          enterKeyHint="send"
          placeholder={placeholder}
          value={text}
          onChange={(event) => draft.set({ text: event.target.value, problem })}
          onKeyDown={onKeyDown}
          className="max-h-48 min-w-0 flex-1 resize-none py-1.5 text-base outline-none"
        />
        <button
          type="button"
          aria-label={onStop ? "Stop" : "Ask"}
          title={onStop ? "Stop" : "Ask"}
          disabled={!onStop && !canSend}
          // The second click of a double click would stop what the first one asked.
          onClick={(event) => event.detail < 2 && (onStop ?? send)()}
          className="grid size-9 shrink-0 place-items-center rounded-xl bg-accent text-on-accent disabled:bg-hover disabled:text-soft"
        >
          {onStop ? <Square className="size-3.5 fill-current" /> : <ArrowUp className="size-4.5" />}
        </button>
      </div>
    </>
  );
}

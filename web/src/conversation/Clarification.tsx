import { Check } from "lucide-react";

interface Props {
  question: string;
  options: string[];
  chosen?: string;
  /** Absent once the conversation has moved on. */
  onReply?: (reply: string) => void;
}

export function Clarification({ question, options, chosen, onReply }: Props) {
  return (
    <div className="flex flex-col gap-3">
      <p className="text-base leading-7 whitespace-pre-wrap">{question}</p>
      <div role="group" aria-label="Options" className="grid gap-2 empty:hidden sm:grid-cols-2">
        {options.map((option, index) => (
          <button
            key={index}
            type="button"
            disabled={!onReply}
            onClick={() => onReply?.(String(index + 1))}
            className={`flex items-start gap-3 rounded-xl border p-3 text-left enabled:border-edge enabled:bg-card enabled:hover:border-accent enabled:hover:bg-accent-wash ${option === chosen ? "border-accent" : "disabled:text-soft"}`}
          >
            <span className="grid size-5 shrink-0 place-items-center rounded-md bg-hover text-xs font-medium">
              {option === chosen ? (
                <Check role="img" aria-label="Chosen" className="size-3.5 text-accent" />
              ) : (
                index + 1
              )}
            </span>
            <span className="min-w-0">{option}</span>
          </button>
        ))}
      </div>
      {onReply && options.length > 0 && (
        <p className="text-[13px] text-soft">Choose one, or reply in your own words below.</p>
      )}
    </div>
  );
}

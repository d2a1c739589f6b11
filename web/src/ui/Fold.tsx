import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface Props {
  summary: ReactNode;
  startsOpen?: boolean;
  className?: string;
  children: ReactNode;
}

/** What it holds is not drawn, and loads nothing, until it is opened. */
export function Fold({ summary, startsOpen = false, className, children }: Props) {
  const [isOpen, setIsOpen] = useState(startsOpen);
  return (
    <details open={isOpen} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary
        className={`flex min-h-7 items-center gap-1.5 rounded-lg ${className ?? "w-fit pr-1.5 text-[13px] text-soft hover:text-ink"}`}
      >
        <ChevronRight className={`text-soft ${isOpen ? "rotate-90" : ""}`} />
        {summary}
      </summary>
      {isOpen && children}
    </details>
  );
}

import { Check, Copy, X } from "lucide-react";
import { useEffect, useState } from "react";

import { copy } from "../lib/takeAway";
import { IconButton } from "./Button";

const ICONS = { "": Copy, Copied: Check, "Could not copy": X };

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [outcome, setOutcome] = useState<keyof typeof ICONS>("");

  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(""), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);

  const run = () => {
    copy(text()).then(
      () => setOutcome("Copied"),
      () => setOutcome("Could not copy"),
    );
  };
  return (
    <span className="relative flex">
      <IconButton label={label} icon={ICONS[outcome]} onClick={run} />
      <span aria-live="polite" className="sr-only">
        {outcome}
      </span>
    </span>
  );
}

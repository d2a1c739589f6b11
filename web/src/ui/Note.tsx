import { CircleAlert, Info, type LucideIcon, RotateCw, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import type { Failure } from "../api/types";
import { sentence } from "../lib/words";
import { Button } from "./Button";

const TONES = {
  info: { icon: Info, box: "bg-hover/50", ink: "text-soft" },
  good: { icon: Info, box: "bg-accent-wash", ink: "text-accent" },
  warning: { icon: TriangleAlert, box: "bg-warn-wash", ink: "text-warn" },
  error: { icon: CircleAlert, box: "bg-bad-wash", ink: "text-bad" },
};

interface Props {
  tone?: keyof typeof TONES;
  icon?: LucideIcon;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Note({ tone = "info", icon, title, action, children }: Props) {
  const { box, ink } = TONES[tone];
  const Icon = icon ?? TONES[tone].icon;
  return (
    <div
      role={tone === "error" ? "alert" : "note"}
      className={`flex flex-wrap items-center gap-x-3 gap-y-2 rounded-lg px-3 py-2 ${box}`}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon className={`mt-0.5 ${ink}`} />
        <p className="min-w-0">
          {title && <strong className={`font-medium ${ink}`}>{title} </strong>}
          {children}
        </p>
      </div>
      {action}
    </div>
  );
}

export function RetryButton({ onClick }: { onClick: () => void }) {
  return (
    <Button icon={RotateCw} onClick={onClick}>
      Try again
    </Button>
  );
}

export function ProblemNote({
  problem,
  onRetry,
}: {
  problem?: Failure | null;
  onRetry?: () => void;
}) {
  if (!problem) return null;
  return (
    <Note
      tone="error"
      title={sentence(problem.message)}
      action={onRetry && <RetryButton onClick={onRetry} />}
    >
      {problem.hint}
    </Note>
  );
}

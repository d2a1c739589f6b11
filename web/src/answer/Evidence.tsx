import { ScanSearch } from "lucide-react";

import type { Answer, Figure } from "../api/types";
import { count } from "../lib/words";
import { describeSource } from "./sources";

/** The line under the prose that says where the figure in hand came from. It covers nothing. */
export function Evidence({ answer, figure }: { answer: Answer; figure?: Figure }) {
  const total = answer.figures?.length ?? 0;
  if (total === 0) return null;
  return (
    <div
      role="note"
      aria-label="Source of the figure"
      className="-mt-1 flex gap-2 text-[13px] leading-6 "
    >
      <ScanSearch className="mt-1 text-accent" />
      {figure ? (
        <p className="min-w-0">
          <strong className="mr-1 rounded bg-mark px-1.5 py-0.5 font-semibold">
            {figure.text}
          </strong>{" "}
          {describeSource(figure, answer.queries)}{" "}
          {figure.arithmetic && (
            <span className="ml-1 inline-block rounded bg-hover px-1.5 font-medium tabular-nums">
              {figure.arithmetic}
            </span>
          )}
        </p>
      ) : (
        <p className="text-soft">
          {count(total, "figure")} traced. Point at {total === 1 ? "it" : "one"} to see its source.
        </p>
      )}
    </div>
  );
}

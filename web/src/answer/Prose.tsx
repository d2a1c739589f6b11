import { Fragment } from "react";

import type { Answer, Figure } from "../api/types";
import { describeFigure } from "./sources";

interface Props {
  text: string;
  /** Absent while the text still streams. */
  answer?: Answer;
  pinned?: Figure;
  onPoint: (figure?: Figure) => void;
  onPin: (figure?: Figure) => void;
}

export function Prose({ text, answer, pinned, onPoint, onPin }: Props) {
  const figures = (answer?.figures ?? []).toSorted((one, other) => one.start - other.start);
  // The answer ends with its assumptions, which have their own place below.
  const rest = (answer?.assumptions ?? []).reduce(
    (remaining, assumption) => remaining.replace(` ${assumption}`, ""),
    text.slice(figures.at(-1)?.end),
  );

  return (
    <p data-prose className="text-base leading-7 whitespace-pre-wrap">
      {answer &&
        figures.map((figure, index) => (
          <Fragment key={index}>
            {text.slice(figures[index - 1]?.end, figure.start)}
            <button
              type="button"
              aria-pressed={figure === pinned}
              aria-description={describeFigure(figure, answer.queries)}
              onMouseEnter={() => onPoint(figure)}
              onMouseLeave={() => onPoint()}
              onFocus={() => onPoint(figure)}
              onBlur={() => onPoint()}
              onClick={() => onPin(figure === pinned ? undefined : figure)}
              onKeyDown={(event) => event.key === "Escape" && onPin()}
              className="-mx-0.5 rounded px-0.5 leading-6 font-semibold underline decoration-accent decoration-dotted decoration-[1.5px] underline-offset-4 -outline-offset-1 select-text hover:bg-mark focus-visible:bg-mark aria-pressed:bg-mark"
            >
              {figure.text}
            </button>
          </Fragment>
        ))}
      {rest}
    </p>
  );
}

import { useEffect, useState } from "react";

import { type Problem, toProblem } from "../api/problem";
import type { Chart } from "../api/types";
import { useLoad, useWidth } from "../lib/hooks";
import { isDark } from "../lib/screen";
import { useStore } from "../lib/store";
import { Button, Spinner } from "../ui/Button";
import { Note, ProblemNote } from "../ui/Note";
import type { Picture, Tip } from "./draw";
import { describeChart } from "./shape";

const loadLibrary = () => import("./draw");

function Tooltip({ tip, width }: { tip: Tip; width: number }) {
  const side = tip.x < width / 2 ? { left: tip.x + 12 } : { right: width - tip.x + 12 };
  return (
    <dl
      role="tooltip"
      style={{ top: tip.y, ...side }}
      className="pointer-events-none absolute z-10 grid -translate-y-1/2 grid-cols-[auto_auto] gap-x-3 rounded-lg border bg-card px-2.5 py-1.5 text-xs leading-5 shadow-lg"
    >
      {tip.fields.map(([name, value]) => (
        <div key={name} className="contents">
          <dt className="text-soft">{name}</dt>
          <dd className="text-right font-medium">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function ChartCanvas({
  chart,
  onDrawn,
}: {
  chart: Chart;
  onDrawn: (picture: Picture) => void;
}) {
  const [element, setElement] = useState<HTMLElement | null>(null);
  const [tip, setTip] = useState<Tip>();
  const [problem, setProblem] = useState<Problem>();
  const library = useLoad(loadLibrary);
  const draw = library.data?.draw;
  const width = useWidth(element);
  const dark = useStore(isDark);

  useEffect(() => {
    if (!draw || !element || width === 0) return;
    const drawn = draw(element, chart, { width, dark, onTip: setTip });
    drawn.then(
      (picture) => {
        onDrawn(picture);
        setProblem(undefined);
      },
      (error: unknown) => setProblem(toProblem(error)),
    );
    return () => void drawn.then((picture) => picture.dispose(), toProblem);
  }, [draw, element, chart, width, dark, onDrawn]);

  // A browser does not fetch a script again that once failed.
  if (library.problem) {
    return (
      <Note
        tone="error"
        title="Could not load the charts."
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        The connection failed, or askdb was updated.
      </Note>
    );
  }
  return (
    <div className="relative" onMouseLeave={() => setTip(undefined)}>
      <ProblemNote problem={problem} />
      {library.isLoading && (
        <p className="absolute inset-x-0 top-24 flex justify-center text-soft">
          <Spinner />
        </p>
      )}
      <div role="img" aria-label={describeChart(chart)}>
        <div ref={setElement} aria-hidden className="overflow-hidden" />
      </div>
      {tip && <Tooltip tip={tip} width={width} />}
    </div>
  );
}

import { ImageDown } from "lucide-react";
import { useState } from "react";

import type { ChartType } from "../api/types";
import { useAction } from "../lib/hooks";
import { download } from "../lib/takeAway";
import { Button } from "../ui/Button";
import { ProblemNote } from "../ui/Note";
import { ChartCanvas } from "./ChartCanvas";
import type { Picture } from "./draw";
import { chartHeight, TYPE_NAMES } from "./shape";
import type { Drawing } from "./useChart";

export function ChartPanel({
  drawing,
  name,
  isNear,
}: {
  drawing: Drawing;
  name: string;
  isNear: boolean;
}) {
  const { chart, type, isUnfit, setType, problem, reload } = drawing;
  const [picture, setPicture] = useState<Picture>();
  const saving = useAction();
  const [isHidden, setIsHidden] = useState(false);

  if (!chart && !problem) return null;
  const save = (format: "png" | "svg") =>
    saving.run(async () => {
      if (picture) download(await picture.toFile(format), name, format);
    });
  return (
    <div className="flex min-w-0 flex-col gap-1 p-1.5">
      <ProblemNote problem={problem ?? saving.problem} onRetry={problem && reload} />
      {chart && (
        <>
          <div className="flex items-center">
            <select
              aria-label="Chart type"
              value={isHidden ? "" : type}
              onChange={({ target: { value } }) => {
                setIsHidden(value === "");
                if (value) setType(value as ChartType);
              }}
              className="mr-auto field-sizing-content h-8 rounded-lg bg-card px-2 text-[13px] font-medium text-soft hover:bg-hover"
            >
              {Object.entries(TYPE_NAMES).map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
              <option value="">No chart</option>
            </select>
            {!isHidden &&
              (["png", "svg"] as const).map((format) => (
                <Button
                  key={format}
                  look="quiet"
                  icon={ImageDown}
                  aria-label={`Save as ${format.toUpperCase()}`}
                  disabled={!picture}
                  onClick={() => save(format)}
                >
                  {format.toUpperCase()}
                </Button>
              ))}
          </div>
          {isUnfit && !isHidden && (
            <p role="status" className="px-2.5 text-xs text-warn">
              These rows do not suit that type. This is a{" "}
              {TYPE_NAMES[chart.usermeta.type].toLowerCase()}.
            </p>
          )}
          <div hidden={isHidden} style={{ minHeight: chartHeight(chart) }} className="px-2">
            {isNear && !isHidden && <ChartCanvas chart={chart} onDrawn={setPicture} />}
          </div>
        </>
      )}
    </div>
  );
}

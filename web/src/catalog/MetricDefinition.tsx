import type { Metric } from "../api/types";

export function MetricDefinition({ metric }: { metric: Metric }) {
  const otherNames = [metric.display_name, ...metric.aliases].filter(Boolean);
  // A caution's readings only repeat it and the definition.
  const readings = metric.caution ? [] : metric.readings;
  return (
    <div className="flex flex-col gap-1.5 text-[13px]">
      <p>{metric.definition}</p>
      {metric.caution && <p className="text-warn">{metric.caution}</p>}
      {readings.map(({ label, definition }) => (
        <p key={label} className="text-soft">
          <span className="font-medium text-ink">{label}.</span> {definition}
        </p>
      ))}
      {otherNames.length > 0 && (
        <p className="text-xs text-soft">Also called {otherNames.join(", ")}</p>
      )}
    </div>
  );
}

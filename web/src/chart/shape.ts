// What the page must know of a chart before the library that draws it has arrived.
import type { Chart, ChartType } from "../api/types";

export const TYPE_NAMES: Record<ChartType, string> = {
  bar: "Bar chart",
  grouped_bar: "Grouped bar chart",
  line: "Line chart",
  area: "Area chart",
  pie: "Pie chart",
  scatter: "Scatter plot",
  histogram: "Histogram",
};

const USUAL_HEIGHT = 260;
const MAX_HEIGHT = 720;
const BAR_HEIGHT = 20;
const AXIS_HEIGHT = 50;

interface Parts {
  encoding?: { y?: { type?: string } };
  data?: { values?: unknown[] };
}

/** Bars that lie on their side each need room for a name. */
export function chartHeight(chart: Chart) {
  const { encoding, data } = chart as Parts;
  const bars = encoding?.y?.type === "nominal" ? (data?.values?.length ?? 0) : 0;
  return Math.min(MAX_HEIGHT, Math.max(USUAL_HEIGHT, bars * BAR_HEIGHT + AXIS_HEIGHT));
}

export function describeChart({ usermeta: { type, x, y } }: Chart) {
  return `${TYPE_NAMES[type]} of ${[y, x].filter(Boolean).join(" by ")}. The table has its values.`;
}

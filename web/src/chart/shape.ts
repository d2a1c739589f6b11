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

const LABEL_CHARACTER_WIDTH = 6;
const AXIS_WIDTH = 60;

interface Channel {
  type?: string;
  field?: string;
  axis?: object;
}

interface Parts {
  title?: string;
  encoding?: { x?: Channel; y?: Channel };
  data?: { values?: Record<string, unknown>[] };
}

/** Bars that lie on their side each need room for a name. */
export function chartHeight(chart: Chart) {
  const { encoding, data } = chart as Parts;
  const bars = encoding?.y?.type === "nominal" ? (data?.values?.length ?? 0) : 0;
  return Math.min(MAX_HEIGHT, Math.max(USUAL_HEIGHT, bars * BAR_HEIGHT + AXIS_HEIGHT));
}

/** The server lays a chart out for one width. In a narrower place, names tilt and titles wrap. */
export function fit(chart: Chart, width: number) {
  const { title, encoding, data } = chart as Parts;
  const x = encoding?.x;
  const isNamed = x?.type === "nominal" || x?.type === "ordinal";
  const names = new Set(isNamed ? data?.values?.map((point) => String(point[x.field ?? ""])) : []);
  const isCrowded = [...names].some(
    (name) => name.length * LABEL_CHARACTER_WIDTH > (width - AXIS_WIDTH) / names.size + 8,
  );
  return {
    ...chart,
    width,
    height: chartHeight(chart),
    autosize: { type: "fit", contains: "padding" },
    title: title && { text: title.split(/(?<=\.) /) },
    encoding: isCrowded
      ? { ...encoding, x: { ...x, axis: { ...x?.axis, labelAngle: -40 } } }
      : encoding,
  };
}

export function describeChart({ usermeta: { type, x, y } }: Chart) {
  return `${TYPE_NAMES[type]} of ${[y, x].filter(Boolean).join(" by ")}. The table has its values.`;
}

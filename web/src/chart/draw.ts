// The only file that imports Vega, so that the library is fetched with the first chart.
import { parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { compile, type Config, type TopLevelSpec } from "vega-lite";

import type { Chart } from "../api/types";
import { fit } from "./shape";

export interface Tip {
  x: number;
  y: number;
  fields: [name: string, value: string][];
}

export interface Picture {
  toFile: (format: "png" | "svg") => Promise<Blob>;
  dispose: () => void;
}

interface Options {
  width: number;
  dark: boolean;
  onTip: (tip?: Tip) => void;
}

const SERIES = {
  light: "#178a7f #e09a1f #5b6fd6 #d2604a #8a5cb8 #62a744 #3c9fd0 #c95c9b #8c7352 #7c8785",
  dark: "#4dbbac #eab04f #8798ee #ea8672 #b38cdc #8bc670 #6bbde6 #e387bb #b99f7c #a0a8a5",
};
const NARROW = 480;
const PNG_SCALE = 2;

function configFor({ width, dark }: Options): Config {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string) => style.getPropertyValue(`--color-${name}`);
  const category = SERIES[dark ? "dark" : "light"].split(" ");
  const words = {
    labelColor: colour("soft"),
    titleColor: colour("soft"),
    labelFontSize: 11,
    titleFontSize: 11,
    titleFontWeight: 500,
  } as const;
  return {
    font: "Inter, system-ui, sans-serif",
    background: colour("card"),
    view: { stroke: null },
    range: { category },
    mark: { color: category[0] },
    bar: { cornerRadiusEnd: 3 },
    point: { filled: true },
    arc: { stroke: colour("card") },
    scale: { barBandPaddingInner: 0.3 },
    title: { color: colour("warn"), fontSize: 11, fontWeight: 500, anchor: "start" },
    axis: {
      ...words,
      ticks: false,
      labelPadding: 6,
      titlePadding: 8,
      labelLimit: width / 3,
      gridColor: colour("line"),
      domainColor: colour("edge"),
    },
    axisQuantitative: { domain: false, tickCount: 5 },
    axisTemporal: { grid: false, tickCount: Math.floor(width / 90), labelSeparation: 12 },

    legend:
      width < NARROW ? { ...words, orient: "bottom", columns: 3, labelLimit: width / 4 } : words,
  };
}

async function toFile(view: View, format: "png" | "svg") {
  if (format === "svg") return new Blob([await view.toSVG()], { type: "image/svg+xml" });
  const canvas = await view.toCanvas(PNG_SCALE);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("the browser could not make the picture");
  return png;
}

export async function draw(
  container: HTMLElement,
  chart: Chart,
  options: Options,
): Promise<Picture> {
  const { spec } = compile(fit(chart, options.width) as unknown as TopLevelSpec, {
    config: configFor(options),
  });
  // The interpreter runs Vega's expressions, which the content security policy would not let it compile.
  const view = new View(parse(spec, undefined, { ast: true }), {
    expr: expressionInterpreter,
    renderer: "svg",
    container,
  });

  view.tooltip((_, event: MouseEvent, __, value: Record<string, string> | null) => {
    const { left, top } = container.getBoundingClientRect();
    options.onTip(
      value
        ? { x: event.clientX - left, y: event.clientY - top, fields: Object.entries(value) }
        : undefined,
    );
  });
  await view.runAsync();
  return { toFile: (format) => toFile(view, format), dispose: () => view.finalize() };
}

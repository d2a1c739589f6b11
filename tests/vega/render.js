// Reads a JSON list of Vega-Lite specs, and writes for each what Vega drew and complained of.
import { readFileSync } from "node:fs";
import * as vega from "vega";
import { compile } from "vega-lite";

function collect(item, role, found) {
  if (item.role === role && item.marktype !== "group") found.push(...item.items);
  else item.items?.forEach((child) => collect(child, role, found));
  return found;
}

async function render(spec) {
  const complaints = [];
  const logger = vega.logger(vega.Warn, undefined, (_method, _level, parts) =>
    complaints.push([...parts].join(" ")),
  );
  try {
    const runtime = vega.parse(compile(spec, { logger }).spec);
    const view = new vega.View(runtime, { renderer: "none", logger });
    const svg = await view.toSVG();
    const root = view.scenegraph().root;
    const marks = collect(root, "mark", []).length;
    const labels = collect(root, "axis-label", []).map((label) => label.text);
    return { complaints, marks, labels, svg };
  } catch (error) {
    return { complaints: [String(error)] };
  }
}

const specs = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(await Promise.all(specs.map(render))));

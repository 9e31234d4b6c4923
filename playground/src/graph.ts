// Draws a control-flow graph that the worker has laid out.
import { svgElement } from "./dom.ts";
import { LINE_HEIGHT, PADDING } from "./graph-metrics.ts";
import type { Arrow, Box, Graph } from "./worker/graph.ts";

function drawBox({ x, y, width, height, lines }: Box): SVGElement {
  return svgElement(
    "g",
    { class: "block", transform: `translate(${x - width / 2} ${y - height / 2})` },
    svgElement("rect", { width, height, rx: 7 }),
    ...lines.map((line, i) => svgElement("text", { x: PADDING, y: PADDING + (i + 0.75) * LINE_HEIGHT }, line)),
  );
}

/** A curve from midpoint to midpoint, which the points in between only steer. */
function drawArrow({ points, kind }: Arrow): SVGElement {
  const [first, ...rest] = points;
  const curves = rest.slice(0, -1).map(({ x, y }, i) => {
    const next = rest[i + 1];
    const end = i === rest.length - 2 ? next : { x: (x + next.x) / 2, y: (y + next.y) / 2 };
    return `Q${x} ${y} ${end.x} ${end.y}`;
  });
  const d = `M${first.x} ${first.y}${curves.join("")}`;
  return svgElement("path", { class: `edge ${kind}`, d, "marker-end": "url(#head)" });
}

export function drawGraph({ name, width, height, boxes, arrows }: Graph): SVGElement {
  const head = svgElement(
    "marker",
    { id: "head", markerWidth: 6, markerHeight: 6, refX: 5.5, refY: 3, orient: "auto" },
    svgElement("path", { d: "M0 0L6 3L0 6z" }),
  );
  const attributes = { width, height, role: "img", "aria-label": `The control flow of ${name}` };
  return svgElement("svg", attributes, head, ...arrows.map(drawArrow), ...boxes.map(drawBox));
}

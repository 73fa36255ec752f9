// Draws a flow graph. It is loaded when the tab is first chosen.

import dagre from "@dagrejs/dagre";
import type { Graph } from "./protocol";

// In pixels, at the size of the drawing's font.
const [CHARACTER, LINE, PADDING] = [7.85, 18, 8];

/** The drawing grows with the page's type. */
const PIXELS_PER_REM = 14;

interface Point {
  x: number;
  y: number;
}

function shape(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** A line through the first and the last point, with the corners between rounded off. */
function curve(points: Point[]): string {
  const bend = (point: Point, index: number) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${point.x} ${point.y}`;
    return `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}`;
  };
  return points.map(bend).join("");
}

export function draw({ blocks, edges }: Graph): SVGElement {
  const layout = new dagre.graphlib.Graph({ multigraph: true });
  layout.setGraph({ ranksep: 36, nodesep: 24, marginx: 12, marginy: 12 });
  blocks.forEach((lines, index) => {
    const longest = lines.reduce((most, line) => Math.max(most, line.length), 0);
    layout.setNode(`${index}`, { width: longest * CHARACTER + 2 * PADDING, height: lines.length * LINE + PADDING });
  });
  edges.forEach(({ from, to, label }, index) => {
    layout.setEdge(`${from}`, `${to}`, { label, width: label.length * CHARACTER, height: LINE }, `${index}`);
  });
  dagre.layout(layout);

  const arrow = { id: "arrow", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto" };
  const { width = 0, height = 0 } = layout.graph();
  const drawing = shape("svg", { width: `${width / PIXELS_PER_REM}rem`, viewBox: `0 0 ${width} ${height}` });
  drawing.append(shape("marker", arrow, shape("path", { d: "M0 0L8 4L0 8z" })));
  for (const edge of layout.edges()) {
    const { points, label, x = 0, y = 0 } = layout.edge(edge);
    drawing.append(shape("path", { class: "edge", d: curve(points), "marker-end": "url(#arrow)" }));
    drawing.append(shape("text", { class: "verdict", x, y, "text-anchor": "middle" }, label));
  }
  blocks.forEach((lines, index) => {
    const { x, y, width, height } = layout.node(`${index}`);
    const block = shape("g", { transform: `translate(${x - width / 2} ${y - height / 2})` });
    block.append(shape("rect", { width, height, rx: 5 }));
    for (const [row, line] of lines.entries()) {
      const band = { class: "band", x: 1, y: row * LINE + PADDING / 2, width: width - 2, height: LINE };
      block.append(shape("rect", { ...band, "data-offset": Number.parseInt(line, 10) }));
      block.append(shape("text", { x: PADDING, y: (row + 1) * LINE }, line));
    }
    drawing.append(block);
  });
  return drawing;
}

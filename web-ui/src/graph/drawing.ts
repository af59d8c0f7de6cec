import { h, type ComponentChild } from "preact";
import type { Point } from "./camera";

/** A graph as inert shapes, with its size in the SVG's own units. */
export interface Drawing {
  width: number;
  height: number;
  shapes: ComponentChild[];
  /** By node id. */
  centres: Map<string, Point>;
  /** The centre of the topmost node. */
  start: Point;
}

const ELEMENTS = new Set(["g", "path", "polygon", "polyline", "ellipse", "text", "tspan"]);

/** Geometry and type only. Colours come from the style sheet. */
const ATTRIBUTES = new Set([
  ...["class", "transform", "d", "points", "x", "y", "cx", "cy", "rx", "ry", "stroke-dasharray"],
  ...["text-anchor", "font-family", "font-size", "font-style", "font-weight"],
]);

/** Copies from Graphviz's SVG only what is known to run nothing and to load nothing. */
export function readDrawing(svg: string): Drawing {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
  const root = parsed.documentElement;
  if (!(root instanceof SVGSVGElement) || parsed.querySelector("parsererror")) {
    throw new Error("Graphviz's drawing is not well-formed.");
  }
  const { width, height } = root.viewBox.baseVal;
  const centres = new Map<string, Point>();
  const { e: left = 0, f: top = 0 } =
    root.querySelector("g")?.transform.baseVal.consolidate()?.matrix ?? {};
  for (const node of root.querySelectorAll(".node")) {
    const { x, y } = centreOf(node);
    centres.set(node.id, { x: x + left, y: y + top });
  }
  const [start = { x: 0, y: 0 }] = [...centres.values()].sort((one, other) => one.y - other.y);
  return { width, height, shapes: [...root.children].map(copy), centres, start };
}

function centreOf(node: Element): Point {
  const points = [
    ...(node.querySelector("path")?.getAttribute("d") ?? "").matchAll(/(-?[\d.]+),(-?[\d.]+)/g),
  ];
  const middle = (axis: number): number => {
    const values = points.map((point) => Number(point[axis]));
    return (Math.min(...values) + Math.max(...values)) / 2;
  };
  return { x: middle(1), y: middle(2) };
}

function copy(node: Node): ComponentChild {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element)) return null;

  const children = [...node.childNodes].map(copy);
  // Graphviz writes a tooltip as a link. Its own <title> elements hold only internal names.
  if (node.localName === "a") {
    return h("g", null, h("title", null, node.getAttribute("xlink:title")), children);
  }
  if (!ELEMENTS.has(node.localName)) return null;

  const attributes = [...node.attributes]
    .filter(({ name }) => ATTRIBUTES.has(name))
    .map(({ name, value }) => [name, value] as const);
  const id = node.matches(".node") ? node.id : undefined;
  return h(node.localName, { ...Object.fromEntries(attributes), "data-id": id }, children);
}

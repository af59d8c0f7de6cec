import { h, type ComponentChild } from "preact";
import type { GraphLabel, GraphLabels } from "../protocol";
import type { Box } from "./camera";

/** A graph that has been laid out, with its size in the SVG's own units. */
export interface Drawing {
  width: number;
  height: number;
  root: SVGSVGElement;
  /** By node id. */
  boxes: Map<string, Box>;
}

const ELEMENTS = new Set(["g", "path", "polygon", "polyline", "ellipse", "text", "tspan"]);

/** Geometry and type only. Colours come from the style sheet. */
const ATTRIBUTES = new Set([
  ...["class", "transform", "d", "points", "x", "y", "cx", "cy", "rx", "ry", "stroke-dasharray"],
  ...["text-anchor", "font-family", "font-size", "font-style", "font-weight"],
]);

export function readDrawing(svg: string): Drawing {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
  const root = parsed.documentElement;
  if (!(root instanceof SVGSVGElement) || parsed.querySelector("parsererror")) {
    throw new Error("Graphviz's drawing is not well-formed.");
  }
  const { width, height } = root.viewBox.baseVal;
  const boxes = new Map<string, Box>();
  const { e: left = 0, f: top = 0 } =
    root.querySelector("g")?.transform.baseVal.consolidate()?.matrix ?? {};
  for (const node of root.querySelectorAll(".node")) {
    const box = boxOf(node);
    boxes.set(node.id, { ...box, x: box.x + left, y: box.y + top });
  }
  return { width, height, root, boxes };
}

/**
 * Copies from Graphviz's SVG only what is known to run nothing and to load nothing. With `labels`
 * it copies only the shapes that those name, and gives them that text.
 */
export function shapesOf({ root }: Drawing, labels?: GraphLabels): ComponentChild[] {
  function copy(node: Node, outerLabel?: GraphLabel): ComponentChild {
    if (node instanceof Text) return node.data;
    if (!(node instanceof Element)) return null;

    const isShape = node.matches(".node, .edge, .cluster");
    const label = isShape ? labels?.[node.id] : outerLabel;
    if (isShape && labels && !label) return null;
    if (label && node.localName === "text") return relabelled(node, label);

    const children = [...node.childNodes].map((child) => copy(child, label));
    // Graphviz writes a tooltip as a link. Its own <title> elements hold only internal names.
    if (node.localName === "a") {
      const tooltip = label?.tooltip ?? node.getAttribute("xlink:title");
      return h("g", null, h("title", null, tooltip), children);
    }
    if (!ELEMENTS.has(node.localName)) return null;

    const attributes = attributesOf(node);
    if (node.matches(".node")) {
      attributes["data-id"] = node.id;
      if (label?.classes) attributes.class = `node ${label.classes}`;
    }
    return h(node.localName, attributes, children);
  }
  return [...root.children].map((child) => copy(child));
}

/** A label with fewer lines than there is room for is centred. */
function relabelled(text: Element, { lines }: GraphLabel): ComponentChild {
  const rows = [...(text.parentElement?.querySelectorAll("text") ?? [])];
  const line = lines[rows.findIndex((row) => row === text)];
  if (line === undefined) return null;
  const yOf = (row: Element | undefined): number => Number(row?.getAttribute("y"));
  const y = yOf(text) + (yOf(rows.at(-1)) - yOf(rows[lines.length - 1])) / 2;
  const indent = text.closest(".edge") ? " " : "";
  return h("text", { ...attributesOf(text), y }, indent + line);
}

function attributesOf(element: Element): Record<string, string> {
  return Object.fromEntries(
    [...element.attributes]
      .filter(({ name }) => ATTRIBUTES.has(name))
      .map(({ name, value }) => [name, value]),
  );
}

function boxOf(node: Element): Box {
  const points = [
    ...(node.querySelector("path")?.getAttribute("d") ?? "").matchAll(/(-?[\d.]+),(-?[\d.]+)/g),
  ];
  const xs = points.map((point) => Number(point[1]));
  const ys = points.map((point) => Number(point[2]));
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

import { h, type ComponentChild } from "preact";

/** A graph as inert shapes, with its size in the SVG's own units. */
export interface Drawing {
  width: number;
  height: number;
  shapes: ComponentChild[];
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
  return { width, height, shapes: [...root.children].map(copy) };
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
  return h(node.localName, Object.fromEntries(attributes), children);
}

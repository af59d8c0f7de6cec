import "./Canvas.css";

import type { JSX, TargetedPointerEvent, TargetedWheelEvent } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import { useSize } from "../hooks/useSize";
import { IconButton } from "../Icon";
import type { Graph } from "../protocol";
import { centredOn, fitted, isInView, panned, toScreen, zoomed, type Point } from "./camera";
import { useCamera, type CameraTarget } from "./useCamera";

const ZOOM_PER_CLICK = 1.3;
const PAN_PER_KEY = 80;
/** A press that moves farther is a drag. */
const MAX_CLICK_PIXELS = 4;

interface CanvasProps extends CameraTarget {
  nodes: Graph["nodes"];
  selected: string[];
  onActivate: (id: string) => void;
}

/** Shows a drawing to pan and zoom. */
export function Canvas({ nodes, selected, onActivate, ...target }: CanvasProps): JSX.Element {
  const { drawing } = target;
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<SVGGElement>(null);
  const screen = useSize(frame);

  useLayoutEffect(() => {
    for (const element of content.current?.querySelectorAll(".node") ?? []) {
      const id = idOf(element) ?? "";
      element.setAttribute("aria-current", String(selected.includes(id)));
      if (nodes[id]?.opens) element.setAttribute("tabindex", "0");
    }
  }, [nodes, selected]);

  const [camera, move] = useCamera(target, screen);
  const pan = (x: number, y: number): void => move((now) => panned(now, { x, y }));
  const zoom = (factor: number, pivot = { x: screen.width / 2, y: screen.height / 2 }): void =>
    move((now) => zoomed(now, factor, pivot));

  const zoomIn = (): void => zoom(ZOOM_PER_CLICK);
  const zoomOut = (): void => zoom(1 / ZOOM_PER_CLICK);
  const fit = (): void => move(() => fitted(drawing, screen));
  useKeys({
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    f: fit,
    h: () => pan(PAN_PER_KEY, 0),
    j: () => pan(0, -PAN_PER_KEY),
    k: () => pan(0, PAN_PER_KEY),
    l: () => pan(-PAN_PER_KEY, 0),
  });

  function onWheel(event: TargetedWheelEvent<SVGSVGElement>): void {
    event.preventDefault();
    const { deltaX, deltaY } = event;
    // A pinch on a touchpad also arrives as Ctrl and the wheel, in much smaller steps.
    if (event.ctrlKey || event.metaKey) {
      const { left, top } = event.currentTarget.getBoundingClientRect();
      const clicks = -Math.sign(deltaY) * Math.min(Math.abs(deltaY) / 25, 1);
      zoom(ZOOM_PER_CLICK ** clicks, { x: event.clientX - left, y: event.clientY - top });
    } else if (event.shiftKey && deltaX === 0) {
      pan(-deltaY, 0);
    } else {
      pan(-deltaX, -deltaY);
    }
  }

  const lastPointer = useRef<Point>({ x: 0, y: 0 });
  const press = useRef<Point & { id: string | null }>({ x: 0, y: 0, id: null });
  function onPointerDown(event: TargetedPointerEvent<SVGSVGElement>): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    lastPointer.current = { x: event.clientX, y: event.clientY };
    press.current = { ...lastPointer.current, id: idOf(event.target) };
  }
  function onPointerMove(event: TargetedPointerEvent<SVGSVGElement>): void {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    pan(event.clientX - lastPointer.current.x, event.clientY - lastPointer.current.y);
    lastPointer.current = { x: event.clientX, y: event.clientY };
  }
  function onClick({ clientX, clientY }: MouseEvent): void {
    const { x, y, id } = press.current;
    if (id !== null && Math.hypot(clientX - x, clientY - y) < MAX_CLICK_PIXELS) onActivate(id);
  }

  function onKeyUp({ key, target }: KeyboardEvent): void {
    const id = idOf(target);
    const centre = drawing.centres.get(id ?? "");
    if (id === null || !centre) return;
    if (key === "Enter") onActivate(id);
    else if (key === "Tab" && !isInView(toScreen(camera, centre), screen)) {
      move((now) => centredOn(now, centre, screen));
    }
  }

  // Preact skips an element that it has seen before, so moving the camera sets one attribute.
  const shapes = useMemo(
    () => (
      <g key={drawing} ref={content}>
        {drawing.shapes}
      </g>
    ),
    [drawing],
  );
  return (
    <div ref={frame} class="canvas">
      <svg
        role="img"
        aria-label="Graph"
        onWheel={onWheel}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onClick={onClick}
        onKeyUp={onKeyUp}
      >
        <g transform={`translate(${camera.x} ${camera.y}) scale(${camera.scale})`}>{shapes}</g>
      </svg>
      <div class="zoom">
        <IconButton icon="minus" label="Zoom out" shortcut="-" onClick={zoomOut} />
        <span>{Math.round(camera.scale * 100)}%</span>
        <IconButton icon="plus" label="Zoom in" shortcut="+" onClick={zoomIn} />
        <IconButton icon="fit" label="Fit" shortcut="f" onClick={fit} />
      </div>
    </div>
  );
}

function idOf(target: EventTarget | null): string | null {
  return target instanceof Element
    ? (target.closest(".node")?.getAttribute("data-id") ?? null)
    : null;
}

import "./Canvas.css";

import type { JSX, TargetedPointerEvent, TargetedWheelEvent } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import { useSize } from "../hooks/useSize";
import { IconButton } from "../Icon";
import { fitted, opening, panned, zoomed, type Camera, type Point } from "./camera";
import type { Drawing } from "./drawing";

const ZOOM_PER_CLICK = 1.3;
const PAN_PER_KEY = 80;

/** Shows a drawing to pan and zoom. Once moved, the view holds when the drawing is replaced. */
export function Canvas({ drawing }: { drawing: Drawing }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<SVGGElement>(null);
  const screen = useSize(frame);

  const [start, setStart] = useState<Point>({ x: 0, y: 0 });
  useLayoutEffect(() => {
    if (content.current) setStart(centreOfTopNode(content.current));
  }, [drawing]);

  const [moved, setMoved] = useState<Camera | null>(null);
  const camera = moved ?? opening(drawing, screen, start);
  const pan = (x: number, y: number): void => setMoved((now) => panned(now ?? camera, { x, y }));
  const zoom = (factor: number, pivot = { x: screen.width / 2, y: screen.height / 2 }): void =>
    setMoved((now) => zoomed(now ?? camera, factor, pivot));

  const zoomIn = (): void => zoom(ZOOM_PER_CLICK);
  const zoomOut = (): void => zoom(1 / ZOOM_PER_CLICK);
  const fit = (): void => setMoved(fitted(drawing, screen));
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

  const grip = useRef<Point>({ x: 0, y: 0 });
  function onPointerDown(event: TargetedPointerEvent<SVGSVGElement>): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    grip.current = { x: event.clientX, y: event.clientY };
  }
  function onPointerMove(event: TargetedPointerEvent<SVGSVGElement>): void {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    pan(event.clientX - grip.current.x, event.clientY - grip.current.y);
    grip.current = { x: event.clientX, y: event.clientY };
  }

  // Preact skips an element that it has seen before, so moving the camera sets one attribute.
  const shapes = useMemo(() => <g ref={content}>{drawing.shapes}</g>, [drawing]);
  return (
    <div ref={frame} class="canvas">
      <svg
        role="img"
        aria-label="Graph"
        onWheel={onWheel}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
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

/** In the drawing's units. */
function centreOfTopNode(content: SVGGElement): Point {
  const boxes = [...content.querySelectorAll(".node")].map((node) => node.getBoundingClientRect());
  const [top] = boxes.sort((left, right) => left.top - right.top);
  if (!top) return { x: 0, y: 0 };
  const centre = new DOMPoint(top.x + top.width / 2, top.y + top.height / 2);
  return centre.matrixTransform(content.getScreenCTM()?.inverse());
}

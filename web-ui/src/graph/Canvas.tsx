import "./Canvas.css";

import type { ComponentChild, JSX, TargetedPointerEvent, TargetedWheelEvent } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useSize, type Size } from "../hooks/useSize";
import { IconButton } from "../Icon";
import type { GraphSide } from "../protocol";
import type { Point } from "./camera";
import { ZOOM_PER_CLICK, type CameraControls } from "./useCamera";

/** A press that moves farther is a drag. */
const MAX_CLICK_PIXELS = 4;

interface CanvasProps {
  shapes: ComponentChild[];
  nodes: GraphSide["nodes"];
  camera: CameraControls;
  selected: string[];
  /** The node that stands where the last group was opened. */
  lastOpened: string | undefined;
  onActivate: (id: string) => void;
  onResize: (size: Size) => void;
}

/** Shows a drawing to pan and zoom. */
export function Canvas(props: CanvasProps): JSX.Element {
  const { shapes, nodes, camera, selected, lastOpened, onActivate, onResize } = props;
  const { pan, zoom, zoomIn, zoomOut, fit } = camera;
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<SVGGElement>(null);
  const screen = useSize(frame);
  useLayoutEffect(() => {
    if (screen.width > 0) onResize(screen);
  }, [screen, onResize]);

  // New shapes replace the element that has the keyboard's focus, so this is read before they do.
  const focused = frame.current?.contains(document.activeElement)
    ? idOf(document.activeElement)
    : null;
  useLayoutEffect(() => {
    const heir = focused === null || focused in nodes ? focused : lastOpened;
    for (const element of content.current?.querySelectorAll<SVGGElement>(".node") ?? []) {
      const id = idOf(element) ?? "";
      element.setAttribute("aria-current", String(selected.includes(id)));
      if (nodes[id]?.opens) element.setAttribute("tabindex", "0");
      else if (id === heir) element.setAttribute("tabindex", "-1");
      if (id === heir) element.focus({ preventScroll: true });
    }
  }, [nodes, selected, focused, lastOpened]);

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
    if (id === null) return;
    if (key === "Enter") onActivate(id);
    else if (key === "Tab") camera.show(id);
  }

  // Preact skips an element that it has seen before, so moving the camera sets one attribute.
  const drawn = useMemo(
    () => (
      <g key={shapes} ref={content}>
        {shapes}
      </g>
    ),
    [shapes],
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
        <g transform={`translate(${camera.x} ${camera.y}) scale(${camera.scale})`}>{drawn}</g>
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

import { useRef, useState } from "preact/hooks";
import { useKeys } from "../hooks/useKeys";
import type { Size } from "../hooks/useSize";
import {
  centreOf,
  fitted,
  initialCamera,
  isInView,
  panned,
  showing,
  toScreen,
  zoomed,
} from "./camera";
import type { Box, Camera, Point } from "./camera";
import type { Drawing } from "./drawing";

export const ZOOM_PER_CLICK = 1.3;
const PAN_PER_KEY = 80;

interface CameraTarget {
  drawing: Drawing;
  /** Equal for two drawings of the same thing, such as before and after an edit. */
  identity: string;
  /** The id of the node that the user cares about. */
  focus: string | undefined;
  /** The ids of the nodes to open on, if there is no focus. */
  changed: string[];
  /** If a node has just been opened: its id in the last drawing, and that of its replacement. */
  pivot: [before: string, after: string] | undefined;
}

interface CameraState {
  target: CameraTarget;
  screen: Size;
  camera: Camera;
  /** Null until the camera is moved. Until then it fits the drawing to the screen. */
  moved: Camera | null;
}

export interface CameraControls extends Camera {
  pan: (x: number, y: number) => void;
  zoom: (factor: number, pivot: Point) => void;
  zoomIn: () => void;
  zoomOut: () => void;
  fit: () => void;
  /** Brings a node into view. */
  show: (id: string) => void;
}

/** When the drawing is replaced, the node in focus stays at its spot on the screen. */
export function useCamera(target: CameraTarget, screen: Size): CameraControls {
  const { drawing } = target;
  const [, redraw] = useState({});
  const last = useRef<CameraState | null>(null);
  const moved = last.current && follow(last.current, target, screen);
  const camera = moved ?? initialCamera(drawing, screen, boxesToOpenOn(target));
  const current = (last.current = { target, screen, moved, camera });

  function move(change: (camera: Camera) => Camera): void {
    const latest = last.current ?? current;
    latest.camera = latest.moved = change(latest.camera);
    redraw({});
  }
  const pan = (x: number, y: number): void => move((now) => panned(now, { x, y }));
  const zoom = (factor: number, pivot: Point): void => move((now) => zoomed(now, factor, pivot));
  const middle = centreOf({ x: 0, y: 0, ...screen });
  const zoomIn = (): void => zoom(ZOOM_PER_CLICK, middle);
  const zoomOut = (): void => zoom(1 / ZOOM_PER_CLICK, middle);
  const fit = (): void => move(() => fitted(drawing, screen));
  function show(id: string): void {
    const centre = centreOfNode(drawing, id);
    if (centre) move((now) => showing(now, centre, screen));
  }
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
  return { ...camera, pan, zoom, zoomIn, zoomOut, fit, show };
}

function boxesToOpenOn({ drawing: { boxes }, focus, changed }: CameraTarget): Box[] {
  const wanted = (focus === undefined ? changed : [focus]).flatMap((id) => boxes.get(id) ?? []);
  if (wanted.length > 0) return wanted;
  return [...boxes.values()].sort((one, other) => one.y - other.y).slice(0, 1);
}

function centreOfNode({ boxes }: Drawing, id = ""): Point | undefined {
  const box = boxes.get(id);
  return box && centreOf(box);
}

function follow(last: CameraState, target: CameraTarget, screen: Size): Camera | null {
  const { camera } = last;
  const focus = centreOfNode(target.drawing, target.focus);
  if (target.drawing === last.target.drawing) {
    const isResized = screen.width !== last.screen.width || screen.height !== last.screen.height;
    if (!focus || (target.focus === last.target.focus && !(isResized && last.moved)))
      return last.moved;
    return showing(camera, focus, screen);
  }

  const pivot = String(target.pivot) === String(last.target.pivot) ? undefined : target.pivot;
  const [before, after] = pivot ?? [last.target.focus, target.focus];
  const from = centreOfNode(last.target.drawing, before);
  const to = centreOfNode(target.drawing, after);
  if (from && to && isInView(toScreen(camera, from), screen)) {
    return panned(camera, { x: (from.x - to.x) * camera.scale, y: (from.y - to.y) * camera.scale });
  }
  return target.identity === last.target.identity && !pivot ? last.moved : null;
}

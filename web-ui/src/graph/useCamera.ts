import { useRef, useState } from "preact/hooks";
import type { Size } from "../hooks/useSize";
import { centredOn, isInView, initialCamera, panned, toScreen, type Camera } from "./camera";
import type { Drawing } from "./drawing";

export interface CameraTarget {
  drawing: Drawing;
  /** Equal for two drawings of the same thing, such as before and after an edit. */
  identity: string;
  /** The id of the node that the user cares about. */
  focus: string | undefined;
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

export type MoveCamera = (move: (camera: Camera) => Camera) => void;

/** When the drawing is replaced, the node in focus stays at its spot on the screen. */
export function useCamera(target: CameraTarget, screen: Size): [Camera, MoveCamera] {
  const [, redraw] = useState({});
  const last = useRef<CameraState | null>(null);
  const moved = last.current && follow(last.current, target, screen);
  const start = target.drawing.centres.get(target.focus ?? "") ?? target.drawing.start;
  const camera = moved ?? initialCamera(target.drawing, screen, start);
  const current = (last.current = { target, screen, moved, camera });

  const move: MoveCamera = (change) => {
    const latest = last.current ?? current;
    latest.camera = latest.moved = change(latest.camera);
    redraw({});
  };
  return [camera, move];
}

function follow(last: CameraState, target: CameraTarget, screen: Size): Camera | null {
  const { camera } = last;
  const focus = target.drawing.centres.get(target.focus ?? "");
  if (target.drawing === last.target.drawing) {
    const isResized = screen.width !== last.screen.width || screen.height !== last.screen.height;
    if (!focus || (target.focus === last.target.focus && !(isResized && last.moved)))
      return last.moved;
    return isInView(toScreen(camera, focus), screen) ? camera : centredOn(camera, focus, screen);
  }

  const pivot = String(target.pivot) === String(last.target.pivot) ? undefined : target.pivot;
  const [before = "", after = ""] = pivot ?? [last.target.focus, target.focus];
  const from = last.target.drawing.centres.get(before);
  const to = target.drawing.centres.get(after);
  if (from && to && isInView(toScreen(camera, from), screen)) {
    return panned(camera, { x: (from.x - to.x) * camera.scale, y: (from.y - to.y) * camera.scale });
  }
  return target.identity === last.target.identity && !pivot ? last.moved : null;
}

import { useRef, useState } from "preact/hooks";
import type { Size } from "../hooks/useSize";
import { centredOn, isInView, opening, panned, toScreen, type Camera } from "./camera";
import type { Drawing } from "./drawing";

export interface Shot {
  drawing: Drawing;
  /** Equal for two drawings of the same thing, such as before and after an edit. */
  scene: string;
  /** The id of the node that the reader cares about. */
  focus: string | undefined;
  /** If a node has just been opened: the ids of one in the last drawing, and of its heir. */
  pivot: [before: string, after: string] | undefined;
}

interface Take {
  shot: Shot;
  screen: Size;
  camera: Camera;
  /** Null while the camera is left to show the drawing as best it can. */
  moved: Camera | null;
}

export type MoveCamera = (move: (camera: Camera) => Camera) => void;

/** When the drawing is replaced, the node in focus stays at its spot on the screen. */
export function useCamera(shot: Shot, screen: Size): [Camera, MoveCamera] {
  const [, redraw] = useState({});
  const last = useRef<Take | null>(null);
  const moved = last.current && follow(last.current, shot, screen);
  const start = shot.drawing.centres.get(shot.focus ?? "") ?? shot.drawing.start;
  const camera = moved ?? opening(shot.drawing, screen, start);
  const current = (last.current = { shot, screen, moved, camera });

  const move: MoveCamera = (change) => {
    const latest = last.current ?? current;
    latest.camera = latest.moved = change(latest.camera);
    redraw({});
  };
  return [camera, move];
}

function follow(last: Take, shot: Shot, screen: Size): Camera | null {
  const { camera } = last;
  const focus = shot.drawing.centres.get(shot.focus ?? "");
  if (shot.drawing === last.shot.drawing) {
    const isResized = screen.width !== last.screen.width || screen.height !== last.screen.height;
    if (!focus || (shot.focus === last.shot.focus && !(isResized && last.moved))) return last.moved;
    return isInView(toScreen(camera, focus), screen) ? camera : centredOn(camera, focus, screen);
  }

  const pivot = String(shot.pivot) === String(last.shot.pivot) ? undefined : shot.pivot;
  const [before = "", after = ""] = pivot ?? [last.shot.focus, shot.focus];
  const from = last.shot.drawing.centres.get(before);
  const to = shot.drawing.centres.get(after);
  if (from && to && isInView(toScreen(camera, from), screen)) {
    return panned(camera, { x: (from.x - to.x) * camera.scale, y: (from.y - to.y) * camera.scale });
  }
  return shot.scene === last.shot.scene && !pivot ? last.moved : null;
}

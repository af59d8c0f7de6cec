import type { Size } from "../hooks/useSize";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point, Size {}

/** Where the drawing's top left corner is on the screen, and how much it is magnified. */
export interface Camera extends Point {
  scale: number;
}

const MARGIN = 16;
const SMALLEST_SCALE = 0.02;
const SMALLEST_READABLE_SCALE = 0.65;
const LARGEST_FITTED_SCALE = 1.4;
const LARGEST_SCALE = 4;

/** Shows the whole drawing. */
export function fitted(drawing: Size, screen: Size): Camera {
  const scale = clamp(scaleToFit(drawing, screen), SMALLEST_SCALE, LARGEST_FITTED_SCALE);
  return {
    x: (screen.width - drawing.width * scale) / 2,
    y: (screen.height - drawing.height * scale) / 2,
    scale,
  };
}

/**
 * Shows the whole drawing if its text can then be read. Otherwise it shows the topmost of `wanted`,
 * and as many of the others as can be read beside that.
 */
export function initialCamera(drawing: Size, screen: Size, wanted: Box[]): Camera {
  const whole = fitted(drawing, screen);
  if (whole.scale >= SMALLEST_READABLE_SCALE || wanted.length === 0) return whole;
  const shown = wanted
    .toSorted((one, other) => one.y - other.y)
    .reduce((soFar, box) => {
      const grown = enclosing(soFar, box);
      return scaleToFit(grown, screen) >= SMALLEST_READABLE_SCALE ? grown : soFar;
    });
  const scale = clamp(scaleToFit(shown, screen), SMALLEST_READABLE_SCALE, 1);
  const { x, y } = centreOf(shown);
  return {
    x: offsetToShow(x * scale, drawing.width * scale, screen.width),
    y: offsetToShow(y * scale, drawing.height * scale, screen.height),
    scale,
  };
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function toScreen({ x, y, scale }: Camera, point: Point): Point {
  return { x: x + point.x * scale, y: y + point.y * scale };
}

export function isInView({ x, y }: Point, { width, height }: Size): boolean {
  return x > MARGIN && y > MARGIN && x < width - MARGIN && y < height - MARGIN;
}

/** Centres `point`, unless it is in view. */
export function showing(camera: Camera, point: Point, screen: Size): Camera {
  const { x, y } = toScreen(camera, point);
  if (isInView({ x, y }, screen)) return camera;
  return panned(camera, { x: screen.width / 2 - x, y: screen.height / 2 - y });
}

export function panned(camera: Camera, by: Point): Camera {
  return { ...camera, x: camera.x + by.x, y: camera.y + by.y };
}

/** What is at `pivot` on the screen stays there. */
export function zoomed(camera: Camera, factor: number, pivot: Point): Camera {
  const scale = clamp(camera.scale * factor, SMALLEST_SCALE, LARGEST_SCALE);
  const growth = scale / camera.scale;
  return {
    x: pivot.x - (pivot.x - camera.x) * growth,
    y: pivot.y - (pivot.y - camera.y) * growth,
    scale,
  };
}

function scaleToFit({ width, height }: Size, screen: Size): number {
  return Math.min((screen.width - 2 * MARGIN) / width, (screen.height - 2 * MARGIN) / height);
}

function enclosing(one: Box, other: Box): Box {
  const [x, y] = [Math.min(one.x, other.x), Math.min(one.y, other.y)];
  const right = Math.max(one.x + one.width, other.x + other.width);
  const bottom = Math.max(one.y + one.height, other.y + other.height);
  return { x, y, width: right - x, height: bottom - y };
}

/** Along one axis, centres `target` as far as that leaves no empty room at either end. */
function offsetToShow(target: number, length: number, room: number): number {
  if (length <= room - 2 * MARGIN) return (room - length) / 2;
  return clamp(room / 2 - target, room - MARGIN - length, MARGIN);
}

function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

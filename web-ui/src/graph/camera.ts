import type { Size } from "../hooks/useSize";

export interface Point {
  x: number;
  y: number;
}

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
  const scale = clamp(
    Math.min(
      (screen.width - 2 * MARGIN) / drawing.width,
      (screen.height - 2 * MARGIN) / drawing.height,
    ),
    SMALLEST_SCALE,
    LARGEST_FITTED_SCALE,
  );
  return {
    x: (screen.width - drawing.width * scale) / 2,
    y: (screen.height - drawing.height * scale) / 2,
    scale,
  };
}

/** Shows the whole drawing if its text can then be read, and otherwise the part around `start`. */
export function initialCamera(drawing: Size, screen: Size, start: Point): Camera {
  const whole = fitted(drawing, screen);
  if (whole.scale >= SMALLEST_READABLE_SCALE) return whole;
  return {
    x: offsetToShow(start.x, drawing.width, screen.width),
    y: offsetToShow(start.y, drawing.height, screen.height),
    scale: 1,
  };
}

export function toScreen({ x, y, scale }: Camera, point: Point): Point {
  return { x: x + point.x * scale, y: y + point.y * scale };
}

export function isInView({ x, y }: Point, { width, height }: Size): boolean {
  return x > MARGIN && y > MARGIN && x < width - MARGIN && y < height - MARGIN;
}

export function centredOn(camera: Camera, point: Point, screen: Size): Camera {
  const { x, y } = toScreen(camera, point);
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

/** Along one axis, centres `target` as far as that leaves no empty room at either end. */
function offsetToShow(target: number, length: number, room: number): number {
  if (length <= room - 2 * MARGIN) return (room - length) / 2;
  return clamp(room / 2 - target, room - MARGIN - length, MARGIN);
}

function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

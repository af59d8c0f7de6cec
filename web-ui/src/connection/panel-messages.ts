// What the page and the editor extension say to each other through postMessage.

import type { ServerEvent } from "../protocol";
import type { Method } from "./connection";

export type PageMessage =
  | { kind: "listening" }
  | { kind: "address"; address: string }
  | { kind: "openSettings"; settings: string[] }
  | { kind: "request"; id: number; method: Method; params: object };

/** `start` is the first answer to `listening`. */
export type EditorMessage =
  | { kind: "start"; panel: string; address: string }
  | { kind: "event"; event: ServerEvent }
  | { kind: "lost"; reason?: string }
  | { kind: "result"; id: number; result: unknown }
  | { kind: "error"; id: number; message: string };

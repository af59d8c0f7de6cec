import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Requests, ServerEvent } from "../protocol";

export type Method = keyof Requests;
export type Params<M extends Method> = Requests[M]["params"];
export type Result<M extends Method> = Requests[M]["result"];

export interface Listener {
  onEvent(event: ServerEvent): void;
  /** The server cannot be reached, or for a `reason` the file. A later event means that it is back. */
  onLost(reason?: string): void;
}

/** The page's only way to the server, bound to one document. */
export interface Connection {
  /** Rejects with an Error whose message is fit to show. */
  request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>>;
  /** Returns a function that stops listening. */
  listen(listener: Listener): () => void;
  /** What the user can do about a lost connection. */
  readonly adviceWhenLost: string;
  /** The page's `Address` as text. It outlives the page, in the browser's history or the editor. */
  readAddress(): string;
  writeAddress(address: string, isCorrection: boolean): void;
  /** Only an editor has settings. */
  readonly openSettings?: (settings: string[]) => void;
}

export const ServerContext = createContext<Connection | null>(null);

export function useServer(): Connection {
  const connection = useContext(ServerContext);
  if (!connection) throw new Error("The page has no connection.");
  return connection;
}

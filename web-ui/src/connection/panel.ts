import type { Connection, Listener, Method, Params, Result } from "./connection";
import type { EditorMessage, PageMessage } from "./panel-messages";

/** Defined only in a VS Code webview. */
declare const acquireVsCodeApi: () => {
  postMessage(message: PageMessage): void;
  setState(state: string): void;
};

interface PendingRequest {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export function isInEditor(): boolean {
  return typeof acquireVsCodeApi === "function";
}

/** The extension relays each request over LSP, adds the document, and always answers. */
export function connectThroughEditor(): Connection {
  const editor = acquireVsCodeApi();
  const listeners = new Set<Listener>();
  const pending = new Map<number, PendingRequest>();
  let nextId = 0;
  let address = "";

  addEventListener("message", ({ data: message }: MessageEvent<EditorMessage>) => {
    switch (message.kind) {
      case "start":
        // By this the extension knows the panel after a reload. Only the page can set it.
        editor.setState(message.panel);
        address = message.address;
        break;
      case "event":
        for (const listener of listeners) listener.onEvent(message.event);
        break;
      case "lost":
        for (const listener of listeners) listener.onLost(message.reason);
        break;
      case "result":
        pending.get(message.id)?.resolve(message.result);
        break;
      case "error":
        pending.get(message.id)?.reject(new Error(message.message));
        break;
    }
  });

  function request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    const id = nextId++;
    return new Promise<Result<M>>((resolve, reject) => {
      pending.set(id, { resolve, reject });
      editor.postMessage({ kind: "request", id, method, params });
    }).finally(() => pending.delete(id));
  }

  function listen(listener: Listener): () => void {
    listeners.add(listener);
    editor.postMessage({ kind: "listening" });
    return () => listeners.delete(listener);
  }

  return {
    request,
    listen,
    adviceWhenLost: "Its log is in the Output view, under MLIR Lens.",
    readAddress: () => address,
    writeAddress(changed) {
      address = changed;
      editor.postMessage({ kind: "address", address });
    },
    openSettings: (settings) => editor.postMessage({ kind: "openSettings", settings }),
  };
}

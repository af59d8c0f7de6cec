import type { ServerEvent } from "../protocol";
import type { Connection, Listener, Method, Params, Result } from "./connection";

/** Every address is relative to the page's own, whose path holds the secret. */
export function connectOverHttp(): Connection {
  const document = new URLSearchParams(location.search).get("document") ?? "";

  async function request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    const response = await fetch(`api/${method}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ document, ...params }),
    }).catch(() => {
      throw new Error("The server did not answer.");
    });
    if (!response.ok) throw new Error(await reasonForRefusal(response));
    return (await response.json()) as Result<M>;
  }

  function listen(listener: Listener): () => void {
    const events = new EventSource(`events?document=${encodeURIComponent(document)}`);
    events.addEventListener("message", ({ data }: MessageEvent<string>) =>
      listener.onEvent(JSON.parse(data) as ServerEvent),
    );
    events.addEventListener("error", () => listener.onLost());
    return () => events.close();
  }

  return {
    request,
    listen,
    readAddress: () => location.hash,
    writeAddress: (address, isCorrection) =>
      history[isCorrection ? "replaceState" : "pushState"](null, "", address),
    adviceWhenLost:
      "It has stopped, or the file was closed. Open the viewer again for a new address.",
  };
}

async function reasonForRefusal(response: Response): Promise<string> {
  const body = (await response.json().catch(() => null)) as { error?: string } | null;
  return body?.error ?? `The server answered with status ${response.status}.`;
}

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { EditorMessage, PageMessage } from "../../web-ui/src/connection/panel-messages";
import { openSettings } from "./advice";
import type { PanelState } from "./saved-panels";
import { messageOf, nameOfLog, type Server } from "./server";

/**
 * Carries one page's requests to the server, and its document's events back. It notes in `state`
 * what the user chooses, and gives that to each new page and server.
 */
export class Relay implements vscode.Disposable {
  private readonly listeners: vscode.Disposable;
  private readonly uri: vscode.Uri;
  /** The server's name for what is shown. */
  private readonly document: string;
  private isListening = false;
  private isSubscribed = false;
  private isDisposed = false;
  private readonly waiting: Parameters<Relay["tell"]>[] = [];

  constructor(
    private readonly server: Server,
    private readonly webview: vscode.Webview,
    private readonly state: PanelState,
    private readonly onStateChange: () => void,
  ) {
    const uri = (this.uri = vscode.Uri.parse(state.uri));
    const document = (this.document = state.isLog ? nameOfLog(uri) : state.uri);
    this.listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: PageMessage) => this.receive(message)),
      server.onViewerEvent((event) => {
        if (event.document !== document) return;
        if (event.event === "state" && !isDeepStrictEqual(state.choices, event.data.choices)) {
          state.choices = event.data.choices;
          onStateChange();
        }
        this.post({ kind: "event", event });
      }),
      server.keepOpen(uri),
      server.onDidOpen((opened) => {
        if (opened.uri.toString() === document) void this.subscribe();
      }),
      server.onDidChangeState((now) => {
        if (now === "running") void this.subscribe();
        if (now !== "stopped") return;
        this.isSubscribed = false;
        this.post({ kind: "lost" });
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, selections: [cursor], kind }) => {
        // Without a kind, VS Code is putting the cursor back, as after a rename.
        if (cursor && kind && this.isSubscribed && textEditor.document.uri.toString() === document)
          this.tell("cursor", { line: cursor.active.line + 1 });
      }),
    );
  }

  /** Sends a request once the server has what the user chose earlier. */
  tell(method: "cursor" | "setPipeline", params: object): void {
    // A lost server shows in the page already.
    if (this.isSubscribed) this.request(method, params).catch(() => undefined);
    else this.waiting.push([method, params]);
  }

  dispose(): void {
    this.isDisposed = true;
    this.listeners.dispose();
    // This fails only if the server or the document is gone, and the subscription with it.
    this.request("unsubscribe").catch(() => undefined);
    if (this.state.isLog) this.server.closeLog(this.uri).catch(() => undefined);
  }

  private receive(message: PageMessage): void {
    switch (message.kind) {
      case "listening":
        this.isListening = true;
        this.post({ kind: "start", panel: this.state.id, address: this.state.address });
        void this.subscribe();
        break;
      case "address":
        this.state.address = message.address;
        this.onStateChange();
        break;
      case "openSettings":
        void openSettings(message.settings);
        break;
      case "request":
        void this.forward(message);
    }
  }

  private async subscribe(): Promise<void> {
    if (!this.isListening) return;
    try {
      if (this.state.isLog) await this.server.openLog(this.uri);
      else await this.server.open(this.uri);
      if (this.isDisposed) return;
      // These go out together, so that the server starts no trace that nobody wants.
      const { choices } = this.state;
      if (choices) this.request("restore", { choices }).catch(() => undefined);
      const subscribed = this.request("subscribe");
      this.isSubscribed = true;
      for (const [method, params] of this.waiting.splice(0)) this.tell(method, params);
      await subscribed;
    } catch (error) {
      const isRunning = this.server.state === "running";
      this.post({ kind: "lost", ...(isRunning && { reason: messageOf(error) }) });
    }
  }

  private async forward({ id, method, params }: PageMessage & { kind: "request" }): Promise<void> {
    try {
      this.post({ kind: "result", id, result: await this.request(method, params) });
    } catch (error) {
      this.post({ kind: "error", id, message: messageOf(error) });
    }
  }

  private request(method: string, params: object = {}): Promise<unknown> {
    return this.server.request(method, { ...params, document: this.document });
  }

  private post(message: EditorMessage): void {
    if (!this.isDisposed) void this.webview.postMessage(message);
  }
}

import * as vscode from "vscode";
import type { EditorMessage, PageMessage } from "../../web-ui/src/connection/panel-messages";
import { messageOf, type Server } from "./server";

/** Carries one page's requests to the server, and its document's events back. */
export class Relay implements vscode.Disposable {
  private readonly listeners: vscode.Disposable;
  /** What the user typed into the page, which a restarted server has forgotten. */
  private typedPipeline: string | undefined;

  constructor(
    private readonly server: Server,
    private readonly document: string,
    private readonly webview: vscode.Webview,
    /** The file of a dump log, which is no buffer. */
    private readonly log?: vscode.Uri,
  ) {
    this.listeners = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: PageMessage) =>
        message.kind === "listening" ? this.subscribe() : this.forward(message),
      ),
      server.onViewerEvent((event) => {
        if (event.document !== document) return;
        if (event.event === "state") {
          const { pipeline, pipelineSource } = event.data;
          this.typedPipeline = pipelineSource === "user" ? pipeline : undefined;
        }
        this.post({ kind: "event", event });
      }),
      server.onDidOpen(({ uri }) => {
        if (uri.toString() === document) void this.subscribe();
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor, selections: [cursor] }) => {
        if (!cursor || textEditor.document.uri.toString() !== document) return;
        // A lost server shows in the page already.
        this.request("cursor", { line: cursor.active.line + 1 }).catch(() => undefined);
      }),
      server.onDidChangeState((state) => {
        if (state === "stopped") this.post({ kind: "lost" });
        if (state === "running" && log) void this.reopen(log);
      }),
    );
  }

  dispose(): void {
    this.listeners.dispose();
    // This fails only if the server or the document is gone, and the subscription with it.
    this.request("unsubscribe").catch(() => undefined);
    if (this.log) this.request("closeLog").catch(() => undefined);
  }

  private async reopen(log: vscode.Uri): Promise<void> {
    await this.request("openLog", { uri: log.toString() }).catch(() => undefined);
    await this.subscribe();
  }

  private async subscribe(): Promise<void> {
    const pipeline = this.typedPipeline;
    try {
      await this.request("subscribe");
      if (pipeline !== undefined) await this.request("setPipeline", { pipeline });
    } catch {
      this.post({ kind: "lost" });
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
    void this.webview.postMessage(message);
  }
}

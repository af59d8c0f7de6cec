import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import * as vscode from "vscode";
import { Relay } from "./relay";
import type { PanelState, SavedPanels } from "./saved-panels";
import { messageOf, type Server } from "./server";

interface Assets {
  script: string;
  style: string;
}

/** The viewer of one buffer or dump log. Disposing it leaves its tab, for the next window. */
export class LoweringPanel implements vscode.Disposable {
  relay: Relay;
  private hasPage = false;
  private isDisposed = false;
  private readonly serverWatcher: vscode.Disposable;

  constructor(
    private readonly server: Server,
    readonly view: vscode.WebviewPanel,
    private readonly state: PanelState,
    private readonly saved: SavedPanels,
  ) {
    view.webview.options = { enableScripts: true, localResourceRoots: [] };
    this.relay = this.start();
    this.serverWatcher = server.onDidChangeState((now) => {
      if (now === "running" && !this.hasPage) void this.loadPage();
    });
  }

  /** Shows the file that the state now names. */
  restart(): void {
    this.relay.dispose();
    this.relay = this.start();
  }

  dispose(): void {
    this.isDisposed = true;
    this.serverWatcher.dispose();
    this.relay.dispose();
  }

  private start(): Relay {
    const { state, view } = this;
    const name = posix.basename(vscode.Uri.parse(state.uri).path);
    view.title = state.title = `${state.isLog ? "Steps" : "Lowering"} of ${name}`;
    const save = (): void => this.saved.save(state);
    save();
    void this.loadPage();
    return new Relay(this.server, view.webview, state, save);
  }

  private async loadPage(): Promise<void> {
    this.hasPage = true;
    const html = await this.server.request<Assets>("assets", {}).then(pageFor, (error: unknown) => {
      this.hasPage = false;
      this.server.log.appendLine(`Cannot load the viewer: ${messageOf(error)}`);
      return PAGE_WITHOUT_SERVER;
    });
    if (!this.isDisposed) this.view.webview.html = html;
  }
}

const PAGE_WITHOUT_SERVER = `<!doctype html>
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'">
  <p>This panel needs the MLIR Lens server. Its log is in the Output view, under MLIR Lens.</p>`;

/** The assets go in as data addresses, so that nothing in them needs escaping. */
function pageFor({ script, style }: Assets): string {
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'`;
  const address = (type: string, text: string): string =>
    `data:${type};charset=utf-8;base64,${Buffer.from(text).toString("base64")}`;
  return `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy}">
        <link nonce="${nonce}" rel="stylesheet" href="${address("text/css", style)}">
        <script nonce="${nonce}" defer src="${address("text/javascript", script)}"></script>
      </head>
      <body></body>
    </html>`;
}

import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import * as vscode from "vscode";
import { Relay } from "./relay";
import type { RunLineChoice, Server } from "./server";

interface Assets {
  script: string;
  style: string;
}

/** One panel for each buffer whose lowering is shown. A panel closes with its buffer. */
export class LoweringPanels implements vscode.Disposable {
  private readonly panels = new Map<vscode.TextDocument, vscode.WebviewPanel>();
  private readonly closeWatcher = vscode.workspace.onDidCloseTextDocument((document) => {
    this.panels.get(document)?.dispose();
  });

  constructor(private readonly server: Server) {}

  async show(document: vscode.TextDocument): Promise<void> {
    const assets = await this.server.request<Assets>("assets", {});
    const existing = this.panels.get(document);
    if (existing) {
      existing.reveal(undefined, true);
      return;
    }

    const panel = vscode.window.createWebviewPanel(
      "mlirLens.lowering",
      `Lowering of ${posix.basename(document.uri.path)}`,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] },
    );
    const relay = new Relay(this.server, document.uri.toString(), panel.webview);
    this.panels.set(document, panel);
    panel.onDidDispose(() => {
      this.panels.delete(document);
      relay.dispose();
    });
    panel.webview.html = pageFor(assets);
  }

  async showRunLine({ uri, runLine }: RunLineChoice): Promise<void> {
    await this.server.request("setPipeline", { document: uri, pipeline: "", runLine });
    await this.show(await vscode.workspace.openTextDocument(vscode.Uri.parse(uri)));
  }

  dispose(): void {
    this.closeWatcher.dispose();
    for (const panel of this.panels.values()) panel.dispose();
  }
}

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

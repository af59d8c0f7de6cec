import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import * as vscode from "vscode";
import { Relay } from "./relay";
import type { Server } from "./server";

/** A click on the lens above a RUN line. */
interface RunLineChoice {
  uri: string;
  runLine: number;
}

interface Assets {
  script: string;
  style: string;
}

/** One panel for each buffer or dump log that is shown. A panel closes with its buffer. */
export class LoweringPanels implements vscode.Disposable {
  /** By the server's name for the document. */
  private readonly panels = new Map<string, vscode.WebviewPanel>();
  private readonly closeWatcher = vscode.workspace.onDidCloseTextDocument(({ uri }) => {
    this.panels.get(uri.toString())?.dispose();
  });

  constructor(private readonly server: Server) {
    server.overrideCommand("mlir-lens.openViewer", (choice: RunLineChoice) =>
      this.showRunLine(choice),
    );
  }

  async showAtCursor(editor: vscode.TextEditor, view: "diff" | "dataflow"): Promise<void> {
    const { uri } = editor.document;
    const document = uri.toString();
    if (view !== "diff" || this.panels.has(document)) {
      await this.server.request("cursor", {
        document,
        line: editor.selection.active.line + 1,
        view,
      });
    }
    await this.show(document, `Lowering of ${posix.basename(uri.path)}`);
  }

  private async showRunLine({ uri, runLine }: RunLineChoice): Promise<void> {
    await this.server.request("setPipeline", { document: uri, pipeline: "", runLine });
    await this.show(uri, `Lowering of ${posix.basename(vscode.Uri.parse(uri).path)}`);
  }

  /** The server reads the file or folder itself, since it may be far too large for an editor. */
  async showLog(given?: vscode.Uri): Promise<void> {
    const log = given ?? (await vscode.window.showOpenDialog({ title: "Open dump log" }))?.[0];
    if (!log) return;
    const document = `log:${log.toString()}`;
    const name = posix.basename(log.path);
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: `Reading ${name}` },
      () => this.server.request("openLog", { document, uri: log.toString() }),
    );
    await this.show(document, `Steps of ${name}`, log);
  }

  dispose(): void {
    this.closeWatcher.dispose();
    for (const panel of this.panels.values()) panel.dispose();
  }

  private async show(document: string, title: string, log?: vscode.Uri): Promise<void> {
    const assets = await this.server.request<Assets>("assets", {});
    const preserveFocus = !log;
    const existing = this.panels.get(document);
    if (existing) {
      existing.reveal(undefined, preserveFocus);
      return;
    }

    const panel = vscode.window.createWebviewPanel(
      "mlirLens.lowering",
      title,
      { viewColumn: log ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside, preserveFocus },
      { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] },
    );
    const relay = new Relay(this.server, document, panel.webview, log);
    this.panels.set(document, panel);
    panel.onDidDispose(() => {
      this.panels.delete(document);
      relay.dispose();
    });
    panel.webview.html = pageFor(assets);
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

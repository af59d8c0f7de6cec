import * as vscode from "vscode";
import { BYTECODE_SCHEME, type Server } from "./server";

/** Opens a `.mlirbc` file as read-only text, which follows the file. */
export class BytecodeFiles
  implements
    vscode.CustomReadonlyEditorProvider,
    vscode.TextDocumentContentProvider,
    vscode.Disposable
{
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly watcher = vscode.workspace.createFileSystemWatcher("**/*.mlirbc");
  private readonly registrations = vscode.Disposable.from(
    this.changed,
    this.watcher,
    this.watcher.onDidChange((file) => this.changed.fire(textOf(file))),
    this.watcher.onDidCreate((file) => this.changed.fire(textOf(file))),
    vscode.window.registerCustomEditorProvider("mlirLens.bytecode", this),
    vscode.workspace.registerTextDocumentContentProvider(BYTECODE_SCHEME, this),
  );

  constructor(private readonly server: Server) {}

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    return this.server.printBytecode(uri.with({ scheme: "file" }));
  }

  /** Bad bytecode fails here, where VS Code shows the reason in the tab. */
  async openCustomDocument(uri: vscode.Uri): Promise<vscode.CustomDocument> {
    await vscode.workspace.openTextDocument(textOf(uri));
    return { uri, dispose: () => undefined };
  }

  /** A custom editor is the only way to hear of a binary file. It gives way to a text editor. */
  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    setTimeout(() => {
      const viewColumn = panel.viewColumn ?? vscode.ViewColumn.Active;
      void vscode.window
        .showTextDocument(textOf(uri), { viewColumn, preview: false })
        .then(() => void panel.dispose());
    });
  }

  dispose(): void {
    this.registrations.dispose();
  }
}

function textOf(file: vscode.Uri): vscode.Uri {
  return file.with({ scheme: BYTECODE_SCHEME });
}

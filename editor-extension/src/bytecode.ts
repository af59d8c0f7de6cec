import * as vscode from "vscode";
import { BYTECODE_SCHEME, messageOf, type Server } from "./server";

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

  constructor(private readonly server: Server) {
    server.onDidChangeState((state) => {
      for (const { uri } of state === "running" ? vscode.workspace.textDocuments : []) {
        if (uri.scheme === BYTECODE_SCHEME) this.changed.fire(uri);
      }
    });
    // VS Code would apply the edit to the read-only text, which would then differ from the file.
    server.overrideCommand("mlir-lens.applyPipeline", (argument: { uri: string }) => {
      refuseBytecode(vscode.Uri.parse(argument.uri));
      return server.execute("mlir-lens.applyPipeline", argument);
    });
  }

  /** VS Code would remember a failure until the window is reloaded. */
  provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    return this.server
      .printBytecode(uri.with({ scheme: "file" }))
      .catch((error: unknown) => messageOf(error).replace(/^/gm, "// "));
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose: () => undefined };
  }

  /** Only a custom editor is told of a binary file. This one opens a text editor, and closes. */
  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    // A document that was closed is kept for a while, and only files in the workspace are watched.
    this.changed.fire(textOf(uri));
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

export function refuseBytecode({ scheme }: vscode.Uri): void {
  if (scheme === BYTECODE_SCHEME) {
    throw new Error("Bytecode is shown read-only. To apply a pass, copy its text into a new file.");
  }
}

function textOf(file: vscode.Uri): vscode.Uri {
  return file.with({ scheme: BYTECODE_SCHEME });
}

import * as vscode from "vscode";
import type { Server } from "./server";

const SCHEME = "mlir-lens-answer";
const COMMAND = "mlir-lens.whyNotRewritten";
const LAST_PASS = "lastPassAskedAbout";

/** Asks the server why a pass leaves the op at the cursor, and previews the answer. */
export class WhyNotRewritten implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly page = vscode.Uri.from({ scheme: SCHEME, path: "/Why not rewritten.md" });
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  private markdown = "";

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {
    server.overrideCommand(COMMAND, (question: object) => this.answer(question));
  }

  async ask(editor: vscode.TextEditor): Promise<void> {
    const pipeline = await vscode.window.showInputBox({
      title: "Why was this op not rewritten?",
      prompt: "A pass, or a pipeline that ends in it",
      placeHolder: "canonicalize",
      value: this.memory.get<string>(LAST_PASS),
    });
    if (!pipeline?.trim()) return;
    await this.memory.update(LAST_PASS, pipeline);

    const { line, character } = editor.selection.active;
    await this.answer({
      uri: editor.document.uri.toString(),
      position: { line, character },
      pipeline,
    });
  }

  private async answer(question: object): Promise<void> {
    const answer = await this.server.execute(COMMAND, { ...question, showMessage: false });
    this.markdown = (answer as { markdown: string }).markdown;
    this.changed.fire(this.page);
    await vscode.commands.executeCommand("markdown.showPreviewToSide", this.page);
  }

  provideTextDocumentContent(): string {
    return this.markdown;
  }

  dispose(): void {
    this.provider.dispose();
    this.changed.dispose();
  }
}

import * as vscode from "vscode";
import { applyPipeline } from "./apply-pipeline";
import { LoweringPanels } from "./lowering-panel";
import { isServed, messageOf, Server } from "./server";
import { WhyNotRewritten } from "./why-not-rewritten";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const started = (server = new Server());
  const panels = new LoweringPanels(started);
  const questions = new WhyNotRewritten(started, context.workspaceState);
  context.subscriptions.push(
    started,
    panels,
    questions,
    started.onDidChooseRunLine((choice) => panels.showRunLine(choice).catch(showError)),
    registerCommand("mlirLens.applyPipeline", (editor) =>
      applyPipeline(started, editor, context.workspaceState),
    ),
    registerCommand("mlirLens.whyNotRewritten", (editor) => questions.ask(editor)),
    registerCommand("mlirLens.showLowering", ({ document }) => panels.show(document)),
    registerCommand("mlirLens.openInBrowser", ({ document }) =>
      started.execute("mlir-lens.openViewer", { uri: document.uri.toString() }),
    ),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

/** Registers a command that acts on the MLIR buffer in front, and shows why it failed. */
function registerCommand(
  id: string,
  run: (editor: vscode.TextEditor) => Promise<unknown>,
): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (resource?: unknown) => {
    try {
      // A button in an editor's title names its file, and that editor may not be the active one.
      const editor =
        resource instanceof vscode.Uri
          ? vscode.window.visibleTextEditors.find(
              ({ document }) => document.uri.toString() === resource.toString(),
            )
          : vscode.window.activeTextEditor;
      if (!editor || !isServed(editor.document)) throw new Error("Open an MLIR file first.");
      await run(editor);
    } catch (error) {
      showError(error);
    }
  });
}

function showError(error: unknown): void {
  void vscode.window.showErrorMessage(messageOf(error));
}

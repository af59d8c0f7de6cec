import * as vscode from "vscode";
import { showMessage } from "./advice";
import { applyPass } from "./apply-pass";
import { BytecodeFiles } from "./bytecode";
import { EditPreview } from "./edit-preview";
import { LoweringPanels } from "./lowering-panels";
import { warnOfOfficialExtension } from "./official-extension";
import { isServed, messageOf, Server } from "./server";
import { showStatus } from "./status";
import { WhyNotRewritten } from "./why-not-rewritten";

let server: Server | undefined;

export function activate({
  subscriptions,
  workspaceState,
  globalState,
}: vscode.ExtensionContext): void {
  const started = (server = new Server());
  const panels = new LoweringPanels(started, workspaceState);
  const preview = new EditPreview();
  const questions = new WhyNotRewritten(started, workspaceState);
  subscriptions.push(
    started,
    panels,
    preview,
    questions,
    new BytecodeFiles(started),
    showStatus(started),
    onBuffer("applyPass", (editor) => applyPass(started, preview, workspaceState, editor)),
    onBuffer("whyNotRewritten", (editor) => questions.ask(editor)),
    onBuffer("showLowering", (editor) => panels.showAtCursor(editor, "diff")),
    onBuffer("showGraph", (editor) => panels.showAtCursor(editor, "dataflow")),
    onBuffer("openInBrowser", async ({ document, selection }) => {
      const uri = document.uri.toString();
      await started.request("cursor", { document: uri, line: selection.active.line + 1 });
      await started.execute("mlir-lens.openViewer", { uri });
    }),
    command("openDumpLog", (resource) => panels.showLog(resource)),
    command("applyPreview", () => preview.apply()),
    command("discardPreview", () => preview.discard()),
    command("restart", () => started.restart()),
    command("showLog", () => started.log.show()),
  );
  void warnOfOfficialExtension(globalState);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

/** Registers a command, and shows why it failed. A menu names the file that it is on. */
function command(name: string, run: (resource?: vscode.Uri) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`mlirLens.${name}`, async (argument?: unknown) => {
    try {
      await run(argument instanceof vscode.Uri ? argument : undefined);
    } catch (error) {
      void showMessage(vscode.window.showErrorMessage, messageOf(error));
    }
  });
}

/** The same for a command that acts on an MLIR buffer. */
function onBuffer(name: string, run: (editor: vscode.TextEditor) => unknown): vscode.Disposable {
  return command(name, (resource) => {
    // A button in an editor's title may not be in the active one.
    const editor = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors].find(
      (shown) =>
        shown &&
        isServed(shown.document) &&
        (!resource || shown.document.uri.toString() === resource.toString()),
    );
    if (!editor) throw new Error("Open an MLIR file first.");
    return run(editor);
  });
}

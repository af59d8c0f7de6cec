import { posix } from "node:path";
import * as vscode from "vscode";
import type { TextDocumentEdit } from "vscode-languageclient/node";

const SCHEME = "mlir-lens-preview";

export interface ProposedEdit {
  edit: { documentChanges: TextDocumentEdit[] };
  remarks: string[];
}

interface Proposal {
  document: vscode.TextDocument;
  version: number;
  edits: vscode.TextEdit[];
  uri: vscode.Uri;
  text: string;
}

/** Shows an edit in the diff editor, until it is applied or closed. There is one at a time. */
export class EditPreview implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  private proposal: Proposal | undefined;
  private count = 0;

  async show(
    document: vscode.TextDocument,
    version: number,
    pipeline: string,
    { edit, remarks }: ProposedEdit,
  ): Promise<void> {
    await this.discard();
    const edits = edit.documentChanges
      .flatMap((change) => change.edits)
      .map(({ range: { start, end }, newText }) => {
        const range = new vscode.Range(start.line, start.character, end.line, end.character);
        return new vscode.TextEdit(range, newText);
      });
    const name = posix.basename(document.uri.path);
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${++this.count}/result.mlir` });
    this.proposal = { document, version, edits, uri, text: textWith(document, edits) };
    const title = `${name} after ${pipeline}`;
    // As a preview tab, it could take the place of the file's own.
    await vscode.commands.executeCommand("vscode.diff", document.uri, uri, title, {
      preview: false,
    });
    vscode.window.setStatusBarMessage(
      "$(check) in the title bar, or Ctrl+Enter, applies the edit",
      10_000,
    );
    for (const remark of remarks) void vscode.window.showInformationMessage(remark);
  }

  /** One undo step, and only on the text that the preview was made from. */
  async apply(): Promise<void> {
    const { proposal } = this;
    await this.discard();
    if (!proposal) return;
    const { document, version, edits } = proposal;
    await vscode.window.showTextDocument(document);
    if (document.version !== version) {
      throw new Error("The text has changed since the preview, so nothing was applied.");
    }
    const edit = new vscode.WorkspaceEdit();
    edit.set(document.uri, edits);
    if (!(await vscode.workspace.applyEdit(edit))) throw new Error("The file cannot be edited.");
  }

  async discard(): Promise<void> {
    this.proposal = undefined;
    const previews = vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(
        ({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME,
      );
    await vscode.window.tabGroups.close(previews);
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return uri.path === this.proposal?.uri.path ? this.proposal.text : "";
  }

  dispose(): void {
    this.provider.dispose();
  }
}

/** The edits are in order. */
function textWith(document: vscode.TextDocument, edits: vscode.TextEdit[]): string {
  const old = document.getText();
  let text = "";
  let copied = 0;
  for (const { range, newText } of edits) {
    text += old.slice(copied, document.offsetAt(range.start)) + newText;
    copied = document.offsetAt(range.end);
  }
  return text + old.slice(copied);
}

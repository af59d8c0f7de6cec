import * as vscode from "vscode";
import { isServed } from "./server";

/**
 * Tells when a file or folder is renamed, or an untitled buffer is first saved. For a buffer that
 * is closed without saving, there is no `to`.
 */
export function onDidMoveFile(
  listener: (from: vscode.Uri, to: vscode.Uri | undefined) => void,
): vscode.Disposable {
  // VS Code does not say which file an untitled buffer becomes. It saves a file with the
  // buffer's text, in which saving may trim spaces, and then closes the buffer.
  const savedAs = new WeakMap<vscode.TextDocument, vscode.Uri>();
  const wordsOf = (document: vscode.TextDocument): string => document.getText().replace(/\s/g, "");
  return vscode.Disposable.from(
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) listener(oldUri, newUri);
    }),
    vscode.workspace.onDidSaveTextDocument((file) => {
      for (const buffer of isServed(file) ? vscode.workspace.textDocuments : [])
        if (buffer.isUntitled && wordsOf(buffer) === wordsOf(file)) savedAs.set(buffer, file.uri);
    }),
    vscode.workspace.onDidCloseTextDocument((buffer) => {
      // A change of language is told as a close too.
      if (buffer.isUntitled && buffer.isClosed) listener(buffer.uri, savedAs.get(buffer));
    }),
  );
}

import * as vscode from "vscode";
import type { Server } from "./server";

const LAST_PIPELINE = "lastPipeline";

/** Asks what to run and where. The server makes the edit, or says why there is none. */
export async function applyPipeline(
  server: Server,
  editor: vscode.TextEditor,
  memory: vscode.Memento,
): Promise<void> {
  const pipeline = await vscode.window.showInputBox({
    title: "Apply pipeline",
    prompt: "Pass names, mlir-opt flags or a nested pipeline",
    placeHolder: "canonicalize,cse",
    value: memory.get<string>(LAST_PIPELINE),
  });
  if (!pipeline?.trim()) return;
  await memory.update(LAST_PIPELINE, pipeline);

  const { line, character } = editor.selection.active;
  const scope = await vscode.window.showQuickPick(
    [
      { label: "Function at the cursor", position: { line, character } },
      { label: "Whole file", position: undefined },
    ],
    { title: "Apply pipeline", placeHolder: "Where to apply it" },
  );
  if (!scope) return;

  const { uri, version } = editor.document;
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Applying the pipeline" },
    () =>
      server.execute("mlir-lens.applyPipeline", {
        uri: uri.toString(),
        version,
        pipeline,
        position: scope.position,
      }),
  );
}

import * as vscode from "vscode";
import { isServed, type Server, type ServerState } from "./server";

const APPEARANCE: Record<ServerState, { text: string; tooltip: string }> = {
  starting: { text: "$(loading~spin) MLIR Lens", tooltip: "The server is starting" },
  running: { text: "$(check) MLIR Lens", tooltip: "The server is running" },
  stopped: { text: "$(error) MLIR Lens: stopped", tooltip: "The server has stopped" },
  missing: { text: "$(error) MLIR Lens: no server", tooltip: "The server cannot be started" },
};

/** An item in the status bar, for as long as an MLIR file is on screen. */
export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("mlirLens", vscode.StatusBarAlignment.Right);
  item.name = "MLIR Lens";
  item.command = "mlirLens.showMenu";

  function update(): void {
    Object.assign(item, APPEARANCE[server.state]);
    const isDown = server.state === "stopped" || server.state === "missing";
    item.backgroundColor = isDown
      ? new vscode.ThemeColor("statusBarItem.errorBackground")
      : undefined;
    if (vscode.window.visibleTextEditors.some(({ document }) => isServed(document))) item.show();
    else item.hide();
  }
  update();
  return vscode.Disposable.from(
    item,
    server.onDidChangeState(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
    vscode.workspace.onDidOpenTextDocument(update),
    vscode.commands.registerCommand(item.command, showMenu),
  );
}

async function showMenu(): Promise<void> {
  const choice = await vscode.window.showQuickPick([
    { label: "Show log", command: ["mlirLens.showLog"] },
    { label: "Restart server", command: ["mlirLens.restart"] },
    { label: "Open settings", command: ["workbench.action.openSettings", "mlirLens"] },
  ] as const);
  if (choice) await vscode.commands.executeCommand(choice.command[0], choice.command[1]);
}

import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";

/** The manifest has VS Code leave out the programs that an untrusted workspace names. */
export function configuredExecutable(): Executable {
  const settings = vscode.workspace.getConfiguration("mlirLens");
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const flags = (name: string, values: string[]): string[] =>
    values.filter(Boolean).map((value) => `--${name}=${value}`);
  return {
    command: settings.get<string>("serverPath") || "mlir-lens",
    args: [
      `--time-limit=${settings.get("timeLimit", 120)}`,
      `--memory-limit=${settings.get("memoryLimit", 8192)}`,
      ...flags("opt", [settings.get("opt", "")]),
      ...flags("load-dialect-plugin", settings.get("dialectPlugins", [])),
      ...flags("load-pass-plugin", settings.get("passPlugins", [])),
    ],
    // A relative path must not lead into a workspace that is not trusted.
    options: { cwd: vscode.workspace.isTrusted && folder ? folder.fsPath : __dirname },
  };
}

export function wantsInlayHints(): boolean {
  return vscode.workspace.getConfiguration("mlirLens").get("inlayHints", true);
}

import { homedir } from "node:os";
import * as vscode from "vscode";

export interface Launch {
  command: string;
  args: string[];
  options: { cwd: string };
}

/** In an untrusted workspace, package.json makes VS Code ignore the settings that name programs. */
export function configuredLaunch(): Launch {
  const settings = vscode.workspace.getConfiguration("mlirLens");
  // A relative path must not lead into a workspace that is not trusted.
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
  const cwd = folder?.uri.fsPath ?? __dirname;
  // VS Code hands on a value of the wrong type as it is.
  const values = (setting: string): string[] =>
    [settings.get<unknown>(setting)]
      .flat()
      .filter(Boolean)
      .map((value) =>
        String(value)
          .replace(/^~(?=\/)/, () => homedir())
          .replace("${workspaceFolder}", () => cwd),
      );
  const flags = (name: string, setting: string): string[] =>
    values(setting).map((value) => `--${name}=${value}`);
  return {
    command: values("serverPath")[0] ?? "mlir-lens",
    args: [
      ...flags("time-limit", "timeLimit"),
      ...flags("memory-limit", "memoryLimit"),
      ...flags("opt", "opt"),
      ...flags("load-dialect-plugin", "dialectPlugins"),
      ...flags("load-pass-plugin", "passPlugins"),
      ...(settings.get<boolean>("liveTests", true) ? [] : ["--no-live-tests"]),
    ],
    options: { cwd },
  };
}

export function wantsInlayHints(): boolean {
  return vscode.workspace.getConfiguration("mlirLens").get("inlayHints", true);
}

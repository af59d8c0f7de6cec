// Finds out whether the server will start, since the client would try five times and not say why.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Launch } from "./settings";

const ADVICE =
  "Install the mlir-lens package on the machine that has your files, or build it and set " +
  "mlirLens.serverPath to build/bin/mlir-lens.";

/** If it cannot, this tells the user why. */
export async function canStart({ command, args, options }: Launch): Promise<boolean> {
  let cause = `It is another program. ${ADVICE}`;
  try {
    const limited = { ...options, timeout: 10_000 };
    const { stdout, stderr } = await promisify(execFile)(command, [...args, "--version"], limited);
    // The server reports a bad flag on stderr, and still prints its version.
    if (stderr.includes(" option: ")) cause = stderr.trim();
    else if (stdout.startsWith("mlir-lens ")) return true;
  } catch (error) {
    const stderr = (error as { stderr?: string }).stderr?.trim() ?? "";
    cause = stderr === "" ? ADVICE : stderr;
  }
  void showError(`MLIR Lens cannot run its server, "${command}". ${cause}`);
  return false;
}

async function showError(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "mlirLens");
  }
}

// Finds out whether the server will start, before a client tries five times and says little.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Launch } from "./settings";

const ADVICE =
  "Install the mlir-lens package on the machine that has your files, or build it and set " +
  "mlirLens.serverPath to build/bin/mlir-lens.";

/** If not, it tells the user why. */
export async function canStart({ command, args, options }: Launch): Promise<boolean> {
  let cause = `It is another program. ${ADVICE}`;
  try {
    const limited = { ...options, timeout: 10_000 };
    const { stdout, stderr } = await promisify(execFile)(command, [...args, "--version"], limited);
    // It names a flag that it cannot take, and still prints its version.
    if (stderr.includes(" option: ")) cause = stderr.trim();
    else if (stdout.startsWith("mlir-lens ")) return true;
  } catch (error) {
    const complaint = (error as { stderr?: string }).stderr?.trim() ?? "";
    cause = complaint === "" ? ADVICE : complaint;
  }
  void tell(`MLIR Lens cannot run its server, "${command}". ${cause}`);
  return false;
}

async function tell(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "mlirLens");
  }
}

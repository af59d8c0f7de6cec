import * as vscode from "vscode";

const OFFICIAL_EXTENSION = "llvm-vs-code-extensions.vscode-mlir";
const HAS_TOLD = "hasToldOfOfficialExtension";

/** Warns once that both extensions run a server. */
export async function warnOfOfficialExtension(memory: vscode.Memento): Promise<void> {
  if (!vscode.extensions.getExtension(OFFICIAL_EXTENSION) || memory.get(HAS_TOLD)) return;
  await memory.update(HAS_TOLD, true);
  const choice = await vscode.window.showInformationMessage(
    "MLIR Lens works beside the official MLIR extension, but each runs a server, so errors and " +
      "hovers may show twice. Disable one of them for this workspace to avoid that.",
    "Show the other extension",
  );
  if (choice) await vscode.commands.executeCommand("extension.open", OFFICIAL_EXTENSION);
}

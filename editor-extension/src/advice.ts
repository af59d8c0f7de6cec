// Shows the server's messages with its flags put as settings, and with a way to those.

import * as vscode from "vscode";
import { inTermsOfSettings } from "../../web-ui/src/connection/advice";

const OPEN_SETTINGS = "Open settings";
const COMMAND = "workbench.action.openSettings";

function queryFor(settings: string[]): string {
  return `@id:${settings.join(",")}`;
}

export async function openSettings(settings: string[]): Promise<void> {
  await vscode.commands.executeCommand(COMMAND, queryFor(settings));
}

export async function showMessage(
  show: (message: string, ...buttons: string[]) => Thenable<string | undefined>,
  message: string,
): Promise<void> {
  const { text, settings } = inTermsOfSettings(message);
  if (await show(text, ...(settings.length > 0 ? [OPEN_SETTINGS] : [])))
    await openSettings(settings);
}

/** A diagnostic's code is the one part of it that can be a link. */
export function linkToSettings(diagnostic: vscode.Diagnostic): void {
  const { text, settings } = inTermsOfSettings(diagnostic.message);
  diagnostic.message = text;
  if (settings.length === 0) return;
  const query = JSON.stringify([queryFor(settings)]);
  const target = vscode.Uri.from({ scheme: "command", path: COMMAND, query });
  diagnostic.code = { value: OPEN_SETTINGS, target };
}

/** A lens with advice is a verdict, which has no command of its own. */
export function linkLensToSettings({ command }: vscode.CodeLens): void {
  if (!command) return;
  const { text, settings } = inTermsOfSettings(command.title);
  command.title = text;
  if (settings.length > 0)
    Object.assign(command, { command: COMMAND, arguments: [queryFor(settings)] });
}

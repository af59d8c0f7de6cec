// What is kept of each panel, so that it outlives its server, its file's name and the window.

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Choices } from "../../web-ui/src/protocol";

export const PANEL_TYPE = "mlirLens.lowering";
const KEY = "panels";

export interface PanelState {
  /** VS Code keeps only this, and gives it back when it restores the panel. */
  readonly id: string;
  /** Of a buffer, or of a dump log, which the server reads itself. */
  uri: string;
  readonly isLog: boolean;
  title: string;
  /** The server's part: the pipeline, the chunk and the compilation. */
  choices: Choices | null;
  /** The page's part: the step, the selection and the view. */
  address: string;
}

export function newPanelState(uri: vscode.Uri, isLog: boolean): PanelState {
  return { id: randomUUID(), uri: uri.toString(), isLog, title: "", choices: null, address: "" };
}

export function isPanelTab({ input }: vscode.Tab): boolean {
  // VS Code puts a prefix of its own before the type.
  return input instanceof vscode.TabInputWebview && input.viewType.endsWith(PANEL_TYPE);
}

export function tabsTitled(title: string): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter((tab) => isPanelTab(tab) && tab.label === title);
}

/** After a reload, VS Code restores a panel only when it is shown. Until then it is only here. */
export class SavedPanels {
  private readonly states: Set<PanelState>;

  constructor(private readonly memory: vscode.Memento) {
    this.states = new Set(memory.get<PanelState[]>(KEY, []));
  }

  all(): PanelState[] {
    return [...this.states];
  }

  /** Call it after each change to the state. */
  save(state: PanelState): void {
    this.states.add(state);
    void this.memory.update(KEY, this.all());
  }

  forget(state: PanelState): void {
    this.states.delete(state);
    void this.memory.update(KEY, this.all());
  }
}

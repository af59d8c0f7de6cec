import { posix } from "node:path";
import * as vscode from "vscode";
import { onDidMoveFile } from "./file-moves";
import { LoweringPanel } from "./lowering-panel";
import {
  isPanelTab,
  newPanelState,
  PANEL_TYPE,
  SavedPanels,
  tabsTitled,
  type PanelState,
} from "./saved-panels";
import type { Server } from "./server";

/** A click on the lens above a RUN line. */
interface RunLineChoice {
  uri: string;
  runLine: number;
}

/** One panel for each buffer or dump log that is shown. A panel follows its file. */
export class LoweringPanels implements vscode.WebviewPanelSerializer, vscode.Disposable {
  private readonly saved: SavedPanels;
  /** A saved panel is not here until VS Code has restored it. */
  private readonly live = new Map<PanelState, LoweringPanel>();
  private readonly watchers: vscode.Disposable;
  private visibleFiles = new Set(vscode.window.visibleTextEditors.map(uriOf));

  constructor(
    private readonly server: Server,
    memory: vscode.Memento,
  ) {
    this.saved = new SavedPanels(memory);
    server.overrideCommand("mlir-lens.openViewer", (choice: RunLineChoice) =>
      this.showRunLine(choice),
    );
    this.watchers = vscode.Disposable.from(
      vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, this),
      onDidMoveFile((from, to) => this.followMove(from, to)),
      vscode.window.onDidChangeVisibleTextEditors((editors) => {
        const appeared = editors.filter((editor) => !this.visibleFiles.has(uriOf(editor)));
        this.visibleFiles = new Set(editors.map(uriOf));
        for (const editor of appeared) this.comeForward(editor, () => true);
      }),
      // The user may be working on two files side by side, so only another panel is covered.
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor) this.comeForward(editor, isPanelTab);
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.some(isPanelTab)) this.forgetClosed();
      }),
    );
  }

  showAtCursor({ document, selection }: vscode.TextEditor, view: "diff" | "dataflow"): void {
    this.show(document.uri, false).relay.tell("cursor", { line: selection.active.line + 1, view });
  }

  private showRunLine({ uri, runLine }: RunLineChoice): void {
    const isNew = !this.stateOf(uri, false);
    const editor = vscode.window.visibleTextEditors.find((shown) => uriOf(shown) === uri);
    this.show(vscode.Uri.parse(uri), false).relay.tell("setPipeline", { pipeline: "", runLine });
    if (isNew && editor) this.showAtCursor(editor, "diff");
  }

  /** The server reads the file or folder itself, since it may be far too large for an editor. */
  async showLog(given?: vscode.Uri): Promise<void> {
    const log = given ?? (await vscode.window.showOpenDialog({ title: "Open dump log" }))?.[0];
    if (!log) return;
    await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: `Reading ${posix.basename(log.path)}` },
      () => this.server.openLog(log),
    );
    this.show(log, true);
  }

  deserializeWebviewPanel(view: vscode.WebviewPanel, id: unknown): Promise<void> {
    const state = this.saved.all().find((saved) => saved.id === id);
    if (state && !this.live.has(state)) this.adopt(view, state);
    else view.dispose();
    return Promise.resolve();
  }

  dispose(): void {
    this.watchers.dispose();
    for (const panel of this.live.values()) panel.dispose();
  }

  private stateOf(uri: string, isLog: boolean): PanelState | undefined {
    this.forgetClosed();
    return this.saved.all().find((state) => state.uri === uri && state.isLog === isLog);
  }

  /** Only a live panel tells of its end. */
  private forgetClosed(): void {
    for (const state of this.saved.all())
      if (!this.live.has(state) && tabsTitled(state.title).length === 0) this.saved.forget(state);
  }

  private show(uri: vscode.Uri, isLog: boolean): LoweringPanel {
    return this.reveal(this.stateOf(uri.toString(), isLog) ?? newPanelState(uri, isLog));
  }

  private reveal(state: PanelState): LoweringPanel {
    const preserveFocus = !state.isLog;
    const existing = this.live.get(state);
    existing?.view.reveal(undefined, preserveFocus);
    if (existing) return existing;

    // A tab that VS Code has not restored cannot be revealed, so a new panel takes its place.
    const unrestored = this.unrestoredTabOf(state);
    const usual = state.isLog ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside;
    const view = vscode.window.createWebviewPanel(
      PANEL_TYPE,
      state.title,
      { viewColumn: unrestored?.group.viewColumn ?? usual, preserveFocus },
      { retainContextWhenHidden: true },
    );
    if (unrestored) void vscode.window.tabGroups.close(unrestored, true);
    return this.adopt(view, state);
  }

  /** A tab is known only by its title. If two share that, the spare one closes when it is shown. */
  private unrestoredTabOf({ title }: PanelState): vscode.Tab | undefined {
    const tabs = tabsTitled(title);
    return tabs.length === 1 ? tabs[0] : undefined;
  }

  private adopt(view: vscode.WebviewPanel, state: PanelState): LoweringPanel {
    const panel = new LoweringPanel(this.server, view, state, this.saved);
    this.live.set(state, panel);
    view.onDidDispose(() => {
      panel.dispose();
      this.live.delete(state);
      this.saved.forget(state);
    });
    return panel;
  }

  private comeForward(editor: vscode.TextEditor, mayCover: (tab: vscode.Tab) => boolean): void {
    const state = this.stateOf(uriOf(editor), false);
    // One side of a diff has no column.
    if (!state || editor.viewColumn === undefined) return;
    const column = this.live.get(state)?.view.viewColumn;
    const { activeTab: front, viewColumn } =
      vscode.window.tabGroups.all.find((group) => group.viewColumn === column) ??
      tabsTitled(state.title)[0]?.group ??
      {};
    const isShown = this.live.get(state)?.view.visible ?? front?.label === state.title;
    if (front && !isShown && viewColumn !== editor.viewColumn && mayCover(front))
      this.reveal(state);
  }

  /** `from` may be a folder. Without `to`, it is gone for good. */
  private followMove(from: vscode.Uri, to: vscode.Uri | undefined): void {
    const old = from.toString();
    for (const state of this.saved.all()) {
      if (state.uri !== old && !state.uri.startsWith(`${old}/`)) continue;
      const uri = to && to.toString() + state.uri.slice(old.length);
      const ended = uri === undefined ? state : this.stateOf(uri, state.isLog);
      if (ended) this.close(ended);
      if (uri === undefined) continue;
      state.uri = uri;
      this.saved.save(state);
      this.live.get(state)?.restart();
    }
  }

  private close(state: PanelState): void {
    const unrestored = !this.live.has(state) && this.unrestoredTabOf(state);
    if (unrestored) void vscode.window.tabGroups.close(unrestored, true);
    this.live.get(state)?.view.dispose();
    this.saved.forget(state);
  }
}

function uriOf({ document }: vscode.TextEditor): string {
  return document.uri.toString();
}

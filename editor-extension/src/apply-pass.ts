import * as vscode from "vscode";
import { refuseBytecode } from "./bytecode";
import type { EditPreview, ProposedEdit } from "./edit-preview";
import type { Server } from "./server";

const RECENT_PIPELINES = "recentPipelines";
const MAX_RECENT = 8;
/** Text with any of these is more than the start of a pass's name. */
const PIPELINE_SYNTAX = /^-|[,({=]/;

interface PassList {
  passes: { name: string; summary: string }[];
  /** The symbol of the function at the cursor. */
  function: string | null;
}

interface Choice {
  pipeline: string;
  isForFile: boolean;
}

/** Asks what to run. The server makes the edit, or says why there is none. */
export async function applyPass(
  server: Server,
  preview: EditPreview,
  memory: vscode.Memento,
  { document, selection }: vscode.TextEditor,
): Promise<void> {
  refuseBytecode(document.uri);
  const uri = document.uri.toString();
  const { version } = document;
  const position = { line: selection.active.line, character: selection.active.character };
  const list = await server.request<PassList>("passes", { textDocument: { uri }, position });
  const recent = memory.get<string[]>(RECENT_PIPELINES, []);
  const choice = await choose(list, recent, offeredAt(document, selection));
  if (!choice) return;

  const { pipeline } = choice;
  const wantsPreview = vscode.workspace.getConfiguration("mlirLens").get("previewEdits", true);
  const argument = { uri, version, pipeline, position: choice.isForFile ? null : position };
  const answer = (await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `Running ${pipeline}` },
    () => server.execute("mlir-lens.applyPipeline", { ...argument, preview: wantsPreview }),
  )) as Partial<ProposedEdit>;
  await memory.update(RECENT_PIPELINES, [...new Set([pipeline, ...recent])].slice(0, MAX_RECENT));
  const { edit, remarks = [] } = answer;
  if (edit) await preview.show(document, version, pipeline, { edit, remarks });
}

/** The passes that the server has seen change the function. */
async function offeredAt(document: vscode.TextDocument, range: vscode.Range): Promise<string[]> {
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    document.uri,
    range,
    vscode.CodeActionKind.RefactorRewrite.value,
  );
  return actions.flatMap(({ title }) => /^Apply pass: (\S+)$/.exec(title)?.[1] ?? []);
}

function choose(
  list: PassList,
  recent: string[],
  offered: Promise<string[]>,
): Promise<Choice | undefined> {
  const summaries = new Map(list.passes.map(({ name, summary }) => [name, summary]));
  const picker = vscode.window.createQuickPick();
  picker.placeholder = "Search the passes, or type a pipeline such as canonicalize,cse";
  picker.matchOnDescription = picker.busy = true;

  let isForFile = list.function === null;
  function showScope(): void {
    picker.title = `Apply pass to ${isForFile ? "the whole file" : `@${list.function ?? ""}`}`;
    const iconPath = new vscode.ThemeIcon(isForFile ? "symbol-function" : "file");
    const tooltip = isForFile ? "Apply to the function at the cursor" : "Apply to the whole file";
    picker.buttons = list.function === null ? [] : [{ iconPath, tooltip }];
  }

  let effective: string[] = [];
  let typed = "";
  let isSearch = false;
  function showItems(): void {
    const listed = new Set([""]);
    function section(label: string, names: string[]): vscode.QuickPickItem[] {
      const fresh = names.filter((name) => !listed.has(name));
      for (const name of fresh) listed.add(name);
      if (fresh.length === 0) return [];
      return [
        { label, kind: vscode.QuickPickItemKind.Separator },
        ...fresh.map((name) => ({
          label: name,
          description: summaries.get(name) ?? "",
          alwaysShow: name === typed,
        })),
      ];
    }
    picker.items = [
      ...section("as typed", isSearch ? [] : [typed]),
      ...section("recent", recent),
      ...section("would change this function", effective),
      ...section("all passes", [...summaries.keys()]),
      ...section("as typed", [typed]),
    ];
    // With a space in the text, VS Code may sort a loose match before the exact one.
    if (typed && !isSearch)
      picker.activeItems = picker.items.filter(({ label }) => label === typed);
  }

  showScope();
  showItems();
  picker.onDidTriggerButton(() => {
    isForFile = !isForFile;
    showScope();
  });
  picker.onDidChangeValue((value) => {
    const words = value.trim().split(/\s+/);
    const hasSyntax = PIPELINE_SYNTAX.test(value.trim());
    const pipeline = hasSyntax ? value.trim() : value.includes(" ") ? words.join(",") : "";
    if (pipeline === typed) return;
    typed = pipeline;
    // Words with spaces are passes, or else they search the summaries.
    isSearch = !hasSyntax && !words.every((word) => summaries.has(word));
    showItems();
  });
  void offered
    .catch(() => [])
    .then((names) => {
      effective = names;
      picker.busy = false;
      // The list must not change while the user is searching it.
      if (picker.value === "") showItems();
    });
  picker.show();
  return new Promise<Choice | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const pipeline = picker.selectedItems[0]?.label;
      if (pipeline !== undefined) resolve({ pipeline, isForFile });
    });
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

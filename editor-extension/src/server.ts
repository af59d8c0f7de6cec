import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  InlayHintRequest,
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
  type ShowDocumentParams,
  type ShowDocumentResult,
  type ShowMessageParams,
} from "vscode-languageclient/node";
import type { ServerEvent } from "../../web-ui/src/protocol";
import { linkLensToSettings, linkToSettings, showMessage } from "./advice";
import { canStart } from "./probe";
import { configuredLaunch, wantsInlayHints } from "./settings";

export const BYTECODE_SCHEME = "mlir-lens-bytecode";
/** Within three minutes. After that, the user has to restart it. */
const MAX_RESTARTS = 4;

export type ServerState = "starting" | "running" | "stopped" | "missing";

const DOCUMENTS = [
  { language: "mlir", scheme: "file" },
  { language: "mlir", scheme: "untitled" },
  { language: "mlir", scheme: BYTECODE_SCHEME },
];

type ViewerEvent = ServerEvent & { document: string };

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

/** The server's name for a dump log, which may also be open as a buffer. */
export function nameOfLog(log: vscode.Uri): string {
  return `log:${log.toString()}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The language server. Its process is replaced when a setting changes, and listeners stay. */
export class Server implements vscode.Disposable {
  private readonly viewerEvent = new vscode.EventEmitter<ViewerEvent>();
  private readonly opened = new vscode.EventEmitter<vscode.TextDocument>();
  private readonly stateChanged = new vscode.EventEmitter<ServerState>();
  private readonly commandOverrides = new Map<string, (argument: never) => unknown>();
  private readonly keptOpen = new Set<vscode.Uri>();
  /** Those that the running server has read, or is reading. */
  private readonly logs = new Map<string, Promise<unknown>>();

  readonly onViewerEvent = this.viewerEvent.event;
  /** Fires once the server has a document's text, and again after each restart. */
  readonly onDidOpen = this.opened.event;
  readonly onDidChangeState = this.stateChanged.event;

  state: ServerState = "starting";
  readonly log = vscode.window.createOutputChannel("MLIR Lens");
  private launch = configuredLaunch();
  /** Resolves to nothing if the server could not be started. */
  private client = this.start();
  private readonly watchers = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (!isDeepStrictEqual(this.launch, configuredLaunch())) this.restart();
      else if (change.affectsConfiguration("mlirLens.inlayHints")) void this.refreshHints();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
  );

  /** Sends the request `mlir-lens/METHOD`. */
  async request<Result>(method: string, params: object): Promise<Result> {
    return (await this.running()).sendRequest<Result>(`mlir-lens/${method}`, params);
  }

  async execute(command: string, argument: object): Promise<unknown> {
    const client = await this.running();
    return client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
  }

  /** Gives the server a file, even if it is in no editor. */
  async open(uri: vscode.Uri): Promise<void> {
    // For an untitled buffer that VS Code has yet to restore, this would make an empty one.
    if (uri.scheme === "untitled") return;
    if (!isServed(await vscode.workspace.openTextDocument(uri)))
      throw new Error("Its language is not MLIR.");
  }

  /** The server keeps the file when VS Code drops it, as it does when the file's tab closes. */
  keepOpen(uri: vscode.Uri): vscode.Disposable {
    this.keptOpen.add(uri);
    return new vscode.Disposable(() => this.keptOpen.delete(uri));
  }

  /** The server follows the log from then on, so it is asked only once. */
  async openLog(log: vscode.Uri): Promise<void> {
    const document = nameOfLog(log);
    const opened =
      this.logs.get(document) ?? this.request("openLog", { document, uri: log.toString() });
    this.logs.set(document, opened);
    await opened.catch((error: unknown) => {
      this.logs.delete(document);
      throw error;
    });
  }

  async closeLog(log: vscode.Uri): Promise<void> {
    this.logs.delete(nameOfLog(log));
    await this.request("closeLog", { document: nameOfLog(log) });
  }

  /** Handles a server's command in the extension, where VS Code can show its result better. */
  overrideCommand(command: string, handler: (argument: never) => unknown): void {
    this.commandOverrides.set(command, handler);
  }

  async printBytecode(file: vscode.Uri): Promise<string> {
    const client = await this.running();
    const params = { uri: file.toString() };
    return (await client.sendRequest<{ output: string }>("mlir/convertFromBytecode", params))
      .output;
  }

  restart(): void {
    this.launch = configuredLaunch();
    this.client = this.stop().then(() => this.start());
  }

  async stop(): Promise<void> {
    const client = await this.client;
    // The client ends a server that is slow to leave, and then reports that as an error.
    await client?.dispose().catch((error: unknown) => this.log.appendLine(messageOf(error)));
  }

  dispose(): void {
    this.watchers.dispose();
  }

  private async refreshHints(): Promise<void> {
    const hints = (await this.client)?.getFeature(InlayHintRequest.method);
    for (const { document } of vscode.window.visibleTextEditors) {
      hints?.getProvider(document)?.onDidChangeInlayHints.fire();
    }
  }

  /** Loads a file that is kept open again, and tells whether that has replaced the closed one. */
  private async reopen({ uri, isUntitled }: vscode.TextDocument): Promise<boolean> {
    const isKept = [...this.keptOpen].some((kept) => kept.toString() === uri.toString());
    if (!isKept || isUntitled) return false;
    return vscode.workspace.openTextDocument(uri).then(isServed, () => false);
  }

  private setState(state: ServerState): void {
    if (state === "stopped") this.logs.clear();
    this.stateChanged.fire((this.state = state));
  }

  private async running(): Promise<LanguageClient> {
    const client = await this.client;
    if (client?.needsStop()) return client;
    throw new Error("The MLIR Lens server is not running. Its item in the status bar has the log.");
  }

  private async start(): Promise<LanguageClient | undefined> {
    const launch = this.launch;
    if (!(await canStart(launch))) {
      this.setState("missing");
      return undefined;
    }

    this.log.appendLine(`Starting ${[launch.command, ...launch.args].join(" ")}`);
    const client = new LanguageClient("mlirLens", "MLIR Lens", launch, {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      connectionOptions: { maxRestartCount: MAX_RESTARTS },
      middleware: {
        provideInlayHints: (document, range, token, ask) =>
          wantsInlayHints() ? ask(document, range, token) : [],
        didOpen: async (document, send) => {
          await send(document);
          this.opened.fire(document);
        },
        didClose: async (document, send) => {
          if (!(await this.reopen(document))) await send(document);
        },
        handleDiagnostics: (uri, diagnostics, show) => {
          diagnostics.forEach(linkToSettings);
          show(uri, diagnostics);
        },
        provideCodeLenses: async (document, token, ask) => {
          const lenses = await ask(document, token);
          lenses?.forEach(linkLensToSettings);
          return lenses;
        },
        window: {
          showDocument: async (params, show) =>
            (await showBesidePanel(params))
              ? { success: true }
              : (show as (params: ShowDocumentParams) => Promise<ShowDocumentResult>)(params),
        },
        executeCommand: (command, args, send): unknown => {
          const handler = this.commandOverrides.get(command);
          return handler ? handler(args[0] as never) : send(command, args);
        },
      },
    });
    client.onNotification("mlir-lens/event", (event: ViewerEvent) => this.viewerEvent.fire(event));
    client.onNotification(ShowMessageNotification.type, showServerMessage);
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.setState("stopped");
      else this.setState(newState === State.Running ? "running" : "starting");
    });
    // The client tells the user itself when the handshake fails.
    return client.start().then(
      () => client,
      () => undefined,
    );
  }
}

function showServerMessage({ type, message }: ShowMessageParams): void {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  if (type === MessageType.Error) void showMessage(showErrorMessage, message);
  else if (type === MessageType.Warning) void showMessage(showWarningMessage, message);
  else void showMessage(showInformationMessage, message);
}

/** By itself the client would open the file over the panel in which the user clicked. */
async function showBesidePanel(params: ShowDocumentParams): Promise<boolean> {
  const { uri, selection, takeFocus } = params;
  if (!selection) return false;
  const file = vscode.Uri.parse(uri);
  const groups = vscode.window.tabGroups.all;
  const group =
    groups.find(({ tabs }) =>
      tabs.some(
        ({ input }) =>
          input instanceof vscode.TabInputText && input.uri.toString() === file.toString(),
      ),
    ) ?? groups.find(({ activeTab }) => !(activeTab?.input instanceof vscode.TabInputWebview));
  const { line, character } = selection.start;
  await vscode.window.showTextDocument(file, {
    viewColumn: group?.viewColumn ?? vscode.ViewColumn.Beside,
    selection: new vscode.Range(line, character, line, character),
    preserveFocus: !takeFocus,
  });
  return true;
}

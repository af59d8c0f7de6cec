import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  type Executable,
  type ShowDocumentParams,
  type ShowDocumentResult,
} from "vscode-languageclient/node";
import type { Events } from "../../web-ui/src/protocol";
import { configuredExecutable, wantsInlayHints } from "./settings";

export const BYTECODE_SCHEME = "mlir-lens-bytecode";
/** Within three minutes. After that, the user has to restart it. */
const MAX_RESTARTS = 4;

export type ServerState = "starting" | "running" | "stopped" | "missing";

const DOCUMENTS = [
  { language: "mlir", scheme: "file" },
  { language: "mlir", scheme: "untitled" },
  { language: "mlir", scheme: BYTECODE_SCHEME },
];

export interface ViewerEvent {
  document: string;
  event: keyof Events;
  data: Events[keyof Events];
}

/** A click on the lens above a RUN line. */
export interface RunLineChoice {
  uri: string;
  runLine: number;
}

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The language server. Its process is replaced when a setting changes; its events carry on. */
export class Server implements vscode.Disposable {
  private readonly viewerEvent = new vscode.EventEmitter<ViewerEvent>();
  private readonly opened = new vscode.EventEmitter<vscode.TextDocument>();
  private readonly stateChanged = new vscode.EventEmitter<ServerState>();
  private readonly runLineChosen = new vscode.EventEmitter<RunLineChoice>();

  readonly onViewerEvent = this.viewerEvent.event;
  /** Fires once the server has a document's text, and again after each restart. */
  readonly onDidOpen = this.opened.event;
  readonly onDidChangeState = this.stateChanged.event;
  readonly onDidChooseRunLine = this.runLineChosen.event;

  state: ServerState = "starting";
  readonly log = vscode.window.createOutputChannel("MLIR Lens");
  /** Resolves to nothing if the server could not be started. */
  private client = this.start();
  private readonly watchers = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("mlirLens")) this.restart();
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

  async printBytecode(file: vscode.Uri): Promise<string> {
    const client = await this.running();
    const params = { uri: file.toString() };
    return (await client.sendRequest<{ output: string }>("mlir/convertFromBytecode", params))
      .output;
  }

  restart(): void {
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

  private setState(state: ServerState): void {
    this.stateChanged.fire((this.state = state));
  }

  private async running(): Promise<LanguageClient> {
    const client = await this.client;
    if (client?.needsStop()) return client;
    throw new Error("The MLIR Lens server is not running. Its item in the status bar has the log.");
  }

  private async start(): Promise<LanguageClient | undefined> {
    const executable = configuredExecutable();
    if (!(await canRun(executable))) {
      this.setState("missing");
      void reportMissing(executable.command);
      return undefined;
    }

    this.log.appendLine(`Starting ${[executable.command, ...(executable.args ?? [])].join(" ")}`);
    const client = new LanguageClient("mlirLens", "MLIR Lens", executable, {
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
        window: {
          showDocument: async (params, show) =>
            (await showInOpenEditor(params))
              ? { success: true }
              : (show as (params: ShowDocumentParams) => Promise<ShowDocumentResult>)(params),
        },
        // The server would open a browser, and here there is a panel.
        executeCommand: (command, args, send): unknown => {
          const { uri, runLine } = (args[0] ?? {}) as Partial<RunLineChoice>;
          if (command !== "mlir-lens.openViewer" || uri === undefined || runLine === undefined) {
            return send(command, args);
          }
          this.runLineChosen.fire({ uri, runLine });
          return undefined;
        },
      },
    });
    client.onNotification("mlir-lens/event", (event: ViewerEvent) => this.viewerEvent.fire(event));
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

/** By itself the client would open the file again, over the panel in which the user clicked. */
async function showInOpenEditor({ uri, selection }: ShowDocumentParams): Promise<boolean> {
  const group = vscode.window.tabGroups.all.find(({ tabs }) =>
    tabs.some(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === uri),
  );
  if (!group || !selection) return false;
  const { line, character } = selection.start;
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
    viewColumn: group.viewColumn,
    selection: new vscode.Range(line, character, line, character),
  });
  return true;
}

async function canRun({ command, options }: Executable): Promise<boolean> {
  try {
    await promisify(execFile)(command, ["--version"], { cwd: options?.cwd, timeout: 10_000 });
    return true;
  } catch (error) {
    // Any other failure is the program's own, and the client will put it in the log.
    const { code } = error as NodeJS.ErrnoException;
    return code !== "ENOENT" && code !== "EACCES" && code !== "ENOTDIR";
  }
}

async function reportMissing(command: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `MLIR Lens cannot run its server, "${command}". Install the mlir-lens package on the machine ` +
      "that has your files, or build it and set mlirLens.serverPath to build/bin/mlir-lens.",
    "Open settings",
  );
  if (choice) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "mlirLens.serverPath");
  }
}

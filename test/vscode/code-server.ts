// A real VS Code, with the extension installed from its .vsix.

import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test as base } from "@playwright/test";
import { ROOT } from "../browser/fixtures";
import { Workbench } from "./workbench";

const CODE_SERVER = process.env.CODE_SERVER ?? join(ROOT, "build/code-server/bin/code-server");
/** The script with which conda-forge starts it breaks on a path with spaces. */
const ENTRY = join(CODE_SERVER, "../../share/code-server/out/node/entry.js");

interface Setup {
  /** By their paths in the workspace. */
  files: Record<string, string | Buffer>;
  settings?: Record<string, unknown>;
  isTrusted?: boolean;
  /** The manifest of one more extension. */
  neighbour?: { publisher: string; name: string };
}

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.useModal": "off",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "telemetry.telemetryLevel": "off",
  "git.enabled": false,
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.startupPrompt": "never",
};

export const test = base.extend<{ launch: (setup: Setup) => Promise<Workbench> }>({
  launch: async ({ page }, use, { outputDir }) => {
    let group: number | undefined;
    await use(async ({ files, settings, isTrusted = true, neighbour }) => {
      const write = (path: string, contents: string | Buffer): void => {
        mkdirSync(dirname(join(outputDir, path)), { recursive: true });
        writeFileSync(join(outputDir, path), contents);
      };
      for (const [path, contents] of Object.entries(files)) write(`work/${path}`, contents);
      const serverPath = { "mlirLens.serverPath": join(ROOT, "build/bin/mlir-lens") };
      write("data/User/settings.json", JSON.stringify({ ...QUIET, ...serverPath, ...settings }));
      write("config.yaml", "auth: none\nbind-addr: 127.0.0.1:0\n");
      if (neighbour) {
        const manifest = { ...neighbour, version: "1.0.0", engines: { vscode: "*" } };
        write("extensions/neighbour/package.json", JSON.stringify(manifest));
      }

      const [program, ...entry] = existsSync(ENTRY) ? ["node", ENTRY] : [CODE_SERVER];
      const flags = [
        ...entry,
        `--config=${outputDir}/config.yaml`,
        `--user-data-dir=${outputDir}/data`,
        `--extensions-dir=${outputDir}/extensions`,
        "--disable-telemetry",
        "--disable-update-check",
      ];
      const env = {
        ...process.env,
        // It comes with a Node.js of its own.
        PATH: `${dirname(CODE_SERVER)}:${process.env.PATH ?? ""}`,
        EXTENSIONS_GALLERY: "{}",
      };
      const vsix = readdirSync(join(ROOT, "build")).find((name) => name.endsWith(".vsix"));
      if (!vsix) throw new Error("There is no .vsix. Run scripts/package.");
      execFileSync(program, [...flags, "--install-extension", join(ROOT, "build", vsix)], {
        env,
      });

      // The socket's default path would be too long.
      flags.push(`--session-socket=/tmp/mlir-lens-test-${process.pid}.sock`);
      if (isTrusted) flags.push("--disable-workspace-trust");
      const server = spawn(program, flags, {
        env,
        detached: true,
        stdio: ["ignore", "pipe", "ignore"],
      });
      group = server.pid;
      await page.context().route(
        ({ hostname, protocol }) => protocol.startsWith("http") && hostname !== "127.0.0.1",
        (route) => route.abort(),
      );
      for await (const line of createInterface(server.stdout)) {
        const address = /listening on (http:\S+)/.exec(line)?.[1];
        if (!address) continue;
        await page.goto(`${address}?folder=${encodeURIComponent(join(outputDir, "work"))}`);
        return new Workbench(page, join(outputDir, "work"));
      }
      throw new Error("code-server ended without printing its address.");
    });
    if (group !== undefined) process.kill(-group, "SIGKILL");
  },
});

import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { watchProtocol } from "./schema";
import { Viewer } from "./viewer";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

interface ViewOptions {
  pipeline?: string;
  fileName?: string;
  /** Runs the build that also has passes which fail, crash, hang and print. */
  faulty?: boolean;
  /** The tool that runs the pipeline. */
  opt?: string;
  /** Further flags for `view`. */
  flags?: string[];
  /** The server's PATH. */
  path?: string;
}

interface Fixtures {
  checksProtocol: boolean;
  /** Writes the text to a file, runs `mlir-lens view` on it, and opens the page. */
  view: (text: string, options?: ViewOptions) => Promise<Viewer>;
}

export const test = base.extend<Fixtures>({
  checksProtocol: [true, { option: true }],
  // Every test also checks that the page threw nothing, asked only its own server, and exchanged
  // only messages that fit protocol.ts.
  view: async ({ page, checksProtocol }, use, { outputDir }) => {
    const servers: ChildProcess[] = [];
    const origins = new Set<string>();
    const faults: string[] = [];
    if (checksProtocol) await watchProtocol(page, faults);
    page.on("pageerror", ({ message }) => faults.push(message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!origins.has(new URL(request.url()).origin)) faults.push(`Asked for ${request.url()}`);
    });

    await use(
      async (
        text,
        { pipeline, fileName = "input.mlir", faulty = false, opt, path, flags: further = [] } = {},
      ) => {
        const file = join(outputDir, fileName);
        await mkdir(outputDir, { recursive: true });
        await writeFile(file, text);

        const program = join(ROOT, faulty ? "build/test/mlir-lens-faulty" : "build/bin/mlir-lens");
        const flags = pipeline === undefined ? [] : ["-p", pipeline];
        if (opt !== undefined) flags.push("--opt", opt);
        const server = spawn(program, ["view", file, "--no-open", ...flags, ...further], {
          stdio: ["ignore", "pipe", "inherit"],
          env: { ...process.env, PATH: path ?? process.env.PATH },
        });
        await once(server, "spawn");
        servers.push(server);

        const address = new URL(await firstLine(server.stdout));
        expect(address.hostname).toBe("127.0.0.1");
        origins.add(address.origin);
        await page.goto(address.href);
        return new Viewer(page, file, server);
      },
    );

    for (const server of servers) server.kill();
    expect(faults).toEqual([]);
  },
});

export function example(name: string): Promise<string> {
  return readFile(join(ROOT, "examples", name), "utf8");
}

async function firstLine(output: Readable): Promise<string> {
  for await (const line of createInterface(output)) return line;
  throw new Error("The server ended without printing its address.");
}

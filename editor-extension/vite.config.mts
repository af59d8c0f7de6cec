import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

const copyManifests: Plugin = {
  name: "copy-manifests",
  generateBundle() {
    for (const fileName of ["package.json", "language-configuration.json", "grammar.json"]) {
      const source = readFileSync(new URL(fileName, import.meta.url));
      this.emitFile({ type: "asset", fileName, source });
    }
  },
};

// A folder that VS Code can load as it is: the manifests, and one script with its dependencies.
export default defineConfig({
  logLevel: "warn",
  plugins: [copyManifests],
  ssr: { noExternal: true },
  build: {
    outDir: "../build/extension",
    emptyOutDir: true,
    target: "node18",
    ssr: "src/extension.ts",
    rollupOptions: {
      external: ["vscode"],
      output: { format: "cjs", entryFileNames: "extension.js" },
    },
  },
});

import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

const copyManifest: Plugin = {
  name: "copy-manifest",
  generateBundle() {
    const source = readFileSync(new URL("package.json", import.meta.url));
    this.emitFile({ type: "asset", fileName: "package.json", source });
  },
};

// A folder that VS Code can load as it is: the manifest, and one script with its dependencies.
export default defineConfig({
  logLevel: "warn",
  plugins: [copyManifest],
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

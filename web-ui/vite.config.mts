import { defineConfig } from "vite";

// One script and one style sheet with fixed names, which the server also hands to an editor's panel.
export default defineConfig({
  logLevel: "warn",
  build: {
    outDir: "../build/share/mlir-lens/web",
    emptyOutDir: true,
    target: "es2022",
    lib: {
      entry: "src/main.tsx",
      formats: ["iife"],
      name: "viewer",
      fileName: () => "viewer.js",
      cssFileName: "viewer",
    },
  },
});

import { resolve } from "node:path";
import { defineConfig } from "vite";

export default defineConfig({
  // The folder works at any path of any server.
  base: "./",
  resolve: { alias: { "@asm": resolve(import.meta.dirname, "../../../asm") } },
  build: { assetsInlineLimit: 0, license: { fileName: "licenses.md" } },
});

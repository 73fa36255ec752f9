import { resolve } from "node:path";
import { defineConfig } from "vite";

const repository = resolve(import.meta.dirname, "../../..");
const built = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "wasm32-unknown-unknown/browser");

export default defineConfig({
  // The folder works at any path of any server.
  base: "./",
  resolve: { alias: { "@built": built, "@asm": resolve(repository, "asm") } },
  build: { assetsInlineLimit: 0, license: { fileName: "licenses.md" } },
});

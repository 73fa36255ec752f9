// Builds the small and the full WebAssembly module, and puts them compressed in `built/`.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";
const REPOSITORY = resolve(import.meta.dirname, "../../../..");
const BUILT = resolve(import.meta.dirname, "../built");

const build = ["build", "--locked", "--package", "pyasm-playground", "--target", TARGET, "--profile", "browser"];
const module = resolve(REPOSITORY, process.env.CARGO_TARGET_DIR ?? "target", TARGET, "browser/pyasm_playground.wasm");

mkdirSync(BUILT, { recursive: true });
for (const [name, features] of Object.entries({ small: [], full: ["--features", "full"] })) {
  execFileSync("cargo", [...build, ...features], { cwd: REPOSITORY, stdio: "inherit" });
  // Not `.gz`, which some servers would have the browser unpack first.
  writeFileSync(resolve(BUILT, `${name}.wasm.gzip`), gzipSync(readFileSync(module), { level: 9 }));
}

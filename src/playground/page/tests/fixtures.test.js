// The language fixtures print in the page's worker what CPython printed.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PAGE, REPOSITORY, visit } from "./browser.js";

const FOLDER = join(REPOSITORY, "fixtures/language");
const names = readdirSync(FOLDER);
const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(FOLDER, name), "base64")]));
const recorded = (name) => (name in files ? readFileSync(join(FOLDER, name), "utf8") : undefined);
const asset = (pattern) => `assets/${readdirSync(join(PAGE, "dist/assets")).find((name) => pattern.test(name))}`;

/** Runs in the page. */
async function run([script, module, request]) {
  const unpack = async () => new Response((await fetch(module)).body.pipeThrough(new DecompressionStream("gzip")));
  globalThis.compiled ??= await WebAssembly.compile(await (await unpack()).arrayBuffer());
  const worker = new Worker(script, { type: "module" });
  worker.postMessage(globalThis.compiled);
  worker.postMessage(request);
  const { data } = await new Promise((resolve) => worker.addEventListener("message", resolve));
  worker.terminate();
  return data;
}

visit("the language fixtures print the same as natively", async (page) => {
  const programs = names.filter((name) => name.endsWith(".py") && !name.startsWith("_"));
  const faults = [];
  for (const name of programs) {
    const request = { kind: "run", files, arguments: [name], fuel: 1e12 };
    const { value, ...failure } = await page.evaluate(run, [asset(/^worker/), asset(/^full/), request]);
    const expected = recorded(name.replace(/py$/, "out")) + (recorded(name.replace(/py$/, "err")) ?? "exit status 0\n");
    const lines = (
      value ? `${value.output}${value.errors}exit status ${value.status}\n` : JSON.stringify(failure)
    ).split("\n");
    const wanted = expected.split("\n");
    const longer = lines.length > wanted.length ? lines : wanted;
    const wrong = longer.findIndex((_, index) => lines[index] !== wanted[index]);
    if (wrong >= 0) faults.push({ name, line: wrong + 1, printed: lines[wrong], wanted: wanted[wrong] });
  }
  assert.ok(programs.length > 30);
  assert.deepEqual(faults, []);
});

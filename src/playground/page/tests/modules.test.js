// A first visit gets the small module, and the page changes to the full one without losing its place.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { load, PAGE, press, REPOSITORY, shows, visit } from "./browser.js";

const MOST_FIRST_BYTES = 1_500_000;

const withoutFullModule = (page) => page.route(/full.*gzip$/, (route) => route.fulfill({ body: "" }));

visit("the first view needs at most 1.5 MB", async (page) => {
  const paths = [];
  page.context().on("request", (request) => paths.push(new URL(request.url()).pathname));
  await page.reload();
  await shows(page, "#count", "Step 0 of 4");
  const names = new Set(paths.map((path) => path.replace("/class/", "") || "index.html"));
  const sizes = [...names].map((name) => gzipSync(readFileSync(join(PAGE, "dist", name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`The first view is ${total} bytes with gzip, in ${[...names].join(", ")}`);
  assert.ok([...names].some((name) => name.endsWith(".gzip")));
  assert.ok(total <= MOST_FIRST_BYTES);
});

visit("the small module alone runs the examples of assembly", async (page) => {
  await withoutFullModule(page);
  const names = readdirSync(join(REPOSITORY, "asm")).filter((name) => name.endsWith(".pyasm"));
  assert.ok(names.length > 10);
  for (const name of names) {
    await page.locator("#count").evaluate((count) => count.replaceChildren());
    await page.selectOption("#documents", `Assembly/${name}`);
    await shows(page, "#count", "Step 0");
    await press(page, "Run");
    await shows(page, "#status", "has ended");
    const expected = readFileSync(join(REPOSITORY, "asm", name.replace(/pyasm$/, "out")), "utf8");
    assert.equal(await page.textContent("#output"), expected);
  }
});

const EVALUATES_INPUT = `
    LOAD_NAME eval
    LOAD_NAME raw_input
    CALL_FUNCTION 0
    CALL_FUNCTION 1
    RETURN_VALUE
`;

visit("a run that comes to need the compiler waits for it, and goes on", async (page) => {
  const held = page.waitForRequest(/full.*gzip$/);
  const routes = [];
  await page.route(/full.*gzip$/, (route) => routes.push(route));
  await load(page, "calculator.pyasm", EVALUATES_INPUT);
  await press(page, "Run");
  await page.fill("#typed", "6 * 7");
  await page.keyboard.press("Enter");
  await Promise.all([held, page.locator("#loading").waitFor()]);
  await routes[0].continue();
  await shows(page, "#output", /^6 \* 7\n42\n$/);
});

visit("a download that fails says so, and is tried again", async (page) => {
  await withoutFullModule(page);
  await page.selectOption("#documents", "Python/fibonacci.py");
  await shows(page, "#report", "could not be loaded");
  await page.unrouteAll();
  await load(page, "again.py", "print 1");
});

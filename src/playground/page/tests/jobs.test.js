// What people come to the page for.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { downloaded, drop, load, press, REPOSITORY, replaceText, shows, visit } from "./browser.js";

const read = (path) => readFileSync(join(REPOSITORY, path));
const stack = (page) => page.locator("#stack ol .value").allTextContents();
const tab = (page, name) => page.getByRole("tab", { name }).click();

const DOUBLE = "def double(n):\n    if n:\n        return n + n\nprint double(4)\nprint double(5)\n";

visit("a first visit steps through 7 + 5, forwards and back", async (page) => {
  await press(page, "Step");
  await press(page, "Step");
  await shows(page, "#count", "Step 2 of 4");
  assert.deepEqual(await stack(page), ["5", "7"]);
  await shows(page, "#cpu", /Fetch17DecodeBINARY_ADD/);
  for (const pane of ["#editor", "#instructions", "#dump"]) await shows(page, `${pane} .current`, "BINARY_ADD");
  await press(page, "Step");
  await shows(page, "#stack", /12pushed.*Popped by BINARY_ADD57/);
  await press(page, "Run");
  await shows(page, "#output", "12");
  await page.locator("#slider").fill("1");
  await shows(page, "#count", "Step 1 of 4");
  assert.deepEqual([await stack(page), await page.textContent("#output")], [["7"], ""]);
});

visit("the editor completes, explains and underlines", async (page) => {
  await replaceText(page, "LOAD_CONST 'é😀'\n");
  await page.keyboard.type("RETURN_V");
  await shows(page, ".cm-lintRange-error", /^RETURN_V$/);
  await shows(page, "#report", "unknown mnemonic");
  await page.locator(".cm-tooltip-autocomplete li", { hasText: "RETURN_VALUE" }).click();
  await shows(page, "#count", "Step 0 of 2");
  await page.locator("#editor .mnemonic", { hasText: "LOAD_CONST" }).hover();
  await shows(page, ".cm-tooltip-hover", /0x64 = 100.*Pushes a constant.*stack: nothing → /);
  await drop(page, "wrong.py", "x = 1\nprint x +* 2\n");
  await shows(page, ".cm-lintRange-error", "*");
});

visit("a source needs its encoding declared, as a file does", async (page) => {
  await drop(page, "bare.py", "print len(u'é')");
  await shows(page, "#report", "coding");
  await load(page, "declared.py", "# coding: utf-8\nprint u'é', len(u'é')");
  await press(page, "Run");
  await shows(page, "#output", "é 1");
});

visit("an exercise is checked", async (page) => {
  await page.selectOption("#documents", "Exercises/04_gcd.pyasm");
  await press(page, "Check exercise");
  await shows(page, "#notice.bad", "gcd(48, 18) gives None, and should give 6");
  await replaceText(page, read("asm/solutions/04_gcd.pyasm").toString());
  await press(page, "Check exercise");
  await shows(page, "#notice.good", "04_gcd: ok");
});

visit("pointing at a line, an instruction or a byte lights up the other two", async (page) => {
  await load(page, "double.py", DOUBLE);
  await page.locator(".cm-line", { hasText: "return" }).hover();
  for (const pane of ["#instructions", "#dump"]) await shows(page, `${pane} .pointed`, "BINARY_ADD");
  assert.equal(await page.locator("#instructions .pointed").count(), 6);
  await page.locator("#dump .row", { hasText: "POP_JUMP_IF_FALSE" }).hover();
  await shows(page, "#editor .pointed", "if n:");
  await shows(page, "#instructions .pointed", "POP_JUMP_IF_FALSE");
  await page.locator("#instructions .row", { hasText: "BINARY_ADD" }).hover();
  await shows(page, "#dump .pointed", /17 .*BINARY_ADD/);
});

visit("each stage is a tab away", async (page) => {
  await load(page, "double.py", DOUBLE);
  await tab(page, "Tokens");
  await shows(page, "#stage", /NAME +'double'/);
  await tab(page, "Tree");
  await shows(page, "#stage", "FunctionDef");
  await tab(page, "Micro-ops");
  await shows(page, "#stage", /RETURN_VALUE +return/);
  await tab(page, "Graph");
  await page.selectOption("#graph-code", "double");
  await shows(page, "#drawing .verdict", "false");
  assert.equal(await page.locator("#drawing rect:not(.band)").count(), 3);
  await page.locator("#slider").fill("7");
  await shows(page, "#drawing .current + text", "POP_JUMP_IF_FALSE");
});

visit("a step into a module says where it is, and keeps the program's own line", async (page) => {
  await load(page, "words.py", "import string");
  await page.locator("#slider").fill("3");
  await shows(page, "#status", "in <embedded>/string.py");
  await shows(page, "#instructions .current", "IMPORT_NAME");
});

visit("the keys alone set a breakpoint and move in both directions", async (page) => {
  await load(page, "double.py", DOUBLE);
  await page.focus(".cm-content");
  for (const key of ["ArrowDown", "ArrowDown", "F9", "Control+Enter"]) await page.keyboard.press(key);
  await shows(page, "#variables", "n = 4");
  await shows(page, "#calls", /double line 3.*<module> line 4/);
  for (const key of ["Escape", "Tab", "c"]) await page.keyboard.press(key);
  await shows(page, "#variables", "n = 5");
  await page.keyboard.press("Shift+C");
  await shows(page, "#variables", "n = 4");
  await page.keyboard.press("f");
  await shows(page, "#stack", "8pushed");
  await page.keyboard.press("n");
  await shows(page, "#output", "8");
});

visit("a program reads what is typed, once", async (page) => {
  await page.selectOption("#documents", "Python/greeting.py");
  await shows(page, "#instructions", "raw_input");
  await shows(page, "#count", /of \d+\+/);
  await press(page, "Run");
  await page.fill("#typed", "Ada");
  await page.keyboard.press("Enter");
  await shows(page, "#status", "has ended");
  await press(page, "Rewind");
  await shows(page, "#count", "Step 0");
  await press(page, "Run");
  await shows(page, "#output", /^Who are you\? Ada\nHello, Ada\n$/);
});

visit("a dropped file is shown, edited and downloaded", async (page) => {
  await load(page, "door.py", "print 'locked'\n");
  const original = await downloaded(page);
  await load(page, "found.pyc", original);
  await tab(page, "As Python");
  await shows(page, "#stage", "print 'locked'");
  assert.deepEqual(await downloaded(page), original);
  await replaceText(page, (await page.locator(".cm-line").allTextContents()).join("\n").replace("locked", "opened"));
  assert.equal((await downloaded(page)).toString("latin1"), original.toString("latin1").replace("locked", "opened"));
});

visit("a file of today's Python is shown, and says that it cannot run", async (page) => {
  const file = read("fixtures/versions/cpython314.pyc");
  await drop(page, "today.pyc", file);
  await shows(page, "#version", "Python 3.14");
  await shows(page, "#instructions", "RESUME");
  await shows(page, "#status", "runs only 2.3 to 2.7");
  assert.deepEqual(await downloaded(page), file);
});

visit("work survives a reload, an example and a link", async (page) => {
  await replaceText(page, "LOAD_CONST 'shared ✓'\nRETURN_VALUE");
  await press(page, "Copy link");
  await shows(page, "#notice", "copied");
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await replaceText(page, "LOAD_CONST 'mine'\nRETURN_VALUE");
  await shows(page, "#instructions", "mine");
  await page.reload();
  await shows(page, "#editor", "mine");
  await page.selectOption("#documents", "Assembly/hello.pyasm");
  await page.goto(link);
  await shows(page, "#editor", "shared ✓");
  await page.selectOption("#documents", { label: "add.pyasm (edited)" });
  await shows(page, "#editor", "mine");
  page.on("dialog", (dialog) => dialog.accept());
  await press(page, "Revert");
  await shows(page, "#editor", "BINARY_ADD");
});

for (const width of [390, 1280, 1920]) {
  const fits = async (page) => {
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    const step = await page.locator("#step").boundingBox();
    assert.ok(step.y >= 0 && step.y + step.height <= 800);
    assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /- (button|combobox|slider|textbox|listbox)(:|$)/m);
  };
  visit(`at ${width} pixels it fits, and each control has a name`, fits, { viewport: { width, height: 800 } });
}

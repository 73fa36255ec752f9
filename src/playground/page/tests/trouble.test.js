// Bad programs, files and links end with a message, and the page goes on working.

import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";
import { drop, load, press, shows, visit } from "./browser.js";

const MARKUP = "<img src=x onerror=alert(1)>";

async function stillWorks(page) {
  await load(page, "after.py", "print 'alive'");
  await press(page, "Run");
  await shows(page, "#output", "alive");
}

const PROGRAMS = [
  ["an endless loop", "while 1: pass", "5 million instructions"],
  ["a flood of output", "while 1: print 'x' * 9999", "1 MiB of output"],
  ["deep recursion", "def f(): f()\nf()", "maximum recursion depth"],
  [
    "recursion without a limit",
    "import sys\nsys.setrecursionlimit(10**9)\ndef f(): f()\nf()",
    /recursion depth|too deeply/,
  ],
  ["a huge allocation", "x = 'x' * 10**9", "256 MiB of memory"],
  ["an allocation past 32 bits", "x = [0] * (2**32 + 1)", /256 MiB of memory|MemoryError/],
  ["a thread", "import thread\nthread.start_new_thread(len, ('',))", /thread/],
  ["writing a file", "open('log', 'w')", "Read-only file system"],
];

for (const [name, source, message] of PROGRAMS) {
  visit(`${name} ends with a message`, async (page) => {
    await drop(page, "bad.py", source);
    await shows(page, "#file-name", "bad.py");
    await shows(page, "#instructions", "RETURN_VALUE");
    await page.locator("#instructions", { hasText: "BINARY_ADD" }).waitFor({ state: "detached" });
    await press(page, "Run");
    await shows(page, "#status.bad", message);
    await stillWorks(page);
  });
}

visit("numbers past 32 bits mean what they do natively", async (page) => {
  const source = "n = 2 ** 32\nprint len(xrange(n)), 'ab'.find('a', n), hash(n ** 3 + 7), hash(n * n + n)\n[1][n]";
  await load(page, "wide.py", source);
  await press(page, "Run");
  await shows(page, "#output", "4294967296 -1 4294967303 4294967297");
  await shows(page, "#status", "IndexError");
});

visit("a long run can be paused", async (page) => {
  await load(page, "spin.py", "while 1: pass");
  await press(page, "Run");
  await press(page, "Pause");
  await shows(page, "#status", "Paused");
});

visit("text from a program stays text", async (page) => {
  await load(page, `${MARKUP}.py`, `x = '${MARKUP}'\nprint x\nraise KeyError(x)`);
  await press(page, "Run");
  for (const part of ["#status", "#output", "#variables", "#instructions", "#documents"])
    await shows(page, part, MARKUP);
  await page.getByRole("tab", { name: "Graph" }).click();
  await shows(page, "#drawing", MARKUP);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

visit("a bad file is named, with the cause", async (page) => {
  await drop(page, "cut.pyc", Buffer.from("03f30d0a000000006300", "hex"));
  await shows(page, "#notice.bad", /cut.pyc: .+/);
  await drop(page, "huge.pyc", Buffer.alloc(3 << 20));
  await shows(page, "#notice.bad", "huge.pyc: the page takes files of up to 2 MiB");
  await drop(page, "old.py", Buffer.from([0x23, 0xe9]));
  await shows(page, "#notice.bad", "old.py: this is not UTF-8");
  await stillWorks(page);
});

visit("a bad link is refused", async (page) => {
  const address = page.url();
  await page.goto(`${address}#code=${deflateSync("print 1").toString("base64url").slice(0, -6)}`);
  await shows(page, "#notice.bad", "cut short");
  await page.goto(`${address}#code=${deflateSync(Buffer.alloc(50 << 20)).toString("base64url")}`);
  await shows(page, "#notice.bad", "more than 2 MiB");
  await stillWorks(page);
});

// Measures how soon the panes follow a keystroke, and how smoothly a large file scrolls. Run it on a quiet machine.

import { downloaded, drop, load, shows, visit } from "../tests/browser.js";

const KEYSTROKES = 60;
const FRAMES = 180;

const repeat = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join("");

/** Ten lines. */
const pythonFunction = (index) => `def tally${index}(words, least=${index}):
    counts = {}
    for word in words:
        if len(word) >= least and word != 'skip${index}':
            counts[word] = counts.get(word, 0) + 1
    try:
        return max(counts.values()) * ${index}.5
    except ValueError:
        return None
total = tally${index}(['a', 'bc', 'bc'])
`;

/** Five lines. */
const assemblyBranch = (index) => `    LOAD_CONST 'case ${index}'
    POP_JUMP_IF_FALSE after${index}
    LOAD_CONST (${index})
    STORE_NAME value${index}
after${index}:
`;

const PROGRAMS = {
  "long.py": `title = ''\n${repeat(50, pythonFunction)}`,
  "long.pyasm": `    LOAD_CONST ''\n${repeat(100, assemblyBranch)}    RETURN_VALUE\n`,
};

function report(what, times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1].toFixed(1);
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, most ${at(1)} ms`);
}

/** Runs in the page. Times the next keystroke until the last pane is filled, and until that is painted. */
function timeNextKeystroke() {
  const changed = (id) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      observer.observe(document.getElementById(id), { childList: true, subtree: true });
    });
  const pressed = new Promise((resolve) => addEventListener("keydown", resolve, { capture: true, once: true }));
  globalThis.timing = pressed.then(async ({ timeStamp }) => {
    await Promise.all(["instructions", "dump", "variables"].map(changed));
    const filled = performance.now() - timeStamp;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return { filled, painted: performance.now() - timeStamp };
  });
}

for (const [name, text] of Object.entries(PROGRAMS)) {
  visit(`typing in ${name}`, async (page) => {
    await load(page, name, text);
    await page.click(".cm-line");
    for (const key of ["ControlOrMeta+Home", "End", "ArrowLeft"]) await page.keyboard.press(key);
    // The first key has the page fetch its full module.
    await page.waitForTimeout(2000);
    const timings = [];
    for (let count = 0; count < KEYSTROKES; count++) {
      await page.evaluate(timeNextKeystroke);
      await page.keyboard.press(count % 2 ? "Backspace" : "x");
      timings.push(await page.evaluate(() => globalThis.timing));
      await page.waitForTimeout(100);
    }
    for (const moment of ["filled", "painted"]) {
      const times = timings.map((timing) => timing[moment]);
      report(`${name}, from a key until every pane is ${moment}`, times);
    }
  });
}

/** Runs in the page. Gives the time between frames while an element scrolls by so many pixels in each. */
async function scroll(element, [frames, pixels]) {
  const times = [];
  element.scrollTop = element.scrollHeight / 3;
  let last = await new Promise(requestAnimationFrame);
  while (times.length < frames) {
    element.scrollTop += pixels;
    const now = await new Promise(requestAnimationFrame);
    times.push(now - last);
    last = now;
  }
  return times;
}

visit("scrolling a large file", async (page) => {
  await load(page, "large.py", repeat(2900, pythonFunction));
  const file = await downloaded(page);
  await page.locator("#count").evaluate((count) => count.replaceChildren());
  await drop(page, "large.pyc", file);
  await shows(page, "#count", "Step 0 of");
  for (const pane of [".cm-scroller", "#instructions", "#dump"]) {
    const times = await page.locator(pane).evaluate(scroll, [FRAMES, 100]);
    report(`${file.length} bytes, between frames while ${pane} scrolls`, times);
  }
});

// Serves the built folder on this machine, and opens it in Chromium: the one that `CHROMIUM` names, or else on the path.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { preview } from "vite";

export const PAGE = resolve(import.meta.dirname, "..");
export const REPOSITORY = resolve(PAGE, "../../..");

const QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];

let browser;
let server;

before(async () => {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: QUIET });
  // Under a path of its own, as on a server that has other things too.
  server = await preview({ root: PAGE, base: "/class/", preview: { host: "127.0.0.1", port: 0 }, logLevel: "error" });
});

after(async () => {
  await browser.close();
  await server.close();
});

/** A first visit. It fails if the page has an error or asks for anything but its own files. */
export function visit(name, act, options = {}) {
  test(name, async () => {
    const [address] = server.resolvedUrls.local;
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, permissions, ...options });
    context.setDefaultTimeout(60_000);
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (!request.url().startsWith(address) || request.method() !== "GET") faults.push(request.url());
    });
    const page = await context.newPage();
    try {
      await page.goto(address);
      await shows(page, "#count", "Step 0 of");
      await act(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

/** Waits until an element has a text. */
export async function shows(page, selector, text) {
  try {
    await page.locator(selector, { hasText: text }).first().waitFor();
  } catch {
    assert.fail(`${selector} lacks ${text}: ${await page.locator(selector).allTextContents()}`);
  }
}

/** Drops a file on the editor. */
export async function drop(page, name, content) {
  const make = ([name, content]) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint8Array.from(atob(content), (character) => character.charCodeAt(0))], name));
    return transfer;
  };
  const dataTransfer = await page.evaluateHandle(make, [name, Buffer.from(content).toString("base64")]);
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
}

/** Opens a program, and waits until it can be stepped through. */
export async function load(page, name, content) {
  await page.locator("#count").evaluate((count) => count.replaceChildren());
  await drop(page, name, content);
  await shows(page, "#count", "Step 0 of");
}

export async function replaceText(page, text) {
  await page.click(".cm-content");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** The file that the button gives. */
export async function downloaded(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  return readFileSync(await download.path());
}

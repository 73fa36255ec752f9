// What the buttons of the header do. Each fails with a message for the user.

import checker from "@asm/check.py?raw";
import { fromBase64, toBase64 } from "./base64";
import type { Client } from "./client";
import { make, messageOf, notify } from "./dom";
import { MAX_FILE_SIZE } from "./limits";
import { linkTo } from "./link";
import type { Document } from "./protocol";

const THEME = "theme";

/** A text as it is, and any other file disassembled. */
export async function readFile(client: Client, file: File): Promise<Document> {
  try {
    if (file.size > MAX_FILE_SIZE) throw new Error(`the page takes files of up to ${MAX_FILE_SIZE >> 20} MiB`);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const stem = file.name.replace(/\.\w*$/, "");
    const extension = /\.(py|pyasm)$/i.exec(file.name)?.[0].toLowerCase();
    if (extension) return { name: stem + extension, text: decode(bytes) };
    return { name: `${stem}.pyasm`, text: await client.ask("disassemble", { bytes: toBase64(bytes) }) };
  } catch (error) {
    throw new Error(`${file.name}: ${messageOf(error)}`);
  }
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("this is not UTF-8; save the file as UTF-8");
  }
}

export async function download(client: Client, document: Document) {
  const address = URL.createObjectURL(new Blob([fromBase64(await client.ask("bytes", { document }))]));
  Object.assign(make("a", ""), { href: address, download: document.name.replace(/\.\w*$/, ".pyc") }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

export async function share(document: Document) {
  const link = await linkTo(document);
  try {
    await navigator.clipboard.writeText(link);
    notify("The link is copied. It carries the whole program.", "good");
  } catch {
    notify(`Copy this link: ${link}`);
  }
}

/** Runs the course's own checker on an exercise. */
export async function check(client: Client, { name, text }: Document) {
  const files = { "check.py": toBase64(checker), [name]: toBase64(text) };
  const ran = await client.ask("run", { files, arguments: ["check.py", String(Number.parseInt(name, 10))] });
  notify(ran.status === null ? ran.ending : (ran.output + ran.errors).trim(), ran.status === 0 ? "good" : "bad");
}

export function restoreTheme() {
  try {
    document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
  } catch {
    // Without storage, the system's choice holds.
  }
}

export function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  localStorage.setItem(THEME, style.colorScheme);
}

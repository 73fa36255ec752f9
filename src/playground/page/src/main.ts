// Joins the parts of the page.

import { check, download, readFile, restoreTheme, share, switchTheme } from "./actions";
import { Client, coalesced } from "./client";
import { Counterparts } from "./counterparts";
import { byId, make, messageOf, notify } from "./dom";
import { Editor } from "./editor";
import { documentIn } from "./link";
import { fetchFullModule } from "./modules";
import type { Build, Document } from "./protocol";
import { type Group, Shelf } from "./shelf";
import { Stepping } from "./stepping";
import { Views } from "./views";

const GROUPS: Group[] = ["Your programs", "Assembly", "Python", "Exercises"];
const BLANKS: Record<string, Document> = {
  "New assembly": { name: "new.pyasm", text: "    LOAD_CONST None\n    RETURN_VALUE\n" },
  "New Python 2.7": { name: "new.py", text: "" },
};

restoreTheme();
const shelf = await Shelf.load();
const client = new Client();
const editor = new Editor();
const counterparts = new Counterparts(editor);
const views = new Views(client);
const stepping = new Stepping([counterparts, views], () => editor.breakpoints());
const menu = byId<HTMLSelectElement>("documents");
let referenceVersion: string | undefined;

function edited(): Document {
  return { name: shelf.current().name, text: editor.text() };
}

const rebuild = coalesced(async () => {
  const document = edited();
  const failed = (error: unknown): Build => ({ problems: [], listing: null, report: messageOf(error) });
  const build = await client.ask("build", { document }).catch(failed);
  // After more typing, another build is due and the positions are off.
  if (document.text === editor.text()) editor.underline(build.problems);
  counterparts.show(build.listing);
  views.show(document, build);
  byId("version").textContent = build.listing ? `Python ${build.listing.version}` : "";
  if (build.listing) stepping.load(document);
  else stepping.unload(build.problems.length > 0 ? "The program has an error." : (build.report ?? ""));

  const version = build.listing?.version ?? referenceVersion ?? "2.7";
  if (version !== referenceVersion) editor.opcodes = await client.ask("reference", { version }).catch(() => []);
  referenceVersion = version;
});

function showMenu() {
  const { id, name, group, text, original } = shelf.current();
  const groups = GROUPS.map((label) => {
    const entries = [...shelf.entries.values()].filter((entry) => entry.group === label);
    const options = entries.map((entry) => {
      const isEdited = entry.original !== undefined && entry.text !== entry.original;
      return new Option(entry.name + (isEdited ? " (edited)" : ""), entry.id);
    });
    if (label === "Your programs") options.push(...Object.keys(BLANKS).map((title) => new Option(title)));
    return Object.assign(make("optgroup", "", ...options), { label });
  });
  menu.replaceChildren(...groups);
  menu.value = id;
  byId("file-name").textContent = name;
  byId("check").hidden = group !== "Exercises";
  Object.assign(byId("discard"), {
    hidden: text === original,
    textContent: original === undefined ? "Delete" : "Revert",
  });
}

function open(id: string) {
  shelf.choose(id);
  editor.open(shelf.current());
  counterparts.clear();
  showMenu();
  rebuild();
}

function bring(document: Document | undefined) {
  if (document) open(shelf.add(document).id);
}

async function followLink() {
  const { hash, pathname, search } = location;
  // The program goes on the shelf. With the link left in place, a reload would lead away from the user's edits.
  history.replaceState(null, "", pathname + search);
  bring(await documentIn(hash));
}

async function attempt(action: () => unknown) {
  try {
    await action();
  } catch (error) {
    notify(messageOf(error), "bad");
  }
}

function on(target: EventTarget, name: string, action: (event: Event) => unknown) {
  target.addEventListener(name, (event) => {
    notify();
    attempt(() => action(event));
  });
}

editor.onPoint = (line) => counterparts.pointAtLine(line);
editor.onEdit = (text) => {
  const entry = shelf.current();
  const changesMenu = entry.text === entry.original || text === entry.original;
  shelf.edit(entry, text);
  if (changesMenu) showMenu();
  rebuild();
};

const picker = byId<HTMLInputElement>("file");
on(menu, "change", () => (menu.value in BLANKS ? bring(BLANKS[menu.value]) : open(menu.value)));
on(byId("check"), "click", () => check(client, edited()));
on(byId("download"), "click", () => download(client, edited()));
on(byId("share"), "click", () => share(edited()));
on(byId("theme"), "click", switchTheme);
on(byId("notice-close"), "click", () => menu.focus());
on(byId("open"), "click", () => picker.click());
on(window, "hashchange", followLink);
on(byId("discard"), "click", () => {
  const entry = shelf.current();
  if (!confirm(entry.original === undefined ? `Delete ${entry.name}?` : `Give up your changes to ${entry.name}?`))
    return;
  shelf.discard(entry);
  open(shelf.current().id);
});
on(picker, "change", async () => {
  const file = picker.files?.[0];
  picker.value = "";
  if (file) bring(await readFile(client, file));
});
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
// It is caught on the way down, or the editor would paste the file's content.
const drop = (event: DragEvent) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  event.stopPropagation();
  notify();
  attempt(async () => bring(await readFile(client, file)));
};
addEventListener("drop", drop, { capture: true });

// Whoever begins to use the page will soon want all of it. A failure is told once something is missing.
for (const name of ["pointerdown", "keydown"]) {
  addEventListener(name, () => fetchFullModule().catch(() => {}), { capture: true, once: true });
}

open(shelf.current().id);
attempt(followLink);

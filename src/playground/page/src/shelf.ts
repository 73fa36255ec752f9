// The examples, the exercises and the user's own programs. Each keeps its own edits, so choosing one destroys nothing.

import { del, entries, set } from "idb-keyval";
import { notify } from "./dom";
import type { Document } from "./protocol";

export type Group = "Your programs" | "Assembly" | "Python" | "Exercises";

export interface Entry extends Document {
  id: string;
  group: Group;
  /** The text that it came with, unless it is the user's own. */
  original?: string;
}

const FIRST = "Assembly/add.pyasm";
const LAST_OPEN = "last-open";
const LONGEST_NAME = 60;

const BUILT_IN: [Group, Record<string, string>][] = [
  ["Assembly", import.meta.glob("@asm/*.pyasm", { query: "?raw", import: "default", eager: true })],
  ["Python", import.meta.glob("@asm/python/*.py", { query: "?raw", import: "default", eager: true })],
  ["Exercises", import.meta.glob("@asm/exercises/*.pyasm", { query: "?raw", import: "default", eager: true })],
];

function cannotKeep() {
  notify("This browser does not let the page keep your work. Copy a link to it before you leave.", "bad");
}

export class Shelf {
  readonly entries = new Map<string, Entry>();
  private lastOpen = FIRST;

  static async load(): Promise<Shelf> {
    const shelf = new Shelf();
    for (const [group, texts] of BUILT_IN) {
      for (const [path, text] of Object.entries(texts)) {
        const name = path.slice(path.lastIndexOf("/") + 1);
        shelf.entries.set(`${group}/${name}`, { id: `${group}/${name}`, group, name, text, original: text });
      }
    }
    try {
      for (const [id, kept] of await entries<string, Document | string>()) {
        if (typeof kept === "string") shelf.lastOpen = kept;
        else shelf.entries.set(id, { id, group: "Your programs", ...shelf.entries.get(id), ...kept });
      }
    } catch {
      cannotKeep();
    }
    return shelf;
  }

  /** The entry that was open last, or on a first visit 7 + 5. */
  current(): Entry {
    return this.entries.get(this.lastOpen) ?? (this.entries.get(FIRST) as Entry);
  }

  choose(id: string) {
    this.lastOpen = id;
    set(LAST_OPEN, id).catch(cannotKeep);
  }

  /** Adds a program under a name that is free, unless the very same is there already. */
  add({ name, text }: Document): Entry {
    const [, stem = "", extension = ""] = /^(.*?)(\.py|\.pyasm)?$/s.exec(name) ?? [];
    for (let copy = 1; ; copy++) {
      const free = stem.slice(0, LONGEST_NAME) + (copy > 1 ? `-${copy}` : "") + (extension || ".pyasm");
      const namesake = [...this.entries.values()].find((entry) => entry.name === free);
      if (namesake?.text === text) return namesake;
      if (namesake) continue;
      // Another tab may be adding a program of this name too.
      const entry: Entry = { id: `${Date.now()}/${free}`, group: "Your programs", name: free, text };
      this.entries.set(entry.id, entry);
      this.edit(entry, text);
      return entry;
    }
  }

  edit(entry: Entry, text: string) {
    entry.text = text;
    (text === entry.original ? del(entry.id) : set(entry.id, { name: entry.name, text })).catch(cannotKeep);
  }

  /** Gives an example its own text back, and removes any other program. */
  discard(entry: Entry) {
    if (entry.original === undefined) this.entries.delete(entry.id);
    else entry.text = entry.original;
    del(entry.id).catch(cannotKeep);
  }
}

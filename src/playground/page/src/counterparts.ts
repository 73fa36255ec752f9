// The instructions and the hex dump. Pointing at a line, an instruction or a byte lights up the other two.

import { byId, type Child, make } from "./dom";
import type { Editor } from "./editor";
import type { Call, Listing } from "./protocol";
import { linesOf, Rows } from "./rows";

/** The columns at which the bytes and their meaning start in a line of the dump. */
const [BYTES_COLUMN, MEANING_COLUMN] = [10, 35];

const NOTHING: Listing = {
  version: "",
  names: [],
  rows: "",
  codes: [],
  offsets: [],
  lines: [],
  dump: "",
  dumpRows: [],
};

export class Counterparts {
  private readonly instructions = new Rows(byId("instructions"), (row) => this.pointAtRow(row, this.dump));
  private readonly dump: Rows = new Rows(byId("dump"), (line) => {
    this.pointAtRow(this.listing.dumpRows[line ?? -1] ?? undefined, this.instructions);
  });
  private listing = NOTHING;
  /** A line of the editor stands for all its rows. */
  private pointed: { row?: number; line?: number } = {};
  private call: Call | undefined;
  private current = -1;

  constructor(private readonly editor: Editor) {}

  clear() {
    this.show(NOTHING);
  }

  /** Without a listing the last bytes stay, faded, since a text has errors most of the time that it is typed. */
  show(listing: Listing | null) {
    this.dump.element.classList.toggle("outdated", !listing);
    this.listing = listing ?? { ...NOTHING, dump: this.listing.dump };
    this.findCurrent();
    const [rows, dump] = [linesOf(this.listing.rows), linesOf(this.listing.dump)];
    const { offsets, dumpRows } = this.listing;
    // Leading zeros that no position needs would take the room of the meaning.
    const zeros = Math.min(4, /^0*/.exec(dump.at(-1) ?? "")?.[0].length ?? 0);
    this.instructions.show({
      count: rows.length,
      cells: (row) => instructionCells(rows[row] ?? "", offsets[row] ?? null),
      className: (row) => (offsets[row] === null ? "heading" : this.marks(row)),
    });
    this.dump.show({
      count: dump.length,
      cells: (line) => dumpCells(dump[line] ?? "", zeros),
      className: (line) => (typeof dumpRows[line] === "number" ? `code ${this.marks(dumpRows[line])}` : ""),
    });
    this.showCall(this.call);
  }

  /** Marks the instruction that a call is at. */
  showCall(call: Call | undefined) {
    this.call = call;
    this.findCurrent();
    this.editor.markCurrent(this.listing.lines[this.current] ?? undefined);
    this.reveal(this.current);
  }

  followCall() {
    this.editor.reveal(this.listing.lines[this.current] ?? undefined);
  }

  pointAtLine(line: number | undefined) {
    if (line === this.pointed.line && this.pointed.row === undefined) return;
    this.pointed = { line };
    this.editor.markPointed(line !== undefined && this.listing.lines.includes(line) ? line : undefined);
    this.reveal(line === undefined ? -1 : this.listing.lines.indexOf(line));
  }

  private pointAtRow(row: number | undefined, other: Rows) {
    if (row === this.pointed.row && this.pointed.line === undefined) return;
    this.pointed = { row };
    const line = this.listing.lines[row ?? -1] ?? undefined;
    this.editor.markPointed(line);
    this.editor.reveal(line);
    this.reveal(row ?? -1, other);
  }

  private reveal(row: number, only?: Rows) {
    this.instructions.reveal(only === this.dump ? -1 : row);
    this.dump.reveal(only === this.instructions || row < 0 ? -1 : this.listing.dumpRows.indexOf(row));
  }

  private findCurrent() {
    const { call, listing } = this;
    // An instruction that overlaps another has no row, and is shown on the one that it starts in.
    const isAt = (offset: number | null, row: number) =>
      listing.codes[row] === call?.code && offset !== null && offset <= (call?.offset ?? -1);
    this.current = listing.offsets.findLastIndex(isAt);
  }

  private marks(row: number): string {
    const isPointed = row === this.pointed.row || this.listing.lines[row] === this.pointed.line;
    return `${row === this.current ? "current" : ""} ${isPointed ? "pointed" : ""}`;
  }
}

function instructionCells(row: string, offset: number | null): Child[] {
  if (offset === null) return [row];
  const [bytes = "", label, text = ""] = row.split("\t");
  const mnemonic = text.split(" ", 1)[0] ?? "";
  return [
    make("span", "faint", `${offset}`.padStart(4)),
    make("span", "bytes", `  ${bytes.padEnd(8)}  `),
    make("span", "label", label ? `${label}: ` : ""),
    make("span", "mnemonic", mnemonic),
    text.slice(mnemonic.length),
  ];
}

function dumpCells(line: string, zeros: number): Child[] {
  return [
    make("span", "faint", line.slice(zeros, BYTES_COLUMN - 1)),
    make("span", "bytes", line.slice(BYTES_COLUMN, MEANING_COLUMN - 1)),
    // Half the indentation still shows the nesting.
    line.slice(MEANING_COLUMN).replace(/^ +/, (indentation) => indentation.slice(indentation.length / 2)),
  ];
}

// What the page can ask of the WebAssembly module, and the answers. `lib.rs` has the same list.

/** A name that ends in `.py` stands for Python, and any other for assembly. */
export interface Document {
  name: string;
  text: string;
}

export interface Problem {
  from: number;
  to: number;
  severity: "error" | "warning";
  message: string;
}

/** See `Listing` in `listing.rs`. */
export interface Listing {
  version: string;
  names: string[];
  rows: string;
  codes: number[];
  offsets: (number | null)[];
  lines: (number | null)[];
  dump: string;
  dumpRows: (number | null)[];
}

export interface Build {
  problems: Problem[];
  listing: Listing | null;
  /** Why there is no listing. */
  report: string | null;
}

export interface Graph {
  blocks: string[][];
  edges: { from: number; to: number; label: string }[];
}

export interface Opcode {
  name: string;
  number: number;
  operand: string;
  meaning: string;
  /** Before and after, with `->` between. */
  stack: string;
  stackAfterJump: string | null;
}

export interface Slot {
  name?: string;
  value: string | null;
  /** The same for slots that hold one object. */
  alias: number | null;
}

export interface Call {
  name: string;
  file: string;
  /** The index into `Listing.names`, unless it is code from elsewhere. */
  code: number | null;
  offset: number;
  line: number | null;
  next: {
    bytes: string;
    mnemonic: string | null;
    argument: number | null;
    operand: string | null;
    value: string | null;
    meaning: string;
    takes: number;
  };
  stack: Slot[];
  blocks: string[];
  locals: Slot[];
  globals: Slot[];
  constants: string[];
  names: string[];
}

export interface Moment {
  step: number;
  furthest: number;
  isLengthKnown: boolean;
  /** The move has not arrived yet, and goes on if it is asked for again. */
  isUnfinished: boolean;
  isReading: boolean;
  ending: string | null;
  hasFailed: boolean;
  uncaught: string | null;
  raised: string | null;
  output: string;
  depth: number;
  /** From the inside out. */
  calls: Call[];
  effect: { mnemonic: string | null; popped: string[]; pushed: number } | null;
}

export type Move = "step" | "over" | "out" | "run" | "back" | "runBack" | { goTo: number };

export interface Ran {
  output: string;
  errors: string;
  status: number | null;
  ending: string;
}

/** For each kind of request, its fields and its answer. Bytes travel as Base64. */
export interface Requests {
  build: [{ document: Document }, Build];
  bytes: [{ document: Document }, string];
  tokens: [{ document: Document }, string];
  tree: [{ document: Document }, string];
  microOps: [{ document: Document }, string];
  graph: [{ document: Document; code: number }, Graph];
  decompile: [{ document: Document }, string];
  disassemble: [{ bytes: string }, string];
  reference: [{ version: string }, Opcode[]];
  load: [{ document: Document }, Moment];
  scout: [object, Moment];
  move: [{ command: Move; breakpoints: number[] }, Moment];
  typeIn: [{ text: string }, Moment];
  run: [{ files: Record<string, string>; arguments: string[] }, Ran];
}

/** After either of the last two, the worker is of no more use. */
export type Reply = { value: unknown } | { error: string } | { crash: string } | { needsFullModule: true };

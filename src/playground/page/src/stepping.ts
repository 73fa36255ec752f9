// The buttons, keys and slider that move through a run. The debugger itself is in the module.

import { Client, coalesced } from "./client";
import { byId, messageOf } from "./dom";
import { showMachine } from "./machine";
import type { Call, Document, Moment, Move } from "./protocol";

const BUTTONS: Record<string, Move> = {
  rewind: { goTo: 0 },
  "run-back": "runBack",
  back: "back",
  step: "step",
  over: "over",
  out: "out",
  run: "run",
};
const BACKWARD = ["rewind", "run-back", "back"];

/** The button that each key presses: with Ctrl anywhere, and alone where nothing is being typed. */
const CONTROL_KEYS: Record<string, string> = { ".": "step", ",": "back", Enter: "run" };
const PLAIN_KEYS: Record<string, string> = {
  s: "step",
  S: "back",
  n: "over",
  f: "out",
  c: "run",
  C: "run-back",
  r: "rewind",
};

/** A key that is held down may get so many moves ahead. */
const MOST_WAITING = 8;

/** Finding the length of a run takes time, so it waits for so many milliseconds without an edit. */
const SCOUTING_DELAY = 250;

/** A part of the page that shows where the run is. */
export interface Follower {
  showCall(call: Call | undefined): void;
  /** Brings that place into view. It is called after a move, and never while the user types. */
  followCall(): void;
}

type Job = { document: Document } | { scout: true } | { command: Move } | { text: string } | { excuse: string };

export class Stepping {
  private readonly client = new Client();
  private readonly slider = byId<HTMLInputElement>("slider");
  private readonly work = coalesced(() => this.drain());
  private jobs: Job[] = [];
  private document: Document | undefined;
  /** Nothing if no program is loaded. */
  private moment: Moment | undefined;
  private isRunning = false;
  private isScouted = false;
  private scoutingTimer: number | undefined;

  constructor(
    private readonly followers: Follower[],
    private readonly breakpoints: () => number[],
  ) {
    for (const [id, command] of Object.entries(BUTTONS)) byId(id).addEventListener("click", () => this.move(command));
    this.slider.addEventListener("input", () => this.move({ goTo: this.slider.valueAsNumber }));
    addEventListener("keydown", (event) => this.press(event), { capture: true });
    const typed = byId<HTMLInputElement>("typed");
    const send = (text: string) => {
      typed.value = "";
      byId("run").focus();
      this.add({ text });
    };
    byId("input").addEventListener("submit", (event) => {
      event.preventDefault();
      send(`${typed.value}\n`);
    });
    byId("end-input").addEventListener("click", () => send(""));
  }

  /** Starts again with another program. */
  load(document: Document) {
    this.replaceJobs({ document });
  }

  /** Says why there is nothing to step through. */
  unload(excuse: string) {
    this.replaceJobs({ excuse });
  }

  private replaceJobs(job: Job) {
    clearTimeout(this.scoutingTimer);
    this.jobs = [];
    this.setRunning(false);
    this.add(job);
  }

  private add(job: Job) {
    if (this.jobs.length < MOST_WAITING) this.jobs.push(job);
    this.work();
  }

  private move(command: Move) {
    const wasRunning = this.isRunning;
    this.setRunning(command === "run" && !wasRunning);
    if (command === "run" && wasRunning) return;
    // Of the places that the slider passes, only the last matters.
    if (typeof command === "object") this.jobs = this.jobs.filter((job) => !("command" in job));
    this.add({ command });
  }

  private setRunning(isRunning: boolean) {
    this.isRunning = isRunning;
    byId("run").textContent = isRunning ? "Pause" : "Run";
  }

  private press(event: KeyboardEvent) {
    const isTyping = event.target instanceof Element && event.target.closest("#editor, #typed, select");
    const keys = event.ctrlKey || event.metaKey ? CONTROL_KEYS : isTyping || event.altKey ? {} : PLAIN_KEYS;
    const id = keys[event.key];
    if (id === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    byId(id).click();
  }

  private async drain() {
    byId("controls").ariaBusy = "true";
    for (let job = this.jobs.shift(); job; job = this.jobs.shift()) {
      try {
        await this.carryOut(job);
      } catch (error) {
        this.setRunning(false);
        this.show(undefined, messageOf(error), true);
      }
    }
    byId("controls").ariaBusy = "false";
  }

  private async carryOut(job: Job) {
    if ("excuse" in job) {
      this.document = undefined;
      return this.show(undefined, job.excuse, false);
    }
    if ("document" in job) this.document = job.document;
    if (!this.document) return this.setRunning(false);
    // After a crash the worker is a new one.
    if ("document" in job || !this.moment) await this.start(this.document);
    if ("document" in job) {
      this.scoutingTimer = setTimeout(() => this.add({ scout: true }), SCOUTING_DELAY);
      return;
    }
    if (!this.isScouted) await this.scout(this.document);
    if ("scout" in job) return;

    const moment = await ("text" in job
      ? this.client.ask("typeIn", job)
      : this.client.ask("move", { ...job, breakpoints: this.breakpoints() }));
    const isJump = "command" in job && typeof job.command === "object";
    if (moment.isUnfinished && this.jobs.length === 0 && (isJump || this.isRunning)) this.jobs.push(job);
    else if (this.jobs.length === 0) this.setRunning(false);
    this.arrive(moment);
    for (const follower of this.followers) follower.followCall();
    if (moment.isReading) byId("typed").focus();
  }

  private async start(document: Document) {
    const moment = await this.client.ask("load", { document });
    this.isScouted = false;
    this.arrive(moment);
  }

  /** A program that crashes the worker further on can still be stepped through up to there. */
  private async scout(document: Document) {
    clearTimeout(this.scoutingTimer);
    const moment = await this.client.ask("scout", {}).catch(() => this.client.ask("load", { document }));
    this.isScouted = true;
    this.arrive(moment);
  }

  private arrive(moment: Moment) {
    this.show(moment, this.isRunning && moment.isUnfinished ? "Running…" : statusOf(moment), moment.hasFailed);
  }

  private show(moment: Moment | undefined, status: string, isBad: boolean) {
    this.moment = moment;
    Object.assign(byId("status"), { textContent: status, className: isBad ? "bad" : "" });
    const length = this.isScouted ? ` of ${moment?.furthest}${moment?.isLengthKnown ? "" : "+"}` : "";
    byId("count").textContent = moment ? `Step ${moment.step}${length}` : "";
    byId("input").hidden = !moment?.isReading;
    this.slider.max = String(moment?.furthest ?? 0);
    if (this.jobs.length === 0 || this.isRunning) this.slider.value = String(moment?.step ?? 0);
    // A button that was really disabled would lose the keyboard's focus.
    for (const id of Object.keys(BUTTONS)) {
      const isAtEdge = BACKWARD.includes(id) ? moment?.step === 0 : Boolean(moment?.ending);
      byId(id).ariaDisabled = String(!this.document || isAtEdge);
    }
    this.showCall(0);
  }

  private showCall(chosen: number) {
    showMachine(this.moment, chosen, (call) => {
      this.showCall(call);
      for (const follower of this.followers) follower.followCall();
      byId("calls").querySelectorAll("button")[call]?.focus();
    });
    // In code from elsewhere, the place to show is the program's own call that led there.
    const own = this.moment?.calls.slice(chosen).find((call) => call.code !== null);
    for (const follower of this.followers) follower.showCall(own);
  }
}

function statusOf({ ending, isReading, uncaught, raised, isUnfinished, calls }: Moment): string {
  if (isReading) return "The program is waiting for input.";
  if (ending !== null) return ending;
  if (uncaught !== null) return `This instruction raises ${uncaught}, and nothing catches it.`;
  if (raised !== null) return `Raised ${raised}`;
  const [call] = calls;
  const elsewhere = call?.code === null ? `, in ${call.file}. Out leaves this call.` : "";
  return `${isUnfinished ? "Paused. " : ""}Next: ${call?.next.mnemonic ?? "no instruction"}${elsewhere}`;
}

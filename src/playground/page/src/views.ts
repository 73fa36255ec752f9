// The tabs beside the editor. A view is asked for only while it is shown.

import { type Client, coalesced } from "./client";
import { byId, make, messageOf } from "./dom";
import type { Build, Call, Document } from "./protocol";
import { linesOf, Rows } from "./rows";

const TITLES = {
  instructions: "Instructions",
  tokens: "Tokens",
  tree: "Tree",
  microOps: "Micro-ops",
  graph: "Graph",
  decompile: "As Python",
} as const;

type View = keyof typeof TITLES;

const PANELS = ["instructions", "stage", "graph", "report"] as const;

function suits(view: View, { name }: Document): boolean {
  const isPython = name.endsWith(".py");
  return view === "tokens" || view === "tree" ? isPython : view !== "decompile" || !isPython;
}

export class Views {
  private readonly tabs = new Map<View, HTMLButtonElement>();
  private readonly stage = new Rows(byId("stage"));
  private readonly code = byId<HTMLSelectElement>("graph-code");
  private readonly refresh = coalesced(() => this.fill().catch((error) => this.report(messageOf(error))));
  private chosen: View = "instructions";
  private subject: { document: Document; build: Build } | undefined;
  private call: Call | undefined;

  constructor(private readonly client: Client) {
    for (const view of Object.keys(TITLES) as View[]) {
      const tab = Object.assign(make("button", "", TITLES[view]), { role: "tab", id: `tab-${view}` });
      tab.addEventListener("click", () => this.choose(view));
      tab.addEventListener("keydown", (event) => this.press(event));
      this.tabs.set(view, tab);
    }
    byId("tabs").append(...this.tabs.values());
    this.code.addEventListener("change", this.refresh);
  }

  show(document: Document, build: Build) {
    this.subject = { document, build };
    for (const [view, tab] of this.tabs) tab.hidden = !suits(view, document);
    this.choose(suits(this.chosen, document) ? this.chosen : "instructions");
  }

  /** Marks the instruction that a call is at, if the graph shows it. */
  showCall(call: Call | undefined) {
    this.call = call;
    const offset = call?.code === this.code.selectedIndex ? call.offset : undefined;
    byId("drawing").querySelector(".current")?.classList.remove("current");
    byId("drawing").querySelector(`[data-offset="${offset}"]`)?.classList.add("current");
  }

  followCall() {
    const code = this.call?.code ?? undefined;
    if (this.chosen !== "graph" || code === undefined || code === this.code.selectedIndex) return;
    this.code.selectedIndex = code;
    this.refresh();
  }

  private choose(chosen: View) {
    this.chosen = chosen;
    byId("program").classList.toggle("wide", chosen !== "instructions");
    for (const [view, tab] of this.tabs) {
      Object.assign(tab, { ariaSelected: String(view === chosen), tabIndex: view === chosen ? 0 : -1 });
    }
    byId("view").setAttribute("aria-labelledby", `tab-${chosen}`);
    this.refresh();
  }

  private press({ key }: KeyboardEvent) {
    const shown = [...this.tabs].filter(([, tab]) => !tab.hidden);
    const distance = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
    const next = shown.at((shown.findIndex(([view]) => view === this.chosen) + distance) % shown.length);
    if (distance === 0 || !next) return;
    this.choose(next[0]);
    next[1].focus();
  }

  private async fill() {
    if (!this.subject) return;
    const { document, build } = this.subject;
    if (this.chosen === "instructions") {
      return build.report === null ? this.showPanel("instructions") : this.report(build.report);
    }
    if (this.chosen === "graph") return this.drawGraph(document, build.listing?.names ?? []);
    const lines = linesOf(await this.client.ask(this.chosen, { document }));
    this.showPanel("stage");
    this.stage.show({ count: lines.length, cells: (row) => [lines[row] ?? ""] });
  }

  private async drawGraph(document: Document, names: string[]) {
    const wanted = this.code.selectedIndex < 0 ? (this.call?.code ?? 0) : this.code.selectedIndex;
    const code = wanted < names.length ? wanted : 0;
    this.code.replaceChildren();
    for (const [index, name] of names.entries()) this.code.add(new Option(name, name, false, index === code));
    this.code.hidden = names.length < 2;
    const drawing = Promise.all([import("./graph"), this.client.ask("graph", { document, code })]).then(
      ([{ draw }, graph]) => draw(graph),
      (error) => make("pre", "", messageOf(error)),
    );
    byId("drawing").replaceChildren(await drawing);
    this.showPanel("graph");
    this.showCall(this.call);
  }

  private report(text: string) {
    byId("report").textContent = text;
    this.showPanel("report");
  }

  private showPanel(shown: (typeof PANELS)[number]) {
    for (const panel of PANELS) byId(panel).hidden = panel !== shown;
  }
}

// A list that makes elements only for the rows in view, so that a million scroll as smoothly as ten.

import { type Child, make } from "./dom";

/** How many rows are made beyond each edge. */
const MARGIN = 8;

export interface Content {
  count: number;
  cells(row: number): Child[];
  className?(row: number): string;
}

export class Rows {
  private readonly sheet = make("div", "sheet");
  private content: Content = { count: 0, cells: () => [] };
  /** They are kept while in view, or the pointer would lose what it is over. */
  private made = new Map<number, HTMLElement>();
  /** The row that the keys have chosen. */
  private active = -1;

  /** `onPoint` is told of the row under the pointer, or the one that the keys choose. */
  constructor(
    readonly element: HTMLElement,
    private readonly onPoint: (row: number | undefined) => void = () => {},
  ) {
    Object.assign(element, { role: "listbox", tabIndex: 0 });
    element.append(this.sheet);
    element.addEventListener("scroll", () => this.draw());
    element.addEventListener("keydown", (event) => this.press(event));
    element.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && onPoint(undefined));
    for (const name of ["pointermove", "pointerdown"] as const) {
      element.addEventListener(name, ({ clientY }) => {
        const row = Math.floor((clientY - this.sheet.getBoundingClientRect().top) / this.rowHeight());
        onPoint(row < this.content.count ? row : undefined);
      });
    }
    new ResizeObserver(() => this.draw()).observe(element);
  }

  show(content: Content) {
    this.content = content;
    this.draw(true);
  }

  /** Scrolls a row into view, if there is one. */
  reveal(row: number) {
    const { element } = this;
    const [top, height] = [row * this.rowHeight(), this.rowHeight()];
    if (row >= 0 && (top < element.scrollTop || top + height > element.scrollTop + element.clientHeight)) {
      element.scrollTop = top - element.clientHeight / 3;
    }
    this.draw();
  }

  private draw(isNew = false) {
    const { element, content } = this;
    const height = this.rowHeight();
    this.sheet.style.height = `${content.count * height}px`;
    const first = Math.max(0, Math.floor(element.scrollTop / height) - MARGIN);
    const end = Math.min(content.count, Math.ceil((element.scrollTop + element.clientHeight) / height) + MARGIN);
    const rows = Array.from({ length: end - first }, (_, index) => first + index);
    if (isNew) this.made.clear();
    if (isNew || rows.length !== this.made.size || !rows.every((row) => this.made.has(row))) {
      this.made = new Map(rows.map((row) => [row, this.made.get(row) ?? this.makeRow(row)]));
      this.sheet.style.paddingTop = `${first * height}px`;
      this.sheet.replaceChildren(...this.made.values());
    }
    for (const [row, line] of this.made) {
      line.className = `row ${content.className?.(row) ?? ""}`;
      line.ariaSelected = String(row === this.active);
    }
  }

  private makeRow(row: number): HTMLElement {
    const line = make("div", "", ...this.content.cells(row));
    return Object.assign(line, {
      id: `${this.element.id}-${row}`,
      role: "option",
      ariaPosInSet: String(row + 1),
      ariaSetSize: String(this.content.count),
    });
  }

  private rowHeight(): number {
    return Number.parseFloat(getComputedStyle(this.element).lineHeight);
  }

  private press(event: KeyboardEvent) {
    const page = Math.floor(this.element.clientHeight / this.rowHeight());
    const distances: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -Infinity,
      End: Infinity,
    };
    const distance = distances[event.key];
    if (distance === undefined || this.content.count === 0) return;
    event.preventDefault();
    this.active = Math.max(0, Math.min(this.content.count - 1, this.active + distance));
    this.reveal(this.active);
    this.element.setAttribute("aria-activedescendant", `${this.element.id}-${this.active}`);
    this.onPoint(this.active);
  }
}

/** The lines of a text that ends in a line end. */
export function linesOf(text: string): string[] {
  return text.split("\n").slice(0, -1);
}

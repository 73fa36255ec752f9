// Making and finding elements. Strings become text nodes, so nothing from a program is ever read as markup.

export type Child = Node | string;

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows a message below the header, or with none takes it away. */
export function notify(message?: string, tone: "plain" | "good" | "bad" = "plain") {
  byId("notice").hidden = message === undefined;
  byId("notice").className = tone;
  byId("notice-text").textContent = message ?? "";
}

// Breakpoints in the editor's margin. They move with their lines.

import { type EditorState, type Extension, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, GutterMarker, gutter, keymap, lineNumbers } from "@codemirror/view";
import { make } from "../dom";

const dot = new (class extends GutterMarker {
  override toDOM() {
    return make("span", "breakpoint", "●");
  }
})();

/** Of the line that holds this position. */
const toggle = StateEffect.define<number>();

const field = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty,
  update(dots, transaction) {
    let next = dots.map(transaction.changes);
    for (const effect of transaction.effects) {
      if (!effect.is(toggle)) continue;
      const { from, to } = transaction.state.doc.lineAt(effect.value);
      const others = next.update({ filter: (position) => position < from || position > to });
      next = others.size < next.size ? others : next.update({ add: [dot.range(from)] });
    }
    return next;
  },
});

function toggleAt(view: EditorView, position: number): boolean {
  view.dispatch({ effects: toggle.of(position) });
  return true;
}

const domEventHandlers = { mousedown: (view: EditorView, line: { from: number }) => toggleAt(view, line.from) };

export const breakpointMargin: Extension = [
  field,
  gutter({ class: "breakpoints", markers: (view) => view.state.field(field), domEventHandlers }),
  lineNumbers({ domEventHandlers }),
  keymap.of([{ key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) }]),
];

export function breakpointLines(state: EditorState): number[] {
  const lines: number[] = [];
  state.field(field).between(0, state.doc.length, (from) => void lines.push(state.doc.lineAt(from).number));
  return lines;
}

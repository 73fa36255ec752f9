// The editor, which is CodeMirror.

import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { python } from "@codemirror/legacy-modes/mode/python";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { byId } from "../dom";
import type { Document, Opcode, Problem } from "../protocol";
import { assembly } from "./assembly";
import { breakpointLines, breakpointMargin } from "./breakpoints";

const highlighting = HighlightStyle.define([
  { tag: tags.keyword, class: "mnemonic" },
  { tag: [tags.string, tags.number], class: "value" },
  { tag: [tags.labelName, tags.meta, tags.definition(tags.variableName)], class: "label" },
  { tag: tags.comment, class: "faint" },
]);

/** Gives at most one line a class. */
class LineMark {
  readonly move = StateEffect.define<number | undefined>();
  readonly field;

  constructor(className: string) {
    const mark = Decoration.line({ class: className });
    this.field = StateField.define({
      create: () => Decoration.none,
      update: (marks, { effects, changes, state }) => {
        const moved = effects.findLast((effect) => effect.is(this.move));
        if (!moved) return marks.map(changes);
        const start = lineStart(state, moved.value);
        return start === undefined ? Decoration.none : Decoration.set(mark.range(start));
      },
      provide: (field) => EditorView.decorations.from(field),
    });
  }
}

function lineStart({ doc }: EditorState, line: number | undefined): number | undefined {
  return line !== undefined && line >= 1 && line <= doc.lines ? doc.line(line).from : undefined;
}

const [current, pointed] = [new LineMark("current"), new LineMark("pointed")];

export class Editor {
  /** For completion and the reference. */
  opcodes: Opcode[] = [];
  onEdit: (text: string) => void = () => {};
  /** Is told of the line under the pointer or the cursor. */
  onPoint: (line: number | undefined) => void = () => {};
  private readonly view = new EditorView({ parent: byId("editor") });

  constructor() {
    const { view } = this;
    view.dom.addEventListener("mouseleave", () => this.onPoint(undefined));
    view.dom.addEventListener("mousemove", ({ clientY }) => {
      const block = view.lineBlockAtHeight(clientY - view.documentTop);
      this.onPoint(clientY - view.documentTop > block.bottom ? undefined : view.state.doc.lineAt(block.from).number);
    });
  }

  open({ name, text }: Document) {
    const listener = EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
      if (docChanged) this.onEdit(state.doc.toString());
      else if (selectionSet) this.onPoint(state.doc.lineAt(state.selection.main.head).number);
    });
    const extensions = [
      name.endsWith(".py") ? StreamLanguage.define(python) : assembly(() => this.opcodes),
      [syntaxHighlighting(highlighting), highlightSpecialChars(), history(), indentUnit.of("    ")],
      [EditorView.lineWrapping, breakpointMargin, current.field, pointed.field, listener],
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      keymap.of([{ key: "Tab", run: acceptCompletion }, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": "Source. Press Escape and then Tab to leave" }),
    ];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** With `\n` for each line end, as the positions of problems need it. */
  text(): string {
    return this.view.state.doc.toString();
  }

  breakpoints(): number[] {
    return breakpointLines(this.view.state);
  }

  underline(problems: Problem[]) {
    this.view.dispatch(setDiagnostics(this.view.state, problems));
  }

  markCurrent(line: number | undefined) {
    this.view.dispatch({ effects: current.move.of(line) });
  }

  markPointed(line: number | undefined) {
    this.view.dispatch({ effects: pointed.move.of(line) });
  }

  /** Scrolls the editor alone, since on a phone the page must stay where the buttons are. */
  reveal(line: number | undefined) {
    const start = lineStart(this.view.state, line);
    if (start === undefined) return;
    const [{ top, bottom }, scroller] = [this.view.lineBlockAt(start), this.view.scrollDOM];
    if (top < scroller.scrollTop || bottom > scroller.scrollTop + scroller.clientHeight - 8) {
      scroller.scrollTop = top - scroller.clientHeight / 3;
    }
  }
}

// Highlighting, completion and the reference on hover for `.pyasm` text. What is valid is for the assembler to say.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { make } from "../dom";
import { prose } from "../machine";
import type { Opcode } from "../protocol";

const MNEMONIC = /[A-Za-z_][\w+]*/;

const language = StreamLanguage.define({
  startState: () => ({ hasMnemonic: false }),
  token(stream, state) {
    if (stream.sol()) state.hasMnemonic = false;
    if (stream.eatSpace()) return null;
    if (stream.match(/#.*/)) return "comment";
    if (stream.match(/[bur]*('(\\.|[^'\\])*'?|"(\\.|[^"\\])*"?)/)) return "string";
    if (stream.match(/-?\d[\w.]*/)) return "number";
    if (stream.match(/@[\w<>]+/) || (!state.hasMnemonic && stream.match(/\w+:/))) return "labelName";
    const isDirective = stream.peek() === ".";
    if (!state.hasMnemonic && stream.match(/\.?[A-Za-z_][\w+]*/)) {
      state.hasMnemonic = true;
      return isDirective ? "meta" : "keyword";
    }
    if (!stream.match(/\w+/)) stream.next();
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

function entry({ name, number, operand, meaning, stack, stackAfterJump }: Opcode): HTMLElement {
  const facts = ` ${operand}  0x${number.toString(16).padStart(2, "0")} = ${number}`;
  const heading = make("div", "", make("b", "mnemonic", name), make("span", "faint", facts));
  const picture = (title: string, text: string | null) =>
    text ? [make("div", "", make("span", "faint", `${title}: `), text.replace("->", "→"))] : [];
  const pictures = [...picture("stack", stack), ...picture("after a jump", stackAfterJump)];
  return make("div", "reference", heading, prose(meaning), ...pictures);
}

/** `opcodes` gives those of the text's version. */
export function assembly(opcodes: () => Opcode[]): Extension {
  const complete = (context: CompletionContext) => {
    const word = context.matchBefore(MNEMONIC);
    const from = word?.from ?? context.pos;
    const before = context.state.sliceDoc(context.state.doc.lineAt(from).from, from);
    if (!/^\s*(\w+:\s*)?$/.test(before) || !(word || context.explicit)) return null;
    const options = opcodes().map((opcode) => ({
      label: opcode.name,
      detail: opcode.operand,
      info: () => entry(opcode),
    }));
    return { from, options, validFor: /^[\w+]*$/ };
  };
  const hover = hoverTooltip(({ state }, position) => {
    const word = state.wordAt(position);
    if (!word) return null;
    const name = MNEMONIC.exec(state.sliceDoc(word.from, word.to + 2))?.[0].toUpperCase();
    const opcode = opcodes().find((opcode) => opcode.name === name);
    return opcode ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: entry(opcode) }) } : null;
  });
  return [language, autocompletion({ override: [complete], icons: false }), hover];
}

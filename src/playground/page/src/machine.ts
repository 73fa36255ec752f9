// The panes that show the machine at one moment: the CPU, the stack, the variables, the calls and the output.

import { byId, type Child, make } from "./dom";
import { MAX_SHOWN_ENTRIES } from "./limits";
import type { Call, Moment, Slot } from "./protocol";

/** `chosen` is the call to look at, counted from the innermost. */
export function showMachine(moment: Moment | undefined, chosen: number, choose: (call: number) => void) {
  const call = moment?.calls[chosen];
  const effect = chosen === 0 ? (moment?.effect ?? null) : null;
  byId("cpu").replaceChildren(...(call ? cpu(call) : []));
  byId("stack").replaceChildren(...(call ? stack(call, chosen === 0 ? call.next.takes : 0, effect) : []));
  byId("variables").replaceChildren(...(call ? variables(call) : []));
  byId("calls").replaceChildren(...(moment && call ? calls(moment, chosen, choose) : []));
  const output = byId("output");
  output.textContent = moment?.output ?? "";
  output.scrollTop = output.scrollHeight;
}

function cpu({ name, offset, next }: Call): Child[] {
  const [opcode = "", ...argument] = next.bytes.split(" ");
  const fetched = [make("span", "byte mnemonic", opcode), ...argument.map((byte) => make("span", "byte label", byte))];
  const decoded: Child[] = [make("span", "mnemonic", next.mnemonic ?? "no instruction")];
  if (next.argument !== null) decoded.push(make("span", "label", ` ${next.argument}`));
  if (next.value !== null) decoded.push(make("span", "faint", ` ${next.operand} `), next.value);
  const phases: [string, Child[]][] = [
    ["Counter", [make("b", "", `${offset}`), make("span", "faint", " in "), name]],
    ["Fetch", fetched],
    ["Decode", decoded],
    ["Execute", [prose(next.meaning)]],
  ];
  return phases.flatMap(([phase, content]) => [make("dt", "", phase), make("dd", "", ...content)]);
}

/** A sentence of the opcode table, which has code between backquotes. */
export function prose(text: string): HTMLElement {
  return make("span", "prose", ...text.split("`").map((part, index) => (index % 2 ? make("code", "", part) : part)));
}

function held({ value, alias }: Slot): Child[] {
  const mark = make("span", "alias", `#${alias}`);
  mark.title = "Slots with this number hold the same object";
  return [...(alias === null ? [] : [mark]), make("span", value === null ? "faint" : "value", value ?? "unbound")];
}

function stack(call: Call, takes: number, effect: Moment["effect"]): Child[] {
  const slots = call.stack.toReversed().map((slot, below) => {
    const isPushed = below < (effect?.pushed ?? 0);
    const notes = [...(isPushed ? ["pushed"] : []), ...(below < takes ? ["used next"] : [])];
    return make("li", `slot ${isPushed ? "pushed" : ""}`, ...held(slot), make("small", "", notes.join(", ")));
  });
  const popped = effect?.popped.toReversed().map((value) => make("li", "slot popped", make("span", "value", value)));
  return [
    slots.length > 0 ? make("ol", "", ...slots) : make("p", "faint", "empty"),
    ...group(`Popped by ${effect?.mnemonic}`, popped ?? []),
  ];
}

function group(title: string, items: HTMLElement[], count = items.length): Child[] {
  const rest = count > items.length ? [make("li", "faint", `and ${count - items.length} more`)] : [];
  return count > 0 ? [make("h3", "", title), make("ul", "", ...items, ...rest)] : [];
}

function table<Item>(title: string, items: Item[], row: (item: Item, index: number) => HTMLElement): Child[] {
  return group(title, items.slice(0, MAX_SHOWN_ENTRIES).map(row), items.length);
}

function variables({ locals, globals, constants, names, next }: Call): Child[] {
  const variable = (slot: Slot) => make("li", "", slot.name ?? "", make("span", "faint", " = "), ...held(slot));
  const entry = (operand: string) => (text: string, index: number) => {
    const isUsed = next.operand === operand && next.argument === index;
    return make("li", isUsed ? "current" : "", make("span", "faint", `${index}: `), text);
  };
  return [
    ...table("Locals", locals, variable),
    ...table("Globals", globals, variable),
    ...table("Constants", constants, entry("constant")),
    ...table("Names", names, entry("name")),
  ];
}

function calls(moment: Moment, chosen: number, choose: (call: number) => void): Child[] {
  const row = ({ name, file, code, line }: Call, index: number) => {
    const place = (line === null ? "" : ` line ${line}`) + (code === null ? ` of ${file}` : "");
    const button = make("button", "call", name, make("span", "faint", place));
    button.ariaCurrent = String(index === chosen);
    button.addEventListener("click", () => choose(index));
    return make("li", "", button);
  };
  return [
    ...group("Calls", moment.calls.map(row), moment.depth),
    ...table("Blocks", moment.calls[chosen]?.blocks ?? [], (block) => make("li", "", block)),
  ];
}

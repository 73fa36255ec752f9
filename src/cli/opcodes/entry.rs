//! All about one instruction.

use crate::reference::{Row, stack};
use bytecode::{Control, Encoding, Op, Opcodes, Operand, Version};

const MARGIN: &str = "\n           ";

/// The entry of an instruction in a version that has it.
pub fn entry(op: Op, opcodes: &Opcodes) -> String {
    let version = opcodes.version();
    let row = Row::of(op, opcodes.version());
    let number = opcodes.number(op).map_or_else(|| "unknown".to_owned(), |number| format!("{number} ({number:#04x})"));
    let mut parts = vec![
        ("opcode", format!("{number} in {version}")),
        ("operand", operand(op, opcodes)),
        ("bytes", encoding(op, opcodes)),
        ("stack", stack(op, version)),
    ];
    parts.extend(row.and_then(|row| row.stack_after_jump()).map(|after| ("", format!("after a jump: {after}"))));
    parts.extend([("control", control(op, version).to_owned()), ("numbers", numbers(op))]);
    if let Some((lines, result)) = row.and_then(|row| row.example()) {
        parts.extend([("example", lines.join(MARGIN)), ("gives", result.to_owned())]);
    }
    let lines: String = parts.iter().map(|(heading, text)| format!("  {heading:8} {text}\n")).collect();
    format!("{}\n  {}\n{lines}", op.name(), op.meaning())
}

fn operand(op: Op, opcodes: &Opcodes) -> String {
    let version = opcodes.version();
    let unit = if version.jump_unit() == 1 { "bytes" } else { "words of two bytes" };
    match opcodes.operand(op) {
        Operand::None => "none".into(),
        Operand::Number => "a number, n".into(),
        Operand::Const => "a constant, stored as its index in co_consts".into(),
        Operand::Name => {
            let flags = op
                .name_flags(version)
                .iter()
                .zip(0..)
                .map(|(flag, bit)| format!("{MARGIN}bit {bit} is `+ {flag}`, and shifts the index up"));
            "a name, stored as its index in co_names".to_owned() + &flags.collect::<String>()
        }
        Operand::Local if version.has_merged_variables() => {
            "a variable, stored as its index in co_localsplusnames".into()
        }
        Operand::Local => "a local variable, stored as its index in co_varnames".into(),
        Operand::LocalPair => "two variables, stored as 16 times the index of the first plus that of the second".into(),
        Operand::Cell => "a variable, stored as its index in co_cellvars followed by co_freevars".into(),
        Operand::Call => {
            "the counts of positional and keyword arguments, as `2` or `2, 1`, stored in a byte each".into()
        }
        Operand::Relative => {
            format!("a label further down, stored as its distance in {unit} from the next instruction")
        }
        Operand::Backward => format!("a label further up, stored as its distance in {unit} from the next instruction"),
        Operand::Absolute => format!("a label, stored as its distance in {unit} from the start of the code"),
        Operand::Compare | Operand::Choice => {
            let choices: Vec<_> = op
                .choices(version)
                .filter(|(_, word)| !word.is_empty())
                .map(|(number, word)| format!("`{word}` {number}"))
                .collect();
            let width = choices.iter().map(String::len).max().unwrap_or(1) + 2;
            let rows = choices.chunks((68 / width).max(1)).map(|row| format!("{MARGIN}{}", row.join(", ")));
            "one of these, stored as the number beside it:".to_owned() + &rows.collect::<String>()
        }
    }
}

fn encoding(op: Op, opcodes: &Opcodes) -> String {
    let opcode = opcodes.number(op).map_or_else(|| "??".to_owned(), |number| format!("{number:02x}"));
    let argument = match (opcodes.version().encoding(), opcodes.operand(op)) {
        (Encoding::Classic, Operand::None) => "",
        (Encoding::Classic, _) => ", then the argument in two bytes, the low one first",
        (Encoding::Wordcode, Operand::None) => ", then an unused byte",
        (Encoding::Wordcode, _) => ", then the argument in one byte",
    };
    match opcodes.cache_entries(op) {
        0 => format!("{opcode}{argument}"),
        entries => format!("{opcode}{argument}, then {} bytes of cache", 2 * entries),
    }
}

fn control(op: Op, version: Version) -> &'static str {
    match op.control_in(version) {
        Control::Next => "goes on",
        Control::Jump => "jumps",
        Control::Branch(_) => "goes on or jumps",
        Control::Setup => "opens a block and goes on",
        Control::Unwind => "leaves blocks",
        Control::Exit => "leaves the code object",
    }
}

/// Each number that an instruction has had, with its versions.
pub fn numbers(op: Op) -> String {
    let runs = Version::runs(|version| Opcodes::of(version).number(op));
    runs.iter().map(|(versions, number)| format!("{number} in {versions}")).collect::<Vec<_>>().join(", ")
}

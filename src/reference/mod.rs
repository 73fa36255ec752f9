//! The pictures of the stack and the examples of `reference.txt`.

use bytecode::{Op, Opcodes, Version};

const TEXT: &str = include_str!("reference.txt");
/// What comes before the stack after a jump.
const BEFORE_JUMP: &str = " (jump)";

/// What the reference says about an instruction, from some version on.
#[derive(Clone, Copy)]
pub struct Row {
    version: Version,
    stack: &'static str,
    /// The example in short, and what it gives.
    example: Option<(&'static str, &'static str)>,
}

impl Row {
    /// The row that best describes an instruction in a version: the latest up to it, or else the first.
    pub fn of(op: Op, version: Version) -> Option<Self> {
        let rows = TEXT.lines().filter_map(|line| {
            let mut columns = line.strip_prefix(op.name())?.strip_prefix(" : ")?.split(" : ");
            let version = columns.next()?.parse().ok()?;
            let stack = columns.next()?;
            Opcodes::of(version).number(op).map(|_| Self {
                version,
                stack,
                example: columns.next().zip(columns.next()),
            })
        });
        rows.reduce(|earlier, later| if later.version <= version { later } else { earlier })
    }

    /// The stack before, and after going on to the next instruction.
    fn stack(&self) -> &'static str {
        self.stack.split(BEFORE_JUMP).next().unwrap_or_default()
    }

    /// The stack after a jump, if that is another.
    pub fn stack_after_jump(&self) -> Option<&'static str> {
        self.stack.split_once(BEFORE_JUMP).map(|(_, after)| or_nothing(after.trim()))
    }

    /// The lines of a whole program, and what it prints or returns.
    pub fn example(&self) -> Option<(Vec<String>, &'static str)> {
        let (short, result) = self.example?;
        let mut lines = Vec::new();
        if self.version != Version::V2_7 {
            lines.push(format!(".python {}", self.version));
        }
        let mut has_ended = false;
        for part in short.split("; ") {
            let labelled = part.split_once(": ").filter(|(label, _)| label.chars().all(char::is_alphabetic));
            lines.extend(labelled.map(|(label, _)| format!("{label}:")));
            let statement = in_full(labelled.map_or(part, |(_, rest)| rest));
            let ends_path = |&op: &Op| {
                matches!(op.control(), bytecode::Control::Exit | bytecode::Control::Jump) || op == Op::EndFinally
            };
            has_ended = statement.starts_with('.') || Op::named(statement.split(' ').next()?).iter().any(ends_path);
            lines.push(if statement.starts_with('.') { statement } else { format!("    {statement}") });
        }
        if !has_ended {
            lines.push("    RETURN_VALUE".to_owned());
        }
        Some((lines, result))
    }
}

fn or_nothing(values: &str) -> &str {
    if values.is_empty() { "nothing" } else { values }
}

/// The values that it takes and leaves. If the picture is of a version that does otherwise, it says so.
pub fn stack(op: Op, version: Version) -> String {
    let Some((row, (before, after))) = Row::of(op, version).and_then(|row| Some((row, row.stack().split_once("->")?)))
    else {
        return String::new();
    };
    let picture = format!("{} -> {}", or_nothing(before.trim()), or_nothing(after.trim()));
    if (0..4).all(|argument| op.effect(argument, version) == op.effect(argument, row.version)) {
        return picture;
    }
    let effect = op.effect(0, version);
    format!(
        "{picture} in {}; in {version} it takes {} and leaves {}, for an argument of 0",
        row.version, effect.pops, effect.pushes
    )
}

fn in_full(statement: &str) -> String {
    let mnemonic = statement.split(' ').next().unwrap_or_default();
    match statement.strip_prefix('$') {
        Some(name) => format!("LOAD_NAME {name}"),
        None if statement.starts_with('.') || !Op::named(mnemonic).is_empty() => statement.to_owned(),
        None if statement.parse::<i64>().is_ok() => format!("LOAD_CONST ({statement})"),
        None => format!("LOAD_CONST {statement}"),
    }
}

//! `pyasm opcodes`: the instruction reference, straight from the opcode table.

use std::process::ExitCode;

use clap::Args;

use super::failure::{Failure, Outcome};
use super::files;
use super::input::TargetOptions;
use bytecode::diagnostic::nearest;
use bytecode::literal::printable;
use bytecode::{self, Control, Op, Operand, Version};

const LEGEND: &str = "`n` is the argument. `a`, `b`, `c` and `d` are the values popped, the last of them from the top.
The stack column shows values popped and pushed when control goes on to the next instruction.";

/// Show the instruction reference
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm opcodes                       All of Python 2.7
  pyasm opcodes for_iter              One, with its number in each version
  pyasm opcodes 0x64 --python 3.4     The one with this number")]
pub struct Opcodes {
    /// A mnemonic in any letter case, or a number
    name: Option<String>,
    /// Write the reference page of the docs, with its chart
    #[arg(long, conflicts_with = "name")]
    markdown: bool,
    #[command(flatten)]
    target: TargetOptions,
}

impl Opcodes {
    pub fn run(self) -> Outcome {
        let target = self.target.target()?;
        let opcodes = target.opcodes(target.version.unwrap_or(Version::V2_7));
        let opcodes = opcodes.map_err(|error| Failure::Message(error.to_string()))?;
        let text = match &self.name {
            Some(name) => find(name, &opcodes)?.iter().map(|&op| entry(op)).collect::<Vec<_>>().join("\n"),
            None if self.markdown => page(&opcodes),
            None => table(&opcodes),
        };
        files::print(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn find(name: &str, opcodes: &bytecode::Opcodes) -> Result<Vec<Op>, Failure> {
    let found = match bytecode::parse_opcode_number(name) {
        Some(number) => opcodes.op(number).into_iter().collect(),
        None => Op::named(name).to_vec(),
    };
    if found.is_empty() {
        let suggestion = nearest(name, Op::ALL.iter().map(|op| op.name()));
        let help = suggestion.map_or_else(String::new, |near| format!("; did you mean `{near}`?"));
        return Err(Failure::Message(format!("there is no instruction `{}`{help}", printable(name.as_bytes()))));
    }
    Ok(found)
}

fn table(opcodes: &bytecode::Opcodes) -> String {
    let row = |(number, op): (u8, Op)| {
        let (operand, stack) = (op.operand().noun(), stack(op, opcodes.version()));
        format!("{number:3} {number:#04x}  {:26} {operand:15} {stack:16} {}\n", op.name(), op.meaning())
    };
    opcodes.iter().map(row).collect::<String>() + "\n" + LEGEND + "\n"
}

fn entry(op: Op) -> String {
    let numbers = numbers(op);
    let newest = numbers.iter().flat_map(|(_, first, last)| [*first, *last]).max().unwrap_or(Version::V2_7);
    let version = if bytecode::Opcodes::of(Version::V2_7).number(op).is_some() { Version::V2_7 } else { newest };
    let operand = if op.operand() == Operand::None { "none" } else { op.operand().noun() };
    let control = match op.control() {
        Control::Next => "goes on",
        Control::Jump => "jumps",
        Control::Branch(_) => "goes on or jumps",
        Control::Setup => "opens a block and goes on",
        Control::Unwind => "leaves blocks",
        Control::Exit => "leaves the code object",
    };
    let (name, meaning, stack, numbers) = (op.name(), op.meaning(), stack(op, version), spell_numbers(op));
    format!(
        "{name}\n  {meaning}\n  operand  {operand}\n  stack    {stack}\n  control  {control}\n  opcode   {numbers}\n"
    )
}

/// The effect on the stack, as a formula fitted to the table's.
fn stack(op: Op, version: Version) -> String {
    let formula = |count: &dyn Fn(u32) -> u64| {
        let (base, step) = (count(0), count(1) - count(0));
        let added = if base == 0 { String::new() } else { format!("+{base}") };
        match (op.operand(), step) {
            _ if count(3) != base + 3 * step => format!("{base} or {}", count(3)),
            (_, 0) => base.to_string(),
            (Operand::Call, _) => format!("args{added}"),
            (_, 1) => format!("n{added}"),
            _ => format!("{step}n{added}"),
        }
    };
    format!("{} -> {}", formula(&|n| op.effect(n, version).pops), formula(&|n| op.effect(n, version).pushes))
}

/// Each number that an instruction has had, with the first and the last version of the run.
fn numbers(op: Op) -> Vec<(u8, Version, Version)> {
    let all: Vec<_> =
        Version::ALL.iter().map(|&version| (bytecode::Opcodes::of(version).number(op), version)).collect();
    let runs = all.chunk_by(|one, next| one.0 == next.0);
    runs.filter_map(|run| Some((run[0].0?, run[0].1, run.last()?.1))).collect()
}

fn spell_numbers(op: Op) -> String {
    let spell = |(number, first, last): (u8, Version, Version)| match first == last {
        true => format!("{number} in {first}"),
        false => format!("{number} in {first} to {last}"),
    };
    numbers(op).into_iter().map(spell).collect::<Vec<_>>().join(", ")
}

fn page(opcodes: &bytecode::Opcodes) -> String {
    let version = opcodes.version();
    let meaning = |op: Op| op.meaning().replace('|', "\\|");
    let mut page = format!(
        "# Opcodes\n\n`pyasm opcodes --markdown` writes this page from the opcode table.\n\n## Chart of Python {version}\n\n"
    );
    page += "Rows give the low hexadecimal digit. From opcode 90 (`5a`) up, two bytes of argument follow.\n\n";
    let columns = 0..=opcodes.iter().last().map_or(0, |(number, _)| number >> 4);
    page += &format!("| |{}\n", columns.clone().map(|high| format!(" `{high:x}_` |")).collect::<String>());
    page += &format!("|---|{}\n", "---|".repeat(columns.len()));
    for low in 0..16 {
        let cell = |high: u8| format!(" {} |", opcodes.op(high << 4 | low).map_or("", Op::name));
        page += &format!("| `_{low:x}` |{}\n", columns.clone().map(cell).collect::<String>());
    }
    page += &format!("\n## Instructions of Python {version}\n\n{LEGEND}\n\n");
    page += "| Opcode | Mnemonic | Operand | Stack | Meaning |\n|---|---|---|---|---|\n";
    for (number, op) in opcodes.iter() {
        let (name, operand, stack) = (op.name(), op.operand().noun(), stack(op, version));
        page += &format!("| {number} | `{name}` | {operand} | {stack} | {} |\n", meaning(op));
    }
    page += "\n## Instructions of other versions\n\n| Mnemonic | Opcode | Operand | Meaning |\n|---|---|---|---|\n";
    for &op in Op::ALL.iter().filter(|&&op| opcodes.number(op).is_none()) {
        page += &format!("| `{}` | {} | {} | {} |\n", op.name(), spell_numbers(op), op.operand().noun(), meaning(op));
    }
    page
}

//! `pyasm opcodes`: the instruction reference, straight from the opcode table.

mod entry;

use std::process::ExitCode;

use clap::Args;

use self::entry::{entry, numbers};
use super::failure::{Failure, Outcome, suggestion};
use super::files;
use super::input::{TargetOptions, opcodes_of};
use crate::reference::stack;
use bytecode::literal::printable;
use bytecode::{self, Encoding, Op, Version};

const LEGEND: &str = "`n` is the argument. A stack is shown before and after, with its top on the right.
`pyasm opcodes NAME` adds the encoding and an example.";

/// Show the instruction reference
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm opcodes                       All of Python 2.7
  pyasm opcodes for_iter              One, with its encoding and an example
  pyasm opcodes 0x64 --python 3.4     The one with this number")]
pub struct Opcodes {
    /// A mnemonic in any letter case, or a number in decimal or hex
    name: Option<String>,
    /// Write the reference page of the docs, with its chart
    #[arg(long, conflicts_with = "name")]
    markdown: bool,
    #[command(flatten)]
    target: TargetOptions,
}

impl Opcodes {
    pub fn run(self) -> Outcome {
        let opcodes = opcodes_of(&self.target.target()?)?;
        let text = match &self.name {
            Some(name) => look_up(name, &opcodes)?,
            None if self.markdown => page(&opcodes),
            None => table(&opcodes),
        };
        files::print(text.as_bytes())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The entry of a mnemonic, or those of a number read as decimal and as hexadecimal.
fn look_up(name: &str, opcodes: &bytecode::Opcodes) -> Result<String, Failure> {
    if let Some(op) = opcodes.find(name) {
        return Ok(entry(op, opcodes));
    } else if let Some((op, version)) = in_nearest_version(name, opcodes.version()) {
        return Ok(entry(op, bytecode::Opcodes::of(version)));
    }
    let in_hex = u8::from_str_radix(name, 16).ok();
    let mut readings = vec![("decimal", bytecode::parse_opcode_number(name)), ("hexadecimal", in_hex)];
    readings.dedup_by_key(|(_, number)| *number);
    readings.retain(|(_, number)| number.is_some());
    let shown = printable(name.as_bytes());
    let version = opcodes.version();
    let entry_of = |number: Option<u8>| opcodes.op(number?).map(|op| entry(op, opcodes));
    if readings.is_empty() {
        let help = suggestion(name, Op::ALL.iter().map(|op| op.name()));
        return Err(Failure::Message(format!("there is no instruction `{shown}`{help}")));
    } else if readings.iter().all(|&(_, number)| entry_of(number).is_none()) {
        return Err(Failure::Message(format!("there is no instruction {shown} in Python {version}")));
    }
    let section = |&(base, number): &(&str, Option<u8>)| match entry_of(number) {
        Some(entry) if readings.len() == 1 => entry,
        Some(entry) => format!("{shown} in {base}: {entry}"),
        None => format!("{shown} in {base} is no instruction of Python {version}\n"),
    };
    Ok(readings.iter().map(section).collect::<Vec<_>>().join("\n"))
}

/// The version nearest to this one that has a mnemonic, CPython before PyPy.
fn in_nearest_version(name: &str, version: Version) -> Option<(Op, Version)> {
    let having = Version::ALL.iter().filter_map(|&other| Some((bytecode::Opcodes::of(other).find(name)?, other)));
    having.min_by_key(|&(_, other)| (other.is_pypy(), (other as u8).abs_diff(version as u8)))
}

fn table(opcodes: &bytecode::Opcodes) -> String {
    let row = |(number, op): (u8, Op)| {
        let operand = opcodes.operand(op).noun();
        let stack = stack(op, opcodes.version());
        format!("{number:3} {number:#04x}  {:26} {operand:15} {stack:40}  {}\n", op.name(), op.meaning())
    };
    opcodes.iter().map(row).collect::<String>() + "\n" + LEGEND + "\n"
}

fn page(opcodes: &bytecode::Opcodes) -> String {
    let version = opcodes.version();
    let meaning = |op: Op| op.meaning().replace('|', "\\|");
    let mut page = format!(
        "# Opcodes\n\n`pyasm opcodes --markdown` writes this page from the opcode table.\n\n## Chart of Python {version}\n\n"
    );
    page += "Rows give the low hexadecimal digit. ";
    page += match version.encoding() {
        Encoding::Classic => "From opcode 90 (`5a`) up, two bytes of argument follow.\n\n",
        Encoding::Wordcode => "One byte of argument follows each.\n\n",
    };
    let columns = 0..=opcodes.iter().last().map_or(0, |(number, _)| number >> 4);
    page += &format!("| |{}\n", columns.clone().map(|high| format!(" `{high:x}_` |")).collect::<String>());
    page += &format!("|---|{}\n", "---|".repeat(columns.len()));
    for low in 0..16 {
        let cell = |high: u8| format!(" {} |", opcodes.op(high << 4 | low).map_or("", Op::name));
        page += &format!("| `_{low:x}` |{}\n", columns.clone().map(cell).collect::<String>());
    }
    page += &format!("\n## Instructions of Python {version}\n\n{LEGEND}\n\n");
    page += "| Opcode | Hex | Mnemonic | Operand | Stack | Meaning |\n|---|---|---|---|---|---|\n";
    for (number, op) in opcodes.iter() {
        let name = op.name();
        let operand = opcodes.operand(op).noun();
        let stack = stack(op, version).replace('|', "\\|");
        page += &format!("| {number} | `{number:02x}` | `{name}` | {operand} | `{stack}` | {} |\n", meaning(op));
    }
    page += "\n## Instructions of other versions\n\n| Mnemonic | Opcode | Operand | Meaning |\n|---|---|---|---|\n";
    for &op in Op::ALL.iter().filter(|&&op| opcodes.number(op).is_none()) {
        page += &format!("| `{}` | {} | {} | {} |\n", op.name(), numbers(op), op.operand().noun(), meaning(op));
    }
    page
}

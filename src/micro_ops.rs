//! The cached CPU's micro-operations, beside the instructions that they come from.

use std::collections::{BTreeMap, HashSet};

use bytecode::flow::Flow;
use bytecode::{Code, Opcodes, Pyc, PycError, Target};
use disassembler::{Disassembly, Format, brief_name, describe, describe_constant};
use vm::StartError;
use vm::cpu::cached::list_micro_ops;
use vm::cpu::version::can_run;

const INSTRUCTION_WIDTH: usize = 40;
const CONSTANT_WIDTH: usize = 40;

/// One offset of the code.
#[derive(Default)]
struct Row {
    instruction: String,
    /// The micro-operations made here. There is another group for each state of the stack that gives different ones.
    groups: Vec<Vec<String>>,
}

/// Lists the code objects of a `.pyc` file that `only` names, or with no names all of them.
///
/// # Errors
/// If the file cannot be read, or is of a version that the VM does not run.
pub fn list(bytes: &[u8], target: &Target, only: &[String]) -> Result<String, StartError> {
    let version = Pyc::read(bytes, target)?.version;
    if !can_run(version) {
        return Err(StartError::OtherVersion(version));
    }
    let opcodes = target.opcodes(version).map_err(PycError::from)?;
    let file = Disassembly::new(bytes, target, Format::Listing)?;
    let chosen: HashSet<_> = only.iter().flat_map(|name| file.find(name)).map(std::ptr::from_ref).collect();
    let codes = file.module().walk().filter(|&code| only.is_empty() || chosen.contains(&std::ptr::from_ref(code)));
    Ok(codes.map(|code| list_code(code, &opcodes)).collect::<Vec<_>>().join("\n"))
}

fn list_code(code: &Code, opcodes: &Opcodes) -> String {
    let mut text = format!("{} (line {}):\n", brief_name(&code.name), code.first_line);
    for (offset, Row { instruction, groups }) in rows(code, opcodes) {
        let mut left = format!("{offset:6} {instruction}");
        if groups.is_empty() {
            text += &format!("{left}\n");
        }
        for (group, ops) in groups.iter().enumerate() {
            for (index, op) in ops.iter().enumerate() {
                let mark = if group > 0 && index == 0 { "or" } else { "" };
                text += &format!("{left:INSTRUCTION_WIDTH$} {mark:2} {op}\n");
                left.clear();
            }
        }
    }
    text
}

fn rows(code: &Code, opcodes: &Opcodes) -> BTreeMap<usize, Row> {
    let mut rows = BTreeMap::<usize, Row>::new();
    let layout = Flow::of(code, opcodes).layout;
    for instruction in layout.instructions().chain(&layout.overlapping) {
        rows.entry(instruction.offset).or_default().instruction = describe(code, opcodes, instruction);
    }
    let mut seen = HashSet::new();
    for run in list_micro_ops(code, opcodes, |constant| describe_constant(constant, opcodes.version(), CONSTANT_WIDTH))
    {
        for ops in run.chunk_by(|first, second| first.offset == second.offset) {
            let offset = ops[0].offset;
            let group = ops.iter().map(|op| op.text.clone()).collect::<Vec<_>>();
            if seen.insert((offset, group.clone())) {
                rows.entry(offset).or_default().groups.push(group);
            }
        }
    }
    rows
}

//! Assigning to `f_lineno`, by which a debugger has a frame go on at another line.

use bytecode::line_table::{self, LineStart};
use bytecode::{Control, Op};

use crate::cpu::plain::State;
use crate::prelude::*;

/// A part of a compound statement, named by the offset of the instruction that sets up its block.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// Where the block is open.
    Body {
        setup: usize,
        op: Op,
        end: usize,
    },
    ExceptClauses,
    FinallyClause {
        setup: usize,
    },
}

/// Moves a frame from an offset to a line, and gives where it has got to: an empty line stands for the next one.
pub fn to_line(code: &Code, state: &State, from: u32, line: i64) -> Result<LineStart> {
    budget::charge(code.bytecode.len())?;
    let target = find_line(code, line)?;
    if matches!(op_at(code, target.offset), Some(Op::DupTop | Op::PopTop)) {
        return Err(value_error!("can't jump to 'except' line as there's no exception"));
    }
    let [here, there] = [from as usize, target.offset].map(|offset| parts_around(code, offset));
    let finally_clause =
        |parts: &[Part]| parts.iter().rfind(|part| matches!(part, Part::FinallyClause { .. })).copied();
    if finally_clause(&here) != finally_clause(&there) {
        return Err(value_error!("can't jump into or out of a 'finally' block"));
    }
    let [here, there] = [here, there].map(|mut parts| {
        parts.retain(|part| matches!(part, Part::Body { .. }));
        parts
    });
    if !here.starts_with(&there) {
        return Err(value_error!("can't jump into the middle of a block"));
    }
    (there.len()..here.len()).for_each(|_| close_block(code, state));
    state.offset.set(Some(target.offset as u32));
    Ok(target)
}

pub fn op_at(code: &Code, offset: usize) -> Option<Op> {
    code.cache.opcodes.op(*code.bytecode.get(offset)?)
}

fn find_line(code: &Code, line: i64) -> Result<LineStart> {
    if line < code.first_line.into() {
        return Err(value_error!("line {line} comes before the current code block"));
    }
    let first = LineStart { offset: 0, line: code.first_line };
    let mut starts = std::iter::once(first).chain(line_table::entries(&code.line_table, code.first_line));
    let found = starts.find(|start| i64::from(start.line) >= line).filter(|start| start.offset < code.bytecode.len());
    found.ok_or_else(|| value_error!("line {line} comes after the current code block"))
}

/// From the outermost inwards, in code that is laid out as the compiler does it.
fn parts_around(code: &Code, offset: usize) -> Vec<Part> {
    let mut parts = Vec::new();
    for instruction in code.cache.opcodes.instructions(&code.bytecode).take_while(|it| it.next <= offset) {
        let (setup, op) = (instruction.offset, instruction.op);
        match (op, parts.last().copied()) {
            (Op::PopBlock, Some(Part::Body { setup, op, .. })) => {
                parts.pop();
                match op {
                    Op::SetupLoop => {}
                    Op::SetupExcept => parts.push(Part::ExceptClauses),
                    _ => parts.push(Part::FinallyClause { setup }),
                }
            }
            (Op::EndFinally, Some(Part::ExceptClauses | Part::FinallyClause { .. })) => drop(parts.pop()),
            _ if op.control() == Control::Setup => {
                parts.push(Part::Body { setup, op, end: instruction.target().unwrap_or_default() });
            }
            _ => {}
        }
        // Older compilers give an endless loop no `POP_BLOCK`.
        parts.pop_if(|part| matches!(*part, Part::Body { op: Op::SetupLoop, end, .. } if end <= instruction.next));
    }
    parts
}

fn close_block(code: &Code, state: &State) {
    let Some(block) = state.blocks.borrow_mut().pop() else { return };
    // The `__exit__` of a `with` statement lies under its block.
    let is_with = op_at(code, block.target as usize) == Some(Op::WithCleanup);
    state.stack.borrow_mut().truncate(block.level.saturating_sub(is_with.into()) as usize);
}

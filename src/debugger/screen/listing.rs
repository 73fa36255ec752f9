//! A code object as rows: labels, instructions, and the junk between them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::CallState;
use bytecode::flow::{Flow, Piece};
use bytecode::literal::printable;
use bytecode::{Instruction, Opcodes};
use vm::inspect::CodeView;

const JUNK_PER_ROW: usize = 3;

pub enum Row {
    Label,
    Instruction(Reach),
    Junk(Range<usize>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Live,
    Dead,
    /// It starts inside the row above.
    Overlapping,
}

pub struct Listing {
    pub code: Arc<CodeView>,
    /// Each with its offset, in order.
    pub rows: Vec<(usize, Row)>,
    pub labels: BTreeMap<usize, String>,
}

impl Listing {
    pub fn new(call: &CallState, opcodes: &Opcodes) -> Self {
        let layout = Flow::of(&call.code.fields, call.code.opcodes(opcodes)).layout;
        let targets = layout.instructions().chain(&layout.overlapping).filter_map(Instruction::target);
        let targets = targets.filter(|&target| target < call.code.fields.bytecode.len());
        let written =
            call.code.map().into_iter().flat_map(|map| &map.labels).map(|(at, name)| (*at, printable(name.as_bytes())));
        let labels: BTreeMap<_, _> = targets.map(|target| (target, format!("L{target}"))).chain(written).collect();

        let mut rows: Vec<_> = labels.keys().map(|&offset| (offset, Row::Label)).collect();
        for piece in &layout.pieces {
            match piece {
                Piece::Live(instruction) => rows.push((instruction.offset, Row::Instruction(Reach::Live))),
                Piece::Dead(instruction) => rows.push((instruction.offset, Row::Instruction(Reach::Dead))),
                Piece::Bytes(range) => {
                    let row = |start: usize| (start, Row::Junk(start..range.end.min(start + JUNK_PER_ROW)));
                    rows.extend(range.clone().step_by(JUNK_PER_ROW).map(row));
                }
            }
        }
        rows.extend(layout.overlapping.iter().map(|inner| (inner.offset, Row::Instruction(Reach::Overlapping))));
        // A program can compute where it goes on, which no analysis foresees.
        if !rows.iter().any(|(offset, row)| *offset == call.offset && matches!(row, Row::Instruction(_))) {
            rows.push((call.offset, Row::Instruction(Reach::Live)));
        }
        rows.sort_by_key(|&(offset, _)| offset);
        Self { code: call.code.clone(), rows, labels }
    }

    /// The row of the instruction at an offset.
    pub fn row_of(&self, offset: usize) -> Option<usize> {
        let index = self.rows.partition_point(|&(start, _)| start <= offset).checked_sub(1)?;
        matches!(self.rows[index], (start, Row::Instruction(_)) if start == offset).then_some(index)
    }

    pub fn shows(&self, call: &CallState) -> bool {
        Arc::ptr_eq(&self.code, &call.code) && self.row_of(call.offset).is_some()
    }
}

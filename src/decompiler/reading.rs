//! The ways in which a code object can be read and laid out. They are tried in turn until one is proved.

use crate::graph::Graph;
use crate::unit::{Kind, Unit};
use bytecode::{Code, Op, line_table};
use compiler::{MAX_OPTIMIZED_SIZE, MAX_OPTIMIZED_STEP};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reading {
    /// Whether the line table, dead code and the order of the bytes are believed.
    pub follows_hints: bool,
    /// Whether the peephole pass is taken to have run.
    pub is_optimized: bool,
    pub layout: Layout,
    /// Whether a jump over dead code in an expression is kept, as `if 1 else`. It keeps the pass from some changes.
    pub keeps_jumps: bool,
}

/// How statements are spread over lines. That matters, because CPython skips its peephole pass for a code object in
/// whose line table one step is too long.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// As reads best.
    Natural,
    /// A statement of too many lines is laid out as it originally was.
    Short,
    /// Every statement is laid out as it originally was.
    Original,
    /// So is the statement that holds this offset, where the original has a line with too much code.
    LongLine(usize),
    /// A statement after a function's last `return` keeps the pass away too.
    DeadEnd,
    /// Blank lines make a step that is too long.
    Padded,
}

impl Reading {
    /// Whether the two give the same statements, whatever their layout.
    pub fn has_same_tree(self, other: Self) -> bool {
        Self { layout: other.layout, ..self } == other
    }
}

/// The readings of a unit, the likeliest first. `optimizes` says whether the answer will be compiled with the pass.
pub fn readings(unit: &Unit<'_>, optimizes: bool) -> Vec<Reading> {
    let reading = |is_optimized, layout| Reading { follows_hints: true, is_optimized, layout, keeps_jumps: false };
    let optimized = [Layout::Natural, Layout::Short, Layout::Original].map(|layout| reading(true, layout));
    let last_resort = if unit.kind == Kind::Def { Layout::DeadEnd } else { Layout::Padded };
    let unoptimized = [Some(Layout::Natural), long_line(unit.code()).map(Layout::LongLine), Some(last_resort)];
    let unoptimized = unoptimized.into_iter().flatten().map(|layout| reading(false, layout));
    let plain: Vec<Reading> = if !optimizes {
        vec![reading(false, Layout::Natural)]
    } else if looks_optimized(&unit.graph) {
        optimized.into_iter().chain(unoptimized).collect()
    } else {
        unoptimized.chain(optimized).collect()
    };
    let with_jumps =
        plain.iter().filter(|plain| plain.is_optimized).map(|&plain| Reading { keeps_jumps: true, ..plain });
    let without_hints = plain.iter().map(|&plain| Reading { follows_hints: false, ..plain });
    plain.iter().copied().chain(with_jumps).chain(without_hints).collect()
}

/// Whether CPython would have run its peephole pass on code like this.
pub fn looks_optimized(graph: &Graph<'_>) -> bool {
    graph.code.bytecode.len() <= MAX_OPTIMIZED_SIZE
        && graph.code.line_table.iter().all(|&step| usize::from(step) <= MAX_OPTIMIZED_STEP)
        && ends_with_return(graph)
}

fn ends_with_return(graph: &Graph<'_>) -> bool {
    let last =
        graph.nodes.iter().rfind(|node| node.op != Op::StopCode && node.hints.offset + 1 == graph.code.bytecode.len());
    last.is_some_and(|last| last.op == Op::ReturnValue)
}

/// Where the first line starts that has too much code for the peephole pass.
fn long_line(code: &Code) -> Option<usize> {
    let mut start = 0;
    for entry in line_table::entries(&code.line_table, code.first_line) {
        if entry.offset - start > MAX_OPTIMIZED_STEP {
            return Some(start);
        }
        start = entry.offset;
    }
    None
}

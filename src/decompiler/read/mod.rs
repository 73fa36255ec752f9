//! From the graph of one code object to the compiler's tree.
//!
//! The reader walks forward and never goes back on a choice. It enters an instruction only when it has seen every edge
//! that leads there: an instruction with edges still unseen is where the construct being read ends and joins another.
//!
//! It checks no more than it needs to find its way. Whether the tree means the same as the code is left to the proof.

mod branch;
mod compound;
mod comprehension;
mod condition;
mod definition;
mod expression;
mod simple;
mod unfold;

use compiler::ConstantFolder;
use compiler::tree::{Block, Expression, Parameters, Statement, StatementKind};

use crate::builder::{Builder, Loops};
use crate::declarations::Declarations;
use crate::graph::{Graph, NOWHERE, NodeId};
use crate::limits::max_reading_steps;
use crate::reading::Reading;
use crate::unit::Unit;
use bytecode::{Object, Op};

/// What a code object holds, apart from its name and defaults, which its parent supplies.
#[derive(Clone, Copy)]
pub enum Body<'a> {
    Block(Parameters<'a>, Block<'a>),
    Lambda(Parameters<'a>, Expression<'a>),
    Comprehension(Loops<'a>),
}

/// Why the code could not be read.
pub type Result<T> = std::result::Result<T, String>;

/// What all the readers of one module share.
pub struct Surroundings<'a, 's> {
    pub units: &'a [Unit<'a>],
    /// Those of the unit's children are there.
    pub bodies: &'s [Option<Body<'a>>],
    pub folder: &'s mut ConstantFolder,
    /// Set when a statement has no entry in the line table, as one that was put in after compiling has not.
    pub has_inserted_code: &'s mut bool,
}

/// Reads a unit.
pub fn read<'a>(
    unit: &'a Unit<'a>,
    build: Builder<'a>,
    reading: Reading,
    declarations: &Declarations<'a>,
    surroundings: Surroundings<'a, '_>,
) -> Result<Body<'a>> {
    let graph = &unit.graph;
    let steps_left = max_reading_steps(graph.nodes.len());
    let returns_value = |id| graph.after(id).op == Op::ReturnValue && graph.constant(id) != Some(&Object::None);
    let spells_none = reading.is_optimized
        && unit.code().names.iter().any(|name| **name == *b"None")
        && graph.live().any(returns_value);
    Reader {
        spells_none,
        unit,
        graph,
        build,
        reading,
        surroundings,
        steps_left,
        depth: 0,
        open_blocks: 0,
        loop_head: NOWHERE,
    }
    .body(declarations)
}

/// An instruction that the walk has come to.
#[derive(Clone, Copy)]
struct Cursor {
    node: NodeId,
    /// By how many of its edges.
    edges: u32,
    /// Whether by what looks like a `continue`.
    continues: bool,
}

impl Cursor {
    /// Where the walk is after a statement that control never leaves, such as `return`.
    const ENDED: Self = Self::at(NOWHERE);

    const fn at(node: NodeId) -> Self {
        Self { node, edges: 1, continues: false }
    }

    fn has_ended(self) -> bool {
        self.node == NOWHERE
    }

    /// Adds the edges by which another path came to the same place.
    fn with_edges(self, edges: u32) -> Self {
        Self { edges: self.edges.saturating_add(edges), continues: self.continues && edges == 0, ..self }
    }
}

/// The statements of a block, and where control goes after them.
struct Sequence<'a> {
    statements: Vec<Statement<'a>>,
    exit: Cursor,
}

/// No offset ends the block.
const UNBOUNDED: usize = usize::MAX;

struct Reader<'a, 's> {
    unit: &'a Unit<'a>,
    graph: &'a Graph<'a>,
    build: Builder<'a>,
    reading: Reading,
    surroundings: Surroundings<'a, 's>,
    /// Whether `return None` reads better than `return`. The peephole pass makes the same of both.
    spells_none: bool,
    steps_left: usize,
    depth: usize,
    open_blocks: usize,
    /// Where a plain jump goes for `continue`. Inside a `try` or a `with` there is an instruction for that instead.
    loop_head: NodeId,
}

impl<'a> Reader<'a, '_> {
    /// Reads statements until control joins other paths, leaves a `SETUP_` block, or gets to the offset `bound`.
    fn sequence(&mut self, start: Cursor, bound: usize) -> Result<Sequence<'a>> {
        let mut sequence = Sequence { statements: Vec::new(), exit: start };
        self.extend(&mut sequence, bound)?;
        Ok(sequence)
    }

    fn extend(&mut self, sequence: &mut Sequence<'a>, bound: usize) -> Result<()> {
        self.nested(|this| {
            while this.can_enter(sequence.exit) && this.offset(sequence.exit) < bound {
                sequence.exit = this.statement(sequence.exit, bound, &mut sequence.statements)?;
            }
            if sequence.exit.continues && this.reading.follows_hints {
                this.end_with_continue(sequence);
            }
            Ok(())
        })
    }

    /// Turns a way out to the head of the loop into a statement.
    fn end_with_continue(&self, sequence: &mut Sequence<'a>) {
        if !sequence.exit.has_ended() && sequence.exit.node == self.loop_head {
            sequence.statements.push(self.build.statement(self.build.place(NOWHERE), StatementKind::Continue));
            sequence.exit = Cursor::ENDED;
        }
    }

    /// Whether a statement of the current block can start here.
    fn can_enter(&self, cursor: Cursor) -> bool {
        !cursor.has_ended()
            && self.has_all_edges(cursor)
            && !matches!(self.graph[cursor.node].op, Op::PopBlock | Op::EndFinally)
            && !self.is_implicit_end(cursor.node)
    }

    fn has_all_edges(&self, cursor: Cursor) -> bool {
        cursor.edges >= self.graph[cursor.node].entries
    }

    /// A cursor for a node whose other edges belong to the construct itself, as those to the head of a loop do.
    fn entering(&self, node: NodeId) -> Cursor {
        Cursor { edges: self.graph[node].entries, ..Cursor::at(node) }
    }

    fn after(&self, id: NodeId) -> Cursor {
        Cursor { continues: self.graph[id].hints.continues, ..Cursor::at(self.graph[id].next) }
    }

    fn offset(&self, cursor: Cursor) -> usize {
        self.graph[cursor.node].hints.offset
    }

    /// Whether the line table says that a statement, or another line of one, starts here.
    fn starts_line(&self, id: NodeId) -> bool {
        self.reading.follows_hints && self.graph[id].hints.starts_line
    }

    /// Whether the line table says that no statement starts here.
    fn is_inside_line(&self, id: NodeId) -> bool {
        self.has_lines() && !self.graph[id].hints.starts_line
    }

    fn has_lines(&self) -> bool {
        self.reading.follows_hints && !self.graph.code.line_table.is_empty()
    }

    /// Passes an instruction that must come next.
    fn expect(&self, id: NodeId, op: Op) -> Result<Cursor> {
        if self.graph[id].op == op { Ok(self.after(id)) } else { Err(self.unexpected(id)) }
    }

    fn unexpected(&self, id: NodeId) -> String {
        match self.graph[id].op {
            Op::StopCode => self.fault(id, "no source has an instruction like this one"),
            op => self.fault(id, &format!("no statement compiles to this use of {}", op.name())),
        }
    }

    fn fault(&self, id: NodeId, cause: &str) -> String {
        format!("offset {}: {cause}", self.graph[id].hints.offset)
    }

    fn step(&mut self) -> Result<()> {
        self.spend(1)
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or("reading the code takes too many steps")?;
        Ok(())
    }

    fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.step()?;
        self.depth += 1;
        let result = bytecode::descend(self.depth, || level(self));
        self.depth -= 1;
        result
    }
}

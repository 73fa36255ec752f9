//! The code objects of a module, each with what it stands for in source.

use foldhash::{HashMap, HashMapExt};

use crate::graph::{Graph, NodeId};
use crate::limits::MAX_CODE_NESTING;
use crate::translate::translate;
use crate::{DecompileError, closure, dead_edges};
use bytecode::literal::printable;
use bytecode::{Code, Flags, Name, Object, Op, Opcodes, Version};

/// An index into the units of a module. Each parent comes ahead of its children.
pub type UnitId = usize;

pub const MODULE: UnitId = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Module,
    Class,
    Def,
    Lambda,
    /// A generator expression, or a comprehension of a set or a dict.
    Comprehension,
}

impl Kind {
    pub fn is_function(self) -> bool {
        !matches!(self, Self::Module | Self::Class)
    }

    pub fn is_expression(self) -> bool {
        matches!(self, Self::Lambda | Self::Comprehension)
    }
}

/// A code object that the module can reach.
pub struct Unit<'c> {
    pub graph: Graph<'c>,
    pub kind: Kind,
    pub parent: UnitId,
    /// In the order in which the code first loads them.
    pub children: Vec<UnitId>,
    /// The child at each index of the constants that holds one.
    pub child_at: HashMap<u32, UnitId>,
    /// Whether its compiler was not CPython 2.7, so that the instructions can match only in their normal form.
    pub is_foreign: bool,
    pub is_translated: bool,
    pub has_junk: bool,
    depth: usize,
}

/// The units of a module.
pub fn collect<'c>(module: &'c Code, opcodes: &Opcodes, is_cleaned: bool) -> Result<Vec<Unit<'c>>, DecompileError> {
    let mut units = vec![Unit::new(module, opcodes, is_cleaned)];
    let mut parent = MODULE;
    while let Some(unit) = units.get(parent) {
        let (code, depth) = (unit.graph.code, unit.depth + 1);
        for load in unit.graph.live().filter(|&id| unit.graph[id].op == Op::LoadConst).collect::<Vec<_>>() {
            let index = units[parent].graph[load].argument;
            let Some(Object::Code(child)) = code.consts.get(index as usize) else { continue };
            if depth > MAX_CODE_NESTING {
                return Err(DecompileError::TooDeep);
            }
            if !units[parent].child_at.contains_key(&index) {
                let id = units.len();
                let mut child = Unit { parent, depth, ..Unit::new(child, opcodes, is_cleaned) };
                child.kind = kind_of(&child.graph, &units[parent].graph, load);
                units.push(child);
                units[parent].children.push(id);
                units[parent].child_at.insert(index, id);
            }
        }
        parent += 1;
    }
    Ok(units)
}

/// Names can be changed at will, so the kind is told by what the parent does with the code that it loads.
fn kind_of(child: &Graph<'_>, parent: &Graph<'_>, load: NodeId) -> Kind {
    /// Keeps a ring of calls from being followed for ever.
    const MAX_DECORATORS: usize = 255;
    let mut user = parent.after(load).next;
    if parent.run_of(user, [Op::CallFunction, Op::BuildClass]).is_some() {
        return Kind::Class;
    } else if is_comprehension(child) {
        return Kind::Comprehension;
    }
    for _ in 0..MAX_DECORATORS {
        if !parent[user].is(Op::CallFunction, 1) {
            break;
        }
        user = parent[user].next;
    }
    if parent[user].stores_variable() && *child.code.name != *b"<lambda>" { Kind::Def } else { Kind::Lambda }
}

fn is_comprehension(graph: &Graph<'_>) -> bool {
    first_loop(graph).is_some() || matches!(&*graph.code.name, b"<genexpr>" | b"<generator expression>")
}

/// The `FOR_ITER` with which the code starts, if it starts as that of a comprehension does.
pub fn first_loop(graph: &Graph<'_>) -> Option<NodeId> {
    let start = &graph[graph.start];
    let load = if matches!(start.op, Op::BuildSet | Op::BuildMap) { start.next } else { graph.start };
    let [_, head] = graph.run_of(load, [Op::LoadFast, Op::ForIter])?;
    Some(head)
}

impl<'c> Unit<'c> {
    fn new(code: &'c Code, opcodes: &Opcodes, is_cleaned: bool) -> Self {
        let mut graph = Graph::decode(code, opcodes);
        if is_cleaned {
            dead_edges::cut(&mut graph, opcodes);
        }
        graph.link();
        let has_junk = graph.has_junk();
        let is_translated = translate(&mut graph, opcodes.version());
        closure::sort_cells(&mut graph);
        Self {
            graph,
            kind: Kind::Module,
            parent: MODULE,
            children: Vec::new(),
            child_at: HashMap::new(),
            is_foreign: opcodes.version() != Version::V2_7,
            is_translated,
            has_junk,
            depth: 0,
        }
    }

    pub fn code(&self) -> &'c Code {
        self.graph.code
    }

    /// Whether the unit's source could assign to this name.
    pub fn is_variable(&self, name: &[u8]) -> bool {
        compiler::is_name(name, self.has_flag(Flags::FUTURE_PRINT_FUNCTION)) && name != b"None" && name != b"__debug__"
    }

    pub fn has_flag(&self, flag: u32) -> bool {
        self.code().flags & flag != 0
    }
}

/// The names of the parameters, with those of `*args` and `**kwargs`, if the code has that many variables.
pub fn parameter_names(code: &Code) -> Option<&[Name]> {
    let starred = (code.flags & (Flags::VARARGS | Flags::VARKEYWORDS)).count_ones() as usize;
    code.locals.get(..usize::try_from(code.arg_count).ok()? + starred)
}

/// A unit's name after those of the units around it, safe to print.
pub fn dotted_name(units: &[Unit<'_>], id: UnitId) -> String {
    /// Each name is repeated for all the code inside, so a long one is cut short.
    const SHOWN_BYTES: usize = 80;
    let name = &units[id].code().name;
    let own = printable(&name[..name.len().min(SHOWN_BYTES)]);
    if units[id].parent == MODULE { own } else { format!("{}.{own}", dotted_name(units, units[id].parent)) }
}

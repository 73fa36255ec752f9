//! Compares a code object with the one that its source compiles to.
//!
//! The two graphs are walked side by side from their starts. Each pair of instructions must have the same opcode and the
//! same operand by value, and each pair of edges leads to a further pair.

mod normal;

use foldhash::{HashSet, HashSetExt};

use crate::graph::{Graph, NOWHERE, NodeId};
use crate::listing::describe;
use crate::unit::{Kind, Unit, parameter_names};
use bytecode::{Code, Flags, Name, Object, Op, Operand, Version};
use compiler::ConstantFolder;

/// The indexes of two code objects that are loaded at the same place: in the original's constants, and in the other's.
pub type Pair = (u32, u32);

/// Proves that `compiled` is the same as the unit, leaving aside the code objects inside. Those are given in pairs.
pub fn compare(unit: &Unit<'_>, compiled: &Graph<'_>, folder: &mut ConstantFolder) -> Result<Vec<Pair>, String> {
    compare_headers(unit, compiled.code)?;
    if !unit.is_foreign {
        return compare_graphs(&unit.graph, compiled);
    }
    let [original, compiled] = [&unit.graph, compiled].map(|graph| normal::form(graph, unit.kind, folder));
    compare_graphs(&original, &compiled)
}

fn compare_headers(unit: &Unit<'_>, compiled: &Code) -> Result<(), String> {
    let original = unit.code();
    // Other compilers differ in the flags that change nothing when the code runs.
    let meaningful = Flags::VARARGS | Flags::VARKEYWORDS | Flags::GENERATOR;
    let differing = (original.flags ^ compiled.flags) & if unit.is_foreign { meaningful } else { u32::MAX };
    let sorted = |names: &[Name]| {
        let mut names = names.to_vec();
        names.sort_unstable();
        names
    };
    // A parameter that is unpacked at once has no name in source.
    let parameters =
        |code| parameter_names(code).map(|names| names.iter().map(|name| visible_name(name)).collect::<Vec<_>>());
    if [&original.locals, &original.cell_vars, &original.free_vars].into_iter().any(|names| has_duplicates(names)) {
        return Err("two variables have the same name".to_owned());
    }
    if original.arg_count != compiled.arg_count || parameters(original) != parameters(compiled) {
        return Err("the source has other parameters".to_owned());
    }
    if differing != 0 {
        let names: Vec<_> = Flags::names(differing, Version::V2_7).collect();
        return Err(format!("the source compiles to other flags: {}", names.join(", ")));
    }
    if sorted(&original.free_vars) != sorted(&compiled.free_vars)
        || sorted(&original.cell_vars) != sorted(&compiled.cell_vars)
    {
        return Err("the source shares other variables with the functions around or inside it".to_owned());
    }
    let can_have_docstring = unit.kind == Kind::Def || unit.kind == Kind::Lambda && !unit.is_foreign;
    if can_have_docstring && original.docstring() != compiled.docstring() {
        return Err("the source has another docstring".to_owned());
    }
    Ok(())
}

fn visible_name(name: &[u8]) -> &[u8] {
    if name.starts_with(b".") || name == b"[outmost-iterable]" { b"." } else { name }
}

fn has_duplicates(names: &[Name]) -> bool {
    names.len() > 1 && names.iter().collect::<HashSet<_>>().len() < names.len()
}

fn compare_graphs(original: &Graph<'_>, compiled: &Graph<'_>) -> Result<Vec<Pair>, String> {
    // Nearly every instruction has one partner, so a set is needed only for the others.
    let mut partners = vec![NOWHERE; original.nodes.len()];
    let mut further = HashSet::new();
    let mut pending = vec![(original.start, compiled.start)];
    let mut pairs = Vec::new();
    while let Some((left, right)) = pending.pop() {
        // An edge that the original can never take is not followed.
        if left == NOWHERE || partners[left] == right && right != NOWHERE {
            continue;
        } else if partners[left] == NOWHERE {
            partners[left] = right;
        } else if !further.insert((left, right)) {
            continue;
        }
        if !are_same(original, left, compiled, right) || further.len() > original.nodes.len() + compiled.nodes.len() {
            let offset = original[left].hints.offset;
            let expected = describe(original, left);
            let found = describe(compiled, right);
            let found = if found == expected { format!("another {found}") } else { found };
            return Err(format!("offset {offset}: the file has {expected} where the source compiles to {found}"));
        } else if let Some(Object::Code(_)) = original.constant(left) {
            pairs.push((original[left].argument, compiled[right].argument));
        }
        pending.extend([(original[left].target, compiled[right].target), (original[left].next, compiled[right].next)]);
    }
    Ok(pairs)
}

fn are_same(original: &Graph<'_>, left: NodeId, compiled: &Graph<'_>, right: NodeId) -> bool {
    let (one, other) = (&original[left], &compiled[right]);
    if one.op != other.op || one.op == Op::StopCode {
        // Only an endless loop of jumps has one left.
        return one.is_jump() && other.is_jump();
    }
    let is_own_cell = |graph: &Graph<'_>, index| (index as usize) < graph.code.cell_vars.len();
    match one.op.operand() {
        Operand::Const => match (original.constant(left), compiled.constant(right)) {
            (Some(Object::Code(_)), Some(Object::Code(_))) => true,
            (Some(Object::FrozenSet(one)), Some(Object::FrozenSet(other))) => {
                one.iter().collect::<HashSet<_>>() == other.iter().collect()
            }
            (one, other) => one == other,
        },
        Operand::Local if original.name(left).is_some_and(|name| visible_name(name) == b".") => {
            one.argument == other.argument && (one.argument as i32) < original.code.arg_count
        }
        Operand::Name | Operand::Local => original.name(left) == compiled.name(right),
        Operand::Cell => {
            original.name(left) == compiled.name(right)
                && is_own_cell(original, one.argument) == is_own_cell(compiled, other.argument)
        }
        _ => one.argument == other.argument,
    }
}

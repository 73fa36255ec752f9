//! Works out what a pasted listing does not show: which variables are parameters, cells and free.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::syntax::{CodeReference, Entry, MODULE, Name, Operand, Parameters, Unit, Value, addressed_id};
use bytecode::{Op, Opcodes, Version};

/// No compiler writes more, and each costs an entry that the text does not spell out.
const MOST_UNUSED_PARAMETERS: usize = 255;

type Variable<'s> = Entry<'s, Name<'s>>;

pub fn complete_listings(units: &mut [Unit<'_>], opcodes: &Opcodes) {
    let mut closures = closures(units, opcodes.version());
    let are_classes: Vec<bool> = units.iter().map(|unit| unit.is_section && is_class(unit)).collect();
    for (index, unit) in units.iter_mut().enumerate().filter(|(_, unit)| unit.is_listed) {
        let is_method = unit.parent.is_some_and(|parent| are_classes[parent]) && !unit.name.starts_with(b"<");
        if unit.cells.is_none() && unit.free.is_none() {
            let closure = closures.remove(&unit.id).filter(|_| unit.is_section);
            declare_cells(unit, closure, opcodes);
        }
        let is_open = unit.parameters.is_none() && unit.locals.is_none() && !unit.settings.is_unchecked;
        if is_open && (unit.is_section || index == MODULE) && !is_class(unit) {
            let positional = parameters(unit, is_method, opcodes);
            if unit.is_section || !positional.is_empty() {
                unit.parameters = Some(Parameters { positional, ..Parameters::default() });
            }
        }
    }
}

fn is_class(unit: &Unit<'_>) -> bool {
    let mut stores = unit.instructions().filter(|instruction| instruction.op == Op::StoreName);
    let sets_module = stores.next().is_some_and(|first| first.variables().any(|name| *name.value == *b"__module__"));
    !unit.is_listed || sets_module || unit.instructions().any(|found| found.op == Op::StoreLocals)
}

/// For each listed code object that is made into a function, by id, the variables that are loaded just before it.
fn closures<'s>(units: &[Unit<'s>], version: Version) -> HashMap<Name<'s>, Vec<Variable<'s>>> {
    let mut closures = HashMap::new();
    for unit in units.iter().filter(|unit| unit.is_listed) {
        let mut loaded = Vec::new();
        for instruction in unit.instructions() {
            let is_load = instruction.op.name().starts_with("LOAD_FAST") && version >= Version::V3_13;
            match (instruction.op, &instruction.operand) {
                (op, _) if op == Op::LoadClosure || is_load => {
                    loaded.extend(instruction.variables().map(|entry| Entry { index: None, ..entry.clone() }));
                }
                (Op::BuildTuple, &Operand::Number(count)) => {
                    loaded.drain(..loaded.len().saturating_sub(count as usize));
                }
                (_, Operand::Const(constant))
                    if let Value::Code(CodeReference { id, address: Some(address), .. }) = &constant.value =>
                {
                    closures.insert(addressed_id(id, address), std::mem::take(&mut loaded));
                }
                _ => loaded.clear(),
            }
        }
    }
    closures
}

/// The variables that instructions of one kind name with an index, in order.
fn listed_variables<'s>(unit: &Unit<'s>, is_wanted: impl Fn(Op) -> bool) -> BTreeMap<u32, Variable<'s>> {
    let named = unit.instructions().filter(|found| is_wanted(found.op)).flat_map(|found| found.variables());
    named.filter_map(|entry| Some((entry.index?, Entry { index: None, ..entry.clone() }))).collect()
}

fn is_local(op: Op, opcodes: &Opcodes) -> bool {
    matches!(opcodes.operand(op), bytecode::Operand::Local | bytecode::Operand::LocalPair)
}

/// The free variables are those of the closure. Without one, `COPY_FREE_VARS` tells how many of the last are free.
fn declare_cells<'s>(unit: &mut Unit<'s>, closure: Option<Vec<Variable<'s>>>, opcodes: &Opcodes) {
    if opcodes.version().has_merged_variables() {
        let copied = unit.instructions().find_map(|found| match (found.op, &found.operand) {
            (Op::CopyFreeVars, &Operand::Number(count)) => Some(count as usize),
            _ => None,
        });
        let count = copied.unwrap_or(0);
        let named = || listed_variables(unit, |op| is_local(op, opcodes)).into_values().collect();
        let mut free: Vec<_> = closure.filter(|closure| closure.len() == count).unwrap_or_else(named);
        unit.free = Some(free.split_off(free.len().saturating_sub(count)));
        unit.cells = Some(listed_variables(unit, |op| op == Op::MakeCell).into_values().collect());
    } else if let Some(free) = closure {
        let names: HashSet<_> = free.iter().map(|entry| entry.value.clone()).collect();
        let named = listed_variables(unit, Op::needs_cell).into_values();
        unit.cells = Some(named.filter(|entry| !names.contains(&entry.value)).collect());
        unit.free = Some(free);
    }
}

/// Parameters come first among the locals. One is known by being read before it is set, or by never being named.
fn parameters<'s>(unit: &Unit<'s>, is_method: bool, opcodes: &Opcodes) -> Vec<Variable<'s>> {
    let free: HashSet<_> = unit.free.iter().flatten().map(|entry| &entry.value).collect();
    let mut locals = listed_variables(unit, |op| is_local(op, opcodes));
    locals.retain(|_, entry| !free.contains(&entry.value));
    let read_first = read_before_set(unit, opcodes);
    let is_named =
        |cell: &&Variable<'s>| locals.values().take(MOST_UNUSED_PARAMETERS).any(|local| local.value == cell.value);
    // Up to 3.10 a parameter that is a cell leaves a gap among the locals.
    let cells = unit.cells.iter().flatten().filter(|cell| read_first.contains(&cell.value) && !is_named(cell));
    let mut cells = cells.collect::<Vec<_>>().into_iter();

    let last_read = locals.iter().rfind(|(_, entry)| read_first.contains(&entry.value));
    let up_to_last_read = last_read.map_or(0, |(&index, _)| index as usize + 1);
    let after_last_gap = locals.keys().rfind(|&&index| index > 0 && !locals.contains_key(&(index - 1)));
    let up_to_last_gap = after_last_gap.map_or(0, |&index| index as usize);
    let mut count = up_to_last_read.max(up_to_last_gap).min(locals.len() + MOST_UNUSED_PARAMETERS);
    // If no plain local follows, there is room for the cells that found no gap, and for a `self` that is never used.
    if locals.range(count as u32..).next().is_none() {
        let gaps = count - locals.len();
        count = (count + cells.len().saturating_sub(gaps)).max(is_method.into());
    }
    let parameter = |index: usize| match locals.get(&(index as u32)).or_else(|| cells.next()) {
        Some(named) => named.clone(),
        None if index == 0 && is_method => Entry { index: None, value: b"self".into(), at: unit.at },
        None => Entry { index: None, value: format!("_unused_{index}").into_bytes().into(), at: unit.at },
    };
    (0..count).map(parameter).collect()
}

/// The variables whose first use, in the order of the text, is not a store.
fn read_before_set<'u, 's>(unit: &'u Unit<'s>, opcodes: &Opcodes) -> HashSet<&'u Name<'s>> {
    let mut seen = HashSet::new();
    let mut read = HashSet::new();
    let mut captured = HashSet::new();
    for instruction in unit.instructions().filter(|found| opcodes.operand(found.op) != bytecode::Operand::Name) {
        for (place, Entry { value: name, .. }) in instruction.variables().enumerate() {
            let is_cell = || unit.cells.iter().flatten().take(MOST_UNUSED_PARAMETERS).any(|cell| cell.value == *name);
            match (instruction.op, place) {
                // A cell may be handed to an inner function long before it is set.
                (Op::MakeCell | Op::LoadClosure, _) => {
                    captured.insert(name);
                }
                (Op::LoadFast | Op::LoadFastBorrow, _) if is_cell() => {
                    captured.insert(name);
                }
                (Op::StoreFast | Op::StoreDeref | Op::StoreFastStoreFast | Op::LoadFastAndClear, _)
                | (Op::StoreFastLoadFast, 0) => {
                    seen.insert(name);
                }
                _ => {
                    if seen.insert(name) {
                        read.insert(name);
                    }
                }
            }
        }
    }
    read.extend(captured.difference(&seen));
    read
}

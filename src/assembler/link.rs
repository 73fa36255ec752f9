//! Finds the code object that each `@name` means, builds them innermost first, and wraps the module as a file.

use std::sync::Arc;

use hashbrown::HashMap;

use super::Log;
use super::syntax::{CodeReference, MODULE, Parameters, Program, Unit, Value, addressed_id};
use crate::limits::{MAX_CODE_DEPTH, max_filler};
use bytecode::limits::{MAX_MARSHAL_DEPTH, max_expansion};
use bytecode::literal::printable;
use bytecode::marshal::{self, Field, WriteError};
use bytecode::usual::{self, Surroundings};
use bytecode::{self, Code, Constant, Header, Object, Pyc, descend};

/// What a code object takes from those around it in the text.
pub struct Inherited {
    pub filename: bytecode::Name,
    pub qualified_name: bytecode::Name,
    pub surroundings: Surroundings,
}

/// What a code object and all in it add to a file.
#[derive(Clone, Copy, Default)]
struct Bulk {
    text_size: usize,
    /// How many levels of marshal data lie inside it.
    height: usize,
}

#[derive(Clone)]
enum Progress {
    Waiting,
    Building,
    Built {
        code: Arc<Code>,
        bulk: Bulk,
        /// The unit that last counted it into its own bulk.
        counted_by: Option<usize>,
    },
}

pub struct Linker<'s, 'a> {
    pub program: &'a Program<'s>,
    pub log: &'a mut Log<'s>,
    /// How many more entries may be made up for gaps in tables and steps in line numbers.
    spare: usize,
    /// The bulk of all code inside containers, which is gone through each time to find their place in a table.
    size_in_containers: usize,
    /// The units with a parent and an id, in the order of the text.
    children: HashMap<(usize, &'a [u8]), Vec<usize>>,
    inherited: &'a [Inherited],
    progress: Vec<Progress>,
    /// The units being built, outermost first, each with its bulk so far.
    building: Vec<(usize, Bulk)>,
}

/// The bytes of the file, unless there were errors.
pub(super) fn pyc<'s>(program: &Program<'s>, log: &mut Log<'s>) -> Option<Vec<u8>> {
    let inherited = inheritance(&program.units, program.opcodes.version());
    let mut linker = Linker {
        program,
        spare: max_filler(log.source.len()),
        size_in_containers: 0,
        children: children(program, log),
        log,
        inherited: &inherited,
        progress: vec![Progress::Waiting; program.units.len()],
        building: Vec::new(),
    };
    let code = linker.module();
    let log = linker.log;
    if log.has_errors() {
        return None;
    }
    if let Some(maps) = &mut log.maps {
        maps.arrange_as(&code);
    }
    let version = program.opcodes.version();
    let wrapping = &program.wrapping;
    let magic = wrapping.magic.unwrap_or(version.magic());
    let header =
        Header { magic, flags: wrapping.flags, timestamp: wrapping.timestamp, source_size: wrapping.source_size };
    let header = wrapping.raw_header.clone().unwrap_or_else(|| header.to_bytes(version));
    let written = Pyc { version, header, code, trailer: wrapping.trailer.clone() }.to_bytes_with(&program.details);
    written.map_err(|error| log.error(cause_of(&error, program), error.to_string())).ok()
}

/// The first constant that cannot be marshalled for this reason, or else the module as a whole.
fn cause_of<'s>(error: &WriteError, program: &Program<'s>) -> &'s str {
    let fails = |object| marshal::write(object, program.opcodes.version()).is_err_and(|own| own == *error);
    let mut constants = program.units.iter().flat_map(Unit::constants);
    let cause = constants.find(|constant| matches!(&constant.value, Value::Plain(object) if fails(object)));
    cause.map_or(program.units[MODULE].at, |constant| constant.at)
}

fn inheritance(units: &[Unit<'_>], version: bytecode::Version) -> Vec<Inherited> {
    let mut all: Vec<Inherited> = Vec::with_capacity(units.len());
    for unit in units {
        let parent = unit.parent.map(|parent| (&units[parent], &all[parent]));
        let filename = match (&unit.settings.filename, parent) {
            (Some(own), _) => own[..].into(),
            (None, Some((_, outer))) => outer.filename.clone(),
            (None, None) => usual::FILENAME.into(),
        };
        let surroundings = parent.map_or_else(Surroundings::default, |(parent, Inherited { surroundings, .. })| {
            let first_parameter = parent.parameters.iter().flat_map(Parameters::all).next();
            let kind = usual::true_kind(parent.kind(), first_parameter.map(|entry| &entry.value[..]), version);
            surroundings.inside(kind, parent.settings.flags.applied_to(surroundings.futures()), version)
        });
        let qualified_name = match &unit.settings.qualified_name {
            _ if !Field::QualifiedName.exists_in(version) => bytecode::Name::default(),
            Some(own) => own[..].into(),
            None => {
                usual::qualified_name(&unit.name, parent.map(|(parent, outer)| (parent.kind(), &*outer.qualified_name)))
                    .into()
            }
        };
        all.push(Inherited { filename, qualified_name, surroundings });
    }
    all
}

fn children<'a>(program: &'a Program<'_>, log: &mut Log<'_>) -> HashMap<(usize, &'a [u8]), Vec<usize>> {
    let mut children: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, unit) in program.units.iter().enumerate() {
        let Some(parent) = unit.parent else { continue };
        let namesakes = children.entry((parent, &unit.id[..])).or_default();
        if let Some(&first) = namesakes.first().filter(|_| !program.is_xasm && !unit.is_section) {
            let message = format!("two code objects here are called `{}`; tell them apart with `as`", unit.at);
            log.repeated(unit.at, program.units[first].at, message);
        }
        namesakes.push(index);
    }
    children
}

impl<'s> Linker<'s, '_> {
    fn module(&mut self) -> Arc<Code> {
        let units = &self.program.units;
        let code = self.build_unit(MODULE, &units[MODULE]);
        for (index, unit) in units.iter().enumerate() {
            if matches!(self.progress[index], Progress::Waiting) {
                // A listing also shows code that only dead instructions had named.
                if !self.log.has_errors() && !unit.is_section {
                    self.log.warning(unit.at, format!("this code object is left out, as nothing names `@{}`", unit.at));
                }
                self.build_unit(index, unit);
            }
        }
        code
    }

    fn build_unit(&mut self, index: usize, unit: &Unit<'s>) -> Arc<Code> {
        self.progress[index] = Progress::Building;
        let inherited = &self.inherited[index];
        self.building.push((index, Bulk { text_size: unit.text_size + inherited.filename.len(), height: 0 }));
        let code = Arc::new(descend(self.building.len(), || self.build(unit, inherited)));
        let bulk = self.building.pop().map(|(_, bulk)| bulk).unwrap_or_default();
        self.progress[index] = Progress::Built { code: code.clone(), bulk, counted_by: None };
        code
    }

    /// Takes from the allowance for entries that the text does not spell out, if there is enough.
    pub(super) fn use_spare(&mut self, count: usize) -> bool {
        let Some(left) = self.spare.checked_sub(count) else { return false };
        self.spare = left;
        true
    }

    /// The constant that a value in the unit being built stands for.
    pub(super) fn constant(&mut self, value: &Value<'s>) -> Constant {
        Constant(self.object(value, 0))
    }

    fn object(&mut self, value: &Value<'s>, depth: usize) -> Object {
        match value {
            Value::Plain(object) => object.clone(),
            Value::Code(reference) => self.code(reference, depth).map_or(Object::None, Object::Code),
            Value::Holding(make, items) => {
                descend(depth, || make(items.iter().map(|item| self.object(item, depth + 1)).collect()))
            }
        }
    }

    /// `depth` counts the containers that lie between the table of constants and the reference.
    fn code(&mut self, reference: &CodeReference<'s>, depth: usize) -> Option<Arc<Code>> {
        let (user, _) = *self.building.last()?;
        let index = self.find(reference, user)?;
        if matches!(self.progress[index], Progress::Waiting) && self.building.len() <= MAX_CODE_DEPTH {
            self.build_unit(index, &self.program.units[index]);
        }
        let (_, bulk) = self.building.last_mut()?;
        let problem = match &mut self.progress[index] {
            Progress::Building => "a code object cannot hold itself; call it by a global name".to_owned(),
            Progress::Built { code, bulk: inner, counted_by } if inner.height + depth < MAX_MARSHAL_DEPTH => {
                let is_new_copy = depth > 0 || counted_by.replace(user) != Some(user);
                let text_size = bulk.text_size + if is_new_copy { inner.text_size } else { 0 };
                self.size_in_containers += if depth > 0 { inner.text_size } else { 0 };
                let limit = max_expansion(self.log.source.len());
                if text_size.max(self.size_in_containers) <= limit {
                    *bulk = Bulk { text_size, height: bulk.height.max(inner.height + depth + 2) };
                    return Some(code.clone());
                }
                format!("the copies of code objects expand the file past {limit} bytes")
            }
            _ => format!("code objects are nested more than {MAX_CODE_DEPTH} deep"),
        };
        self.log.error(reference.at, problem);
        None
    }

    /// Looks among the children of the unit that has the reference, and then among those of each unit around it.
    fn find(&mut self, reference: &CodeReference<'s>, user: usize) -> Option<usize> {
        let units = &self.program.units;
        let scopes = || std::iter::successors(Some(user), |&scope| units[scope].parent).take(MAX_CODE_DEPTH + 1);
        let lookup = |id: &[u8]| {
            let namesakes = scopes().find_map(|scope| self.children.get(&(scope, id)))?;
            // Only pydisasm's dialect lets names repeat, and there the latest before the reference is meant.
            let before = namesakes.partition_point(|&unit| units[unit].at.as_ptr() < units[user].at.as_ptr());
            namesakes.get(before.saturating_sub(1)).copied()
        };
        let by_address = reference.address.and_then(|address| lookup(&addressed_id(&reference.id, address)));
        let found = by_address.or_else(|| lookup(&reference.id));
        if found.is_none() {
            let name = printable(&reference.id);
            let known = units.iter().filter(|unit| unit.parent.is_some()).map(|unit| unit.at);
            let message = match reference.address {
                Some(_) => format!("the listing lacks the body of the code object `{name}`"),
                None => format!("there is no code object `{name}` here or further out"),
            };
            let help = format!("write its instructions between `.code {name}(PARAMETERS)` and `.end`");
            self.log.error_with(reference.at, message, |error| error.with_help(help).with_suggestion(&name, known));
        }
        found
    }
}

//! What a program learns of each collection: the counts, and what the debugging flags ask for.
//!
//! The collector has one generation and goes by bytes. CPython's counters are kept beside it.

use std::cell::{Cell, RefCell};

use vm::garbage::{self, Collector, Observer};
use vm::memory::collector;
use vm::output::printing;
use vm::prelude::*;

use super::{DEEPEST, is_tracked, may_lead_on};

pub const DEBUG_STATS: i32 = 1;
pub const DEBUG_COLLECTABLE: i32 = 2;
pub const DEBUG_UNCOLLECTABLE: i32 = 4;
pub const DEBUG_INSTANCES: i32 = 8;
pub const DEBUG_OBJECTS: i32 = 16;
pub const DEBUG_SAVEALL: i32 = 32;

pub const OLDEST: usize = 2;

pub struct Census {
    pub thresholds: Cell<[i32; 3]>,
    pub debug: Cell<i32>,
    /// What `gc.isenabled` says. A first threshold of 0 stops the collector too.
    pub is_enabled: Cell<bool>,
    /// How often each younger generation has been collected since the next older one was.
    collections: Cell<[usize; OLDEST]>,
    /// The generation that the program has asked to be collected.
    generation: Cell<Option<usize>>,
    /// How many containers there were after the last collection. Counting takes a walk, so it waits to be needed.
    survivors: Cell<Option<usize>>,
    unreachable: Cell<usize>,
    report: RefCell<String>,
}

impl Default for Census {
    fn default() -> Self {
        Self {
            thresholds: Cell::new([700, 10, 10]),
            debug: Cell::new(0),
            is_enabled: Cell::new(true),
            collections: Cell::default(),
            generation: Cell::new(None),
            survivors: Cell::new(None),
            unreachable: Cell::new(0),
            report: RefCell::default(),
        }
    }
}

impl Census {
    /// Passes a change of the settings on to the collector.
    pub fn apply(&self) {
        state::<Collector>().enabled.set(self.is_enabled.get() && self.thresholds.get()[0] != 0);
    }

    /// Says how many objects were unreachable.
    pub fn collect(&self, generation: usize) -> Result<usize> {
        budget::charge_bytes(vm::memory::allocator::bytes_in_use())?;
        self.generation.set(Some(generation));
        self.unreachable.set(0);
        garbage::collect();
        self.count_survivors();
        Ok(self.unreachable.take())
    }

    fn count_survivors(&self) {
        self.survivors.set(Some(collector::containers().len()));
    }

    /// The containers made and not freed since the last collection, and the collections of the two younger generations.
    pub fn counts(&self) -> Result<(usize, usize, usize)> {
        let containers = collector::containers().len();
        budget::charge(containers)?;
        self.survivors.update(|survivors| survivors.or(Some(containers)));
        let mut young = containers.saturating_sub(self.survivors.get().unwrap_or(containers));
        if state::<Collector>().enabled.get() && young as i64 > self.thresholds.get()[0].into() {
            // CPython would have collected by now.
            garbage::collect();
            self.count_survivors();
            young = 0;
        }
        let [middle, old] = self.collections.get();
        Ok((young, middle, old))
    }

    fn list(&self, kind: &str, objects: &[Value]) {
        let mut report = self.report.borrow_mut();
        for object in objects {
            let name = match object.exact::<Instance>().filter(|instance| instance.is_classic()) {
                Some(instance) if self.debug.get() & DEBUG_INSTANCES != 0 => {
                    format!("{} instance at", instance.own_class().name.get())
                }
                _ if self.debug.get() & DEBUG_OBJECTS != 0 => object.type_name().to_string(),
                _ => continue,
            };
            report.push_str(&format!("gc: {kind} <{name} {:#x}>\n", object.id()));
        }
    }
}

impl Observer for Census {
    fn review(&self, garbage: &[Value], kept: &[Value]) -> bool {
        if self.generation.get().is_none() && self.debug.get() == 0 {
            return true;
        }
        let [freed, uncollectable] =
            [garbage, kept].map(|objects| objects.iter().map(objects_in_cpython).sum::<usize>());
        let unreachable = freed + uncollectable;
        let debug = self.debug.get();
        self.unreachable.set(unreachable);
        if debug & DEBUG_STATS != 0 {
            self.report
                .borrow_mut()
                .push_str(&format!("gc: collecting generation {}...\n", self.generation.get().unwrap_or(0)));
        }
        if debug & DEBUG_COLLECTABLE != 0 {
            self.list("collectable", garbage);
        }
        if debug & DEBUG_UNCOLLECTABLE != 0 {
            self.list("uncollectable", kept);
        }
        if debug & DEBUG_STATS != 0 {
            let counts = format!(", {unreachable} unreachable, {uncollectable} uncollectable");
            self.report.borrow_mut().push_str(&format!("gc: done{}.\n", if unreachable == 0 { "" } else { &counts }));
        }
        debug & DEBUG_SAVEALL == 0
    }

    fn finish(&self) {
        let [middle, old] = self.collections.get();
        let [_, middle_threshold, old_threshold] = self.thresholds.get().map(|limit| limit.max(0) as usize);
        let due = if old > old_threshold { OLDEST } else { usize::from(middle > middle_threshold) };
        self.collections.set(match self.generation.take().unwrap_or(due) {
            0 => [middle + 1, old],
            1 => [0, old + 1],
            _ => [0, 0],
        });
        self.survivors.set(None);
        let report = self.report.take();
        if !report.is_empty() {
            printing::write_error(report.as_bytes());
        }
    }
}

/// How many objects CPython's collector would see in the place of this one.
fn objects_in_cpython(object: &Value) -> usize {
    if let Some(instance) = object.exact::<Instance>() {
        // Its attributes are in a dict there, and the built-in value that it wraps is no object of its own.
        let has_own_dict =
            instance.existing_dict().is_none() && instance.attributes().any(|it| may_lead_on(&it, DEEPEST));
        let wraps_container = instance.wrapped().is_some_and(|wrapped| objects_in_cpython(wrapped) > 0);
        1 + usize::from(has_own_dict) - usize::from(wraps_container)
    } else if let Some(class) = object.exact::<Type>() {
        // The order of its ancestors is a tuple there. That of its bases counts even if they are built in.
        let bases = class.bases.get();
        1 + usize::from(!class.is_classic()) + usize::from(!bases.is_empty() && objects_in_cpython(&bases.into()) == 0)
    } else {
        usize::from(is_tracked(object, DEEPEST - 1))
    }
}

//! The code objects that are being translated, one inside the other.

use std::rc::Rc;

use hashbrown::HashMap;
use vm::cpu::cached::micro_op::Register;
use vm::prelude::*;

use super::Translator;
use super::graph::{Graph, Reading};
use super::state::{Path, SlotId};
use crate::exit::Recipient;
use crate::unit::SiteRef;

/// A code object as it is being translated: the entry's own, or an inlined one.
pub struct Body {
    pub graph: Rc<Graph>,
    pub reading: Reading,
    pub code: Ref<Code>,
    pub globals: Ref<Dict>,
    /// The slot of its first register.
    pub base: SlotId,
    /// The step that has called it.
    pub call: SiteRef,
    pub recipient: Recipient,
    /// How much one run of a step counts, if the unit's busiest label counts 1 in all.
    pub weight: f64,
    /// By the position of the label: the paths that wait there, and the head of a loop that has begun.
    pub waiting: Vec<Vec<Path>>,
    pub heads: HashMap<usize, usize>,
    pub position: usize,
    /// The paths that have returned or yielded, with the result in `RESULT`.
    pub returned: Vec<Path>,
    /// Of a generator: the paths on which it has ended, and the identities of the values that it was resumed with.
    pub finished: Vec<Path>,
    pub saved_identities: Vec<u32>,
}

impl Body {
    pub fn new(
        graph: Rc<Graph>,
        reading: Reading,
        globals: &Dict,
        base: SlotId,
        call: &SiteRef,
        recipient: Recipient,
    ) -> Self {
        let busiest = graph.labels.iter().map(|label| label.count.get()).max().unwrap_or(0);
        Self {
            weight: 1.0 / f64::from(busiest.max(1)),
            code: graph.labels[0].code.clone(),
            waiting: vec![Vec::new(); graph.labels.len()],
            graph,
            reading,
            globals: globals.to_ref(),
            base,
            call: call.clone(),
            recipient,
            heads: HashMap::new(),
            position: 0,
            returned: Vec::new(),
            finished: Vec::new(),
            saved_identities: Vec::new(),
        }
    }

    pub fn stack_slot(&self, depth: u32) -> SlotId {
        self.base + (self.code.cache.variable_count() + depth) as usize
    }
}

impl Translator<'_> {
    pub fn body(&self) -> &Body {
        self.bodies.last().expect("there is always the entry's")
    }

    pub fn body_mut(&mut self) -> &mut Body {
        self.bodies.last_mut().expect("there is always the entry's")
    }

    pub fn slot_of(&self, register: Register) -> SlotId {
        self.body().base + register.0 as usize
    }

    pub fn name(&self, index: u32) -> Ref<Str> {
        self.body().code.names[index as usize].clone()
    }
}

//! Chooses the calls to inline, and translates their callees in place.

use std::rc::Rc;

use vm::prelude::*;

use super::Translator;
use super::body::Body;
use super::graph::{Graph, Reading};
use super::state::SlotId;
use crate::exit::Recipient;
use crate::limits;
use crate::unit::SiteRef;

/// A callee's profile says too little before it has been entered this often.
const ENOUGH_CALLS: u32 = 8;

impl Translator<'_> {
    pub fn callee_reading(&self) -> Reading {
        Reading { names_are_globals: false, is_eager: self.environment.is_eager, is_resumed: false }
    }

    /// How often the present step runs for each pass through the unit's busiest label.
    fn frequency(&self) -> f64 {
        f64::from(self.site.count.get()) * self.body().weight
    }

    /// How many of the calls that lead here run that code.
    fn nesting_of(&self, code: &Code) -> usize {
        self.bodies.iter().filter(|body| body.code.is(code)).count()
    }

    /// Whether the present step runs often enough, and the unit has room.
    pub fn may_inline(&self, code: &Code) -> bool {
        let has_room = self.bodies.len() <= limits::INLINING_DEPTH && self.steps <= limits::INLINING_STEPS;
        let is_suitable = self.nesting_of(code) <= 1 && code.bytecode.len() <= limits::CALLEE_BYTES;
        has_room && is_suitable && self.frequency() >= limits::RAREST_INLINED
    }

    /// Has a callee profiled, unless it has been for enough `passes`.
    pub fn ask_for_profile(&mut self, code: &Code, passes: u64) {
        if self.site.count.get() >= ENOUGH_CALLS && passes < ENOUGH_CALLS.into() {
            code.cache.set_profiled(true);
            self.has_unprofiled_callees = true;
        }
    }

    pub fn graph_to_inline(&mut self, code: &Code) -> Option<Rc<Graph>> {
        if !self.may_inline(code) {
            return None;
        }
        let start = code.start_site().map(|start| SiteRef::new(code, start));
        let calls = start.as_ref().map_or(0, |start| start.count.get());
        self.ask_for_profile(code, calls.into());
        let graph = Graph::new(&start?, self.callee_reading());
        let gains_less = self.nesting_of(code) != 0 || !graph.loop_heads.is_empty();
        let is_small = graph.steps <= if gains_less { limits::SMALL_CALLEE_STEPS } else { limits::CALLEE_STEPS };
        // An exception ends the machine code of all the frames that are inlined together.
        let catches_rarely = f64::from(code.cache.catches.get()) < f64::from(calls) * limits::RAREST_INLINED;
        (is_small && catches_rarely && !graph.needs_frame).then(|| Rc::new(graph))
    }

    pub fn callee_body(
        &self,
        graph: Rc<Graph>,
        reading: Reading,
        globals: &Dict,
        base: SlotId,
        recipient: Recipient,
    ) -> Body {
        let weight = self.frequency() / f64::from(graph.labels[0].count.get().max(1));
        let mut body = Body::new(graph, reading, globals, base, &self.site, recipient);
        body.weight = weight;
        body
    }

    /// Translates a callee from the present path on, and gives it back with the paths that have left it.
    pub fn inline(&mut self, body: Body) -> Body {
        let call = self.site.clone();
        let forks = std::mem::take(&mut self.forks);
        self.benefit.note_inlined(&body.code);
        self.bodies.push(body);
        self.translate_body();
        (self.site, self.forks) = (call, forks);
        self.bodies.pop().expect("it has been pushed")
    }
}

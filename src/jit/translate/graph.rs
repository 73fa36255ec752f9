//! The paths through a code object that the profile has seen, as an order in which to translate its labels.

use hashbrown::{HashMap, HashSet};
use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::cached::profile::Link;

use crate::limits;
use crate::unit::SiteRef;

#[derive(Clone, Copy)]
pub struct Reading {
    pub names_are_globals: bool,
    /// Whether steps that have never run are translated too.
    pub is_eager: bool,
    /// Whether it is a generator that a loop has inlined, so that each `yield` is an end.
    pub is_resumed: bool,
}

#[derive(Default)]
pub struct Graph {
    /// In reverse postorder: each comes after all that lead to it, apart from the ends of its loop.
    pub labels: Vec<SiteRef>,
    /// By the address of the label.
    pub positions: HashMap<usize, usize>,
    pub loop_heads: HashSet<usize>,
    pub steps: usize,
    /// Whether some path needs a frame of its own.
    pub needs_frame: bool,
    /// How often its first label has been passed.
    entries: u32,
}

/// Whether control never goes on to the following step.
pub fn ends_run(op: MicroOp) -> bool {
    matches!(op, MicroOp::Jump { .. } | MicroOp::Return { .. } | MicroOp::Yield { .. }) || is_left_to_cached_cpu(op)
}

pub fn is_left_to_cached_cpu(op: MicroOp) -> bool {
    use MicroOp::*;
    matches!(op, Break { .. } | Continue { .. } | ReturnThroughFinally { .. } | Raise { .. } | Trap(_))
}

pub fn is_label(site: &SiteRef) -> bool {
    matches!(site.step.op, MicroOp::Label { .. })
}

impl Reading {
    pub fn is_unseen(self, site: &SiteRef) -> bool {
        !self.is_eager && site.is_probed() && !is_label(site) && site.count.get() == 0
    }

    /// Where a step's jump leads, if it has been taken.
    pub fn link(self, site: &SiteRef) -> Option<Link> {
        if self.is_resumed && matches!(site.step.op, MicroOp::Yield { .. }) {
            return None;
        }
        if self.is_eager { self.assume_taken(site) } else { site.link.get() }
    }

    /// The same whether or not it has been taken, which from now on it counts as.
    pub fn assume_taken(self, site: &SiteRef) -> Option<Link> {
        if site.link.get().is_none() {
            site.link.set(site.code.link_of(&site.step, self.names_are_globals));
        }
        site.link.get()
    }
}

impl Graph {
    pub fn new(start: &SiteRef, reading: Reading) -> Self {
        let mut graph = Self { entries: start.count.get(), ..Self::default() };
        // The labels on the way to the present one, each with the successors that are left.
        let mut trail = vec![(start.clone(), graph.successors(start, reading))];
        let mut seen: HashSet<usize> = HashSet::from([start.address()]);
        let mut on_trail = seen.clone();
        while let Some((label, successors)) = trail.last_mut() {
            match successors.pop() {
                Some(next) if on_trail.contains(&next.address()) => _ = graph.loop_heads.insert(next.address()),
                Some(next) if graph.steps < limits::UNIT_STEPS && seen.insert(next.address()) => {
                    on_trail.insert(next.address());
                    let successors = graph.successors(&next, reading);
                    trail.push((next, successors));
                }
                Some(_) => {}
                None => {
                    on_trail.remove(&label.address());
                    graph.labels.extend(trail.pop().map(|(label, _)| label));
                }
            }
        }
        graph.labels.reverse();
        graph.positions =
            graph.labels.iter().enumerate().map(|(position, label)| (label.address(), position)).collect();
        graph
    }

    fn successors(&mut self, label: &SiteRef, reading: Reading) -> Vec<SiteRef> {
        let mut successors = Vec::new();
        let mut next = label.following();
        while let Some(site) = next.filter(|site| !reading.is_unseen(site)) {
            if is_label(&site) {
                successors.push(site);
                break;
            }
            let op = site.step.op;
            self.steps += 1;
            self.needs_frame |= match op {
                MicroOp::Yield { .. } => !reading.is_resumed || site.failures.get() != 0,
                MicroOp::Return { .. } => site.failures.get() != 0,
                MicroOp::Raise { .. } => f64::from(site.count.get()) > f64::from(self.entries) * limits::RAREST_INLINED,
                _ => is_left_to_cached_cpu(op),
            };
            successors.extend(reading.link(&site).map(|link| SiteRef::new(&site.code, link.destination)));
            next = site.following().filter(|_| !ends_run(op));
        }
        // Jumps are visited first, which puts what follows a loop after its body.
        successors.reverse();
        successors
    }
}

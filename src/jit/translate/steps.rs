//! Walks a code object label by label and step by step.

use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::cached::profile::Link;

use super::Translator;
use super::emit::Truth;
use super::graph;
use super::state::*;
use crate::limits;
use crate::unit::SiteRef;

/// The most paths that are kept apart between a method and its call.
const MOST_SEPARATE_PATHS: usize = 8;

impl Translator<'_> {
    /// Translates the innermost body, from the present path on.
    pub fn translate_body(&mut self) {
        let graph = self.body().graph.clone();
        let start = self.suspend();
        self.body_mut().waiting[0].push(start);
        for (position, label) in graph.labels.iter().enumerate() {
            self.site = label.clone();
            self.body_mut().position = position;
            let waiting = std::mem::take(&mut self.body_mut().waiting[position]);
            let Some(path) = self.merge(waiting) else { continue };
            self.resume(path);
            if graph.loop_heads.contains(&label.address()) {
                let head = self.enter_loop();
                self.body_mut().heads.insert(position, head);
            }
            self.translate_run(label);
        }
    }

    /// Translates the steps from a label to the next.
    fn translate_run(&mut self, label: &SiteRef) {
        let mut paths = vec![self.suspend()];
        let mut site = label.clone();
        // The paths of a polymorphic method stay apart until its call, which can then be inlined for each.
        let mut awaited_call = None;
        while !paths.is_empty() {
            site = site.following().expect("a chunk ends in a jump or an exit");
            let mut forks = std::mem::take(&mut paths);
            while let Some(path) = forks.pop() {
                self.resume(path);
                self.site = site.clone();
                self.translate_step();
                forks.append(&mut self.forks);
                if self.is_open {
                    paths.push(self.end_path());
                }
            }
            match site.step.op {
                MicroOp::LoadMethod { to, .. } if awaited_call.is_none() && paths.len() > 1 => awaited_call = Some(to),
                MicroOp::Call(call) if awaited_call == Some(call.callee) => awaited_call = None,
                _ => {}
            }
            if awaited_call.is_none() || paths.len() > MOST_SEPARATE_PATHS {
                paths = self.merge(paths).into_iter().collect();
            }
        }
    }

    /// Ends the path at the label that is the present site.
    fn arrive(&mut self) {
        self.exit = None;
        let body = self.body();
        let Some(&position) = body.graph.positions.get(&self.site.address()) else { return self.give_up() };
        match body.heads.get(&position) {
            Some(&head) => self.repeat_loop(head),
            None if position <= body.position => self.give_up(),
            None => {
                self.trim_stack();
                let path = self.end_path();
                self.body_mut().waiting[position].push(path);
            }
        }
    }

    pub fn follow(&mut self, link: Link) {
        let from = self.site.clone();
        self.owe(link.cost);
        self.site = SiteRef::new(&from.code, link.destination);
        self.arrive();
        self.site = from;
    }

    /// Jumps if the truth is `when`. `finish` does the step's last effects, and is told whether this path jumps.
    pub fn branch(&mut self, truth: Truth, when: bool, finish: impl Fn(&mut Self, bool)) {
        let link = self.body().reading.link(&self.site);
        match (truth, link) {
            (Truth::Known(truth), _) if truth != when => finish(self, false),
            (Truth::Known(_), None) => self.give_up(),
            (Truth::Known(_), Some(link)) => {
                finish(self, true);
                self.follow(link);
            }
            (Truth::Computed(condition), None) => {
                self.guard_is(condition, !when);
                finish(self, false);
            }
            (Truth::Computed(condition), Some(link)) => {
                let taken = self.new_block();
                self.continue_if(condition, !when, taken);
                let onward = Path { block: self.block(), state: self.state.clone() };
                self.switch_to(taken);
                finish(self, true);
                self.follow(link);
                self.resume(onward);
                finish(self, false);
            }
        }
    }

    fn is_full(&mut self) -> bool {
        let size = self.cursor.func.dfg.num_insts();
        if self.steps > limits::TELLING_STEPS {
            self.benefit.weigh_against(size);
        }
        self.benefit.is_premature || self.steps > limits::UNIT_STEPS || size > limits::UNIT_INSTRUCTIONS
    }

    fn translate_step(&mut self) {
        use MicroOp::*;
        let (site, reading) = (self.site.clone(), self.body().reading);
        let op = site.step.op;
        self.steps += 1;
        self.benefit.note_step(&site);
        if let Label { .. } = op {
            return self.arrive();
        } else if reading.is_unseen(&site) {
            return self.give_up();
        } else if graph::is_left_to_cached_cpu(op) || self.is_full() {
            return self.hand_over();
        } else if site.is_probed() {
            self.poll();
        }
        let operands = self.operand_slots(op);
        match op {
            Jump { .. } => match reading.link(&site) {
                Some(link) => self.follow(link),
                None => self.give_up(),
            },
            Move { .. } | Swap { .. } | Clear { .. } | CheckBound { .. } => self.shuffle(op, operands),
            Return { .. } => self.leave_body(operands[0]),
            Yield { live, .. } => self.yield_item(operands[0], live as usize),
            _ => {
                if !self.is_trusted() || self.specialize(op, operands).is_none() {
                    self.release_temporaries();
                    self.execute_detached();
                }
            }
        }
        if self.is_open {
            self.release_temporaries();
        }
    }
}

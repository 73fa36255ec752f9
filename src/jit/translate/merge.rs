//! Joining paths. Each is brought to the least state that all can reach, and values that differ become parameters.

use cranelift_codegen::ir;
use cranelift_codegen::ir::types::{F64, I32, I64};
use vm::cpu::cached::profile::Tags;
use vm::prelude::Tag;

use super::Translator;
use super::state::*;

impl Translator<'_> {
    pub fn resume(&mut self, path: Path) {
        self.switch_to(path.block);
        (self.state, self.exit, self.is_open) = (path.state, None, true);
    }

    pub fn suspend(&mut self) -> Path {
        self.is_open = false;
        Path { block: self.block(), state: std::mem::take(&mut self.state) }
    }

    /// Suspends a path that is done with the present step.
    pub fn end_path(&mut self) -> Path {
        self.state.excluded.clear();
        self.suspend()
    }

    fn on_each(&mut self, paths: &mut Vec<Path>, mut work: impl FnMut(&mut Self, usize)) {
        for (index, path) in std::mem::take(paths).into_iter().enumerate() {
            self.resume(path);
            work(self, index);
            paths.push(self.suspend());
        }
    }

    pub fn merge(&mut self, mut paths: Vec<Path>) -> Option<Path> {
        if paths.len() < 2 {
            return paths.pop();
        }
        let pushed = paths.iter().map(|path| path.state.pushed).max()?;
        let unpaid_fuel = paths.iter().map(|path| path.state.unpaid_fuel).min()?;
        self.on_each(&mut paths, |this, _| {
            this.push_frames(pushed);
            if this.state.unpaid_fuel != unpaid_fuel {
                this.pay(this.state.unpaid_fuel - unpaid_fuel);
            }
        });
        while let Some(object) = (0..MOST_VIRTUALS).find(|&object| !have_in_common(&paths, object)) {
            self.on_each(&mut paths, |this, _| this.materialize(object));
        }

        let block = self.new_block();
        let mut arguments = vec![Vec::new(); paths.len()];
        let count = paths.iter().map(|path| path.state.slots.len()).max()?;
        let slots = (0..count).map(|slot| self.merge_slot(slot, &mut paths, block, &mut arguments)).collect();
        self.on_each(&mut paths, |this, index| this.go_to(block, &arguments[index]));

        let states = || paths.iter().map(|path| &path.state);
        let loops =
            paths[0].state.loops.iter().copied().filter(|head| states().all(|state| state.loops.contains(head)));
        let state = State {
            slots,
            virtuals: paths[0].state.virtuals,
            pushed,
            unpaid_fuel,
            may_have_freed: states().any(|state| state.may_have_freed),
            may_have_run: states().any(|state| state.may_have_run),
            loops: loops.collect(),
            excluded: Vec::new(),
        };
        Some(Path { block, state })
    }

    fn merge_slot(
        &mut self,
        slot: SlotId,
        paths: &mut Vec<Path>,
        block: ir::Block,
        arguments: &mut [Vec<ir::Value>],
    ) -> Slot {
        let first = paths[0].state.slot(slot);
        if paths.iter().all(|path| path.state.slot(slot) == first) {
            return first;
        }
        let contents: Vec<Slot> = paths.iter().map(|path| path.state.slot(slot)).collect();
        let all = |holds: &dyn Fn(&Slot) -> bool| contents.iter().all(holds);
        if !all(&|content| content.form != Form::Dead) {
            return Slot::DEAD;
        }
        let mut merged =
            self.fresh(first.form, contents.iter().fold(Tags::NONE, |tags, content| tags.union(content.tags)));
        merged.identity =
            if all(&|content| content.identity == first.identity) { first.identity } else { merged.identity };
        merged.shape = first.shape.filter(|_| all(&|content| content.shape == first.shape));
        merged.bounds = contents
            .iter()
            .fold(first.bounds, |(low, high), other| (low.min(other.bounds.0), high.max(other.bounds.1)));

        // A slot whose tags have narrowed to a number's may have kept a hold that means nothing.
        let keeps_form = match first.form {
            Form::Loaded(loaded) => {
                (loaded.tag.is_some() || merged.tags.only().is_some()) && all(&|content| content.form == first.form)
            }
            _ => all(&|content| content.form == first.form),
        };
        if keeps_form {
            return merged;
        }
        let is_any_unloaded = !all(&|content| content.form != Form::InMemory);
        if is_any_unloaded || all(&Slot::is_stored) || !all(&|content| !content.is_stored() || !content.may_be_object())
        {
            self.on_each(paths, |this, _| this.store(slot));
            return Slot { form: Form::InMemory, ..merged };
        }

        let holds: Vec<Hold> = contents.iter().filter_map(Slot::hold).collect();
        let hold = match holds.first() {
            None => Hold::Pinned,
            Some(&Hold::Lent(_)) if holds.len() != contents.len() => Hold::Owned,
            Some(&hold) if holds.iter().all(|&other| other == hold) => hold,
            _ if holds.iter().all(|hold| matches!(hold, Hold::Fleeting | Hold::Pinned)) => Hold::Fleeting,
            _ => Hold::Owned,
        };
        let has_tag = merged.tags.only().is_none();
        let is_float = merged.tags.only() == Some(Tag::Float);
        let bits_of = |content: &Slot| if let Form::Loaded(loaded) = content.form { Some(loaded.bits) } else { None };
        let common_bits = bits_of(&first).filter(|&bits| all(&|content| bits_of(content) == Some(bits)));
        self.on_each(paths, |this, index| {
            if hold == Hold::Owned {
                this.own(slot);
            }
            let bits = this.load(slot).bits;
            arguments[index].extend(has_tag.then(|| this.tag_of(slot)));
            arguments[index]
                .extend(common_bits.is_none().then(|| if is_float { this.as_float(bits) } else { this.as_word(bits) }));
        });
        let tag = has_tag.then(|| self.parameter(block, I32));
        let bits = common_bits.unwrap_or_else(|| self.bits_parameter(block, is_float));
        Slot { form: Form::Loaded(Loaded { tag, bits, hold, is_stored: false }), ..merged }
    }

    pub fn bits_parameter(&mut self, block: ir::Block, is_float: bool) -> Bits {
        if is_float { Bits::Float(self.parameter(block, F64)) } else { Bits::Word(self.parameter(block, I64)) }
    }
}

/// Whether all paths have the same kind of virtual object at that index, in the same slots.
fn have_in_common(paths: &[Path], object: usize) -> bool {
    let first = &paths[0].state;
    paths[1..].iter().all(|Path { state, .. }| {
        let is_alike = state.virtuals[object] == first.virtuals[object];
        is_alike && (first.virtuals[object].is_none() || state.references_to(object) == first.references_to(object))
    })
}

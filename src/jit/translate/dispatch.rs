//! Sends each kind of step to its translation.

use bytecode::Op;
use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::cached::profile::Tags;
use vm::prelude::*;

use super::Translator;
use super::state::*;
use crate::helpers;

impl Translator<'_> {
    /// Whether the present step still has a fast form to try, after the guards that have failed there.
    pub fn is_trusted(&self) -> bool {
        let seen = self.seen(0).union(self.seen(1));
        // These have a second, more general form.
        let has_general_form = match self.site.step.op {
            MicroOp::Binary { .. } => true,
            MicroOp::LoadItem { .. } => {
                seen.contains(Tag::Unicode) || self.seen(0).is_within(Tags::of(Tag::Dict).with(Tag::Instance))
            }
            MicroOp::NextItem { .. } => seen.contains(Tag::Unicode) || seen.contains(Tag::Generator),
            _ => false,
        };
        self.site.failures.get() <= u8::from(has_general_form)
    }

    pub fn specialize(&mut self, op: MicroOp, [first, second, third]: [SlotId; 3]) -> Option<()> {
        use MicroOp::*;
        match op {
            LoadCell { .. } => self.load_cell(first),
            StoreCell { .. } => self.store_cell(first, second),
            LoadGlobal { name, .. } => self.load_global(&self.name(name)),
            StoreGlobal { name, .. } => self.store_global(&self.name(name), first),
            Unary { operator, .. } => self.unary(operator, first),
            Binary { operator, is_in_place, .. } => self.binary(operator, is_in_place, first, second),
            Not { .. } | BranchOnTruth { .. } if self.test_truth_by_method(first).is_some() => Some(()),
            Compare { test, .. } | BranchOnCompare { test, .. }
                if self.compare_by_method(test, first, second).is_some() =>
            {
                Some(())
            }
            Not { .. } => self.truth_of(first).map(|truth| self.finish_with_truth(truth, false)),
            Compare { test, .. } => {
                self.compare(test, first, second).map(|(truth, sense)| self.finish_with_truth(truth, sense))
            }
            BranchOnTruth { when, .. } => {
                self.truth_of(first).map(|truth| self.branch(truth, when, |this, _| this.release_operands()))
            }
            BranchOnCompare { test, when, .. } => {
                let (truth, sense) = self.compare(test, first, second)?;
                self.branch(truth, when == sense, |this, _| this.release_operands());
                Some(())
            }
            LoadAttribute { name, .. } => self.load_attribute(first, &self.name(name)),
            LoadMethod { to, name, .. } => self.load_method(self.slot_of(to), first, &self.name(name)),
            StoreAttribute { name, .. } => self.store_attribute(first, &self.name(name), second),
            LoadItem { .. } => self.load_item(first, second),
            StoreItem { .. } => self.store_item(first, second, third),
            BuildTuple { first, count, .. } => self.build_tuple(&self.row(first, count)),
            BuildList { first, count, .. } => self.build_list(&self.row(first, count)),
            Append { .. } => self.append(first, second).map(|()| self.release_operands()),
            AddPair { .. } => {
                self.guard_tag(first, Tag::Dict)?;
                let dict = self.bits_of(first);
                self.store_in_dict(first, dict, second, third)
            }
            AddMember { .. } => {
                self.call_helper(helpers::add_member, &[first, second], 0, Tags::of(Tag::None));
                self.finish()
            }
            Unpack { to, count, .. } => self.unpack(first, &self.unpacking_targets(to, count)),
            GetIterator { .. } => self.get_iterator(first),
            NextItem { .. } => self.next_item(first),
            Call(call) => self.translate_call(call),
            OnStack { op: Op::BuildMap, argument, .. } => {
                self.call_helper(helpers::build_dict, &[], argument as usize, Tags::of(Tag::Dict));
                self.finish()
            }
            OnStack { op: op @ (Op::MakeFunction | Op::MakeClosure), first, count, .. } => {
                self.make_function(op == Op::MakeClosure, &self.row(first, count))
            }
            OnStack { op: Op::BuildSlice, first, count, .. } => {
                self.call_helper(helpers::build_slice, &self.row(first, count), 0, Tags::of(Tag::Other));
                self.finish()
            }
            OnStack {
                op: op @ (Op::StoreSlice0 | Op::StoreSlice1 | Op::StoreSlice2 | Op::StoreSlice3),
                first,
                count,
                ..
            } => self.store_slice(op, &self.row(first, count)),
            OnStack { op, first, count, .. } => self.slice(op, &self.row(first, count)),
            EnterWith { .. } => self.enter_with(first),
            WithCleanup { depth, .. } => self.with_cleanup(depth),
            EndFinally { depth } => self.end_finally(depth),
            _ => None,
        }
    }
}

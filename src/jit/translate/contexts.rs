//! `with` statements that end in the usual way. The cached CPU does the other ways.

use bytecode::Version;
use vm::cpu::cached::micro_op::MicroOp;
use vm::cpu::cached::profile::Tags;
use vm::prelude::*;

use super::binding::Arguments;
use super::calls::Callee;
use super::state::*;
use super::{Translator, require};
use crate::exit::Recipient;

impl Translator<'_> {
    pub fn enter_with(&mut self, manager: SlotId) -> Option<()> {
        let site = self.site.clone();
        self.narrow(manager, self.seen(0), Tags::of(Tag::Instance))?;
        let shape = self.narrow_shape(manager, &site.operands[0])?;
        let class = Some(self.shapes[shape].0.clone()).filter(|class| !class.is_classic())?;
        let exit = class.lookup(name!("__exit__")).filter(|exit| exit.tag() == Tag::Function)?;
        self.put_method(&exit, manager, &class.to_value());
        self.call_for_step(&class.lookup(name!("__enter__"))?, &[manager], Recipient::Caller)
    }

    pub fn with_cleanup(&mut self, depth: u32) -> Option<()> {
        let site = self.site.clone();
        let method = self.body().stack_slot(depth.checked_sub(2)?);
        // In 2.5 the method lies on top.
        require(self.body().code.version() != Version::V2_5 && self.tags(method + 1).only() == Some(Tag::None))?;
        self.narrow(method, self.seen(0), Tags::of(Tag::Method))?;
        self.unwrap_method(method, &site.operands[0])?;
        require(self.tags(CALLEE).contains(Tag::Function))?;
        let example = self.narrow_function(method, &site.operands[0], true)?;
        let positional = vec![RECEIVER, method + 1, method + 1, method + 1];
        let callee = Callee { example, recipient: Recipient::Caller, constructs: None };
        self.call_function(callee, &Arguments { positional, keywords: Vec::new() })
    }

    /// What the two steps do to the stack once their callee has its arguments.
    pub fn rearrange_for_with(&mut self) {
        match self.site.step.op {
            MicroOp::EnterWith { manager, .. } => self.assign(self.slot_of(manager), RESULT),
            MicroOp::WithCleanup { depth, .. } => {
                let top = self.body().stack_slot(depth - 1);
                self.assign(top - 1, top);
            }
            _ => {}
        }
    }

    /// With `None` on top of the stack, the clause has been reached in the usual way.
    pub fn end_finally(&mut self, depth: u32) -> Option<()> {
        let top = self.body().stack_slot(depth.checked_sub(1)?);
        (self.tags(top).only() == Some(Tag::None)).then(|| self.release(top))
    }
}

//! The value stack as the decoder sees it.
//!
//! Each depth has a register of its own. But loading a variable or a constant, copying and rotating only note where a
//! value can be found, so that the instruction that uses it reads it there. Wherever paths meet, all is settled.

use super::Decoder;
use crate::cpu::execute::variable;
use crate::cpu::uop::{Handler, Register, STRIDE, Uop, consumes, form};

/// Keeps the searches among the unsettled values short.
const MOST_UNSETTLED: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    /// A temporary, which whoever pops it must release.
    Owned(Register),
    /// The value of a variable, or of another temporary.
    Borrowed(Register),
    /// An index into `co_consts`.
    Constant(u32),
}

#[derive(Clone, Copy)]
pub struct Producer {
    /// What it uses up if its result does not overwrite an operand.
    consumes: u8,
    /// Whether it can also drop its result.
    can_discard: bool,
}

impl Item {
    pub fn register(self) -> Register {
        match self {
            Item::Owned(register) | Item::Borrowed(register) => register,
            Item::Constant(_) => 0,
        }
    }

    /// `operand` if this is a temporary.
    pub fn consumed_as(self, operand: u8) -> u8 {
        if matches!(self, Item::Owned(_)) { operand } else { 0 }
    }
}

impl Decoder<'_> {
    pub(super) fn depth(&self) -> u32 {
        self.settled + self.unsettled.len() as u32
    }

    /// The register of the value at a depth.
    pub(super) fn home(&self, depth: u32) -> Register {
        (self.code.cache.variable_count + depth) * STRIDE
    }

    /// The register of the next value to be pushed.
    pub(super) fn top(&self) -> Register {
        self.home(self.depth())
    }

    pub(super) fn note_depth(&self, depth: u32) {
        self.code.cache.register_count.update(|count| count.max(self.code.cache.variable_count + depth));
    }

    pub(super) fn push(&mut self, item: Item) {
        self.unsettled.push(item);
    }

    /// Pushes values that a micro-operation has written to their own registers.
    pub(super) fn push_results(&mut self, count: u32) {
        if self.unsettled.is_empty() {
            self.settled += count;
        } else {
            (0..count).for_each(|_| self.push(Item::Owned(self.top())));
        }
    }

    /// The top `count` values.
    pub(super) fn expose(&mut self, count: usize) -> &mut [Item] {
        while self.unsettled.len() < count {
            self.settled -= 1;
            self.unsettled.insert(0, Item::Owned(self.home(self.settled)));
        }
        let below = self.unsettled.len() - count;
        &mut self.unsettled[below..]
    }

    /// Moves each temporary that a rotation has displaced to the register of its depth.
    fn straighten(&mut self) {
        for index in 0..self.unsettled.len() {
            let home = self.home(self.settled + index as u32);
            let Item::Owned(found) = self.unsettled[index] else { continue };
            if found != home {
                self.emit(variable::swap, 0, home, found);
                for item in &mut self.unsettled {
                    if let Item::Owned(register) | Item::Borrowed(register) = item {
                        *register = if *register == home {
                            found
                        } else if *register == found {
                            home
                        } else {
                            *register
                        };
                    }
                }
            }
        }
    }

    /// Makes the values that `is_chosen` picks, by their index among the unsettled, temporaries in their own registers.
    fn materialize(&mut self, is_chosen: impl Fn(usize, Item) -> bool) {
        if !self.unsettled.iter().enumerate().any(|(index, &item)| is_chosen(index, item)) {
            return;
        }
        self.straighten();
        let (mut copied, mut sources) = (0, [0; variable::MOST_PUSHED]);
        for index in 0..self.unsettled.len() {
            let (item, home) = (self.unsettled[index], self.home(self.settled + index as u32));
            if !is_chosen(index, item) {
                copied = 0;
                continue;
            }
            self.unsettled[index] = Item::Owned(home);
            copied = match item {
                Item::Owned(_) => 0,
                Item::Constant(_) => {
                    self.assign(home, item);
                    0
                }
                // Neighbours share one micro-operation.
                Item::Borrowed(source) => {
                    if copied == 0 {
                        self.emit(variable::copy, home, 0, 0);
                    }
                    sources[copied] = source;
                    let last = self.uops.len() - 1;
                    self.uops[last].handler.set(variable::push_handler(copied + 1));
                    self.uops[last].list_registers(sources);
                    (copied + 1) % variable::MOST_PUSHED
                }
            };
        }
    }

    fn assign(&mut self, target: Register, source: Item) {
        let constants = &self.code.consts;
        match source {
            Item::Owned(register) => _ = self.emit(variable::transfer, target, register, 0),
            Item::Borrowed(register) => _ = self.emit(variable::copy, target, register, 0),
            Item::Constant(index) => {
                self.emit(variable::constant, target, 0, 0).set_constant(&constants[index as usize])
            }
        }
    }

    /// Puts all values but the top `spared` into their own registers.
    pub(super) fn settle(&mut self, spared: usize) {
        let count = self.unsettled.len().saturating_sub(spared);
        self.materialize(|index, _| index < count);
        self.unsettled.drain(..count);
        self.settled += count as u32;
    }

    pub(super) fn limit_unsettled(&mut self) {
        if self.unsettled.len() > MOST_UNSETTLED {
            self.settle(0);
        }
    }

    /// Pops `count` values into consecutive registers, and gives the first.
    pub(super) fn pop_window(&mut self, count: u32) -> Register {
        self.straighten();
        let below = self.unsettled.len().saturating_sub(count as usize);
        let first = self.home(self.depth() - count);
        self.materialize(|index, item| index >= below || matches!(item, Item::Borrowed(source) if source >= first));
        self.settled -= count - (self.unsettled.len() - below) as u32;
        self.unsettled.truncate(below);
        first
    }

    /// Pops the operands of a micro-operation, deepest first. Only the last of those in `may_be_constant` that is a
    /// constant stays one.
    pub(super) fn pop<const N: usize>(&mut self, may_be_constant: [bool; N]) -> [Item; N] {
        let items = self.expose(N);
        let kept = (0..N).rfind(|&index| may_be_constant[index] && matches!(items[index], Item::Constant(_)));
        let below = self.unsettled.len() - N;
        self.materialize(|index, item| {
            index >= below && Some(index - below) != kept && matches!(item, Item::Constant(_))
        });
        let (rest, operands) = self.unsettled.split_at(below);
        if rest.iter().any(|item| matches!(*item, Item::Borrowed(source) if operands.contains(&Item::Owned(source)))) {
            self.materialize(|index, _| index < below);
        }
        let operands = std::array::from_fn(|index| self.unsettled[below + index]);
        self.unsettled.truncate(below);
        operands
    }

    /// Like [`pop`](Self::pop), and frees the registers above the rest for results.
    pub(super) fn pop_for_result<const N: usize>(&mut self, may_be_constant: [bool; N]) -> [Item; N] {
        self.straighten();
        self.pop(may_be_constant)
    }

    /// Emits a micro-operation on operands that have been popped, with the handler for their [`form`].
    pub(super) fn emit_on(&mut self, handler: impl FnOnce(u8) -> Handler, left: Item, right: Item) -> &mut Uop {
        let (form, constant) = match (left, right) {
            (_, Item::Constant(index)) => (form::RIGHT_CONSTANT, Some(index)),
            (Item::Constant(index), _) => (form::LEFT_CONSTANT, Some(index)),
            _ => (form::REGISTERS, None),
        };
        let constants = &self.code.consts;
        let uop = self.emit(handler(form), 0, left.register(), right.register());
        uop.consumes = left.consumed_as(consumes::LEFT) | right.consumed_as(consumes::RIGHT);
        constant.inspect(|&index| uop.set_constant(&constants[index as usize]));
        uop
    }

    /// Has the last micro-operation push its result.
    pub(super) fn produce(&mut self) {
        let (target, last) = (self.top(), self.uops.len() - 1);
        let uop = &mut self.uops[last];
        self.producer = Some(Producer { consumes: uop.consumes, can_discard: false });
        uop.target.set(target);
        // Writing the result releases what it overwrites.
        for (operand, register) in [(consumes::LEFT, uop.left), (consumes::RIGHT, uop.right)] {
            uop.consumes &= if register == target { !operand } else { !0 };
        }
        self.push_results(1);
    }

    /// Like [`produce`](Self::produce), for a handler that takes its operands out before it delivers its result.
    pub(super) fn produce_discardable(&mut self) {
        let last = &self.uops[self.uops.len() - 1];
        last.target.set(self.top());
        self.producer = Some(Producer { consumes: last.consumes, can_discard: true });
        self.push_results(1);
    }

    /// The last micro-operation, if its result is on top of the stack and nothing else refers to that.
    fn producer_of_top(&mut self) -> Option<(&mut Uop, Producer)> {
        let (producer, target) = (self.producer?, self.uops.last()?.target.get());
        let is_on_top = self.expose(1)[0] == Item::Owned(target) && !self.unsettled.contains(&Item::Borrowed(target));
        Some((self.uops.last_mut().filter(|_| is_on_top)?, producer))
    }

    /// Pops the top value into a variable.
    pub(super) fn store(&mut self, variable: Register) {
        self.expose(1);
        let below = self.unsettled.len() - 1;
        self.materialize(|index, item| index < below && item == Item::Borrowed(variable));
        if let Some((uop, producer)) = self.producer_of_top() {
            uop.target.set(variable);
            uop.consumes = producer.consumes;
            self.producer = None;
            self.unsettled.pop();
        } else {
            let [source] = self.pop([true]);
            self.assign(variable, source);
        }
    }

    /// Pops the top value and drops it.
    pub(super) fn discard(&mut self) {
        if let Some((uop, Producer { can_discard: true, .. })) = self.producer_of_top() {
            uop.consumes |= consumes::TARGET;
            self.producer = None;
            self.unsettled.pop();
        } else if let [Item::Owned(register)] = self.pop([true]) {
            self.emit(variable::clear, 0, register, 0);
        }
    }

    /// Drops values until the stack is no deeper than `level`.
    pub(super) fn cut(&mut self, level: u32) {
        (level..self.depth()).for_each(|_| self.discard());
    }
}

//! Fetches instructions from `co_code` and decodes them into micro-operations.
//!
//! Decoding starts at a place that control has reached, and goes on past branches up to an exit or to code that is
//! already decoded. The other side of a branch waits until it is first taken. Nothing in the code object is trusted:
//! bytes that cannot be executed become a trap.

mod blocks;
mod calls;
mod control;
mod instructions;
mod older;
mod stack;

use bytecode::{DecodeError, Instruction, Op, Opcodes};
use hashbrown::HashMap;

use self::blocks::BlockTable;
pub use self::blocks::Blocks;
use super::micro_op::{Bound, MicroOp, Operand, Origin, Place, Step, Target};
use crate::cpu::faults::{self, Fault};
use crate::limits::MAX_STACK_DEPTH;

/// Bounds the work that may be wasted on code that never runs, and keeps a run's cost within 16 bits.
const LONGEST_RUN: usize = 1000;

/// All that decoding needs to know of a code object.
pub struct Outline<'a> {
    pub bytecode: &'a [u8],
    pub opcodes: &'a Opcodes,
    pub constants: u32,
    /// How many free variables a constant has, if it is a code object.
    pub cell_count: &'a dyn Fn(u32) -> u32,
    pub names: u32,
    pub locals: u32,
    /// The locals and the cells.
    pub variables: u32,
}

impl Outline<'_> {
    /// How many locals a frame has. A damaged `co_nlocals` must not make each call clear millions of registers.
    pub fn local_count(declared: usize, named: usize, parameters: usize, bytecode: &[u8]) -> usize {
        declared.min(named.max(bytecode.len()).max(1 << 10)).max(parameters)
    }

    /// How many values the stack may hold. `co_stacksize` is not needed.
    pub fn max_depth(bytecode: &[u8]) -> u32 {
        (MAX_STACK_DEPTH + bytecode.len()) as u32
    }

    pub fn is_inside(&self, offset: u32) -> bool {
        (offset as usize) < self.bytecode.len()
    }
}

/// The same bytes are decoded apart for each of these.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mode {
    /// As in a module, and unlike in code that is run with locals of its own.
    pub names_are_globals: bool,
    pub is_profiled: bool,
}

/// A place that some jump leads to.
struct Label {
    /// What is bound on every way here that has been seen.
    bound: Bound,
    entry: Option<Entry>,
}

/// A [`MicroOp::Label`].
#[derive(Clone, Copy)]
pub struct Entry {
    /// How many were made before it.
    pub number: u32,
    /// What the micro-operations after it take to be bound.
    assumes: Bound,
    /// The instructions before it in its run, which a jump here must not pay for.
    pub skipped: i16,
}

/// What the decoder remembers of one code object.
#[derive(Default)]
pub struct Decoded {
    labels: HashMap<(Place, Mode), Label>,
    entry_count: u32,
    pub blocks: BlockTable,
    /// The most values that the stack has held.
    pub deepest: u32,
}

impl Decoded {
    /// Where the target's code begins, if it has been decoded.
    pub fn entry(&self, target: Target, mode: Mode) -> Option<Entry> {
        self.labels.get(&(target.place, mode))?.entry.filter(|entry| entry.assumes & !target.bound == 0)
    }

    /// Each place that has an entry now.
    pub fn entries(&self) -> impl Iterator<Item = (Place, Entry)> {
        self.labels.iter().filter_map(|(&(place, _), label)| Some((place, label.entry?)))
    }
}

struct Decoder<'a> {
    outline: &'a Outline<'a>,
    decoded: &'a mut Decoded,
    mode: Mode,
    steps: Vec<Step>,
    /// The instruction being decoded, and the offset of the one to decode next, if any.
    origin: Origin,
    next: Option<u32>,
    /// The instructions since fuel was last paid.
    cost: i16,
    blocks: Blocks,
    highest_level: u32,
    bound: Bound,
    /// The value stack: this many values in their own registers, then these, which need not be.
    settled: u32,
    unsettled: Vec<Operand>,
    /// Whether the last micro-operation's result may still be sent elsewhere.
    can_redirect: bool,
    /// The offsets of the calls whose method has been loaded as a pair, innermost last.
    method_calls: Vec<u32>,
}

/// Decodes from a place on. The caller keeps the labels among the steps in their order, as the next entries.
pub fn decode(outline: &Outline, decoded: &mut Decoded, Target { place, bound }: Target, mode: Mode) -> Vec<Step> {
    let Place { offset, depth, blocks } = place;
    let mut decoder = Decoder {
        outline,
        decoded,
        mode,
        steps: Vec::with_capacity((outline.bytecode.len() / 4).min(64)),
        origin: Origin { offset, blocks, floor: depth, ceiling: depth, executed: 0 },
        next: Some(offset),
        cost: 0,
        blocks,
        highest_level: 0,
        bound,
        settled: depth,
        unsettled: Vec::new(),
        can_redirect: false,
        method_calls: Vec::new(),
    };
    decoder.set_blocks(blocks);
    decoder.note_depth(depth);
    decoder.target(place);
    for count in 0.. {
        let Some(offset) = decoder.next else { break };
        let may_end = decoder.method_calls.is_empty() && outline.is_inside(offset);
        if may_end && (count >= LONGEST_RUN || decoder.arrive(offset)) {
            decoder.end_with_jump(offset);
        } else {
            decoder.decode_next(offset);
        }
    }
    decoder.steps
}

impl Decoder<'_> {
    fn fetch(&self, offset: u32) -> Result<Instruction, DecodeError> {
        self.outline.opcodes.decode(self.outline.bytecode, offset as usize)
    }

    /// The next instruction, if this one may take it over. One that leads out of the code keeps its own offset.
    fn absorbable(&self) -> Option<Instruction> {
        let next = self.fetch(self.next?).ok()?;
        next.target().into_iter().chain([next.next]).all(|offset| self.outline.is_inside(offset as u32)).then_some(next)
    }

    fn absorb(&mut self, instruction: Instruction) {
        self.next = Some(instruction.next as u32);
        self.cost += 1;
    }

    fn decode_next(&mut self, offset: u32) {
        let (fetched, depth) = (self.fetch(offset), self.depth());
        // Running off the end is the fault of the last instruction.
        let offset = if fetched == Err(DecodeError::PastEnd) { self.origin.offset } else { offset };
        self.cost += 1;
        self.origin = Origin { offset, blocks: self.blocks, floor: depth, ceiling: depth, executed: self.cost };
        if let Err(fault) = fetched.map_err(Fault::Undecodable).and_then(|instruction| self.decode(instruction)) {
            self.emit(MicroOp::Trap(fault));
            self.next = None;
        }
    }

    fn decode(&mut self, instruction: Instruction) -> Result<(), Fault> {
        let Instruction { op, next, .. } = instruction;
        let depth = self.depth();
        let effect = self.effect_of(instruction);
        let floor = faults::floor(effect, depth);
        self.origin.floor = floor;
        // A method takes one register more than it would take places on a plain stack.
        let plain_depth = depth - self.method_calls.len() as u32;
        let max_depth = Outline::max_depth(self.outline.bytecode);
        if effect.pops > plain_depth.into() || u64::from(depth) + effect.pushes + 3 > max_depth.into() {
            faults::check_stack(op, effect, plain_depth, max_depth)?;
        }
        self.next = Some(next as u32);
        self.origin.ceiling = depth.max(floor + effect.pushes as u32) + u32::from(op == Op::LoadAttr);
        self.note_depth(self.origin.ceiling);
        if floor >= self.highest_level {
            self.limit_unsettled();
            return self.translate(instruction, effect);
        }
        // It reaches below a block's level, where a handler expects each value in its own register.
        self.settle(0);
        let outcome = self.translate(instruction, effect);
        if self.next.is_some() {
            self.settle(0);
        }
        self.can_redirect = false;
        outcome
    }

    fn emit(&mut self, op: MicroOp) {
        self.can_redirect = false;
        self.steps.push(Step { op, origin: self.origin, cost: self.cost });
    }

    fn place(&self, offset: u32) -> Place {
        Place { offset, depth: self.depth(), blocks: self.blocks }
    }

    /// Notes that a jump leads to a place, so that decoding makes an entry there as it passes.
    fn target(&mut self, place: Place) -> Target {
        let label = self.decoded.labels.entry((place, self.mode));
        label.or_insert(Label { bound: Bound::MAX, entry: None }).bound &= self.bound;
        Target { place, bound: self.bound }
    }

    /// Says whether the code from here on is decoded already. If not, and a jump leads here, makes an entry.
    fn arrive(&mut self, offset: u32) -> bool {
        let place = self.place(offset);
        let Some(label) = self.decoded.labels.get(&(place, self.mode)) else { return false };
        if label.entry.is_some_and(|entry| entry.assumes & !self.bound == 0) {
            return true;
        }
        self.bound &= label.bound;
        self.settle(0);
        let entry = Entry { number: self.decoded.entry_count, assumes: self.bound, skipped: self.cost };
        self.decoded.entry_count += 1;
        self.decoded.labels.insert((place, self.mode), Label { bound: self.bound, entry: Some(entry) });
        let origin =
            Origin { offset, blocks: self.blocks, floor: place.depth, ceiling: place.depth, executed: self.cost };
        self.steps.push(Step { op: MicroOp::Label { place }, origin, cost: self.cost });
        self.can_redirect = false;
        false
    }

    fn end_with_jump(&mut self, offset: u32) {
        self.settle(0);
        let target = self.target(self.place(offset));
        self.emit(MicroOp::Jump { target });
        self.next = None;
    }
}

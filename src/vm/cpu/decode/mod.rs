//! Fetches instructions from `co_code` and decodes them into micro-operations.
//!
//! Decoding starts at a place that control has reached, and goes on past branches up to an exit or to code that is
//! already decoded. The other side of each branch gets a stub, which decodes it when it is first taken. Nothing in the
//! code object is trusted: bytes that cannot be executed become a trap.

mod calls;
mod control;
mod instructions;
mod stack;

use std::cell::Cell;
use std::fmt::Display;

use super::blocks::Blocks;
use super::cache::{Bound, Chunk, Decoded, Entry, Label, Place};
use super::execute::{jump, unwind};
use super::uop::{Handler, Uop};
use crate::prelude::*;
use bytecode::{DecodeError, Instruction, Op, Opcodes, Version};
use stack::Item;

/// Bounds the work that may be wasted on code that never runs, and keeps a chunk's cost within 16 bits.
const LONGEST_CHUNK: usize = 2000;

/// Why an instruction cannot be executed.
type Fault = String;

struct Decoder<'a> {
    code: &'a Code,
    decoded: &'a mut Decoded,
    opcodes: &'a Opcodes,
    is_stepping: bool,
    names_are_globals: bool,
    uops: Vec<Uop>,
    /// For each branch, its index and the stub that it leads to.
    stubs: Vec<(usize, Uop)>,
    faults: Vec<Value>,
    /// The offset of the instruction being decoded, and of the one to decode next, if any.
    offset: u32,
    next: Option<u32>,
    /// The instructions since fuel was last paid.
    cost: i16,
    blocks: Blocks,
    /// The blocks that an exception from this instruction finds, and the highest level among the open ones.
    handlers: Blocks,
    highest_level: u32,
    bound: Bound,
    /// The value stack: this many values in their own registers, then these, which need not be.
    settled: u32,
    unsettled: Vec<Item>,
    /// The last micro-operation, if its result may still be sent elsewhere.
    producer: Option<stack::Producer>,
    /// The offsets of the calls whose method has been loaded as a pair, innermost last.
    method_calls: Vec<u32>,
}

/// Decodes from a place on, and lists the chunk's entries as those of the next chunk in `decoded`.
pub fn many(code: &Code, decoded: &mut Decoded, place: Place, names_are_globals: bool, bound: Bound) -> Chunk {
    with_decoder(code, decoded, place, |decoder| {
        (decoder.names_are_globals, decoder.bound) = (names_are_globals, bound);
        decoder.mark_label(place);
        let mut count = 0;
        while let Some(offset) = decoder.next {
            let is_between_calls = decoder.method_calls.is_empty();
            if is_between_calls && decoder.is_inside(offset) && (count >= LONGEST_CHUNK || decoder.arrive(offset)) {
                return decoder.link(offset, jump::link);
            }
            decoder.decode_next(offset);
            count += 1;
        }
    })
}

/// Decodes one instruction, and leaves the whole stack in its registers.
pub fn one(code: &Code, place: Place) -> Chunk {
    with_decoder(code, &mut code.cache.decoded(), place, |decoder| {
        decoder.is_stepping = true;
        decoder.decode_next(place.offset);
        match decoder.next {
            Some(offset) if decoder.is_inside(offset) => decoder.link(offset, super::step::step),
            Some(end) => decoder.decode_next(end),
            None => {}
        }
    })
}

/// A chunk that does nothing but step at a place.
pub fn stepping_stub(code: &Code, place: Place) -> Chunk {
    with_decoder(code, &mut code.cache.decoded(), place, |decoder| decoder.link(place.offset, super::step::step))
}

pub fn describe_fault(code: &Code, offset: usize, cause: impl Display) -> String {
    format!("bad bytecode in {} at offset {offset}: {cause}", code.name)
}

fn with_decoder(code: &Code, decoded: &mut Decoded, place: Place, work: impl FnOnce(&mut Decoder)) -> Chunk {
    let settings = crate::run::settings();
    let mut decoder = Decoder {
        code,
        decoded,
        opcodes: &settings.opcodes,
        is_stepping: false,
        names_are_globals: false,
        uops: Vec::with_capacity((code.bytecode.len() / 4).min(64)),
        stubs: Vec::new(),
        faults: Vec::new(),
        offset: place.offset,
        next: Some(place.offset),
        cost: 0,
        blocks: place.blocks,
        handlers: place.blocks,
        highest_level: 0,
        bound: 0,
        settled: place.depth,
        unsettled: Vec::new(),
        producer: None,
        method_calls: Vec::new(),
    };
    decoder.set_blocks(place.blocks);
    decoder.note_depth(place.depth);
    work(&mut decoder);
    decoder.finish()
}

impl Decoder<'_> {
    fn fetch(&self, offset: u32) -> Result<Instruction, DecodeError> {
        self.opcodes.decode(&self.code.bytecode, offset as usize)
    }

    fn is_inside(&self, offset: u32) -> bool {
        (offset as usize) < self.code.bytecode.len()
    }

    /// The next instruction, if this one may take it over. One that leads out of the code keeps its own offset.
    fn absorbable(&self) -> Option<Instruction> {
        let next = self.fetch(self.next.filter(|_| !self.is_stepping)?).ok()?;
        next.target().into_iter().chain([next.next]).all(|offset| self.is_inside(offset as u32)).then_some(next)
    }

    fn decode_next(&mut self, offset: u32) {
        let fetched = self.fetch(offset);
        // Running off the end is the fault of the last instruction.
        if fetched != Err(DecodeError::PastEnd) {
            self.offset = offset;
        }
        self.cost += 1;
        if let Err(fault) = fetched.map_err(|error| error.to_string()).and_then(|instruction| self.decode(instruction))
        {
            let trap = self.trap(&fault);
            self.uops.push(trap);
            self.next = None;
        }
    }

    fn decode(&mut self, instruction: Instruction) -> Result<(), Fault> {
        let Instruction { op, argument, next, .. } = instruction;
        let (effect, depth) = (op.effect(argument, Version::V2_7), self.depth());
        let Some(floor) = u64::from(depth).checked_sub(effect.pops) else {
            return Err(format!("stack underflow: {} needs {} and the stack has {depth}", op.name(), effect.pops));
        };
        // An exception's three values, or a method's second register, must fit too.
        if (floor + effect.pushes + 4) as usize + self.code.cache.variable_count as usize
            > self.code.cache.register_limit
        {
            return Err(format!("stack overflow: {} takes the stack past {depth} values", op.name()));
        }
        self.next = Some(next as u32);
        self.note_depth(depth.max((floor + effect.pushes) as u32));
        if floor as u32 >= self.highest_level || op == Op::ForIter {
            self.limit_unsettled();
            return self.translate(instruction);
        }
        // It reaches below a block's level, where a handler expects each value in its own register.
        self.settle(0);
        self.handlers = self.decoded.blocks.lowered(self.blocks, floor as u32);
        let outcome = self.translate(instruction);
        self.settle(0);
        (self.handlers, self.producer) = (self.blocks, None);
        outcome
    }

    /// A micro-operation of the instruction being decoded.
    fn uop(&self, handler: Handler, target: u32, left: u32, right: u32) -> Uop {
        Uop {
            handler: Cell::new(handler),
            target: Cell::new(target),
            left,
            right,
            cost: Cell::new(self.cost),
            consumes: 0,
            variant: Cell::new(0),
            offset: self.offset,
            blocks: self.handlers,
            cache: [Cell::new(Uop::STALE), Cell::new(0)],
        }
    }

    fn emit(&mut self, handler: Handler, target: u32, left: u32, right: u32) -> &mut Uop {
        self.producer = None;
        let uop = self.uop(handler, target, left, right);
        self.uops.push_mut(uop)
    }

    fn trap(&mut self, cause: &str) -> Uop {
        let mut trap = self.uop(unwind::trap, 0, 0, 0);
        let message = describe_fault(self.code, self.offset as usize, cause).into();
        trap.set_constant(self.faults.push_mut(message));
        trap
    }

    fn place(&self, offset: u32) -> Place {
        Place { offset, depth: self.depth(), blocks: self.blocks }
    }

    /// Notes that a jump leads to a place, so that decoding makes an entry there as it passes.
    fn mark_label(&mut self, place: Place) {
        if !self.is_stepping {
            let label = self.decoded.labels.entry((place, self.names_are_globals));
            label.or_insert(Label { bound: Bound::MAX, entry: None }).bound &= self.bound;
        }
    }

    /// Says whether the code from here on is decoded already. If not, and a jump leads here, makes an entry.
    fn arrive(&mut self, offset: u32) -> bool {
        let key = (self.place(offset), self.names_are_globals);
        let Some(label) = self.decoded.labels.get(&key) else { return false };
        if label.entry_for(self.bound).is_some() {
            return true;
        }
        self.bound &= label.bound;
        self.settle(0);
        self.producer = None;
        let (chunk, index) = (self.decoded.chunks.len() as u32, self.uops.len() as u32);
        let entry = Some(Entry { chunk, index, assumes: self.bound, skipped: self.cost });
        self.decoded.labels.insert(key, Label { bound: self.bound, entry });
        false
    }

    fn stub(&mut self, place: Place, handler: Handler) -> Uop {
        self.mark_label(place);
        let stub = Uop { offset: place.offset, blocks: place.blocks, ..self.uop(handler, 0, place.depth, 0) };
        stub.cache[0].set(self.bound);
        stub
    }

    /// Goes on at an offset by way of a stub.
    fn link(&mut self, offset: u32, handler: Handler) {
        self.settle(0);
        let stub = self.stub(self.place(offset), handler);
        self.uops.push(stub);
    }

    /// Puts the stubs behind the other micro-operations, and tells each branch and its stub where the other is.
    fn finish(mut self) -> Chunk {
        self.uops.reserve_exact(self.stubs.len());
        for (branch, stub) in self.stubs {
            let distance = ((self.uops.len() - branch) * size_of::<Uop>()) as u32;
            self.uops[branch].target.set(distance);
            self.uops.push(Uop { right: distance, cost: Cell::new(0), ..stub });
        }
        Chunk { uops: self.uops.into_boxed_slice(), _faults: self.faults }
    }
}

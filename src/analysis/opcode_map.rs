//! Recovering the opcodes of a changed interpreter from modules that it and the stock one both compiled.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use hashbrown::HashMap;

use crate::names::qualified;
use bytecode::{Code, Op, Opcodes, Operand, Version};

/// What no compiler writes, and so needs no number.
const NEVER_COMPILED: &[Op] =
    &[Op::StopCode, Op::Cache, Op::Reserved, Op::InterpreterExit, Op::EnterExecutor, Op::TraceRecord];

/// The evidence gathered so far.
pub struct Recovery {
    stock: &'static Opcodes,
    /// For a stock opcode and a changed one, in how many code objects they stand for each other.
    votes: BTreeMap<(u8, u8), usize>,
    compared: usize,
    skipped: usize,
}

/// A recovered numbering. It prints as a file that `--opcode-map` reads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recovered {
    /// The version whose instructions these are.
    pub version: Version,
    /// The instructions that were seen, with their new numbers.
    pub known: Vec<(Op, u8)>,
    /// The instructions that were not seen, or about which the modules disagree.
    pub unknown: Vec<Op>,
    /// How many code objects lined up.
    pub compared: usize,
    /// How many did not, or had no counterpart.
    pub skipped: usize,
}

impl Recovery {
    /// Starts with nothing known about a version's instructions.
    pub fn new(version: Version) -> Self {
        Self { stock: Opcodes::of(version), votes: BTreeMap::new(), compared: 0, skipped: 0 }
    }

    /// Learns from one module as each interpreter compiled it.
    pub fn add(&mut self, stock: &Code, changed: &Code) {
        let mut counterparts: HashMap<String, VecDeque<&Code>> = HashMap::new();
        for (name, code) in qualified(changed).skip(1) {
            counterparts.entry(name).or_default().push_back(code);
        }
        let nested = qualified(stock).skip(1);
        let pairs = nested.map(|(name, code)| (code, counterparts.get_mut(&name).and_then(VecDeque::pop_front)));
        for (stock, changed) in pairs.chain([(stock, Some(changed))]) {
            match changed.and_then(|changed| self.line_up(stock, changed)) {
                Some(numbers) => {
                    for pair in numbers {
                        *self.votes.entry(pair).or_default() += 1;
                    }
                    self.compared += 1;
                }
                None => self.skipped += 1,
            }
        }
    }

    /// Each stock opcode with its changed one, if the two code objects differ in nothing else.
    fn line_up(&self, stock: &Code, changed: &Code) -> Option<BTreeMap<u8, u8>> {
        if stock.bytecode.len() != changed.bytecode.len() || stock.names != changed.names {
            return None;
        }
        let mut forward = BTreeMap::new();
        let mut backward = BTreeMap::new();
        let mut offset = 0;
        while offset < stock.bytecode.len() {
            let instruction = self.stock.decode_raw(&stock.bytecode, offset).ok()?;
            let old = stock.bytecode[offset];
            let new = changed.bytecode[offset];
            let argument = offset + 1..offset + self.stock.version().encoding().size_with_argument();
            let has_same_argument = instruction.operand() == Operand::None
                || stock.bytecode.get(argument.clone()) == changed.bytecode.get(argument);
            if !has_same_argument
                || *forward.entry(old).or_insert(new) != new
                || *backward.entry(new).or_insert(old) != old
            {
                return None;
            }
            offset = instruction.next;
        }
        Some(forward)
    }

    /// The numbering. A number counts if more than two thirds of the evidence on both of its ends is for it.
    pub fn finish(&self) -> Recovered {
        let (mut for_stock, mut for_changed) = ([0; 256], [0; 256]);
        for (&(stock, changed), &count) in &self.votes {
            for_stock[usize::from(stock)] += count;
            for_changed[usize::from(changed)] += count;
        }
        let (mut known, mut unknown) = (Vec::new(), Vec::new());
        for (number, op) in self.stock.iter() {
            let is_agreed = |changed: u8, count: usize| {
                3 * count > 2 * usize::max(for_stock[usize::from(number)], for_changed[usize::from(changed)])
            };
            let mut votes = self.votes.range((number, 0)..=(number, u8::MAX));
            match votes.find(|&(&(_, changed), &count)| is_agreed(changed, count)) {
                Some((&(_, changed), _)) => known.push((op, changed)),
                None if NEVER_COMPILED.contains(&op) => {}
                None => unknown.push(op),
            }
        }
        Recovered { version: self.stock.version(), known, unknown, compared: self.compared, skipped: self.skipped }
    }
}

impl fmt::Display for Recovered {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            formatter,
            "# Opcodes of a changed Python {}. A question mark stands for an unknown number.",
            self.version
        )?;
        self.known.iter().try_for_each(|(op, number)| writeln!(formatter, "{} {number}", op.name()))?;
        self.unknown.iter().try_for_each(|op| writeln!(formatter, "{} ?", op.name()))
    }
}

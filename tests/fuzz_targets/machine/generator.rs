//! Turns any bytes into code objects for `fixtures/hostile/driver.py`.
//!
//! Random bytecode faults at its first instruction. This code has the shapes that a compiler makes, with any
//! instruction inside them and operands to go with it, so it gets far before it does something that no compiler would.

use std::sync::Arc;

use pyasm::bytecode::{Code, Control, Flags, Name, Object, Op, Opcodes, Operand, Version};

const BODY_COUNT: usize = 3;
const DEEPEST_NESTING: usize = 5;
const LOCALS: &str = "a b c d";
/// The first few are both attributes and globals.
const NAMES: &str = "x a method append plain first classic manager silencer Plain items table numbers echo \
                     ValueError len range sum locals frame value pop next __class__";
const COMMON_NAMES: usize = 2;
const CELLS: [&str; 2] = ["x", "y"];

/// The instructions that the decoder does most with.
const FAVOURITES: &[Op] = {
    use Op::*;
    &[
        PopTop,
        RotTwo,
        RotThree,
        RotFour,
        DupTop,
        DupTopx,
        LoadFast,
        StoreFast,
        StoreFast,
        DeleteFast,
        BinaryAdd,
        InplaceAdd,
        CompareOp,
        UnaryNot,
        BuildTuple,
        BuildList,
        UnpackSequence,
        BinarySubscr,
        StoreSubscr,
        LoadAttr,
        StoreAttr,
        CallFunction,
        YieldValue,
        ListAppend,
        LoadDeref,
        StoreDeref,
    ]
};

/// A tuple of code objects. Each has the one before it as a constant.
pub fn bodies(choices: &[u8]) -> Object {
    let mut parts = choices.chunks(choices.len().div_ceil(BODY_COUNT).max(1));
    let mut previous = Object::None;
    let bodies = std::iter::from_fn(|| {
        previous = Object::Code(Arc::new(body(parts.next()?, previous.clone())));
        Some(previous.clone())
    });
    Object::Tuple(bodies.collect())
}

fn body(choices: &[u8], previous: Object) -> Code {
    let names = |names: &str| names.split_whitespace().map(|name| Name::from(name.as_bytes())).collect();
    let pair = Object::Tuple([Object::Float(1.5), Object::Bytes(b"value"[..].into())].into());
    // 8, 16 and 32 tell a `finally` clause of a `return`, a `break` and a `continue`.
    let numbers = [0, 1, 2, -1, 8, 16, 32, i64::MAX].map(Object::Int);
    let others = [Object::None, Object::Bytes(b"a"[..].into()), Object::Float(0.5), pair, previous];
    let code = Code {
        arg_count: 2,
        local_count: 4,
        consts: others.into_iter().chain(numbers).collect(),
        names: names(NAMES),
        locals: names(LOCALS),
        cell_vars: names(CELLS[0]),
        free_vars: names(CELLS[1]),
        ..Code::default()
    };
    let mut writer = Writer { code: &code, choices: choices.iter(), bytes: Vec::new(), starts: Vec::new(), depth: 0 };
    let function = Flags::OPTIMIZED | Flags::NEWLOCALS;
    let flags = writer.pick(&[function, function, function | Flags::GENERATOR, function | Flags::VARARGS, 0]);
    for variable in 2..4 {
        writer.put(Op::LoadFast, variable - 2);
        writer.put(Op::StoreFast, variable);
    }
    while writer.choices.len() > 0 {
        writer.stretch();
    }
    writer.put(Op::BuildList, writer.depth as usize);
    writer.put(Op::ReturnValue, 0);
    Code { flags, bytecode: writer.bytes.into(), ..code }
}

struct Writer<'a> {
    code: &'a Code,
    choices: std::slice::Iter<'a, u8>,
    bytes: Vec<u8>,
    /// Where each instruction begins.
    starts: Vec<usize>,
    /// The stack's depth if no jump is taken.
    depth: u64,
}

impl Writer<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.choices.next().map_or(0, |&choice| usize::from(choice) % count)
    }

    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// Writes an instruction, and gives its offset.
    fn put(&mut self, op: Op, argument: usize) -> usize {
        let offset = self.bytes.len();
        let effect = op.effect(argument as u32, Version::V2_7);
        self.starts.push(offset);
        self.bytes.extend(Opcodes::of(Version::V2_7).number(op));
        if op.operand() != Operand::None {
            self.bytes.extend((argument as u16).to_le_bytes());
        }
        self.depth = self.depth.saturating_sub(effect.pops) + effect.pushes;
        offset
    }

    /// Makes the jump at an offset lead here.
    fn land(&mut self, jump: usize) {
        let is_relative = Opcodes::of(Version::V2_7).op(self.bytes[jump]).unwrap().operand() == Operand::Relative;
        let argument = self.bytes.len() - if is_relative { jump + 3 } else { 0 };
        self.bytes[jump + 1..jump + 3].copy_from_slice(&(argument as u16).to_le_bytes());
    }

    fn argument(&mut self, op: Op) -> usize {
        match op.operand() {
            Operand::None => 0,
            Operand::Number => self.pick(&[2, 1, 2, 0, 3, 1, 5]),
            Operand::Call => self.pick(&[1, 0, 2, 1, 3, 0x100, 0x101]),
            Operand::Relative => self.below(12),
            Operand::Absolute if self.below(2) == 0 => self.bytes.len() + 3 + self.below(12),
            Operand::Absolute => {
                let back = self.below(32);
                self.starts.iter().rev().nth(back).map_or(0, |&start| start)
            }
            Operand::Name if self.below(4) < 3 => self.below(COMMON_NAMES),
            Operand::Compare => self.below(pyasm::bytecode::COMPARISONS.len()),
            table => self.below(self.code.table_len(table).unwrap()),
        }
    }

    fn load(&mut self) {
        let op = self.pick(&[Op::LoadFast, Op::LoadConst, Op::LoadFast, Op::LoadGlobal]);
        let argument = self.argument(op);
        self.put(op, argument);
    }

    fn named(&mut self, op: Op, names: &[&str]) {
        let name = self.pick(names);
        self.put(op, NAMES.split_whitespace().position(|known| known == name).unwrap());
    }

    /// An instruction, after loads for the operands that the stack lacks.
    fn supplied(&mut self, op: Op) {
        let argument = self.argument(op);
        while self.depth < op.effect(argument as u32, Version::V2_7).pops {
            self.load();
        }
        self.put(op, argument);
    }

    /// Some pieces, which nearly always leave the stack as deep as it was.
    fn suite(&mut self, nesting: usize) {
        let depth = self.depth;
        for _ in 0..self.below(5) {
            self.piece(nesting + 1);
        }
        if self.below(16) < 15 {
            (self.depth..depth).for_each(|_| self.load());
            (depth..self.depth).for_each(|_| _ = self.put(Op::PopTop, 0));
        }
    }

    /// Some pieces, mostly under a handler that prints the exception, so that an error does not waste all that follows.
    fn stretch(&mut self) {
        let depth = self.depth;
        let setup = (self.below(4) < 3).then(|| self.put(Op::SetupExcept, 0));
        (0..=self.below(12)).for_each(|_| self.piece(0));
        let Some(setup) = setup else { return };
        self.put(Op::BuildList, self.depth.saturating_sub(depth) as usize);
        self.put(Op::PrintItem, 0);
        self.put(Op::PopBlock, 0);
        let skip = self.put(Op::JumpForward, 0);
        self.land(setup);
        self.depth += 3;
        [Op::PopTop, Op::PrintItem, Op::PopTop].into_iter().for_each(|op| _ = self.put(op, 0));
        self.land(skip);
    }

    fn piece(&mut self, nesting: usize) {
        match self.below(if nesting < DEEPEST_NESTING { 24 } else { 16 }) {
            0..=2 => self.load(),
            3..=12 => {
                let op = self.pick(FAVOURITES);
                self.supplied(op);
            }
            13 => {
                let all = Opcodes::of(Version::V2_7).iter().map(|(_, op)| op);
                let op = self.pick(&all.collect::<Vec<_>>());
                self.supplied(op);
            }
            14 if nesting == 0 => self.load(),
            14 => {
                let exits = Op::ALL.iter().filter(|op| matches!(op.control(), Control::Unwind | Control::Exit));
                let op = self.pick(&exits.copied().collect::<Vec<_>>());
                self.supplied(op);
            }
            15 => {
                self.named(Op::LoadGlobal, &["Plain", "numbers", "locals", "frame", "ValueError"]);
                self.put(Op::CallFunction, 0);
            }
            16 => self.method_call(nesting),
            17 => self.conditional(nesting),
            18 | 19 => self.for_loop(nesting),
            20 | 21 => self.try_except(nesting),
            22 => self.try_finally(Op::SetupFinally, nesting),
            _ => {
                self.named(Op::LoadGlobal, &["manager", "silencer"]);
                self.try_finally(Op::SetupWith, nesting);
            }
        }
    }

    fn method_call(&mut self, nesting: usize) {
        self.named(Op::LoadGlobal, &["plain", "classic", "items"]);
        self.named(Op::LoadAttr, &["method", "method", "append"]);
        self.load();
        self.suite(nesting);
        self.put(Op::CallFunction, 1);
    }

    fn conditional(&mut self, nesting: usize) {
        if self.depth == 0 {
            self.load();
        }
        let op = self.pick(&[Op::PopJumpIfFalse, Op::PopJumpIfTrue, Op::JumpIfFalseOrPop, Op::JumpIfTrueOrPop]);
        let branch = self.put(op, 0);
        self.suite(nesting);
        self.land(branch);
    }

    fn for_loop(&mut self, nesting: usize) {
        let setup = self.put(Op::SetupLoop, 0);
        self.named(Op::LoadGlobal, &["items", "table", "plain"]);
        self.put(Op::GetIter, 0);
        let head = self.put(Op::ForIter, 0);
        let variable = self.argument(Op::StoreFast);
        self.put(Op::StoreFast, variable);
        self.suite(nesting);
        self.put(Op::JumpAbsolute, head);
        self.land(head);
        self.depth = self.depth.saturating_sub(1);
        self.put(Op::PopBlock, 0);
        self.land(setup);
    }

    fn try_except(&mut self, nesting: usize) {
        let setup = self.put(Op::SetupExcept, 0);
        self.suite(nesting);
        self.put(Op::PopBlock, 0);
        let skip = self.put(Op::JumpForward, 0);
        self.land(setup);
        self.depth += 3;
        self.suite(nesting);
        (0..3).for_each(|_| _ = self.put(Op::PopTop, 0));
        self.land(skip);
    }

    fn try_finally(&mut self, op: Op, nesting: usize) {
        let setup = self.put(op, 0);
        if op == Op::SetupWith {
            self.put(Op::PopTop, 0);
        }
        self.suite(nesting);
        self.put(Op::PopBlock, 0);
        self.put(Op::LoadConst, 0);
        self.land(setup);
        self.suite(nesting);
        if op == Op::SetupWith {
            self.put(Op::WithCleanup, 0);
        }
        self.put(Op::EndFinally, 0);
    }
}

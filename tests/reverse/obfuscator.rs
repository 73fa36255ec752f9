//! An obfuscator for any version from 2.6, with each trick that `clean` undoes. The same seed gives the same file.

use std::sync::Arc;

use pyasm::bytecode::edit::{Handler, InstructionList, Item, Step, Value};
use pyasm::bytecode::{Code, Control, Encoding, Flags, Label, Name, Object, Op, Opcodes, Pyc, Target};
use pyasm::bytecode::{VariableKind, Version};

/// Counts for `BUILD_TUPLE` that no real code has. They mark the places that are overwritten once the code is built.
const JUNK: u32 = 251;
const OVERLAPPED: u32 = 252;
const JUMP_INTO_NEXT: u32 = 253;

pub fn obfuscate(file: &[u8], seed: u64) -> Vec<u8> {
    let pyc = Pyc::read(file, &Target::default()).expect("the input is bytecode");
    let uses = |words: &[&str]| {
        pyc.code.walk().flat_map(|code| &code.names).any(|name| words.iter().any(|word| word.as_bytes() == &**name))
    };
    let mut obfuscator = Obfuscator {
        opcodes: Opcodes::of(pyc.version),
        version: pyc.version,
        random: seed,
        may_add_variables: !uses(&["locals", "vars", "dir", "eval", "exec", "execfile", "f_locals", "co_varnames"]),
        may_raise: pyc.version.is_python3() || !uses(&["exc_info", "print_exc", "format_exc", "exception"]),
    };
    Pyc { code: obfuscator.code(&pyc.code), ..pyc }.to_bytes().expect("the result can be marshalled")
}

struct Obfuscator {
    opcodes: &'static Opcodes,
    version: Version,
    random: u64,
    may_add_variables: bool,
    /// Python 2 lets a program see that a trap was caught.
    may_raise: bool,
}

fn step(op: Op, value: Value) -> Item {
    Item::Step(Step::new(op, value))
}

fn plain(op: Op) -> Item {
    step(op, Value::None)
}

fn counted(op: Op, count: u32) -> Item {
    step(op, Value::Number(count))
}

fn number(value: i64) -> Item {
    step(Op::LoadConst, Value::Const(Object::Int(value)))
}

fn jump(op: Op, label: Label) -> Item {
    step(op, Value::Target(label))
}

fn steps(items: &[Item]) -> impl DoubleEndedIterator<Item = &Step> {
    items.iter().filter_map(|item| if let Item::Step(step) = item { Some(step) } else { None })
}

fn guarded(mut items: Vec<Item>, handler: Option<Handler>) -> Vec<Item> {
    for item in &mut items {
        if let Item::Step(step) = item {
            step.handler = handler;
        }
    }
    items
}

impl Obfuscator {
    fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.random >> 33) as usize % limit
    }

    fn has(&self, op: Op) -> bool {
        self.opcodes.number(op).is_some()
    }

    fn code(&mut self, original: &Code) -> Arc<Code> {
        let inner = |constant: &Object| match constant {
            Object::Code(code) => Object::Code(self.code(code)),
            other => other.clone(),
        };
        let mut code = Code { consts: original.consts.iter().map(inner).collect(), ..original.clone() };
        let scratch = self.spoil_variables(&mut code);
        let mut list = InstructionList::of(&code, self.opcodes);
        let raises_again = list.steps().any(|step| step.op == Op::RaiseVarargs && step.value == Value::Number(0));
        let mut chunks = self.cut(std::mem::take(&mut list.items));
        let starts: Vec<Label> = (0..=chunks.len()).map(|_| list.label()).collect();
        for (index, chunk) in chunks.iter_mut().enumerate() {
            let last = steps(chunk).next_back().cloned();
            chunk.insert(0, Item::Label(starts[index]));
            let goes_on =
                |op: Op| !matches!(op.control_in(self.version), Control::Jump | Control::Exit | Control::Unwind);
            if let Some(last) = last.filter(|last| goes_on(last.op)) {
                if index == 0 && self.may_raise && (self.version.is_python3() || !raises_again) {
                    chunk.extend(self.trap(&mut list, last.handler));
                }
                chunk.extend(guarded(self.link(&mut list, starts[index + 1], scratch), last.handler));
            }
            chunk.extend((0..=self.below(3)).map(|_| counted(Op::BuildTuple, JUNK)));
        }
        for index in (2..chunks.len()).rev() {
            chunks.swap(index, 1 + self.below(index));
        }
        // From 3.12 a loop must end ahead of where it starts.
        chunks.sort_by_key(|chunk| steps(chunk).next().is_some_and(|first| first.op == Op::EndFor));
        list.items = chunks.into_iter().flatten().collect();
        list.items.extend([Item::Label(starts[starts.len() - 1]), counted(Op::BuildTuple, JUNK)]);
        let built = list.build(self.opcodes).expect("the scattered code can be built");
        Arc::new(Code { bytecode: self.overwrite_marks(&built.bytecode), stack_size: code.stack_size + 8, ..built })
    }

    /// Gives a function's plain variables unreadable names, and adds one for predicates where the table can grow.
    fn spoil_variables(&mut self, code: &mut Code) -> Option<u32> {
        if code.flags & Flags::OPTIMIZED == 0 || !self.may_add_variables {
            return None;
        }
        let starred = (code.flags & (Flags::VARARGS | Flags::VARKEYWORDS)).count_ones() as usize;
        let parameters = (code.arg_count + code.keyword_only_count) as usize + starred;
        let is_plain = |code: &Code, index| code.local_kinds.get(index).is_none_or(|&kind| kind == VariableKind::LOCAL);
        let unreadable = |index: usize| Name::from(format!("{index} if").as_bytes());
        for index in parameters..code.locals.len() {
            if is_plain(code, index) && !code.cell_vars.contains(&code.locals[index]) {
                code.locals[index] = unreadable(index);
            }
        }
        if !(0..code.locals.len()).all(|index| index < parameters || is_plain(code, index)) {
            return None;
        }
        code.locals.push(unreadable(code.locals.len()));
        code.local_count += 1;
        if self.version.has_merged_variables() {
            code.local_kinds = [&code.local_kinds[..], &[VariableKind::LOCAL]].concat().into();
        }
        Some(code.locals.len() as u32 - 1)
    }

    /// Runs of one or two instructions. The first is what sets the frame up, or an instruction that does nothing.
    fn cut(&mut self, items: Vec<Item>) -> Vec<Vec<Item>> {
        let mut chunks = vec![vec![plain(Op::Nop)]];
        let mut is_starting =
            self.has(Op::Resume) || steps(&items).next().is_some_and(|first| first.op == Op::GenStart);
        if is_starting {
            chunks[0].clear();
        }
        let (mut previous, mut labels) = (Op::Nop, Vec::new());
        for item in items {
            let Item::Step(Step { op, .. }) = item else {
                labels.push(item);
                continue;
            };
            let is_glued = matches!(previous, Op::Precall | Op::KwNames | Op::YieldValue | Op::Send | Op::EndFor)
                || matches!(op, Op::YieldFrom | Op::JumpBackwardNoInterrupt | Op::NotTaken);
            let is_full = chunks.len() == 1 || steps(&chunks[chunks.len() - 1]).count() >= 2;
            if !is_starting && (op == Op::EndFor || !is_glued && (is_full || self.below(2) == 0)) {
                chunks.push(Vec::new());
            }
            is_starting &= !matches!(op, Op::Resume | Op::GenStart);
            chunks.last_mut().expect("there is a chunk").extend(labels.drain(..).chain([item]));
            previous = op;
        }
        chunks.last_mut().expect("there is a chunk").extend(labels);
        chunks
    }

    fn operator(&self, classic: Op, word: &str) -> Item {
        let candidates = [classic, Op::BinaryOp, Op::ContainsOp, Op::CompareOp].into_iter().filter(|&op| self.has(op));
        let mut spelt = candidates.filter_map(|op| {
            let choice = op.choices(self.version).find(|&(_, found)| found == word);
            if op == classic && op != Op::CompareOp {
                Some(plain(op))
            } else {
                choice.map(|(choice, _)| counted(op, choice))
            }
        });
        spelt.next().expect("the version has the operator")
    }

    /// A way to the next chunk.
    fn link(&mut self, list: &mut InstructionList, next: Label, scratch: Option<u32>) -> Vec<Item> {
        let value = 2 + self.below(200) as i64;
        let equals = self.operator(Op::CompareOp, "==");
        // Each of these leaves a true value.
        let mut items = match (self.below(12), scratch) {
            (0, _) => vec![number(value), number(3), self.operator(Op::BinaryMultiply, "*"), number(3 * value), equals],
            (1, _) if self.has(Op::BuildSet) => {
                let set = |one, other| [number(one), number(other), counted(Op::BuildSet, 2)];
                [&set(value, 0)[..], &set(1, value), &[self.operator(Op::BinaryAnd, "&")]].concat()
            }
            (2, Some(index)) => {
                let variable = |op| step(op, Value::Variable(index));
                let store = variable(Op::StoreFast);
                let load = variable(Op::LoadFast);
                let later = list.label();
                let junk = counted(Op::BuildTuple, JUNK);
                let test = [load, number(value), self.operator(Op::BinaryXor, "^"), number(0), equals];
                [&[number(value), store, jump(Op::JumpForward, later), junk, Item::Label(later)], &test[..]].concat()
            }
            (3, _) => return vec![number(value), plain(Op::PopTop), jump(Op::JumpForward, next)],
            _ => return vec![jump(Op::JumpForward, next)],
        };
        if self.has(Op::ToBool) {
            items.push(plain(Op::ToBool));
        }
        let never = list.label();
        match [Op::PopJumpIfFalse, Op::PopJumpForwardIfFalse].into_iter().find(|&op| self.has(op)) {
            Some(branch) => items.push(jump(branch, never)),
            None => items.extend([jump(Op::JumpIfFalse, never), plain(Op::PopTop)]),
        }
        let overlaps = self.version.encoding() == Encoding::Classic && self.below(2) == 0;
        if overlaps {
            let hop = counted(Op::BuildTuple, JUMP_INTO_NEXT);
            let host = counted(Op::BuildTuple, OVERLAPPED);
            items.extend([hop, Item::Label(never), host, jump(Op::JumpForward, next)]);
        } else {
            items.extend([jump(Op::JumpForward, next), Item::Label(never)]);
        }
        items
    }

    /// Divides by zero, and goes on in the handler.
    fn trap(&mut self, list: &mut InstructionList, outer: Option<Handler>) -> Vec<Item> {
        let catch = list.label();
        let junk = counted(Op::BuildTuple, JUNK);
        let body = vec![number(1), number(0), self.operator(Op::BinaryModulo, "%")];
        if self.version.has_exception_table() {
            let body = guarded(body, Some(Handler { target: catch, depth: 0, pushes_offset: false }));
            let handler = vec![Item::Label(catch), plain(Op::PushExcInfo), plain(Op::PopTop), plain(Op::PopExcept)];
            return [body, vec![junk], guarded(handler, outer)].concat();
        }
        let setup = jump(if self.has(Op::SetupExcept) { Op::SetupExcept } else { Op::SetupFinally }, catch);
        let mut items = [vec![setup], body, vec![junk, Item::Label(catch)], vec![plain(Op::PopTop); 3]].concat();
        items.extend(self.version.is_python3().then(|| plain(Op::PopExcept)));
        items
    }

    fn overwrite_marks(&mut self, bytecode: &[u8]) -> Arc<[u8]> {
        let opcodes = self.opcodes;
        let mut bytes = bytecode.to_vec();
        let opcode = |op| opcodes.number(op).expect("the version has it");
        for mark in opcodes.instructions(bytecode).filter(|instruction| instruction.op == Op::BuildTuple) {
            let place = &mut bytes[mark.offset..mark.next];
            match mark.argument {
                // From 3.11 the interpreter reads all the bytes as it loads them, so even junk must decode.
                JUNK if self.version.has_exception_table() => place.copy_from_slice(&[opcode(Op::BuildList), 200]),
                JUNK => place.fill_with(|| self.below(256) as u8),
                OVERLAPPED => place[1..].fill(opcode(Op::Nop)),
                JUMP_INTO_NEXT => place.copy_from_slice(&[opcode(Op::JumpForward), 1, 0]),
                _ => {}
            }
        }
        bytes.into()
    }
}

//! Walks the tree and writes the instructions of each code object.

mod constant;
mod control;
mod definition;
mod expression;
mod finish;
mod statement;
mod target;

use bumpalo::Bump;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use self::constant::Constant;
use self::control::Enclosure;
use super::USUAL_TABLE_SIZE;
use super::error::{CompileError, Result, Warning};
use super::fold::ConstantFolder;
use super::future::Future;
use super::instruction::Instruction;
use super::scope::Scope;
use super::token::Place;
use super::tree::Program;
use bytecode::{Code, Name, Object, Op};

/// What all the code objects of one source share.
pub struct Module<'a> {
    pub arena: &'a Bump,
    pub scopes: &'a [Scope<'a>],
    pub future: Future,
    pub filename: Name,
    /// Without one, there is no peephole pass.
    pub folder: Option<ConstantFolder>,
    pub warnings: Vec<Warning>,
}

impl<'a> Module<'a> {
    pub fn generate(&mut self, program: &Program<'a>) -> Result<Code> {
        let mut generator = Generator::new(self, 0);
        match *program {
            Program::Module(block) => generator.documented_block(block)?,
            Program::Interactive(block) => {
                generator.prints_values = true;
                generator.block(block)?;
            }
            Program::Expression(value) => {
                generator.expression(value)?;
                generator.emit_return();
            }
        }
        Ok(generator.finish())
    }
}

/// A place in the code that jumps can name before it is known.
#[derive(Clone, Copy)]
struct Label(u32);

/// Writes one code object.
struct Generator<'m, 'a> {
    module: &'m mut Module<'a>,
    scope: &'a Scope<'a>,
    /// Until the code is finished, the argument of a jump is a label.
    instructions: Vec<Instruction>,
    /// The index of the instruction at each label.
    labels: Vec<u32>,
    consts: IndexSet<Constant, RandomState>,
    names: IndexSet<&'a str, RandomState>,
    locals: IndexSet<&'a str, RandomState>,
    enclosures: Vec<Enclosure>,
    /// The line never goes back inside a statement.
    line: u32,
    /// Whether the next instruction starts `line`.
    starts_line: bool,
    /// Whether there is a `return` since the last label, so that the code needs no other at its end.
    has_returned: bool,
    prints_values: bool,
}

impl<'m, 'a> Generator<'m, 'a> {
    fn new(module: &'m mut Module<'a>, scope: usize) -> Self {
        let scope = &module.scopes[scope];
        Self {
            module,
            scope,
            instructions: Vec::with_capacity(128),
            labels: Vec::with_capacity(USUAL_TABLE_SIZE),
            consts: IndexSet::with_capacity_and_hasher(USUAL_TABLE_SIZE, RandomState::default()),
            names: IndexSet::with_capacity_and_hasher(USUAL_TABLE_SIZE, RandomState::default()),
            locals: scope.parameters.iter().copied().collect(),
            enclosures: Vec::new(),
            line: 0,
            starts_line: false,
            has_returned: false,
            prints_values: false,
        }
    }

    fn start_line(&mut self, line: u32) {
        (self.line, self.starts_line) = (line, true);
    }

    fn reach_line(&mut self, line: u32) {
        if line > self.line {
            self.start_line(line);
        }
    }

    fn emit(&mut self, op: Op) {
        self.emit_with(op, 0);
    }

    fn emit_all<const COUNT: usize>(&mut self, ops: [Op; COUNT]) {
        ops.into_iter().for_each(|op| self.emit(op));
    }

    fn emit_with(&mut self, op: Op, argument: usize) {
        let line = std::mem::take(&mut self.starts_line).then_some(self.line);
        self.instructions.push(Instruction { op, argument: argument as u32, line });
    }

    fn emit_return(&mut self) {
        self.emit(Op::ReturnValue);
        self.has_returned = true;
    }

    fn emit_named(&mut self, op: Op, name: &'a str) {
        let (index, _) = self.names.insert_full(self.mangle(name));
        self.emit_with(op, index);
    }

    fn load_const(&mut self, value: Object) {
        let (index, _) = self.consts.insert_full(Constant(value));
        self.emit_with(Op::LoadConst, index);
    }

    fn mangle(&self, name: &'a str) -> &'a str {
        self.scope.mangle(self.module.arena, name)
    }

    fn label(&mut self) -> Label {
        self.labels.push(u32::MAX);
        Label(self.labels.len() as u32 - 1)
    }

    fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.instructions.len() as u32;
        self.has_returned = false;
    }

    /// A new label for the next instruction.
    fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    fn jump(&mut self, op: Op, target: Label) {
        self.emit_with(op, target.0 as usize);
    }

    /// A jump to a new label, which the caller binds.
    fn jump_ahead(&mut self, op: Op) -> Label {
        let label = self.label();
        self.jump(op, label);
        label
    }

    /// An error at `place`, on the line that code generation has reached.
    fn error(&self, message: &str, place: Place) -> Box<CompileError> {
        CompileError::syntax(message, Place { line: self.line, ..place })
    }
}

fn string(text: &str) -> Object {
    Object::Bytes(text.as_bytes().into())
}

//! A code object as a list of instructions that can be changed, for any version.
//!
//! ```
//! use pyasm::bytecode::edit::{InstructionList, Item, Step, Value};
//! use pyasm::bytecode::{Object, Op, Opcodes, Pyc, Target};
//!
//! let bytes = pyasm::assemble("LOAD_CONST 'old'\nRETURN_VALUE", "x.pyasm", &Target::default())?.bytes;
//! let pyc = Pyc::read(&bytes, &Target::default())?;
//! let opcodes = Opcodes::of(pyc.version);
//! let mut list = InstructionList::of(&pyc.code, opcodes);
//! list.steps_mut().next().unwrap().value = Value::Const(Object::Int(7));
//! list.items.insert(0, Item::Step(Step::new(Op::Nop, Value::None)));
//! assert_eq!(*list.build(opcodes)?.bytecode, [9, 100, 1, 0, 83]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod build;
mod read;

pub use self::build::BuildError;
use crate::positions::Position;
use crate::{Code, Label, Name, Object, Op};

/// The instructions of one code object, without offsets, prefixes or caches.
#[derive(Debug, Clone)]
pub struct InstructionList {
    /// The other fields. Building appends to its constants and names what the steps need, and replaces its bytecode,
    /// line table and exception table.
    pub code: Code,
    /// The labels and instructions, in the order in which they are laid out.
    pub items: Vec<Item>,
    label_count: usize,
}

/// An entry of an [`InstructionList`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Item {
    /// The place that a label stands for.
    Label(Label),
    /// An instruction.
    Step(Step),
    /// The offset at which control may run into bytes that are no instruction, or out of the code. A list that still
    /// has one cannot be built.
    Invalid(usize),
}

/// An instruction with all that belongs to it, wherever it is moved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// What it does.
    pub op: Op,
    /// What its argument stands for.
    pub value: Value,
    /// Its place in the source. Without one it shares that of the step before.
    pub position: Option<Position>,
    /// From 3.11, where its exceptions go.
    pub handler: Option<Handler>,
    /// Its offset in the code that it was read from, by which a [`Flow`](crate::flow::Flow) of that code knows it.
    pub origin: Option<usize>,
}

/// An operand, resolved.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    /// The instruction takes none.
    None,
    /// The argument as it is: a count, a choice, or an index that is out of range.
    Number(u32),
    /// A constant.
    Const(Object),
    /// A name, and the [flags](Op::name_flags) that go with it.
    Name(Name, u32),
    /// The index of a local or cell variable, for [`Code::name_at`]. Their names need not differ, and so cannot stand
    /// for them.
    Variable(u32),
    /// The indexes of two local variables.
    Pair([u32; 2]),
    /// The target of a jump.
    Target(Label),
}

/// What an entry of an exception table says about each instruction in its range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handler {
    /// Where the handler starts.
    pub target: Label,
    /// How many values stay on the stack.
    pub depth: u32,
    /// Whether the offset of the instruction is pushed under the exception.
    pub pushes_offset: bool,
}

impl Step {
    /// A new instruction, on the line of the one before it and with no handler.
    pub fn new(op: Op, value: Value) -> Self {
        Self { op, value, position: None, handler: None, origin: None }
    }

    /// The label that its operand names.
    pub fn target(&self) -> Option<Label> {
        if let Value::Target(label) = self.value { Some(label) } else { None }
    }
}

impl InstructionList {
    /// An empty list for a code object with these other fields.
    pub fn new(code: Code) -> Self {
        Self { code, items: Vec::new(), label_count: 0 }
    }

    /// A new label, to be put among the items.
    pub fn label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    /// The instructions among the items.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.items.iter().filter_map(|item| if let Item::Step(step) = item { Some(step) } else { None })
    }

    /// The same, to be changed.
    pub fn steps_mut(&mut self) -> impl Iterator<Item = &mut Step> {
        self.items.iter_mut().filter_map(|item| if let Item::Step(step) = item { Some(step) } else { None })
    }
}

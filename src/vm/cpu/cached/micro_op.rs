//! What the decoder makes of one or more instructions.
//!
//! Each variable and each depth of the value stack is a register. Loading a variable or a constant only names an
//! operand, so `LOAD_FAST n; LOAD_CONST (1); BINARY_SUBTRACT; STORE_FAST n` is the one micro-operation
//! `n = subtract n, 1`.

use bytecode::Op;

use super::decode::Blocks;
pub use crate::cpu::faults::Fault;
use crate::cpu::operations::compare::Test;
use crate::prelude::*;

/// Counted from the frame's first: its locals, then its cells, then its value stack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Register(pub u32);

impl Register {
    /// The register `count` places above.
    pub fn plus(self, count: u32) -> Self {
        Self(self.0 + count)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Operand {
    /// A temporary, which the micro-operation uses up.
    Owned(Register),
    /// A variable, or a temporary that stays.
    Borrowed(Register),
    /// An index into `co_consts`.
    Constant(u32),
}

impl Operand {
    pub fn register(self) -> Option<Register> {
        match self {
            Self::Owned(register) | Self::Borrowed(register) => Some(register),
            Self::Constant(_) => None,
        }
    }
}

/// An offset, with all else that the meaning of the bytes there depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Place {
    pub offset: u32,
    pub depth: u32,
    pub blocks: Blocks,
}

impl Place {
    pub const START: Self = Self { offset: 0, depth: 0, blocks: Blocks::NONE };
}

/// A bit for each of the first 64 variables that is known to have a value, and so needs no check.
pub type Bound = u64;

/// Where a jump leads. Its code is decoded when the jump is first taken.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Target {
    pub place: Place,
    pub bound: Bound,
}

/// The most items that [`MicroOp::Unpack`] sends straight to variables.
pub const MOST_ADDRESSED: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Call {
    /// `None` drops the result.
    pub to: Option<Register>,
    /// The callable. The positional arguments follow, then each keyword with its value, then `*args` and `**kwargs`.
    pub callee: Register,
    /// Whether [`MicroOp::LoadMethod`] has left two registers in the callable's place.
    pub is_method: bool,
    pub positional: u8,
    pub keywords: u8,
    pub has_sequence: bool,
    pub has_mapping: bool,
    /// Whether `GET_ITER` takes the result at once, so that `range` need make no list.
    pub feeds_loop: bool,
}

impl Call {
    /// How many registers it uses up, from the callable on.
    pub fn width(&self) -> u32 {
        let extras = [self.is_method, self.has_sequence, self.has_mapping].map(u32::from).into_iter().sum::<u32>();
        1 + u32::from(self.positional) + 2 * u32::from(self.keywords) + extras
    }
}

/// `name` is always an index into `co_names`, and `depth` that of a value stack which is all in its registers.
#[derive(Clone, Copy, Debug)]
pub enum MicroOp {
    /// Does nothing: jumps may lead here.
    Label {
        place: Place,
    },
    Move {
        to: Register,
        from: Operand,
    },
    Swap {
        first: Register,
        second: Register,
    },
    /// Drops a temporary, or deletes a local.
    Clear {
        register: Register,
    },
    /// Raises `UnboundLocalError` unless the local has a value.
    CheckBound {
        local: Register,
    },

    LoadCell {
        to: Register,
        cell: Register,
    },
    StoreCell {
        cell: Register,
        value: Operand,
    },
    /// With `is_name` it stands for a `LOAD_NAME` in a module, whose error is worded differently.
    LoadGlobal {
        to: Register,
        name: u32,
        is_name: bool,
    },
    StoreGlobal {
        name: u32,
        value: Operand,
    },
    LoadName {
        to: Register,
        name: u32,
    },
    StoreName {
        name: u32,
        value: Operand,
    },

    Unary {
        to: Register,
        operator: UnaryOp,
        operand: Operand,
    },
    Not {
        to: Register,
        operand: Operand,
    },
    Binary {
        to: Register,
        operator: BinaryOp,
        is_in_place: bool,
        left: Operand,
        right: Operand,
    },
    Compare {
        to: Register,
        test: Test,
        left: Operand,
        right: Operand,
    },

    LoadAttribute {
        to: Register,
        object: Operand,
        name: u32,
    },
    /// An attribute that is only called. It leaves a function and its receiver in `to` and the register above, so that
    /// no bound method is made. For any other callable the first is unbound.
    LoadMethod {
        to: Register,
        object: Operand,
        name: u32,
    },
    StoreAttribute {
        object: Operand,
        name: u32,
        value: Operand,
    },
    LoadItem {
        to: Register,
        object: Operand,
        key: Operand,
    },
    StoreItem {
        object: Operand,
        key: Operand,
        value: Operand,
    },

    /// These two take `count` temporaries from `first` on.
    BuildTuple {
        to: Register,
        first: Register,
        count: u32,
    },
    BuildList {
        to: Register,
        first: Register,
        count: u32,
    },
    Append {
        list: Register,
        item: Operand,
    },
    AddMember {
        set: Register,
        member: Operand,
    },
    AddPair {
        dict: Register,
        key: Operand,
        value: Operand,
    },
    /// Up to [`MOST_ADDRESSED`] items go to the registers in `to`. More go on the stack, the last one to `to[0]`.
    Unpack {
        to: [Register; MOST_ADDRESSED],
        source: Operand,
        count: u32,
    },

    Jump {
        target: Target,
    },
    /// Jumps if the truth of the condition is `when`.
    BranchOnTruth {
        condition: Operand,
        when: bool,
        target: Target,
    },
    BranchOnCompare {
        test: Test,
        left: Operand,
        right: Operand,
        when: bool,
        target: Target,
    },
    GetIterator {
        to: Register,
        iterable: Operand,
    },
    /// At the iterator's end it drops that, and jumps to `exit`.
    NextItem {
        to: Register,
        iterator: Register,
        exit: Target,
    },

    Call(Call),
    /// In both, the first `live` registers may hold a value.
    Return {
        value: Operand,
        live: u32,
    },
    Yield {
        to: Option<Register>,
        value: Operand,
        live: u32,
        has_handlers: bool,
    },

    /// Replaces a context manager with its `__exit__`. `to` lies above that, and gets what `__enter__` gives.
    EnterWith {
        to: Register,
        manager: Register,
    },
    /// `next` is the offset to go on at if `__exit__` silences an exception, which leaves a lower stack.
    WithCleanup {
        depth: u32,
        next: u32,
    },
    EndFinally {
        depth: u32,
    },
    /// These three are for the ways out on which a `finally` clause may lie. The others are plain jumps.
    Break {
        depth: u32,
    },
    Continue {
        depth: u32,
        offset: u32,
    },
    ReturnThroughFinally {
        depth: u32,
    },
    Raise {
        first: Register,
        count: u32,
    },

    /// An instruction that is too rare or too slow to gain from a form of its own. It takes `count` temporaries from
    /// `first` on, as in a plain stack machine.
    OnStack {
        to: Option<Register>,
        op: Op,
        argument: u32,
        first: Register,
        count: u32,
    },
    /// Bytes that cannot be executed.
    Trap(Fault),
}

impl MicroOp {
    /// The register of its one result.
    pub fn result(mut self) -> Option<Register> {
        self.result_mut().copied()
    }

    pub(super) fn result_mut(&mut self) -> Option<&mut Register> {
        use MicroOp::*;
        match self {
            Move { to, .. } | LoadCell { to, .. } | LoadGlobal { to, .. } | LoadName { to, .. } => Some(to),
            Unary { to, .. } | Not { to, .. } | Binary { to, .. } | Compare { to, .. } => Some(to),
            LoadAttribute { to, .. } | LoadItem { to, .. } | BuildTuple { to, .. } | BuildList { to, .. } => Some(to),
            GetIterator { to, .. } | NextItem { to, .. } | EnterWith { to, .. } => Some(to),
            Call(self::Call { to, .. }) | Yield { to, .. } | OnStack { to, .. } => to.as_mut(),
            _ => None,
        }
    }

    /// Its operands, in the order of the handlers' `left`, `right` and third one.
    pub fn operands(self) -> [Option<Operand>; 3] {
        use MicroOp::*;
        let borrowed = |register| Some(Operand::Borrowed(register));
        match self {
            Move { from: only, .. } | Unary { operand: only, .. } | Not { operand: only, .. } => {
                [Some(only), None, None]
            }
            StoreGlobal { value: only, .. } | StoreName { value: only, .. } => [Some(only), None, None],
            LoadAttribute { object: only, .. } | LoadMethod { object: only, .. } => [Some(only), None, None],
            Unpack { source: only, .. } | GetIterator { iterable: only, .. } => [Some(only), None, None],
            BranchOnTruth { condition: only, .. } => [Some(only), None, None],
            Return { value: only, .. } | Yield { value: only, .. } => [Some(only), None, None],
            Binary { left, right, .. } | Compare { left, right, .. } => [Some(left), Some(right), None],
            BranchOnCompare { left, right, .. } => [Some(left), Some(right), None],
            StoreAttribute { object, value: right, .. } | LoadItem { object, key: right, .. } => {
                [Some(object), Some(right), None]
            }
            StoreItem { object, key, value } => [Some(object), Some(key), Some(value)],
            Clear { register } | CheckBound { local: register } | EnterWith { manager: register, .. } => {
                [borrowed(register), None, None]
            }
            LoadCell { cell: register, .. } | NextItem { iterator: register, .. } => [borrowed(register), None, None],
            StoreCell { cell: holder, value } | Append { list: holder, item: value } => {
                [borrowed(holder), Some(value), None]
            }
            AddMember { set, member } => [borrowed(set), Some(member), None],
            AddPair { dict, key, value } => [borrowed(dict), Some(key), Some(value)],
            Swap { first, second } => [borrowed(first), borrowed(second), None],
            _ => [None; 3],
        }
    }

    /// Where it may jump to.
    pub fn target(self) -> Option<Target> {
        use MicroOp::*;
        match self {
            Jump { target } | BranchOnTruth { target, .. } | BranchOnCompare { target, .. } => Some(target),
            NextItem { exit, .. } => Some(exit),
            _ => None,
        }
    }
}

/// The instruction that a micro-operation belongs to, with what an exception from it has to know.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Origin {
    pub offset: u32,
    pub blocks: Blocks,
    /// The depth of the stack without the instruction's operands, and the most that it has meanwhile.
    pub floor: u32,
    pub ceiling: u32,
    /// The instructions since fuel was last paid, up to this one.
    pub executed: i16,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub op: MicroOp,
    pub origin: Origin,
    /// Like `executed`, with the following instructions that it has taken over. A jump or an exit pays it.
    pub cost: i16,
}

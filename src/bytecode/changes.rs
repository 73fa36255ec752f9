//! Where a version gives an instruction another operand or control than its row of the table does.

use super::Op::{self, *};
use super::Version::{self, *};
use super::{Control, Operand};

impl Op {
    /// What the argument stands for in a version.
    pub const fn operand_in(self, version: Version) -> Operand {
        match (self, self.operand()) {
            // The oldest code objects have no table of locals.
            (_, Operand::Local) if !version.is_since(V1_3) => Operand::Number,
            (_, Operand::Call) if !version.counts_keywords_in_calls() => Operand::Number,
            (_, Operand::Cell) if version.has_merged_variables() => Operand::Local,
            (_, Operand::Absolute) if version.is_since(V3_11) => Operand::Relative,
            (MakeFunction, _) if version.is_since(V3_13) => Operand::None,
            (MakeFunction, _) if version.is_since(V3_6) => Operand::Choice,
            (Reraise, _) if version.is_since(V3_10) && !version.is_pypy() => Operand::Number,
            (GetAwaitable, _) if version.is_since(V3_11) => Operand::Number,
            (YieldValue, _) if version.is_since(V3_12) => Operand::Number,
            (CallFunctionEx, _) if version.is_since(V3_14) => Operand::None,
            // It names the loop's `END_SEND` for monitoring, and never goes there.
            (EndAsyncFor, _) if version.is_since(V3_14) => Operand::Backward,
            (GetIter, _) if version.is_since(V3_15) => Operand::Number,
            (_, operand) => operand,
        }
    }

    /// Where control goes next in a version.
    #[inline]
    pub const fn control_in(self, version: Version) -> Control {
        match self {
            // The instruction at the target does the dropping.
            ForIter | Send if version.is_since(V3_12) => Control::Branch(0),
            _ => self.control(),
        }
    }

    /// The flags that the argument holds below the index of a name, from the lowest bit up.
    #[inline]
    pub const fn name_flags(self, version: Version) -> &'static [&'static str] {
        match self {
            LoadGlobal if version.is_since(V3_11) => &["NULL"],
            LoadAttr if version.is_since(V3_12) => &["NULL|self"],
            LoadSuperAttr => &["NULL|self", "two_args"],
            ImportName if version.is_since(V3_15) => &["lazy", "eager"],
            _ => &[],
        }
    }

    /// Whether a version's interpreter no longer runs it, though it keeps its number and can be assembled.
    pub(crate) const fn is_retired_in(self, version: Version) -> bool {
        match self {
            UnaryCall | BinaryCall | RaiseException | BuildFunction | UnpackArg | UnpackVararg | LoadLocal
            | LoadGlobals | SetFuncArgs | ReserveFast => version.is_since(V1_3),
            AccessMode => version.is_since(V1_4),
            _ => false,
        }
    }

    /// Whether the variable that it names must be a cell or a free one.
    pub const fn needs_cell(self) -> bool {
        matches!(self.operand(), Operand::Cell) || matches!(self, MakeCell | LoadFromDictOrDeref)
    }

    /// Whether a conditional jump is taken when the value that it tests is true, or else when it is false.
    pub const fn jumps_if(self) -> Option<bool> {
        match self {
            PopJumpIfTrue | JumpIfTrueOrPop | JumpIfTrue | PopJumpForwardIfTrue | PopJumpBackwardIfTrue => Some(true),
            PopJumpIfFalse | JumpIfFalseOrPop | JumpIfFalse | PopJumpForwardIfFalse | PopJumpBackwardIfFalse => {
                Some(false)
            }
            _ => None,
        }
    }

    /// Whether a conditional jump is taken when the value that it tests is `None`, or else when it is not.
    pub const fn jumps_if_none(self) -> Option<bool> {
        match self {
            PopJumpIfNone | PopJumpForwardIfNone | PopJumpBackwardIfNone => Some(true),
            PopJumpIfNotNone | PopJumpForwardIfNotNone | PopJumpBackwardIfNotNone => Some(false),
            _ => None,
        }
    }

    /// The jump that does the same in the other direction, if the version has one.
    pub const fn reversed(self, version: Version) -> Option<Op> {
        Some(match self {
            JumpForward if version.is_since(V3_11) => JumpBackward,
            JumpForward => JumpAbsolute,
            JumpBackward | JumpBackwardNoInterrupt => JumpForward,
            PopJumpForwardIfFalse => PopJumpBackwardIfFalse,
            PopJumpForwardIfTrue => PopJumpBackwardIfTrue,
            PopJumpForwardIfNone => PopJumpBackwardIfNone,
            PopJumpForwardIfNotNone => PopJumpBackwardIfNotNone,
            PopJumpBackwardIfFalse => PopJumpForwardIfFalse,
            PopJumpBackwardIfTrue => PopJumpForwardIfTrue,
            PopJumpBackwardIfNone => PopJumpForwardIfNone,
            PopJumpBackwardIfNotNone => PopJumpForwardIfNotNone,
            _ => return None,
        })
    }
}

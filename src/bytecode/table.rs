//! The one table of instructions, which every tool reads.
//!
//! A row holds the variant, the mnemonic, the number in 2.7, the operand, `pops => pushes`, where control goes, and
//! the meaning. There `n` is the argument, and the values popped have the names that `pyasm opcodes` shows.
//! The numbers of other versions are in `opcodes`, as differences. A row gives the operand and the control that
//! the instruction first had, and `changes.rs` what later versions made of them.

use super::Version::{self, *};
use super::{Control, Effect, Operand};

macro_rules! instructions {
    (|$argument:ident, $version:ident, $since:ident| $(
        $variant:ident $name:literal [$($number:literal)?] $operand:ident, $pops:expr => $pushes:expr,
        $control:ident $(($extra:literal))?, $meaning:literal;
    )*) => {
        /// An instruction of any version, whatever number it has there.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(u16)]
        pub enum Op {
            $(#[doc = $meaning] $variant,)*
        }

        impl Op {
            /// Every instruction, in the order of the table.
            pub const ALL: &[Op] = &[$(Op::$variant),*];

            pub(super) const NUMBERS_IN_2_7: &[(Op, u8)] = &[$($((Op::$variant, $number),)?)*];

            /// The mnemonic, as Python's `dis` spells it.
            pub const fn name(self) -> &'static str {
                match self { $(Op::$variant => $name,)* }
            }

            /// What the argument stands for in 2.7, or else where the instruction first appears. See [`Op::operand_in`].
            #[inline]
            pub const fn operand(self) -> Operand {
                const OPERANDS: &[Operand] = &[$(Operand::$operand),*];
                OPERANDS[self as usize]
            }

            /// Where control goes next in 2.7, or else where the instruction first appears. See [`Op::control_in`].
            #[inline]
            pub const fn control(self) -> Control {
                const CONTROLS: &[Control] = &[$(Control::$control $(($extra))?),*];
                CONTROLS[self as usize]
            }

            /// What the instruction does, in one line.
            pub const fn meaning(self) -> &'static str {
                match self { $(Op::$variant => $meaning,)* }
            }

            /// The effect on the stack when control goes to the next instruction and no exception is under way.
            #[inline(always)]
            pub fn effect(self, argument: u32, $version: Version) -> Effect {
                let $argument = u64::from(argument);
                let $since = |first| u64::from($version.is_since(first));
                match self { $(Op::$variant => Effect { pops: $pops, pushes: $pushes },)* }
            }
        }
    };
}

/// The stack slots that a call's arguments take: one for each positional, two for each keyword.
fn arguments(counts: u64) -> u64 {
    (counts & 0xff) + 2 * (counts >> 8 & 0xff)
}

/// The same for a call in any version. From 3.6 the argument is a plain count.
fn call_slots(counts: u64, version: Version) -> u64 {
    if version.counts_keywords_in_calls() { arguments(counts) } else { counts }
}

/// The stack slots that a new function is made from: its code, and defaults, annotations, cells and a name.
fn function_parts(argument: u64, version: Version) -> u64 {
    let has_name = (V3_3..PyPy3_11).contains(&version);
    let extras = match version {
        _ if version >= V3_13 => 0,
        _ if version >= V3_6 => (argument & 0xf).count_ones().into(),
        _ if version >= V3_0 => arguments(argument) + (argument >> 16 & 0x7fff),
        _ => argument,
    };
    extras + 1 + u64::from(has_name)
}

/// The stack slots that stand for one exception: type, value and traceback, or a single object.
fn exception(version: Version) -> u64 {
    if version.is_pypy() || version >= V3_11 { 1 } else { 3 }
}

/// The stack slots that hold the exception which was being handled before. PyPy keeps it in the block.
fn saved_exception(version: Version) -> u64 {
    if version.is_pypy() { 0 } else { exception(version) }
}

/// The stack slots from a context manager's `__exit__` up to the exception that it is to be given.
fn exit_slots(version: Version) -> u64 {
    1 + u64::from(version >= V3_14) + u64::from(version >= V3_11) + saved_exception(version) + exception(version)
}

instructions! { |n, version, since|
    // The stack
    StopCode "STOP_CODE" [0] None, 0 => 0, Exit, "Marks the end of code for the compiler; running it is an error";
    PopTop "POP_TOP" [1] None, 1 => 0, Next, "Drops the top value";
    RotTwo "ROT_TWO" [2] None, 2 => 2, Next, "Swaps the top two values";
    RotThree "ROT_THREE" [3] None, 3 => 3, Next, "Moves the top value down to third place";
    DupTop "DUP_TOP" [4] None, 1 => 2, Next, "Copies the top value";
    RotFour "ROT_FOUR" [5] None, 4 => 4, Next, "Moves the top value down to fourth place";
    DupTopx "DUP_TOPX" [99] Number, n => 2 * n, Next, "Copies the top n values";
    DupTopTwo "DUP_TOP_TWO" [] None, 2 => 4, Next, "Copies the top two values";
    Nop "NOP" [9] None, 0 => 0, Next, "Does nothing";
    ExtendedArg "EXTENDED_ARG" [145] Number, 0 => 0, Next, "Gives the next instruction's argument its upper bits";

    // Operators
    UnaryPositive "UNARY_POSITIVE" [10] None, 1 => 1, Next, "Computes `+a`";
    UnaryNegative "UNARY_NEGATIVE" [11] None, 1 => 1, Next, "Computes `-a`";
    UnaryNot "UNARY_NOT" [12] None, 1 => 1, Next, "Computes `not a`";
    UnaryConvert "UNARY_CONVERT" [13] None, 1 => 1, Next, "Computes `repr(a)`";
    UnaryInvert "UNARY_INVERT" [15] None, 1 => 1, Next, "Computes `~a`";
    BinaryPower "BINARY_POWER" [19] None, 2 => 1, Next, "Computes `a ** b`";
    BinaryMultiply "BINARY_MULTIPLY" [20] None, 2 => 1, Next, "Computes `a * b`";
    BinaryDivide "BINARY_DIVIDE" [21] None, 2 => 1, Next, "Computes `a / b`, flooring for integers";
    BinaryModulo "BINARY_MODULO" [22] None, 2 => 1, Next, "Computes `a % b`";
    BinaryAdd "BINARY_ADD" [23] None, 2 => 1, Next, "Computes `a + b`";
    BinarySubtract "BINARY_SUBTRACT" [24] None, 2 => 1, Next, "Computes `a - b`";
    BinaryFloorDivide "BINARY_FLOOR_DIVIDE" [26] None, 2 => 1, Next, "Computes `a // b`";
    BinaryTrueDivide "BINARY_TRUE_DIVIDE" [27] None, 2 => 1, Next, "Computes `a / b`, without flooring";
    BinaryLshift "BINARY_LSHIFT" [62] None, 2 => 1, Next, "Computes `a << b`";
    BinaryRshift "BINARY_RSHIFT" [63] None, 2 => 1, Next, "Computes `a >> b`";
    BinaryAnd "BINARY_AND" [64] None, 2 => 1, Next, "Computes `a & b`";
    BinaryXor "BINARY_XOR" [65] None, 2 => 1, Next, "Computes `a ^ b`";
    BinaryOr "BINARY_OR" [66] None, 2 => 1, Next, "Computes `a | b`";
    BinaryMatrixMultiply "BINARY_MATRIX_MULTIPLY" [] None, 2 => 1, Next, "Computes `a @ b`";
    InplacePower "INPLACE_POWER" [67] None, 2 => 1, Next, "Computes `a **= b`";
    InplaceMultiply "INPLACE_MULTIPLY" [57] None, 2 => 1, Next, "Computes `a *= b`";
    InplaceDivide "INPLACE_DIVIDE" [58] None, 2 => 1, Next, "Computes `a /= b`, flooring for integers";
    InplaceModulo "INPLACE_MODULO" [59] None, 2 => 1, Next, "Computes `a %= b`";
    InplaceAdd "INPLACE_ADD" [55] None, 2 => 1, Next, "Computes `a += b`";
    InplaceSubtract "INPLACE_SUBTRACT" [56] None, 2 => 1, Next, "Computes `a -= b`";
    InplaceFloorDivide "INPLACE_FLOOR_DIVIDE" [28] None, 2 => 1, Next, "Computes `a //= b`";
    InplaceTrueDivide "INPLACE_TRUE_DIVIDE" [29] None, 2 => 1, Next, "Computes `a /= b`, without flooring";
    InplaceLshift "INPLACE_LSHIFT" [75] None, 2 => 1, Next, "Computes `a <<= b`";
    InplaceRshift "INPLACE_RSHIFT" [76] None, 2 => 1, Next, "Computes `a >>= b`";
    InplaceAnd "INPLACE_AND" [77] None, 2 => 1, Next, "Computes `a &= b`";
    InplaceXor "INPLACE_XOR" [78] None, 2 => 1, Next, "Computes `a ^= b`";
    InplaceOr "INPLACE_OR" [79] None, 2 => 1, Next, "Computes `a |= b`";
    InplaceMatrixMultiply "INPLACE_MATRIX_MULTIPLY" [] None, 2 => 1, Next, "Computes `a @= b`";
    CompareOp "COMPARE_OP" [107] Compare, 2 => 1, Next, "Compares `a` with `b`";

    // Items, slices and attributes
    BinarySubscr "BINARY_SUBSCR" [25] None, 2 => 1, Next, "Gets `container[key]`";
    StoreSubscr "STORE_SUBSCR" [60] None, 3 => 0, Next, "Sets `container[key] = value`";
    DeleteSubscr "DELETE_SUBSCR" [61] None, 2 => 0, Next, "Deletes `container[key]`";
    Slice0 "SLICE+0" [30] None, 1 => 1, Next, "Gets `sequence[:]`";
    Slice1 "SLICE+1" [31] None, 2 => 1, Next, "Gets `sequence[start:]`";
    Slice2 "SLICE+2" [32] None, 2 => 1, Next, "Gets `sequence[:stop]`";
    Slice3 "SLICE+3" [33] None, 3 => 1, Next, "Gets `sequence[start:stop]`";
    StoreSlice0 "STORE_SLICE+0" [40] None, 2 => 0, Next, "Sets `sequence[:] = items`";
    StoreSlice1 "STORE_SLICE+1" [41] None, 3 => 0, Next, "Sets `sequence[start:] = items`";
    StoreSlice2 "STORE_SLICE+2" [42] None, 3 => 0, Next, "Sets `sequence[:stop] = items`";
    StoreSlice3 "STORE_SLICE+3" [43] None, 4 => 0, Next, "Sets `sequence[start:stop] = items`";
    DeleteSlice0 "DELETE_SLICE+0" [50] None, 1 => 0, Next, "Deletes `sequence[:]`";
    DeleteSlice1 "DELETE_SLICE+1" [51] None, 2 => 0, Next, "Deletes `sequence[start:]`";
    DeleteSlice2 "DELETE_SLICE+2" [52] None, 2 => 0, Next, "Deletes `sequence[:stop]`";
    DeleteSlice3 "DELETE_SLICE+3" [53] None, 3 => 0, Next, "Deletes `sequence[start:stop]`";
    LoadAttr "LOAD_ATTR" [106] Name, 1 => 1 + since(V3_12) * (n & 1), Next, "Gets `object.name`";
    StoreAttr "STORE_ATTR" [95] Name, 2 => 0, Next, "Sets `object.name = value`";
    DeleteAttr "DELETE_ATTR" [96] Name, 1 => 0, Next, "Deletes `object.name`";

    // Constants and variables
    LoadConst "LOAD_CONST" [100] Const, 0 => 1, Next, "Pushes a constant";
    LoadName "LOAD_NAME" [101] Name, 0 => 1, Next, "Pushes a variable, looked up in the locals, the globals and the builtins";
    StoreName "STORE_NAME" [90] Name, 1 => 0, Next, "Stores into the locals' dictionary";
    DeleteName "DELETE_NAME" [91] Name, 0 => 0, Next, "Deletes from the locals' dictionary";
    LoadGlobal "LOAD_GLOBAL" [116] Name, 0 => 1 + since(V3_11) * (n & 1), Next, "Pushes a global or a builtin";
    StoreGlobal "STORE_GLOBAL" [97] Name, 1 => 0, Next, "Stores into a global";
    DeleteGlobal "DELETE_GLOBAL" [98] Name, 0 => 0, Next, "Deletes a global";
    LoadFast "LOAD_FAST" [124] Local, 0 => 1, Next, "Pushes a local variable";
    StoreFast "STORE_FAST" [125] Local, 1 => 0, Next, "Stores into a local variable";
    DeleteFast "DELETE_FAST" [126] Local, 0 => 0, Next, "Unbinds a local variable";
    LoadClosure "LOAD_CLOSURE" [135] Cell, 0 => 1, Next, "Pushes a cell itself, to make a closure with";
    LoadDeref "LOAD_DEREF" [136] Cell, 0 => 1, Next, "Pushes a cell's content";
    StoreDeref "STORE_DEREF" [137] Cell, 1 => 0, Next, "Stores into a cell";
    DeleteDeref "DELETE_DEREF" [] Cell, 0 => 0, Next, "Empties a cell";
    LoadClassderef "LOAD_CLASSDEREF" [] Cell, 0 => 1, Next, "Pushes a class body's own variable, or else a cell's content";
    LoadLocals "LOAD_LOCALS" [82] None, 0 => 1, Next, "Pushes the locals' dictionary";
    StoreLocals "STORE_LOCALS" [] None, 1 => 0, Next, "Replaces the locals' dictionary";

    // Containers
    BuildTuple "BUILD_TUPLE" [102] Number, n => 1, Next, "Makes a tuple of n values";
    BuildList "BUILD_LIST" [103] Number, n => 1, Next, "Makes a list of n values";
    BuildSet "BUILD_SET" [104] Number, n => 1, Next, "Makes a set of n values";
    BuildMap "BUILD_MAP" [105] Number, since(V3_5) * 2 * n => 1, Next, "Makes an empty dict with room for n items; from 3.5, a dict of n pairs";
    BuildSlice "BUILD_SLICE" [133] Number, 2 + u64::from(n == 3) => 1, Next, "Makes a slice object of 2 or 3 values";
    StoreMap "STORE_MAP" [54] None, 3 => 1, Next, "Sets `dict[key] = value` and keeps the dict";
    ListAppend "LIST_APPEND" [94] Number, n + 1 => n, Next, "Pops a value and appends it to the list n places down";
    SetAdd "SET_ADD" [146] Number, n + 1 => n, Next, "Pops a value and adds it to the set n places down";
    MapAdd "MAP_ADD" [147] Number, n + 2 => n, Next, "Pops a key, then a value, into the dict n places down";
    UnpackSequence "UNPACK_SEQUENCE" [92] Number, 1 => n, Next, "Unpacks n items, the first on top";
    UnpackEx "UNPACK_EX" [] Number, 1 => (n & 0xff) + 1 + (n >> 8), Next, "Unpacks items around a starred target";
    BuildListUnpack "BUILD_LIST_UNPACK" [] Number, n => 1, Next, "Joins n iterables into a list";
    BuildTupleUnpack "BUILD_TUPLE_UNPACK" [] Number, n => 1, Next, "Joins n iterables into a tuple";
    BuildSetUnpack "BUILD_SET_UNPACK" [] Number, n => 1, Next, "Joins n iterables into a set";
    BuildMapUnpack "BUILD_MAP_UNPACK" [] Number, n => 1, Next, "Joins n mappings into a dict";
    BuildMapUnpackWithCall "BUILD_MAP_UNPACK_WITH_CALL" [] Number, if version.counts_keywords_in_calls() { n & 0xff } else { n } => 1, Next, "Joins mappings into a call's keyword arguments";

    // Jumps and loops
    JumpForward "JUMP_FORWARD" [110] Relative, 0 => 0, Jump, "Jumps ahead";
    JumpAbsolute "JUMP_ABSOLUTE" [113] Absolute, 0 => 0, Jump, "Jumps anywhere";
    PopJumpIfFalse "POP_JUMP_IF_FALSE" [114] Absolute, 1 => 0, Branch(0), "Pops a value and jumps if it is false";
    PopJumpIfTrue "POP_JUMP_IF_TRUE" [115] Absolute, 1 => 0, Branch(0), "Pops a value and jumps if it is true";
    JumpIfFalseOrPop "JUMP_IF_FALSE_OR_POP" [111] Absolute, 1 => 0, Branch(1), "Jumps if the top value is false, and otherwise pops it";
    JumpIfTrueOrPop "JUMP_IF_TRUE_OR_POP" [112] Absolute, 1 => 0, Branch(1), "Jumps if the top value is true, and otherwise pops it";
    GetIter "GET_ITER" [68] None, 1 => 1 + since(V3_15), Next, "Computes `iter(iterable)`";
    ForIter "FOR_ITER" [93] Relative, 1 + since(V3_15) => 2 + since(V3_15), Branch(-2), "Pushes the iterator's next item, or pops the iterator and jumps";
    SetupLoop "SETUP_LOOP" [120] Relative, 0 => 0, Setup, "Opens a loop block that ends at the target";
    BreakLoop "BREAK_LOOP" [80] None, 0 => 0, Unwind, "Leaves the innermost loop block";
    ContinueLoop "CONTINUE_LOOP" [119] Absolute, 0 => 0, Unwind, "Leaves the blocks inside the innermost loop, then jumps";
    PopBlock "POP_BLOCK" [87] None, 0 => 0, Next, "Closes the innermost block";

    // Exceptions and context managers
    SetupExcept "SETUP_EXCEPT" [121] Relative, 0 => 0, Setup, "Opens a block whose exceptions go to the target";
    SetupFinally "SETUP_FINALLY" [122] Relative, 0 => 0, Setup, "Opens a block that runs the target however it is left";
    SetupWith "SETUP_WITH" [143] Relative, 1 => 2, Setup, "Pushes `manager.__exit__`, opens a finally block and pushes `manager.__enter__()`";
    WithCleanup "WITH_CLEANUP" [81] None, 2 => 1, Next, "Calls `__exit__` with the reason for leaving a with block";
    WithCleanupStart "WITH_CLEANUP_START" [] None, 2 => 3, Next, "Calls `__exit__` and pushes the exception and the result";
    WithCleanupFinish "WITH_CLEANUP_FINISH" [] None, 2 => 0, Next, "Silences the exception if `__exit__` gave a true result";
    EndFinally "END_FINALLY" [88] None, 1 => 0, Next, "Resumes the exception, return or loop exit that was under way, if any";
    PopExcept "POP_EXCEPT" [] None, since(V3_8) * saved_exception(version) => 0, Next, "Ends an except clause and restores the earlier exception";
    RaiseVarargs "RAISE_VARARGS" [130] Number, n => 0, Exit, "Raises an exception made of n values; with none, raises the last one again";

    // Functions, generators and classes
    CallFunction "CALL_FUNCTION" [131] Call, call_slots(n, version) + 1 => 1, Next, "Calls a function with the positional arguments and keyword pairs above it";
    CallFunctionVar "CALL_FUNCTION_VAR" [140] Call, arguments(n) + 2 => 1, Next, "Calls with `*args` on top";
    CallFunctionKw "CALL_FUNCTION_KW" [141] Call, call_slots(n, version) + 2 => 1, Next, "Calls with `**kwargs` on top; from 3.6, with a tuple of keyword names on top";
    CallFunctionVarKw "CALL_FUNCTION_VAR_KW" [142] Call, arguments(n) + 3 => 1, Next, "Calls with `*args` and `**kwargs` on top";
    MakeFunction "MAKE_FUNCTION" [132] Number, function_parts(n, version) => 1, Next, "Makes a function of n defaults and a code object";
    MakeClosure "MAKE_CLOSURE" [134] Number, function_parts(n, version) + since(V2_5) => 1, Next, "Makes a function of n defaults, a tuple of cells and a code object";
    ReturnValue "RETURN_VALUE" [83] None, 1 => 0, Exit, "Returns the top value";
    YieldValue "YIELD_VALUE" [86] None, 1 => since(V2_5), Next, "Yields the top value, and pushes what is sent in";
    YieldFrom "YIELD_FROM" [] None, 2 => 1, Next, "Yields all that the iterator yields, and pushes its result";
    GetYieldFromIter "GET_YIELD_FROM_ITER" [] None, 1 => 1, Next, "Computes `iter(iterable)`, unless `iterable` is a generator or a coroutine";
    BuildClass "BUILD_CLASS" [89] None, 3 => 1, Next, "Makes a class of a name, a tuple of bases and a dict";
    LoadBuildClass "LOAD_BUILD_CLASS" [] None, 0 => 1, Next, "Pushes the builtin `__build_class__`";

    // Coroutines
    GetAwaitable "GET_AWAITABLE" [] None, 1 => 1, Next, "Gets the iterator that `await awaitable` runs";
    GetAiter "GET_AITER" [] None, 1 => 1, Next, "Calls `iterable.__aiter__()`";
    GetAnext "GET_ANEXT" [] None, 1 => 2, Next, "Pushes the awaitable `iterator.__anext__()`";
    BeforeAsyncWith "BEFORE_ASYNC_WITH" [] None, 1 => 2, Next, "Pushes `manager.__aexit__` and `manager.__aenter__()`";
    SetupAsyncWith "SETUP_ASYNC_WITH" [] Relative, 1 => 1, Setup, "Opens a finally block under the top value";

    // Statements
    ImportName "IMPORT_NAME" [108] Name, since(V2_0) + since(V2_5) => 1, Next, "Imports a module, given a level and a from-list";
    ImportFrom "IMPORT_FROM" [109] Name, 1 => 1 + since(V2_0), Next, "Pushes a name from the module on top";
    ImportStar "IMPORT_STAR" [84] None, 1 => 0, Next, "Copies a module's public names into the locals";
    ExecStmt "EXEC_STMT" [85] None, 3 => 0, Next, "Runs `exec code in globals, locals`";
    PrintExpr "PRINT_EXPR" [70] None, 1 => 0, Next, "Shows a value as the interactive prompt does";
    PrintItem "PRINT_ITEM" [71] None, 1 => 0, Next, "Prints a value";
    PrintNewline "PRINT_NEWLINE" [72] None, 0 => 0, Next, "Ends the printed line";
    PrintItemTo "PRINT_ITEM_TO" [73] None, 2 => 0, Next, "Prints `value` to the file";
    PrintNewlineTo "PRINT_NEWLINE_TO" [74] None, 1 => 0, Next, "Ends the printed line of the file";

    // PyPy
    LookupMethod "LOOKUP_METHOD" [] Name, 1 => 2, Next, "Pushes the method `object.name` and its receiver";
    CallMethod "CALL_METHOD" [] Call, call_slots(n, version) + 2 => 1, Next, "Calls what `LOOKUP_METHOD` or `LOAD_METHOD` pushed";
    BuildListFromArg "BUILD_LIST_FROM_ARG" [] Number, 1 => 2, Next, "Puts an empty list, sized for the iterable, under it";
    JumpIfNotDebug "JUMP_IF_NOT_DEBUG" [] Relative, 0 => 0, Branch(0), "Jumps if assertions are off";

    // Gone before 2.7
    JumpIfFalse "JUMP_IF_FALSE" [] Relative, 1 => 1, Branch(0), "Jumps if the top value is false, and keeps it";
    JumpIfTrue "JUMP_IF_TRUE" [] Relative, 1 => 1, Branch(0), "Jumps if the top value is true, and keeps it";
    OldListAppend "LIST_APPEND" [] None, 2 => 0, Next, "Appends `item` to the list";
    OldSetAdd "SET_ADD" [] None, 2 => 0, Next, "Adds `item` to the set";
    ForLoop "FOR_LOOP" [] Relative, 2 => 3, Branch(-3), "Pushes `sequence[index]` and counts `index` up, or pops both and jumps";
    SetLineno "SET_LINENO" [] Number, 0 => 0, Next, "Sets the current line";
    UnpackTuple "UNPACK_TUPLE" [] Number, 1 => n, Next, "Unpacks a tuple of n items";
    UnpackList "UNPACK_LIST" [] Number, 1 => n, Next, "Unpacks a list of n items";
    UnpackArg "UNPACK_ARG" [] Number, 1 => n, Next, "Unpacks n arguments";
    UnpackVararg "UNPACK_VARARG" [] Number, 1 => n + 1, Next, "Unpacks n arguments and a tuple of the rest";
    UnaryCall "UNARY_CALL" [] None, 1 => 1, Next, "Calls `function` with no arguments";
    BinaryCall "BINARY_CALL" [] None, 2 => 1, Next, "Calls `function` with the arguments";
    RaiseException "RAISE_EXCEPTION" [] None, 2 => 0, Exit, "Raises `exception` with the value";
    BuildFunction "BUILD_FUNCTION" [] None, 1 => 1, Next, "Makes a function of a code object";
    SetFuncArgs "SET_FUNC_ARGS" [] Number, 2 => 1, Next, "Gives the function its n parameters and the defaults";
    ReserveFast "RESERVE_FAST" [] Const, 0 => 0, Next, "Makes room for the local variables that a constant lists";
    LoadLocal "LOAD_LOCAL" [] Name, 0 => 1, Next, "Pushes a variable from the locals' dictionary";
    LoadGlobals "LOAD_GLOBALS" [] None, 0 => 1, Next, "Pushes the globals' dictionary";
    AccessMode "ACCESS_MODE" [] Name, 1 => 0, Next, "Gives a variable an access mode";

    // From 3.6: the stack
    RotN "ROT_N" [] Number, n => n, Next, "Moves the top value down to place n";
    Copy "COPY" [] Number, n => n + 1, Next, "Pushes a copy of the value at place n, the top being 1";
    Swap "SWAP" [] Number, n => n, Next, "Swaps the top value with the one at place n";
    PushNull "PUSH_NULL" [] None, 0 => 1, Next, "Pushes the NULL that a call has in place of `self`";
    Resume "RESUME" [] Number, 0 => 0, Next, "Marks where a frame starts, or goes on after a yield";
    NotTaken "NOT_TAKEN" [] None, 0 => 0, Next, "Marks the path on which a branch is not taken, for monitoring";

    // From 3.6: operators and strings
    BinaryOp "BINARY_OP" [] Choice, 2 => 1, Next, "Applies an operator to `a` and `b`";
    IsOp "IS_OP" [] Choice, 2 => 1, Next, "Computes `a is b` or `a is not b`";
    ContainsOp "CONTAINS_OP" [] Choice, 2 => 1, Next, "Computes `a in b` or `a not in b`";
    ToBool "TO_BOOL" [] None, 1 => 1, Next, "Computes `bool(a)`";
    BinarySlice "BINARY_SLICE" [] None, 3 => 1, Next, "Gets `sequence[start:stop]`";
    StoreSlice "STORE_SLICE" [] None, 4 => 0, Next, "Sets `sequence[start:stop] = items`";
    CallIntrinsic1 "CALL_INTRINSIC_1" [] Choice, 1 => 1, Next, "Calls a function of the interpreter with `a`";
    CallIntrinsic2 "CALL_INTRINSIC_2" [] Choice, 2 => 1, Next, "Calls a function of the interpreter with `a` and `b`";
    FormatValue "FORMAT_VALUE" [] Choice, 1 + (n >> 2 & 1) => 1, Next, "Converts and formats a field of an f-string";
    ConvertValue "CONVERT_VALUE" [] Choice, 1 => 1, Next, "Computes `str(a)`, `repr(a)` or `ascii(a)`";
    FormatSimple "FORMAT_SIMPLE" [] None, 1 => 1, Next, "Computes `format(a)`";
    FormatWithSpec "FORMAT_WITH_SPEC" [] None, 2 => 1, Next, "Computes `format(value, format)`";
    BuildString "BUILD_STRING" [] Number, n => 1, Next, "Joins n strings";
    BuildInterpolation "BUILD_INTERPOLATION" [] Number, 2 + (n & 1) => 1, Next, "Makes a field of a t-string of a value, its text and perhaps a format";
    BuildTemplate "BUILD_TEMPLATE" [] None, 2 => 1, Next, "Makes a template of the strings and the fields";

    // From 3.6: constants and variables
    LoadSmallInt "LOAD_SMALL_INT" [] Number, 0 => 1, Next, "Pushes the integer n, from 0 to 255";
    LoadCommonConstant "LOAD_COMMON_CONSTANT" [] Choice, 0 => 1, Next, "Pushes a value that the interpreter has at hand";
    LoadAssertionError "LOAD_ASSERTION_ERROR" [] None, 0 => 1, Next, "Pushes `AssertionError`";
    LoadFastCheck "LOAD_FAST_CHECK" [] Local, 0 => 1, Next, "Pushes a local variable that may be unbound";
    LoadFastBorrow "LOAD_FAST_BORROW" [] Local, 0 => 1, Next, "Pushes a local variable without counting the reference";
    LoadFastAndClear "LOAD_FAST_AND_CLEAR" [] Local, 0 => 1, Next, "Pushes a local variable, bound or not, and unbinds it";
    LoadFastLoadFast "LOAD_FAST_LOAD_FAST" [] LocalPair, 0 => 2, Next, "Pushes two local variables";
    LoadFastBorrowLoadFastBorrow "LOAD_FAST_BORROW_LOAD_FAST_BORROW" [] LocalPair, 0 => 2, Next, "Pushes two local variables without counting the references";
    StoreFastLoadFast "STORE_FAST_LOAD_FAST" [] LocalPair, 1 => 1, Next, "Stores into one local variable, then pushes another";
    StoreFastStoreFast "STORE_FAST_STORE_FAST" [] LocalPair, 2 => 0, Next, "Stores `b` into one local variable, then `a` into another";
    MakeCell "MAKE_CELL" [] Local, 0 => 0, Next, "Puts a variable into a new cell";
    CopyFreeVars "COPY_FREE_VARS" [] Number, 0 => 0, Next, "Copies the n cells of the closure into the frame";
    LoadFromDictOrDeref "LOAD_FROM_DICT_OR_DEREF" [] Local, 1 => 1, Next, "Gets a variable from the mapping, or else from a cell";
    LoadFromDictOrGlobals "LOAD_FROM_DICT_OR_GLOBALS" [] Name, 1 => 1, Next, "Gets a variable from the mapping, the globals or the builtins";
    LoadSuperAttr "LOAD_SUPER_ATTR" [] Name, 3 => 1 + (n & 1), Next, "Gets `super(class, self).name`";
    SetupAnnotations "SETUP_ANNOTATIONS" [] None, 0 => 0, Next, "Makes `__annotations__` if it is missing";
    StoreAnnotation "STORE_ANNOTATION" [] Name, 1 => 0, Next, "Sets `__annotations__[name] = annotation`";

    // From 3.6: containers and patterns
    BuildConstKeyMap "BUILD_CONST_KEY_MAP" [] Number, n + 1 => 1, Next, "Makes a dict of n values and a tuple of their keys";
    BuildTupleUnpackWithCall "BUILD_TUPLE_UNPACK_WITH_CALL" [] Number, n => 1, Next, "Joins n iterables into a call's positional arguments";
    ListExtend "LIST_EXTEND" [] Number, n + 1 => n, Next, "Pops an iterable and extends the list n places down";
    SetUpdate "SET_UPDATE" [] Number, n + 1 => n, Next, "Pops an iterable and updates the set n places down";
    DictUpdate "DICT_UPDATE" [] Number, n + 1 => n, Next, "Pops a mapping and updates the dict n places down";
    DictMerge "DICT_MERGE" [] Number, n + 1 => n, Next, "Pops a mapping into the keyword arguments n places down, refusing a repeated key";
    ListToTuple "LIST_TO_TUPLE" [] None, 1 => 1, Next, "Computes `tuple(list)`";
    GetLen "GET_LEN" [] None, 1 => 2, Next, "Pushes `len(subject)`";
    MatchMapping "MATCH_MAPPING" [] None, 1 => 2, Next, "Pushes whether `subject` is a mapping";
    MatchSequence "MATCH_SEQUENCE" [] None, 1 => 2, Next, "Pushes whether `subject` is a sequence";
    MatchKeys "MATCH_KEYS" [] None, 2 => 4 - since(V3_11), Next, "Pushes the values that the mapping has for the keys, or None";
    MatchClass "MATCH_CLASS" [] Number, 3 => 2 - since(V3_11), Next, "Matches `subject` against the class, with n positional patterns and the names";
    CopyDictWithoutKeys "COPY_DICT_WITHOUT_KEYS" [] None, 2 => 2, Next, "Replaces the keys with a copy of the mapping that lacks them";

    // From 3.6: jumps and loops
    JumpBackward "JUMP_BACKWARD" [] Backward, 0 => 0, Jump, "Jumps back";
    JumpBackwardNoInterrupt "JUMP_BACKWARD_NO_INTERRUPT" [] Backward, 0 => 0, Jump, "Jumps back without checking for signals";
    PopJumpIfNone "POP_JUMP_IF_NONE" [] Relative, 1 => 0, Branch(0), "Pops a value and jumps if it is None";
    PopJumpIfNotNone "POP_JUMP_IF_NOT_NONE" [] Relative, 1 => 0, Branch(0), "Pops a value and jumps unless it is None";
    PopJumpForwardIfFalse "POP_JUMP_FORWARD_IF_FALSE" [] Relative, 1 => 0, Branch(0), "Pops a value and jumps ahead if it is false";
    PopJumpForwardIfTrue "POP_JUMP_FORWARD_IF_TRUE" [] Relative, 1 => 0, Branch(0), "Pops a value and jumps ahead if it is true";
    PopJumpForwardIfNone "POP_JUMP_FORWARD_IF_NONE" [] Relative, 1 => 0, Branch(0), "Pops a value and jumps ahead if it is None";
    PopJumpForwardIfNotNone "POP_JUMP_FORWARD_IF_NOT_NONE" [] Relative, 1 => 0, Branch(0), "Pops a value and jumps ahead unless it is None";
    PopJumpBackwardIfFalse "POP_JUMP_BACKWARD_IF_FALSE" [] Backward, 1 => 0, Branch(0), "Pops a value and jumps back if it is false";
    PopJumpBackwardIfTrue "POP_JUMP_BACKWARD_IF_TRUE" [] Backward, 1 => 0, Branch(0), "Pops a value and jumps back if it is true";
    PopJumpBackwardIfNone "POP_JUMP_BACKWARD_IF_NONE" [] Backward, 1 => 0, Branch(0), "Pops a value and jumps back if it is None";
    PopJumpBackwardIfNotNone "POP_JUMP_BACKWARD_IF_NOT_NONE" [] Backward, 1 => 0, Branch(0), "Pops a value and jumps back unless it is None";
    EndFor "END_FOR" [] None, 2 - since(V3_13) => 0, Next, "Stands at the target of `FOR_ITER`, and drops what the ended loop left";
    PopIter "POP_ITER" [] None, 1 + since(V3_15) => 0, Next, "Drops a loop's iterator";

    // From 3.6: exceptions and context managers
    BeginFinally "BEGIN_FINALLY" [] None, 0 => 1, Next, "Pushes the NULL that tells a finally clause that nothing is under way";
    CallFinally "CALL_FINALLY" [] Relative, 0 => 0, Branch(1), "Runs the finally clause at the target, then goes on";
    PopFinally "POP_FINALLY" [] Number, 1 + n.min(1) => n.min(1), Next, "Drops the reason for running a finally clause; with 1, from under the top value";
    JumpIfNotExcMatch "JUMP_IF_NOT_EXC_MATCH" [] Absolute, 2 => 0, Branch(0), "Jumps unless the exception matches the class";
    Reraise "RERAISE" [] None, exception(version) => 0, Exit, "Raises the exception on top again";
    PushExcInfo "PUSH_EXC_INFO" [] None, 1 => 2, Next, "Starts handling the exception, and saves the earlier one under it";
    CheckExcMatch "CHECK_EXC_MATCH" [] None, 2 => 2, Next, "Replaces the class with whether the exception matches it";
    CheckEgMatch "CHECK_EG_MATCH" [] None, 2 => 2, Next, "Splits the exception group by the class, into the rest and the match";
    PrepReraiseStar "PREP_RERAISE_STAR" [] None, 2 => 1, Next, "Joins what `except*` clauses raised into one exception, or None";
    BeforeWith "BEFORE_WITH" [] None, 1 => 2, Next, "Pushes `manager.__exit__` and `manager.__enter__()`";
    LoadSpecial "LOAD_SPECIAL" [] Choice, 1 => 2, Next, "Pushes a special method of `manager`, and its receiver";
    WithExceptStart "WITH_EXCEPT_START" [] None, exit_slots(version) => exit_slots(version) + u64::from(!version.is_pypy()), Next, "Calls `__exit__` with the exception on top, and pushes the result";

    // From 3.6: calls and functions
    LoadMethod "LOAD_METHOD" [] Name, 1 => 2, Next, "Pushes the method `object.name` and its receiver";
    CallFunctionEx "CALL_FUNCTION_EX" [] Number, 2 + since(V3_11) + (since(V3_14) | n & 1) => 1, Next, "Calls with a tuple of arguments, and perhaps a dict of keyword arguments";
    Precall "PRECALL" [] Number, n + 2 => n + 2, Next, "Stands ahead of `CALL`, with the same count";
    Call "CALL" [] Number, n + 2 => 1, Next, "Calls with n arguments. Under them lie the function, and `self` or NULL";
    CallKw "CALL_KW" [] Number, n + 3 => 1, Next, "Calls with n arguments, and a tuple on top that names the last arguments";
    KwNames "KW_NAMES" [] Const, 0 => 0, Next, "Names the last arguments of the next `CALL`";
    SetFunctionAttribute "SET_FUNCTION_ATTRIBUTE" [] Choice, 2 => 1, Next, "Gives the function its defaults, annotations or closure";
    ReturnConst "RETURN_CONST" [] Const, 0 => 0, Exit, "Returns a constant";

    // From 3.6: generators and coroutines
    GenStart "GEN_START" [] Number, 1 => 0, Next, "Drops the None that starts a generator";
    ReturnGenerator "RETURN_GENERATOR" [] None, 0 => 1, Next, "Returns the frame as a generator, and pushes the None that starts it";
    Send "SEND" [] Relative, 2 + since(V3_15) => 2 + since(V3_15), Branch(-1), "Sends the top value into an iterator, and jumps if that has ended";
    EndSend "END_SEND" [] None, 2 + since(V3_15) => 1, Next, "Drops an ended iterator from under its result";
    CleanupThrow "CLEANUP_THROW" [] None, 3 + since(V3_15) => 2 + since(V3_15), Next, "Turns a thrown `StopIteration` into a result, and raises all else again";
    AsyncGenWrap "ASYNC_GEN_WRAP" [] None, 1 => 1, Next, "Marks `value` as yielded by an asynchronous generator";
    EndAsyncFor "END_ASYNC_FOR" [] None, if version >= V3_11 { 2 } else { 1 + saved_exception(version) + 3 } => 0, Next, "Ends an `async for` on `StopAsyncIteration`, and raises all else again";

    // PyPy 3
    CallMethodKw "CALL_METHOD_KW" [] Number, n + 3 => 1, Next, "Calls a method, with a tuple on top that names the last arguments";
    LoadRevdbVar "LOAD_REVDB_VAR" [] Number, 0 => 1, Next, "Pushes a variable of the reverse debugger";

    // What only the interpreter itself may use
    Cache "CACHE" [] None, 0 => 0, Exit, "Is room for the instruction before it to keep notes in; running it is an error";
    Reserved "RESERVED" [] None, 0 => 0, Exit, "Keeps a number free; running it is an error";
    InterpreterExit "INTERPRETER_EXIT" [] None, 0 => 0, Exit, "Returns from the interpreter to C; no file may hold it";
    ExitInitCheck "EXIT_INIT_CHECK" [] None, 1 => 0, Next, "Checks that `__init__` returned None";
    EnterExecutor "ENTER_EXECUTOR" [] Number, 0 => 0, Exit, "Enters code that the JIT made; no file may hold it";
    TraceRecord "TRACE_RECORD" [] Number, 0 => 0, Exit, "Records a trace for the JIT; no file may hold it";
}

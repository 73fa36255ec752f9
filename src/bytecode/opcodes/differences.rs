//! Which number each instruction has in each version, written as differences from a neighbouring version.

use crate::{Op, Version};

pub(super) struct Difference {
    pub version: Version,
    pub neighbour: Version,
    pub dropped: &'static [Op],
    /// Each with its number and its count of cache entries.
    pub added: &'static [(Op, u8, u8)],
}

/// Each row is `version = neighbour - [instructions dropped] + [instructions added or moved]`.
macro_rules! differences {
    ($(
        $version:ident = $neighbour:ident - [$($dropped:ident)*]
        + [$($added:ident $number:literal $(caches $caches:literal)?),* $(,)?];
    )*) => {
        &[$(Difference {
            version: crate::Version::$version,
            neighbour: crate::Version::$neighbour,
            dropped: &[$(crate::Op::$dropped),*],
            added: &[$((crate::Op::$added, $number, 0 $(+ $caches)?)),*],
        }),*]
    };
}
pub(super) use differences;

pub(super) const UP_TO_3_5: &[Difference] = differences! {
    PyPy2_7 = V2_7 - [] + [LookupMethod 201, CallMethod 202, BuildListFromArg 203, JumpIfNotDebug 204];

    V2_6 = V2_7 - [ListAppend SetAdd MapAdd BuildSet SetupWith PopJumpIfFalse PopJumpIfTrue JumpIfFalseOrPop
                   JumpIfTrueOrPop]
                + [OldListAppend 18, BuildMap 104, LoadAttr 105, CompareOp 106, ImportName 107, ImportFrom 108,
                   JumpIfFalse 111, JumpIfTrue 112, ExtendedArg 143];
    V2_5 = V2_6 - [StoreMap] + [];
    V2_4 = V2_5 - [WithCleanup] + [];
    V2_3 = V2_4 - [Nop OldListAppend] + [];
    V2_2 = V2_3 - [] + [ForLoop 114, SetLineno 127];
    V2_1 = V2_2 - [BinaryFloorDivide BinaryTrueDivide InplaceFloorDivide InplaceTrueDivide GetIter ForIter YieldValue]
                + [];
    V2_0 = V2_1 - [ContinueLoop MakeClosure LoadClosure LoadDeref StoreDeref] + [];
    V1_6 = V2_0 - [RotFour DupTopx InplaceAdd InplaceSubtract InplaceMultiply InplaceDivide InplaceModulo InplacePower
                   InplaceLshift InplaceRshift InplaceAnd InplaceXor InplaceOr PrintItemTo PrintNewlineTo ImportStar
                   UnpackSequence ExtendedArg]
                + [UnpackTuple 92, UnpackList 93];
    V1_5 = V1_6 - [CallFunctionVar CallFunctionKw CallFunctionVarKw] + [];
    // 1.3 and 1.4 have retired these, but stored `.pyasm` texts may name them. See `Op::is_retired_in`.
    V1_4 = V1_5 - [] + [UnaryCall 14, BinaryCall 26, RaiseException 81, BuildFunction 86, UnpackArg 94,
                        UnpackVararg 99, AccessMode 109, LoadLocal 115, SetFuncArgs 117, ReserveFast 123];
    V1_3 = V1_4 - [BinaryPower BuildSlice] + [LoadGlobals 84];
    V1_2 = V1_3 - [RaiseVarargs CallFunction MakeFunction] + [];
    V1_1 = V1_2 - [] + [];
    V1_0 = V1_1 - [] + [];

    V3_0 = V2_6 - [UnaryConvert BinaryDivide InplaceDivide Slice0 Slice1 Slice2 Slice3 StoreSlice0 StoreSlice1
                   StoreSlice2 StoreSlice3 DeleteSlice0 DeleteSlice1 DeleteSlice2 DeleteSlice3 PrintItem PrintNewline
                   PrintItemTo PrintNewlineTo LoadLocals ExecStmt BuildClass]
                + [OldSetAdd 17, StoreLocals 69, LoadBuildClass 71, PopExcept 89, UnpackEx 94, BuildSet 104,
                   BuildMap 105, LoadAttr 106, CompareOp 107, ImportName 108, ImportFrom 109];
    V3_1 = V3_0 - [OldSetAdd OldListAppend JumpIfFalse JumpIfTrue]
                + [JumpIfFalseOrPop 111, JumpIfTrueOrPop 112, PopJumpIfFalse 114, PopJumpIfTrue 115, ListAppend 145,
                   SetAdd 146, MapAdd 147];
    V3_2 = V3_1 - [RotFour DupTopx] + [DupTopTwo 5, DeleteDeref 138, SetupWith 143, ExtendedArg 144];
    V3_3 = V3_2 - [StopCode] + [YieldFrom 72];
    V3_4 = V3_3 - [StoreLocals] + [LoadClassderef 148];
    V3_5 = V3_4 - [StoreMap WithCleanup]
                + [BinaryMatrixMultiply 16, InplaceMatrixMultiply 17, GetAiter 50, GetAnext 51, BeforeAsyncWith 52,
                   GetYieldFromIter 69, GetAwaitable 73, WithCleanupStart 81, WithCleanupFinish 82,
                   BuildListUnpack 149, BuildMapUnpack 150, BuildMapUnpackWithCall 151, BuildTupleUnpack 152,
                   BuildSetUnpack 153, SetupAsyncWith 154];
};

/// The releases of PyPy 3 for which no interpreter is at hand to ask.
pub(super) const OTHER_PYPYS: &[Difference] = differences! {
    PyPy3_2 = V3_2 - [] + [LookupMethod 201, CallMethod 202, BuildListFromArg 203, JumpIfNotDebug 204];
    PyPy3_3 = V3_3 - [] + [LookupMethod 201, CallMethod 202, BuildListFromArg 203, JumpIfNotDebug 204];
    PyPy3_10 = V3_10 - [GenStart]
                     + [SetupExcept 120, ListExtend 164, SetUpdate 165, DictMerge 166, DictUpdate 167,
                        BuildListFromArg 203, CallMethodKw 204, LoadRevdbVar 205];
    PyPy3_11 = PyPy3_10 - [] + [CheckEgMatch 37, PrepReraiseStar 88];
};

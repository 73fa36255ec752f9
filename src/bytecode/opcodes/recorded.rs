//! The numbers and cache sizes that real interpreters report. `tests/oracle/opcode_numbers.py` writes this file.

use super::differences::{Difference, differences};

pub(super) const RECORDED: &[Difference] = differences! {
    PyPy3_5 = V3_5
        - []
        + [FormatValue 155, BuildString 157, LookupMethod 201, CallMethod 202, BuildListFromArg 203,
           JumpIfNotDebug 204, LoadRevdbVar 205,];
    V3_6 = V3_5
        - [CallFunctionVar CallFunctionVarKw MakeClosure]
        + [SetupAnnotations 85, StoreAnnotation 127, CallFunctionEx 142, FormatValue 155, BuildConstKeyMap 156,
           BuildString 157, BuildTupleUnpackWithCall 158,];
    V3_7 = V3_6
        - [StoreAnnotation]
        + [LoadMethod 160, CallMethod 161,];
    V3_8 = V3_7
        - [BreakLoop ContinueLoop SetupExcept SetupLoop]
        + [RotFour 6, BeginFinally 53, EndAsyncFor 54, CallFinally 162, PopFinally 163,];
    V3_9 = V3_8
        - [BeginFinally BuildListUnpack BuildMapUnpack BuildMapUnpackWithCall BuildSetUnpack BuildTupleUnpack
           BuildTupleUnpackWithCall CallFinally EndFinally PopFinally WithCleanupFinish WithCleanupStart]
        + [Reraise 48, WithExceptStart 49, LoadAssertionError 74, ListToTuple 82, IsOp 117, ContainsOp 118,
           JumpIfNotExcMatch 121, ListExtend 162, SetUpdate 163, DictMerge 164, DictUpdate 165,];
    V3_10 = V3_9
        - []
        + [GetLen 30, MatchMapping 31, MatchSequence 32, MatchKeys 33, CopyDictWithoutKeys 34, RotN 99, Reraise 119,
           GenStart 129, MatchClass 152,];
    V3_11 = V3_10
        - [BinaryAdd BinaryAnd BinaryFloorDivide BinaryLshift BinaryMatrixMultiply BinaryModulo BinaryMultiply
           BinaryOr BinaryPower BinaryRshift BinarySubtract BinaryTrueDivide BinaryXor CallFunction CallFunctionKw
           CallMethod CopyDictWithoutKeys DupTop DupTopTwo GenStart InplaceAdd InplaceAnd InplaceFloorDivide
           InplaceLshift InplaceMatrixMultiply InplaceModulo InplaceMultiply InplaceOr InplacePower InplaceRshift
           InplaceSubtract InplaceTrueDivide InplaceXor JumpAbsolute JumpIfNotExcMatch PopBlock PopJumpIfFalse
           PopJumpIfTrue RotFour RotN RotThree RotTwo SetupAsyncWith SetupFinally SetupWith YieldFrom]
        + [Cache 0, PushNull 2, BinarySubscr 25 caches 4, PushExcInfo 35, CheckExcMatch 36, CheckEgMatch 37,
           BeforeWith 53, StoreSubscr 60 caches 1, ReturnGenerator 75, AsyncGenWrap 87, PrepReraiseStar 88,
           UnpackSequence 92 caches 1, StoreAttr 95 caches 4, Swap 99, LoadAttr 106 caches 4,
           CompareOp 107 caches 2, PopJumpForwardIfFalse 114, PopJumpForwardIfTrue 115, LoadGlobal 116 caches 5,
           Copy 120, BinaryOp 122 caches 1, Send 123, PopJumpForwardIfNotNone 128, PopJumpForwardIfNone 129,
           GetAwaitable 131, JumpBackwardNoInterrupt 134, MakeCell 135, LoadClosure 136, LoadDeref 137,
           StoreDeref 138, DeleteDeref 139, JumpBackward 140, CopyFreeVars 149, Resume 151,
           LoadMethod 160 caches 10, Precall 166 caches 1, Call 171 caches 4, KwNames 172,
           PopJumpBackwardIfNotNone 173, PopJumpBackwardIfNone 174, PopJumpBackwardIfFalse 175,
           PopJumpBackwardIfTrue 176,];
    V3_12 = V3_11
        - [AsyncGenWrap ImportStar JumpIfFalseOrPop JumpIfTrueOrPop ListToTuple LoadClassderef LoadMethod
           PopJumpBackwardIfFalse PopJumpBackwardIfNone PopJumpBackwardIfNotNone PopJumpBackwardIfTrue
           PopJumpForwardIfFalse PopJumpForwardIfNone PopJumpForwardIfNotNone PopJumpForwardIfTrue Precall
           PrepReraiseStar PrintExpr UnaryPositive]
        + [InterpreterExit 3, EndFor 4, EndSend 5, Reserved 17, BinarySubscr 25 caches 1, BinarySlice 26,
           StoreSlice 27, CleanupThrow 55, LoadLocals 87, ForIter 93 caches 1, LoadAttr 106 caches 9,
           CompareOp 107 caches 1, PopJumpIfFalse 114, PopJumpIfTrue 115, LoadGlobal 116 caches 4, ReturnConst 121,
           Send 123 caches 1, LoadFastCheck 127, PopJumpIfNotNone 128, PopJumpIfNone 129,
           LoadSuperAttr 141 caches 1, LoadFastAndClear 143, YieldValue 150, Call 171 caches 3, CallIntrinsic1 173,
           CallIntrinsic2 174, LoadFromDictOrGlobals 175, LoadFromDictOrDeref 176,];
    V3_13 = V3_12
        - [FormatValue KwNames LoadClosure]
        + [BeforeAsyncWith 1, BeforeWith 2, BinarySlice 4, BinarySubscr 5 caches 1, CheckEgMatch 6, CheckExcMatch 7,
           CleanupThrow 8, DeleteSubscr 9, EndAsyncFor 10, EndFor 11, EndSend 12, ExitInitCheck 13, FormatSimple 14,
           FormatWithSpec 15, GetAiter 16, GetAnext 18, GetIter 19, GetLen 20, GetYieldFromIter 21,
           InterpreterExit 22, LoadAssertionError 23, LoadBuildClass 24, LoadLocals 25, MakeFunction 26,
           MatchKeys 27, MatchMapping 28, MatchSequence 29, Nop 30, PopExcept 31, PopTop 32, PushExcInfo 33,
           PushNull 34, ReturnGenerator 35, ReturnValue 36, SetupAnnotations 37, StoreSlice 38,
           StoreSubscr 39 caches 1, ToBool 40 caches 3, UnaryInvert 41, UnaryNegative 42, UnaryNot 43,
           WithExceptStart 44, BinaryOp 45 caches 1, BuildConstKeyMap 46, BuildList 47, BuildMap 48, BuildSet 49,
           BuildSlice 50, BuildString 51, BuildTuple 52, Call 53 caches 3, CallFunctionEx 54, CallIntrinsic1 55,
           CallIntrinsic2 56, CallKw 57, CompareOp 58 caches 1, ContainsOp 59 caches 1, ConvertValue 60, Copy 61,
           CopyFreeVars 62, DeleteAttr 63, DeleteDeref 64, DeleteFast 65, DeleteGlobal 66, DeleteName 67,
           DictMerge 68, DictUpdate 69, EnterExecutor 70, ExtendedArg 71, ForIter 72 caches 1, GetAwaitable 73,
           ImportFrom 74, ImportName 75, IsOp 76, JumpBackward 77 caches 1, JumpBackwardNoInterrupt 78,
           JumpForward 79, ListAppend 80, ListExtend 81, LoadAttr 82 caches 9, LoadConst 83, LoadDeref 84,
           LoadFast 85, LoadFastAndClear 86, LoadFastCheck 87, LoadFastLoadFast 88, LoadFromDictOrDeref 89,
           LoadFromDictOrGlobals 90, LoadGlobal 91 caches 4, LoadName 92, LoadSuperAttr 93 caches 1, MakeCell 94,
           MapAdd 95, MatchClass 96, PopJumpIfFalse 97 caches 1, PopJumpIfNone 98 caches 1,
           PopJumpIfNotNone 99 caches 1, PopJumpIfTrue 100 caches 1, RaiseVarargs 101, Reraise 102, ReturnConst 103,
           Send 104 caches 1, SetAdd 105, SetFunctionAttribute 106, SetUpdate 107, StoreAttr 108 caches 4,
           StoreDeref 109, StoreFast 110, StoreFastLoadFast 111, StoreFastStoreFast 112, StoreGlobal 113,
           StoreName 114, Swap 115, UnpackEx 116, UnpackSequence 117 caches 1, YieldValue 118, Resume 149,];
    V3_14 = V3_13
        - [BeforeAsyncWith BeforeWith BinarySubscr BuildConstKeyMap LoadAssertionError ReturnConst]
        + [BinarySlice 1, BuildTemplate 2, CallFunctionEx 4, CheckEgMatch 5, CheckExcMatch 6, CleanupThrow 7,
           DeleteSubscr 8, EndFor 9, EndSend 10, ExitInitCheck 11, FormatSimple 12, FormatWithSpec 13, GetAiter 14,
           GetAnext 15, GetIter 16, GetLen 18, GetYieldFromIter 19, InterpreterExit 20, LoadBuildClass 21,
           LoadLocals 22, MakeFunction 23, MatchKeys 24, MatchMapping 25, MatchSequence 26, Nop 27, NotTaken 28,
           PopExcept 29, PopIter 30, PopTop 31, PushExcInfo 32, PushNull 33, ReturnGenerator 34, ReturnValue 35,
           SetupAnnotations 36, StoreSlice 37, StoreSubscr 38 caches 1, ToBool 39 caches 3, UnaryInvert 40,
           UnaryNegative 41, UnaryNot 42, WithExceptStart 43, BinaryOp 44 caches 5, BuildInterpolation 45,
           BuildList 46, BuildMap 47, BuildSet 48, BuildSlice 49, BuildString 50, BuildTuple 51, Call 52 caches 3,
           CallIntrinsic1 53, CallIntrinsic2 54, CallKw 55 caches 3, CompareOp 56 caches 1, ContainsOp 57 caches 1,
           ConvertValue 58, Copy 59, CopyFreeVars 60, DeleteAttr 61, DeleteDeref 62, DeleteFast 63, DeleteGlobal 64,
           DeleteName 65, DictMerge 66, DictUpdate 67, EndAsyncFor 68, ExtendedArg 69, ForIter 70 caches 1,
           GetAwaitable 71, ImportFrom 72, ImportName 73, IsOp 74, JumpBackward 75 caches 1,
           JumpBackwardNoInterrupt 76, JumpForward 77, ListAppend 78, ListExtend 79, LoadAttr 80 caches 9,
           LoadCommonConstant 81, LoadConst 82, LoadDeref 83, LoadFast 84, LoadFastAndClear 85, LoadFastBorrow 86,
           LoadFastBorrowLoadFastBorrow 87, LoadFastCheck 88, LoadFastLoadFast 89, LoadFromDictOrDeref 90,
           LoadFromDictOrGlobals 91, LoadGlobal 92 caches 4, LoadName 93, LoadSmallInt 94, LoadSpecial 95,
           LoadSuperAttr 96 caches 1, MakeCell 97, MapAdd 98, MatchClass 99, PopJumpIfFalse 100 caches 1,
           PopJumpIfNone 101 caches 1, PopJumpIfNotNone 102 caches 1, PopJumpIfTrue 103 caches 1, RaiseVarargs 104,
           Reraise 105, Send 106 caches 1, SetAdd 107, SetFunctionAttribute 108, SetUpdate 109,
           StoreAttr 110 caches 4, StoreDeref 111, StoreFast 112, StoreFastLoadFast 113, StoreFastStoreFast 114,
           StoreGlobal 115, StoreName 116, Swap 117, UnpackEx 118, UnpackSequence 119 caches 1, YieldValue 120,
           Resume 128, EnterExecutor 255,];
    V3_15 = V3_14
        - [GetYieldFromIter]
        + [CallFunctionEx 4 caches 1, GetLen 16, InterpreterExit 18, LoadBuildClass 19, LoadLocals 20,
           MakeFunction 21, MatchKeys 22, MatchMapping 23, MatchSequence 24, Nop 25, NotTaken 26, PopExcept 27,
           PopIter 28, PopTop 29, PushExcInfo 30, PushNull 31, ReturnGenerator 32, ReturnValue 33,
           SetupAnnotations 34, StoreSlice 35, StoreSubscr 36 caches 1, ToBool 37 caches 3, UnaryInvert 38,
           UnaryNegative 39, UnaryNot 40, WithExceptStart 41, BinaryOp 42 caches 5, BuildInterpolation 43,
           BuildList 44, BuildMap 45, BuildSet 46, BuildSlice 47, BuildString 48, BuildTuple 49, Call 50 caches 3,
           CallIntrinsic1 51, CallIntrinsic2 52, CallKw 53 caches 3, CompareOp 54 caches 1, ContainsOp 55 caches 1,
           ConvertValue 56, Copy 57, CopyFreeVars 58, DeleteAttr 59, DeleteDeref 60, DeleteFast 61, DeleteGlobal 62,
           DeleteName 63, DictMerge 64, DictUpdate 65, EndAsyncFor 66, ExtendedArg 67, ForIter 68 caches 1,
           GetAwaitable 69, GetIter 70 caches 1, ImportFrom 71, ImportName 72, IsOp 73, JumpBackward 74 caches 1,
           JumpBackwardNoInterrupt 75, JumpForward 76, ListAppend 77, ListExtend 78, LoadAttr 79 caches 9,
           LoadCommonConstant 80, LoadConst 81, LoadDeref 82, LoadFast 83, LoadFastAndClear 84, LoadFastBorrow 85,
           LoadFastBorrowLoadFastBorrow 86, LoadFastCheck 87, LoadFastLoadFast 88, LoadFromDictOrDeref 89,
           LoadFromDictOrGlobals 90, LoadGlobal 91 caches 4, LoadName 92, LoadSmallInt 93, LoadSpecial 94,
           LoadSuperAttr 95 caches 1, MakeCell 96, MapAdd 97, MatchClass 98, PopJumpIfFalse 99 caches 1,
           PopJumpIfNone 100 caches 1, PopJumpIfNotNone 101 caches 1, PopJumpIfTrue 102 caches 1, RaiseVarargs 103,
           Reraise 104, Send 105 caches 1, SetAdd 106, SetFunctionAttribute 107, SetUpdate 108,
           StoreAttr 109 caches 4, StoreDeref 110, StoreFast 111, StoreFastLoadFast 112, StoreFastStoreFast 113,
           StoreGlobal 114, StoreName 115, Swap 116, UnpackEx 117, UnpackSequence 118 caches 1, YieldValue 119,
           Resume 128 caches 1, EnterExecutor 254, TraceRecord 255,];
    PyPy3_6 = V3_6
        - [BuildTupleUnpackWithCall CallFunctionEx]
        + [MakeClosure 134, CallFunctionVar 140, CallFunctionVarKw 142, LookupMethod 201, CallMethod 202,
           BuildListFromArg 203, LoadRevdbVar 205,];
    PyPy3_7 = V3_7
        - [BuildTupleUnpackWithCall LoadMethod]
        + [LookupMethod 201, BuildListFromArg 203, CallMethodKw 204, LoadRevdbVar 205,];
    PyPy3_8 = V3_8
        - [BuildTupleUnpackWithCall LoadMethod RotFour]
        + [SetupExcept 121, LookupMethod 201, BuildListFromArg 203, CallMethodKw 204, LoadRevdbVar 205,];
    PyPy3_9 = V3_9
        - []
        + [SetupExcept 120, ListExtend 164, SetUpdate 165, DictMerge 166, DictUpdate 167, BuildListFromArg 203,
           CallMethodKw 204, LoadRevdbVar 205,];
};

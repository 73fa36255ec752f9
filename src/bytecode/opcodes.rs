//! Which number each instruction has in each version, written as differences from a neighbouring version.

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::Op::{self, *};
use super::{OpcodeMap, OpcodeMapError, Operand, Version};

/// The instructions of one version, with their numbers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Opcodes {
    version: Version,
    ops: [Option<Op>; 256],
    numbers: [Option<u8>; Op::ALL.len()],
}

/// What a user says about bytecode that its bytes do not.
#[derive(Debug, Clone, Default)]
pub struct Target {
    /// The version, in place of the one that the file names.
    pub version: Option<Version>,
    /// The opcode numbers, if they were shuffled.
    pub opcode_map: Option<OpcodeMap>,
}

impl Target {
    /// The instructions of a version under this target's opcode map.
    pub fn opcodes(&self, version: Version) -> Result<Opcodes, OpcodeMapError> {
        let standard = Opcodes::of(version);
        match &self.opcode_map {
            Some(map) => Ok(standard.derive(version, &[], &map.resolve(standard)?)),
            None => Ok(standard.clone()),
        }
    }
}

impl Opcodes {
    /// The standard numbering of a version. The sets are built at compile time.
    pub fn of(version: Version) -> &'static Self {
        &SETS[version as usize]
    }

    /// The version whose instructions these are.
    pub const fn version(&self) -> Version {
        self.version
    }

    /// The instruction that a byte stands for.
    #[inline]
    pub const fn op(&self, number: u8) -> Option<Op> {
        self.ops[number as usize]
    }

    /// The byte that stands for an instruction.
    #[inline]
    pub const fn number(&self, op: Op) -> Option<u8> {
        self.numbers[op as usize]
    }

    /// What an instruction's argument stands for in this version.
    #[inline]
    pub fn operand(&self, op: Op) -> Operand {
        match op.operand() {
            // The oldest code objects have no table of locals.
            Operand::Local if self.version < Version::V1_3 => Operand::Number,
            operand => operand,
        }
    }

    /// Every instruction with its number, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = (u8, Op)> {
        (0..=u8::MAX).filter_map(|number| Some((number, self.op(number)?)))
    }

    /// The instruction with a mnemonic, in any letter case. `SLICE+1` may also be written `SLICE_1`.
    pub fn find(&self, mnemonic: &str) -> Option<Op> {
        Op::named(mnemonic).iter().copied().find(|&op| self.number(op).is_some())
    }

    /// This set without some instructions and with others at new numbers, which displace what was there.
    const fn derive(&self, version: Version, without: &[Op], with: &[(Op, u8)]) -> Self {
        let mut set = Self { version, ..*self };
        let mut index = 0;
        while index < without.len() {
            set.remove(without[index]);
            index += 1;
        }
        index = 0;
        while index < with.len() {
            let (op, number) = with[index];
            set.remove(op);
            if let Some(displaced) = set.op(number) {
                set.remove(displaced);
            }
            set.ops[number as usize] = Some(op);
            set.numbers[op as usize] = Some(number);
            index += 1;
        }
        set
    }

    const fn remove(&mut self, op: Op) {
        if let Some(number) = self.numbers[op as usize].take() {
            self.ops[number as usize] = None;
        }
    }
}

impl Op {
    /// The instructions of any version that have a mnemonic, spelt as for [`Opcodes::find`].
    pub fn named(mnemonic: &str) -> &'static [Op] {
        static BY_NAME: LazyLock<HashMap<String, Vec<Op>>> = LazyLock::new(|| {
            let mut by_name: HashMap<String, Vec<Op>> = HashMap::new();
            Op::ALL.iter().for_each(|&op| by_name.entry(op.name().replace('+', "_")).or_default().push(op));
            by_name
        });
        let found = BY_NAME.get(mnemonic).or_else(|| BY_NAME.get(&mnemonic.to_ascii_uppercase().replace('+', "_")));
        found.map_or(&[], Vec::as_slice)
    }
}

/// Each row is `version = neighbour - [instructions dropped] + [instructions added or moved]`.
macro_rules! differences {
    ($($version:ident = $neighbour:ident - [$($dropped:ident)*] + [$($added:ident $number:literal),*];)*) => {
        static SETS: [Opcodes; Version::ALL.len()] = {
            const EMPTY: Opcodes = Opcodes { version: Version::V2_7, ops: [None; _], numbers: [None; _] };
            let mut sets = [EMPTY; Version::ALL.len()];
            sets[Version::V2_7 as usize] = EMPTY.derive(Version::V2_7, &[], Op::NUMBERS_IN_2_7);
            $(sets[Version::$version as usize] = sets[Version::$neighbour as usize]
                .derive(Version::$version, &[$($dropped),*], &[$(($added, $number)),*]);)*
            sets
        };
    };
}

differences! {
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
    V1_4 = V1_5 - [] + [UnaryCall 14, BinaryCall 26, RaiseException 81, BuildFunction 86, UnpackArg 94,
                        UnpackVararg 99, LoadLocal 115, SetFuncArgs 117, ReserveFast 123];
    V1_3 = V1_4 - [BinaryPower BuildSlice] + [LoadGlobals 84];
    V1_2 = V1_3 - [RaiseVarargs CallFunction MakeFunction] + [];
    V1_1 = V1_2 - [] + [];
    V1_0 = V1_1 - [LoadGlobals] + [];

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
}

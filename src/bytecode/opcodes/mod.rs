//! The instructions of each version, with their numbers.

mod differences;
mod map;
mod recorded;

use std::sync::LazyLock;

use hashbrown::HashMap;

pub use self::map::{OpcodeMap, OpcodeMapError, parse_opcode_number};
use super::{Op, Operand, Version};

/// The instructions of one version, with their numbers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Opcodes {
    version: Version,
    is_mapped: bool,
    ops: [Option<Op>; 256],
    numbers: [Option<u8>; Op::ALL.len()],
    operands: [Operand; Op::ALL.len()],
    cache_entries: [u8; Op::ALL.len()],
    flag_counts: [u8; Op::ALL.len()],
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
        let mut opcodes = Opcodes::of(version).clone();
        if let Some(map) = &self.opcode_map {
            opcodes.is_mapped = true;
            for (op, number) in map.resolve(Opcodes::of(version))? {
                match number {
                    Some(number) => opcodes.insert(op, number),
                    None => opcodes.remove(op),
                }
            }
        }
        Ok(opcodes)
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
    pub const fn operand(&self, op: Op) -> Operand {
        self.operands[op as usize]
    }

    /// How many two-byte cache entries follow an instruction, from 3.11.
    #[inline]
    pub const fn cache_entries(&self, op: Op) -> usize {
        self.cache_entries[op as usize] as usize
    }

    /// How many [flags](Op::name_flags) lie below the index in an instruction's argument.
    #[inline]
    pub const fn flag_count(&self, op: Op) -> u32 {
        self.flag_counts[op as usize] as u32
    }

    /// Whether the numbers come from an opcode map, which may be partial.
    pub const fn is_mapped(&self) -> bool {
        self.is_mapped
    }

    /// Every instruction with its number, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = (u8, Op)> {
        (0..=u8::MAX).filter_map(|number| Some((number, self.op(number)?)))
    }

    /// The instruction with a mnemonic, in any letter case. `SLICE+1` may also be written `SLICE_1`.
    pub fn find(&self, mnemonic: &str) -> Option<Op> {
        Op::named(mnemonic).iter().copied().find(|&op| self.number(op).is_some())
    }

    /// Gives an instruction a number, which displaces what was there.
    const fn insert(&mut self, op: Op, number: u8) {
        self.remove(op);
        if let Some(displaced) = self.op(number) {
            self.remove(displaced);
        }
        self.ops[number as usize] = Some(op);
        self.numbers[op as usize] = Some(number);
    }

    const fn become_version(&mut self, version: Version) {
        self.version = version;
        let mut index = 0;
        while index < Op::ALL.len() {
            self.operands[index] = Op::ALL[index].operand_in(version);
            self.flag_counts[index] = Op::ALL[index].name_flags(version).len() as u8;
            index += 1;
        }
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

static SETS: [Opcodes; Version::ALL.len()] = {
    let mut sets = [const { python_2_7() }; Version::ALL.len()];
    derive(&mut sets, differences::UP_TO_3_5);
    derive(&mut sets, recorded::RECORDED);
    derive(&mut sets, differences::OTHER_PYPYS);
    sets
};

const fn python_2_7() -> Opcodes {
    let mut set = Opcodes {
        version: Version::V2_7,
        is_mapped: false,
        ops: [None; _],
        numbers: [None; _],
        operands: [Operand::None; _],
        cache_entries: [0; _],
        flag_counts: [0; _],
    };
    set.become_version(Version::V2_7);
    let mut rest = Op::NUMBERS_IN_2_7;
    while let &[(op, number), ref later @ ..] = rest {
        set.insert(op, number);
        rest = later;
    }
    set
}

const fn derive(sets: &mut [Opcodes], mut rows: &[differences::Difference]) {
    while let [row, later_rows @ ..] = rows {
        let mut set = Opcodes { ..sets[row.neighbour as usize] };
        set.become_version(row.version);
        let (mut dropped, mut added) = (row.dropped, row.added);
        while let &[op, ref later @ ..] = dropped {
            set.remove(op);
            dropped = later;
        }
        while let &[(op, number, cache_entries), ref later @ ..] = added {
            set.insert(op, number);
            set.cache_entries[op as usize] = cache_entries;
            added = later;
        }
        sets[row.version as usize] = set;
        rows = later_rows;
    }
}

//! The arguments that pick one of a few things, with the words that Python's `dis` has for them.

use super::COMPARISONS;
use super::Op::{self, *};
use super::Version::{self, *};

const OPERATORS: &[&str] = &[
    "+", "&", "//", "<<", "@", "*", "%", "|", "**", ">>", "-", "/", "^", "+=", "&=", "//=", "<<=", "@=", "*=", "%=",
    "|=", "**=", ">>=", "-=", "/=", "^=", "[]",
];
const TRUTH_COMPARISONS: &[&str] = &["bool(<)", "bool(<=)", "bool(==)", "bool(!=)", "bool(>)", "bool(>=)"];
/// From 3.12 a comparison also lists the outcomes that make it true: 1 unordered, 2 less, 4 greater, 8 equal.
const OUTCOMES: [u32; 6] = [2, 10, 8, 7, 4, 12];
const FORMATS: &[&str] =
    &["", "str", "repr", "ascii", "with format", "str, with format", "repr, with format", "ascii, with format"];
const FUNCTION_ATTRIBUTES: &[&str] = &["defaults", "kwdefaults", "annotations", "closure", "annotate"];
const FUNCTION_PARTS: &[&str] = &[
    "",
    "defaults",
    "kwdefaults",
    "defaults, kwdefaults",
    "annotations",
    "defaults, annotations",
    "kwdefaults, annotations",
    "defaults, kwdefaults, annotations",
    "closure",
    "defaults, closure",
    "kwdefaults, closure",
    "defaults, kwdefaults, closure",
    "annotations, closure",
    "defaults, annotations, closure",
    "kwdefaults, annotations, closure",
    "defaults, kwdefaults, annotations, closure",
];
const UNARY_INTRINSICS: &[&str] = &[
    "INTRINSIC_1_INVALID",
    "INTRINSIC_PRINT",
    "INTRINSIC_IMPORT_STAR",
    "INTRINSIC_STOPITERATION_ERROR",
    "INTRINSIC_ASYNC_GEN_WRAP",
    "INTRINSIC_UNARY_POSITIVE",
    "INTRINSIC_LIST_TO_TUPLE",
    "INTRINSIC_TYPEVAR",
    "INTRINSIC_PARAMSPEC",
    "INTRINSIC_TYPEVARTUPLE",
    "INTRINSIC_SUBSCRIPT_GENERIC",
    "INTRINSIC_TYPEALIAS",
];
const BINARY_INTRINSICS: &[&str] = &[
    "INTRINSIC_2_INVALID",
    "INTRINSIC_PREP_RERAISE_STAR",
    "INTRINSIC_TYPEVAR_WITH_BOUND",
    "INTRINSIC_TYPEVAR_WITH_CONSTRAINTS",
    "INTRINSIC_SET_FUNCTION_TYPE_PARAMS",
    "INTRINSIC_SET_TYPEPARAM_DEFAULT",
];
const COMMON_CONSTANTS: &[&str] = &[
    "AssertionError",
    "NotImplementedError",
    "tuple",
    "all",
    "any",
    "list",
    "set",
    "None",
    "''",
    "True",
    "False",
    "-1",
];

impl Op {
    /// The word for an argument that is one of the instruction's choices. It is empty for "nothing special".
    #[inline]
    pub fn choice(self, argument: u32, version: Version) -> Option<&'static str> {
        let up_to = |words: &'static [&'static str], count: usize, full_since| {
            if version >= full_since { words } else { &words[..count] }
        };
        let words = match self {
            CompareOp if version >= V3_12 => return packed_comparison(argument, version),
            CompareOp if version >= V3_9 => &COMPARISONS[..6],
            CompareOp => &COMPARISONS,
            BinaryOp => up_to(OPERATORS, 26, V3_14),
            IsOp => &["is", "is not"],
            ContainsOp => &["in", "not in"],
            FormatValue => FORMATS,
            ConvertValue if argument > 0 => &FORMATS[..4],
            MakeFunction if (V3_6..V3_13).contains(&version) => FUNCTION_PARTS,
            SetFunctionAttribute if argument.is_power_of_two() => {
                return up_to(FUNCTION_ATTRIBUTES, 4, V3_14).get(argument.ilog2() as usize).copied();
            }
            CallIntrinsic1 => UNARY_INTRINSICS,
            CallIntrinsic2 => up_to(BINARY_INTRINSICS, 5, V3_13),
            LoadCommonConstant => up_to(COMMON_CONSTANTS, 5, V3_15),
            LoadSpecial => &["__enter__", "__exit__", "__aenter__", "__aexit__"],
            _ => return None,
        };
        words.get(argument as usize).copied()
    }

    /// Every argument that has a [word](Self::choice), with that word.
    pub fn choices(self, version: Version) -> impl Iterator<Item = (u32, &'static str)> {
        (0..=u8::MAX.into()).filter_map(move |argument| Some((argument, self.choice(argument, version)?)))
    }
}

fn packed_comparison(argument: u32, version: Version) -> Option<&'static str> {
    let (index, is_truth) = if version >= V3_13 { (argument >> 5, argument & 16 != 0) } else { (argument >> 4, false) };
    let words = if is_truth { TRUTH_COMPARISONS } else { &COMPARISONS };
    (OUTCOMES.get(index as usize) == Some(&(argument & 0xf))).then(|| words[index as usize])
}

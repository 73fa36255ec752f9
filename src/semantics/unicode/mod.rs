//! The properties of code points in Unicode 5.2, the version of Python 2.7, and in 3.2, which IDNA uses.

mod tables;

use self::tables::{CORRECTIONS, DECOMPOSITIONS, RECORDS, RUNS_3_2, RUNS_5_2};

const BASIC_PLANE_LEN: usize = 0x1_0000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Version {
    V3_2,
    V5_2,
}

/// The general category, by its short name.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Lu, Ll, Lt, Lm, Lo, Mn, Mc, Me, Nd, Nl, No, Pc, Pd, Ps, Pe, Pi, Pf, Po, Sm, Sc, Sk, So,
    Zs, Zl, Zp, Cc, Cf, Cs, Co, Cn,
}

/// The bidirectional class, by its short name.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    L, R, AL, EN, ES, ET, AN, CS, NSM, BN, B, S, WS, ON, LRE, LRO, RLE, RLO, PDF,
}

/// The East Asian width, by its short name.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Na, W, N, A, F, H,
}

/// The properties that some code points share.
pub struct Record {
    pub category: Category,
    pub direction: Option<Direction>,
    pub width: Width,
    pub combining_class: u8,
    pub is_mirrored: bool,
    pub decimal: Option<u8>,
    pub digit: Option<u8>,
    pub numeric: Option<f64>,
    /// How far away the lower, upper and title case are.
    case_offsets: [i32; 3],
}

/// The position in [`RECORDS`] for each code point of the Basic Multilingual Plane, to spare the search.
static BASIC_PLANE: [u16; BASIC_PLANE_LEN] = {
    let mut positions = [0; BASIC_PLANE_LEN];
    let mut point = 0;
    let mut run = 0;
    while point < BASIC_PLANE_LEN {
        if RUNS_5_2[run + 1].0 as usize == point {
            run += 1;
        }
        positions[point] = RUNS_5_2[run].1;
        point += 1;
    }
    positions
};

#[inline]
pub fn record(point: u32) -> &'static Record {
    match BASIC_PLANE.get(point as usize) {
        Some(&position) => &RECORDS[usize::from(position)],
        None => Version::V5_2.record(point),
    }
}

impl Version {
    pub fn record(self, point: u32) -> &'static Record {
        let runs = if self == Self::V3_2 { RUNS_3_2 } else { RUNS_5_2 };
        let (_, position) = runs[runs.partition_point(|&(first, _)| first <= point) - 1];
        &RECORDS[usize::from(position)]
    }

    /// The character, if this version has it and it is no surrogate.
    pub fn assigned(self, point: u32) -> Option<char> {
        let record = if self == Self::V5_2 { record(point) } else { self.record(point) };
        char::from_u32(point).filter(|_| record.category != Category::Cn)
    }

    pub fn name(self, point: u32) -> Option<String> {
        // Growing word by word would take longer than finding the words.
        let mut name = String::with_capacity(64);
        name.extend(unicode_names2::name(self.assigned(point)?)?);
        Some(name)
    }

    /// The decomposition as the database spells it, such as `<super> 0032`.
    pub fn decomposition(self, point: u32) -> Option<&'static str> {
        self.assigned(point)?;
        // Bisects the bytes. The lines are in order, and the first is a comment.
        let (mut low, mut high) = (0, DECOMPOSITIONS.len());
        while low < high {
            let middle = low.midpoint(high);
            let next_line = DECOMPOSITIONS[middle..].lines().nth(1).and_then(|line| line.split_once(' '));
            match next_line.and_then(|(code, parts)| Some((u32::from_str_radix(code, 16).ok()?, parts))) {
                Some((found, parts)) if found == point => return Some(parts),
                Some((found, _)) if found < point => low = middle + 1,
                _ => high = middle,
            }
        }
        None
    }

    /// What a character decomposed to in this version, if a later one corrected that.
    pub fn uncorrected(self, character: char) -> Option<char> {
        let correction = CORRECTIONS.iter().find(|&&(corrected, _)| self == Self::V3_2 && corrected == character);
        correction.map(|&(_, old)| old)
    }
}

impl Record {
    pub fn is_alpha(&self) -> bool {
        use Category::*;
        matches!(self.category, Lu | Ll | Lt | Lm | Lo)
    }

    pub fn is_digit(&self) -> bool {
        self.digit.is_some()
    }

    pub fn is_alphanumeric(&self) -> bool {
        self.is_alpha() || self.numeric.is_some()
    }

    pub fn is_lower(&self) -> bool {
        self.category == Category::Ll
    }

    pub fn is_upper(&self) -> bool {
        self.category == Category::Lu
    }

    /// Upper case counts too.
    pub fn is_title(&self) -> bool {
        matches!(self.category, Category::Lu | Category::Lt)
    }
}

#[inline]
pub fn to_lower(point: u32) -> u32 {
    point.wrapping_add_signed(record(point).case_offsets[0])
}

#[inline]
pub fn to_upper(point: u32) -> u32 {
    point.wrapping_add_signed(record(point).case_offsets[1])
}

#[inline]
pub fn to_title(point: u32) -> u32 {
    point.wrapping_add_signed(record(point).case_offsets[2])
}

/// The code point with that name, in any letter case.
pub fn named(name: &str) -> Option<u32> {
    let point = unicode_names2::character(name)?.into();
    // The crate also takes aliases, loose spellings and the names of later versions.
    Version::V5_2.name(point)?.eq_ignore_ascii_case(name).then_some(point)
}

/// The value of a decimal digit of any script.
#[inline]
pub fn decimal(point: u32) -> Option<u8> {
    record(point).decimal
}

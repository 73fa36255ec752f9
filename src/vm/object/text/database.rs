//! The properties of code points in Unicode 5.2, the version of Python 2.7.
//!
//! The `ucd` crate has a later version. Characters added since count as unassigned.

use std::sync::OnceLock;

use ucd::{Codepoint, Number, NumericType, UnicodeCategory};

pub type Version = (u8, u8);

pub const VERSION: Version = (5, 2);
const PAGE: usize = 128;

/// The character, if that version has it.
pub fn assigned(point: u32, version: Version) -> Option<char> {
    char::from_u32(point).filter(|character| character.age().is_some_and(|age| age <= version))
}

pub fn category(character: char) -> UnicodeCategory {
    character.category()
}

pub fn numeric(character: char) -> Option<(NumericType, f64)> {
    let value = match character.numeric_value()? {
        Number::Integer(whole) => whole as f64,
        Number::Rational(numerator, denominator) => f64::from(numerator) / f64::from(denominator),
    };
    Some((character.numeric_type()?, value))
}

/// The value of a decimal digit of any script.
pub fn decimal(point: u32) -> Option<u8> {
    if point < 0x80 { (point as u8).checked_sub(b'0').filter(|&digit| digit < 10) } else { record(point).decimal }
}

/// What the methods of `unicode` ask about one code point.
#[derive(Clone, Copy)]
pub struct Record {
    category: UnicodeCategory,
    numeric: Option<NumericType>,
    decimal: Option<u8>,
    cases: [u32; 3],
}

/// The crate searches a table for each property, so records are kept, a page at a time.
#[inline]
pub fn record(point: u32) -> Record {
    static BASIC_PLANE: [OnceLock<Box<[Record]>>; 0x1_0000 / PAGE] = [const { OnceLock::new() }; _];
    let (page, offset) = (point as usize / PAGE, point as usize % PAGE);
    let fill = || (0..PAGE).map(|offset| Record::look_up((page * PAGE + offset) as u32)).collect();
    BASIC_PLANE.get(page).map_or_else(|| Record::look_up(point), |records| records.get_or_init(fill)[offset])
}

impl Record {
    #[cold]
    fn look_up(point: u32) -> Self {
        let Some(character) = assigned(point, VERSION) else {
            return Self { category: UnicodeCategory::Unassigned, numeric: None, decimal: None, cases: [point; 3] };
        };
        let numeric = numeric(character);
        let cases = [character.lowercase_simple(), character.uppercase_simple(), character.titlecase_simple()];
        Self {
            category: category(character),
            numeric: numeric.map(|(kind, _)| kind),
            decimal: numeric.filter(|(kind, _)| *kind == NumericType::Decimal).map(|(_, value)| value as u8),
            cases: cases.map(|other| assigned(other.into(), VERSION).map_or(point, u32::from)),
        }
    }

    pub fn is_alpha(self) -> bool {
        use UnicodeCategory::*;
        matches!(self.category, LowercaseLetter | UppercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter)
    }

    pub fn is_digit(self) -> bool {
        matches!(self.numeric, Some(NumericType::Decimal | NumericType::Digit))
    }

    pub fn is_numeric(self) -> bool {
        self.numeric.is_some()
    }

    pub fn is_alphanumeric(self) -> bool {
        self.is_alpha() || self.is_numeric()
    }

    pub fn is_lower(self) -> bool {
        self.category == UnicodeCategory::LowercaseLetter
    }

    pub fn is_upper(self) -> bool {
        self.category == UnicodeCategory::UppercaseLetter
    }

    pub fn is_title(self) -> bool {
        self.is_upper() || self.category == UnicodeCategory::TitlecaseLetter
    }

    pub fn to_lower(self) -> u32 {
        self.cases[0]
    }

    pub fn to_upper(self) -> u32 {
        self.cases[1]
    }

    pub fn to_title(self) -> u32 {
        self.cases[2]
    }
}

/// The code point with that name, in any letter case.
pub fn named(name: &str) -> Option<u32> {
    let character = assigned(unicode_names2::character(name)?.into(), VERSION)?;
    // The crate also takes aliases and loose spellings.
    unicode_names2::name(character)?.to_string().eq_ignore_ascii_case(name).then_some(character.into())
}

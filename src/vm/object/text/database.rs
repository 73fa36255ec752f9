//! The properties of code points in Unicode 5.2, the version of Python 2.7.
//!
//! The `ucd` crate has a later version. Characters added since count as unassigned, and the functions here undo
//! the few changes to older ones.

use std::sync::OnceLock;

use ucd::{BidiClass, Codepoint, EastAsianWidth, Number, NumericType, UnicodeCategory};

pub type Version = (u8, u8);

pub const VERSION: Version = (5, 2);
const PAGE: usize = 128;

/// The character, if that version has it.
pub fn assigned(point: u32, version: Version) -> Option<char> {
    char::from_u32(point)
        .filter(|character| !character.is_noncharacter() && character.age().is_some_and(|age| age <= version))
}

pub fn category(character: char) -> UnicodeCategory {
    use UnicodeCategory::*;
    match u32::from(character) {
        0xaa | 0xba | 0x1d62..=0x1d6a | 0x2c7c => LowercaseLetter,
        0x13a0..=0x13f4 | 0x1885 | 0x1886 => OtherLetter,
        0x302e | 0x302f => NonspacingMark,
        0x19b0..=0x19c0 | 0x19c8 | 0x19c9 | 0x1a1b => SpacingMark,
        0x6de => EnclosingMark,
        0x19da => DecimalNumber,
        0xfd3e => OpenPunctuation,
        0xfd3f => ClosePunctuation,
        0x19de | 0x19df => OtherPunctuation,
        0x2308..=0x230b => MathSymbol,
        0xa7 | 0xb6 | 0xcf1 | 0xcf2 | 0xf14 | 0x1360 | 0x2118 | 0x3248..=0x324f | 0x1_0102 => OtherSymbol,
        0x180e => SpaceSeparator,
        0x17b4 | 0x17b5 => Format,
        _ => character.category(),
    }
}

pub fn bidi_class(character: char) -> BidiClass {
    match u32::from(character) {
        0x17b4 | 0x17b5 | 0x1885 | 0x1886 | 0x1a1b => BidiClass::LeftToRight,
        0x6de | 0x302e | 0x302f => BidiClass::NonspacingMark,
        0x70f => BidiClass::BoundaryNeutral,
        0xcf1 | 0xcf2 => BidiClass::OtherNeutral,
        0x180e => BidiClass::WhiteSpace,
        _ => character.bidi_class(),
    }
}

pub fn east_asian_width(character: char) -> EastAsianWidth {
    match (u32::from(character), character.east_asian_width()) {
        (0x11a3..=0x11a7 | 0x11fa..=0x11ff | 0xd7b0..=0xd7fb, _) => EastAsianWidth::Wide,
        // Symbols that became wide as emoji.
        (0x2614 | 0x2615 | 0x26be..=0x2757 | 0x2b55, EastAsianWidth::Wide) => EastAsianWidth::Ambiguous,
        (0x231a | 0x231b | 0x25fd..=0x2b50 | 0x1_f004, EastAsianWidth::Wide) => EastAsianWidth::Neutral,
        (_, width) => width,
    }
}

pub fn is_mirrored(character: char, version: Version) -> bool {
    let is_later = matches!(u32::from(character), 0xf3a..=0xf3d | 0x169b | 0x169c | 0xfe59..=0xfe65 | 0x1_d6db..);
    character.bidi_is_mirrored() && (version == VERSION || !is_later)
}

pub fn numeric(character: char) -> Option<(NumericType, f64)> {
    match u32::from(character) {
        0x19da => return Some((NumericType::Decimal, 1.0)),
        0x3248..=0x324f | 0x1_2432 | 0x1_2433 | 0x1_2456 | 0x1_2457 => return None,
        _ => {}
    }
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

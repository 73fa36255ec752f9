//! Sets of characters: a bitmap for the first 256, and a rule for the rest.

const LOCALE_FLAG: u32 = 4;
const UNICODE_FLAG: u32 = 32;

/// The Unicode properties that patterns use, which must be those of the host's strings.
#[derive(Clone, Copy)]
pub struct Unicode {
    pub to_lowercase: fn(u32) -> u32,
    pub is_decimal: fn(u32) -> bool,
    pub is_space: fn(u32) -> bool,
    pub is_alphanumeric: fn(u32) -> bool,
    pub is_line_break: fn(u32) -> bool,
}

impl Unicode {
    /// The properties without `re.UNICODE`. They serve `re.LOCALE` too, as the locale is always C.
    pub(super) const ASCII: Self = Self {
        to_lowercase: |code| u8::try_from(code).map_or(code, |byte| byte.to_ascii_lowercase().into()),
        is_decimal: |code| matches!(u8::try_from(code), Ok(b'0'..=b'9')),
        is_space: |code| matches!(u8::try_from(code), Ok(b' ' | b'\t'..=b'\r')),
        is_alphanumeric: |code| u8::try_from(code).is_ok_and(|byte| byte.is_ascii_alphanumeric()),
        is_line_break: |code| code == u32::from(b'\n'),
    };
}

/// How a pattern with these flags lowers a character to ignore its case.
pub fn lowercase_rule(flags: u32, unicode: &Unicode) -> fn(u32) -> u32 {
    match flags & (LOCALE_FLAG | UNICODE_FLAG) {
        UNICODE_FLAG => unicode.to_lowercase,
        _ => Unicode::ASCII.to_lowercase,
    }
}

/// What can stand at a position: one of the first 256 characters, any wider one, or the end.
#[derive(Clone, Copy)]
pub(super) struct Symbol(u32);

impl Symbol {
    pub const WIDE: Self = Self(256);
    pub const END: Self = Self(257);
    pub const COUNT: usize = 258;

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn of(code: u32) -> Self {
        Self(code.min(Self::WIDE.0))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Symbols([u64; 5]);

impl Symbols {
    pub const ALL: Self = Self([u64::MAX; 5]);

    pub fn with(mut self, symbol: Symbol) -> Self {
        self.0[symbol.0 as usize / 64] |= 1 << (symbol.0 % 64);
        self
    }

    #[inline(always)]
    pub fn contains(&self, symbol: Symbol) -> bool {
        self.0[symbol.0 as usize / 64] >> (symbol.0 % 64) & 1 != 0
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    pub fn complement(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    /// The members below 256, if there are so few that `memchr` can look for them.
    pub fn few_bytes(&self) -> Option<FewBytes> {
        if self.0[..4].iter().map(|word| word.count_ones()).sum::<u32>() > 3 {
            return None;
        }
        let mut bytes = (0..=u8::MAX).filter(|&byte| self.contains(Symbol::of(byte.into())));
        Some(match (bytes.next(), bytes.next(), bytes.next()) {
            (None, ..) => FewBytes::None,
            (Some(only), None, _) => FewBytes::One(only),
            (Some(first), Some(second), third) => FewBytes::Three(first, second, third.unwrap_or(second)),
        })
    }
}

#[derive(Clone, Copy)]
pub(super) enum FewBytes {
    None,
    One(u8),
    Three(u8, u8, u8),
}

impl FewBytes {
    #[inline]
    pub fn find(self, bytes: &[u8]) -> Option<usize> {
        match self {
            Self::None => None,
            Self::One(only) => memchr::memchr(only, bytes),
            Self::Three(first, second, third) => memchr::memchr3(first, second, third, bytes),
        }
    }
}

/// One part of a bracketed set.
pub(super) enum Member {
    Range(u32, u32),
    Property {
        test: fn(u32) -> bool,
        or_underscore: bool,
        negated: bool,
    },
    /// Bitmaps of 256 characters each, and which of them each page of 256 characters uses.
    Pages {
        index: Box<[u8]>,
        bitmaps: Box<[u32]>,
    },
}

impl Member {
    pub fn only(code: u32) -> Self {
        Self::Range(code, code)
    }

    fn contains(&self, code: u32) -> bool {
        match self {
            Self::Range(low, high) => (*low..=*high).contains(&code),
            Self::Property { test, or_underscore, negated } => {
                (test(code) || (*or_underscore && code == u32::from(b'_'))) != *negated
            }
            Self::Pages { index, bitmaps } => index
                .get(code as usize / 256)
                .and_then(|&page| bitmaps.get(usize::from(page) * 8 + code as usize % 256 / 32))
                .is_some_and(|word| word >> (code % 32) & 1 != 0),
        }
    }

    fn is_narrow(&self) -> bool {
        match self {
            Self::Range(_, high) => *high < 256,
            Self::Property { .. } => false,
            Self::Pages { index, .. } => index.len() == 1,
        }
    }
}

/// The characters that one position of a pattern accepts.
pub(super) struct Class {
    /// Exact below 256. It has [`Symbol::WIDE`] if some wider character may belong.
    pub symbols: Symbols,
    /// The bytes that do not belong, if they are few.
    pub outsiders: Option<FewBytes>,
    members: Vec<Member>,
    negated: bool,
    lowercase: Option<fn(u32) -> u32>,
}

impl Class {
    pub fn new(members: Vec<Member>, negated: bool, lowercase: Option<fn(u32) -> u32>) -> Self {
        let mut symbols = Symbols::default();
        if negated || lowercase.is_some() || !members.iter().all(Member::is_narrow) {
            symbols = symbols.with(Symbol::WIDE);
        }
        let class = Self { symbols, outsiders: None, members, negated, lowercase };
        let narrow = (0..256).filter(|&code| class.follows_rule(code));
        let symbols = narrow.map(Symbol::of).fold(symbols, Symbols::with);
        Self { symbols, outsiders: symbols.complement().few_bytes(), ..class }
    }

    pub fn of_words(is_alphanumeric: fn(u32) -> bool) -> Self {
        let word = Member::Property { test: is_alphanumeric, or_underscore: true, negated: false };
        Self::new(vec![word], false, None)
    }

    #[inline(always)]
    pub fn contains(&self, code: u32) -> bool {
        self.symbols.contains(Symbol::of(code)) && (code < 256 || self.follows_rule(code))
    }

    fn follows_rule(&self, code: u32) -> bool {
        let code = self.lowercase.map_or(code, |lowercase| lowercase(code));
        self.members.iter().any(|member| member.contains(code)) != self.negated
    }
}

//! Written by tests/oracle/unicode_tables.py from CPython 2.7's copy of the Unicode database.

/// Each character whose decomposition changed after 3.2, and the old one.
pub static CORRECTIONS: &[(char, char)] = &[
    ('\u{2f868}','\u{2136a}'), ('\u{2f874}','\u{5f33}'), ('\u{2f91f}','\u{43ab}'), ('\u{2f95f}','\u{7aae}'),
    ('\u{2f9bf}','\u{4d57}')
];

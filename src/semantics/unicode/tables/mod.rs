//! The Unicode database. `tests/oracle/unicode_tables.py` writes the other files of this folder.

/// One [`Record`](super::Record) for each row.
macro_rules! records {
    ($($category:expr, $direction:expr, $width:expr, $combining_class:expr, $is_mirrored:expr,
       $decimal:expr, $digit:expr, $numeric:expr, $case_offsets:expr;)*) => {
        &[$(Record {
            category: $category, direction: $direction, width: $width,
            combining_class: $combining_class, is_mirrored: $is_mirrored,
            decimal: $decimal, digit: $digit, numeric: $numeric, case_offsets: $case_offsets,
        }),*]
    };
}

#[rustfmt::skip]
mod corrections;
#[rustfmt::skip]
mod records;
#[rustfmt::skip]
mod runs_3_2;
#[rustfmt::skip]
mod runs_5_2;

pub use self::corrections::CORRECTIONS;
pub use self::records::RECORDS;
pub use self::runs_3_2::RUNS_3_2;
pub use self::runs_5_2::RUNS_5_2;

pub const DECOMPOSITIONS: &str = include_str!("decompositions.txt");

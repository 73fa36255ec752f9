//! Written by tests/oracle/unicode_tables.py from CPython 2.7's copy of the Unicode database.

use super::{Category::*, Direction as D, Record, Width as W};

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

pub static RECORDS: &[Record] = records! {
    Cc, Some(D::BN), W::N, 0, false, None, None, None, [0, 0, 0];
    Cc, Some(D::S), W::N, 0, false, None, None, None, [0, 0, 0];
    Cc, Some(D::B), W::N, 0, false, None, None, None, [0, 0, 0];
    Cc, Some(D::WS), W::N, 0, false, None, None, None, [0, 0, 0];
    Zs, Some(D::WS), W::Na, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ON), W::Na, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ET), W::Na, 0, false, None, None, None, [0, 0, 0];
    Sc, Some(D::ET), W::Na, 0, false, None, None, None, [0, 0, 0];
    Ps, Some(D::ON), W::Na, 0, true, None, None, None, [0, 0, 0];
    Pe, Some(D::ON), W::Na, 0, true, None, None, None, [0, 0, 0];
    Sm, Some(D::ES), W::Na, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::CS), W::Na, 0, false, None, None, None, [0, 0, 0];
    Pd, Some(D::ES), W::Na, 0, false, None, None, None, [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(0), Some(0), Some(0.0), [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(1), Some(1), Some(1.0), [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(2), Some(2), Some(2.0), [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(3), Some(3), Some(3.0), [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(4), Some(4), Some(4.0), [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(5), Some(5), Some(5.0), [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(6), Some(6), Some(6.0), [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(7), Some(7), Some(7.0), [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(8), Some(8), Some(8.0), [0, 0, 0];
    Nd, Some(D::EN), W::Na, 0, false, Some(9), Some(9), Some(9.0), [0, 0, 0];
    Sm, Some(D::ON), W::Na, 0, true, None, None, None, [0, 0, 0];
    Sm, Some(D::ON), W::Na, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::Na, 0, false, None, None, None, [32, 0, 0];
    Sk, Some(D::ON), W::Na, 0, false, None, None, None, [0, 0, 0];
    Pc, Some(D::ON), W::Na, 0, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::Na, 0, false, None, None, None, [0, -32, -32];
    Zs, Some(D::CS), W::N, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ON), W::A, 0, false, None, None, None, [0, 0, 0];
    Sc, Some(D::ET), W::A, 0, false, None, None, None, [0, 0, 0];
    So, Some(D::ON), W::Na, 0, false, None, None, None, [0, 0, 0];
    So, Some(D::ON), W::A, 0, false, None, None, None, [0, 0, 0];
    Sk, Some(D::ON), W::A, 0, false, None, None, None, [0, 0, 0];
    So, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::A, 0, false, None, None, None, [0, 0, 0];
    Pi, Some(D::ON), W::N, 0, true, None, None, None, [0, 0, 0];
    Cf, Some(D::BN), W::A, 0, false, None, None, None, [0, 0, 0];
    So, Some(D::ET), W::A, 0, false, None, None, None, [0, 0, 0];
    Sm, Some(D::ET), W::A, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, Some(2), Some(2.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, Some(3), Some(3.0), [0, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 743, 743];
    No, Some(D::EN), W::A, 0, false, None, Some(1), Some(1.0), [0, 0, 0];
    Pf, Some(D::ON), W::N, 0, true, None, None, None, [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.25), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.5), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.75), [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [32, 0, 0];
    Lu, Some(D::L), W::A, 0, false, None, None, None, [32, 0, 0];
    Sm, Some(D::ON), W::A, 0, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::A, 0, false, None, None, None, [0, -32, -32];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -32, -32];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 121, 121];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [1, 0, 0];
    Ll, Some(D::L), W::A, 0, false, None, None, None, [0, -1, -1];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -1, -1];
    Lu, Some(D::L), W::A, 0, false, None, None, None, [1, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-199, 0, 0];
    Ll, Some(D::L), W::A, 0, false, None, None, None, [0, -232, -232];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-121, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -300, -300];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 195, 195];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [210, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [206, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [205, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [79, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [202, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [203, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [207, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 97, 97];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [211, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [209, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 163, 163];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [213, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 130, 130];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [214, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [218, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [217, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [219, 0, 0];
    Lo, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 56, 56];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [2, 0, 1];
    Lt, Some(D::L), W::N, 0, false, None, None, None, [1, -1, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -2, -1];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -79, -79];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-97, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-56, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-130, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [10795, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-163, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [10792, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 10815, 10815];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-195, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [69, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [71, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 10783, 10783];
    Ll, Some(D::L), W::A, 0, false, None, None, None, [0, 10780, 10780];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 10782, 10782];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -210, -210];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -206, -206];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -205, -205];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -202, -202];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -203, -203];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -207, -207];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -209, -209];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -211, -211];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 10743, 10743];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 10749, 10749];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -213, -213];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -214, -214];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 10727, 10727];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -218, -218];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -69, -69];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -217, -217];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -71, -71];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -219, -219];
    Lm, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Lm, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Sk, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Lm, Some(D::ON), W::A, 0, false, None, None, None, [0, 0, 0];
    Lm, Some(D::L), W::A, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 230, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 232, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 220, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 216, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 202, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 1, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 240, false, None, None, None, [0, 84, 84];
    Mn, Some(D::NSM), W::A, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 233, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 234, false, None, None, None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [38, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [37, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [64, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [63, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -38, -38];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -37, -37];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -31, -31];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -64, -64];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -63, -63];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [8, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -62, -62];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -57, -57];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -47, -47];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -54, -54];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -8, -8];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -86, -86];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -80, -80];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 7, 7];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-60, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -96, -96];
    Sm, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-7, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [80, 0, 0];
    Lu, Some(D::L), W::A, 0, false, None, None, None, [80, 0, 0];
    Ll, Some(D::L), W::A, 0, false, None, None, None, [0, -80, -80];
    So, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 230, false, None, None, None, [0, 0, 0];
    Me, Some(D::NSM), W::N, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [15, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -15, -15];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [48, 0, 0];
    Po, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -48, -48];
    Pd, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 220, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 222, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 228, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 10, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 11, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 12, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 13, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 14, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 15, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 16, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 17, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 18, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 19, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 20, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 21, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 22, false, None, None, None, [0, 0, 0];
    Pd, Some(D::R), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 23, false, None, None, None, [0, 0, 0];
    Po, Some(D::R), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 24, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 25, false, None, None, None, [0, 0, 0];
    Lo, Some(D::R), W::N, 0, false, None, None, None, [0, 0, 0];
    Cf, Some(D::AN), W::N, 0, false, None, None, None, [0, 0, 0];
    Sm, Some(D::AL), W::N, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ET), W::N, 0, false, None, None, None, [0, 0, 0];
    Sc, Some(D::AL), W::N, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::CS), W::N, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::AL), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 30, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 31, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 32, false, None, None, None, [0, 0, 0];
    Lo, Some(D::AL), W::N, 0, false, None, None, None, [0, 0, 0];
    Lm, Some(D::AL), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 27, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 28, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 29, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 33, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 34, false, None, None, None, [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(0), Some(0), Some(0.0), [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(1), Some(1), Some(1.0), [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(2), Some(2), Some(2.0), [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(3), Some(3), Some(3.0), [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(4), Some(4), Some(4.0), [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(5), Some(5), Some(5.0), [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(6), Some(6), Some(6.0), [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(7), Some(7), Some(7.0), [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(8), Some(8), Some(8.0), [0, 0, 0];
    Nd, Some(D::AN), W::N, 0, false, Some(9), Some(9), Some(9.0), [0, 0, 0];
    Po, Some(D::AN), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 35, false, None, None, None, [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(0), Some(0), Some(0.0), [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(1), Some(1), Some(1.0), [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(2), Some(2), Some(2.0), [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(3), Some(3), Some(3.0), [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(4), Some(4), Some(4.0), [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(5), Some(5), Some(5.0), [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(6), Some(6), Some(6.0), [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(7), Some(7), Some(7.0), [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(8), Some(8), Some(8.0), [0, 0, 0];
    Nd, Some(D::EN), W::N, 0, false, Some(9), Some(9), Some(9.0), [0, 0, 0];
    So, Some(D::AL), W::N, 0, false, None, None, None, [0, 0, 0];
    Cf, Some(D::BN), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 36, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 0, false, None, None, None, [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(0), Some(0), Some(0.0), [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(1), Some(1), Some(1.0), [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(2), Some(2), Some(2.0), [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(3), Some(3), Some(3.0), [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(4), Some(4), Some(4.0), [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(5), Some(5), Some(5.0), [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(6), Some(6), Some(6.0), [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(7), Some(7), Some(7.0), [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(8), Some(8), Some(8.0), [0, 0, 0];
    Nd, Some(D::R), W::N, 0, false, Some(9), Some(9), Some(9.0), [0, 0, 0];
    Lm, Some(D::R), W::N, 0, false, None, None, None, [0, 0, 0];
    Mc, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 7, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 9, false, None, None, None, [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(0), Some(0), Some(0.0), [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(1), Some(1), Some(1.0), [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(2), Some(2), Some(2.0), [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(3), Some(3), Some(3.0), [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(4), Some(4), Some(4.0), [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(5), Some(5), Some(5.0), [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(6), Some(6), Some(6.0), [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(7), Some(7), Some(7.0), [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(8), Some(8), Some(8.0), [0, 0, 0];
    Nd, Some(D::L), W::N, 0, false, Some(9), Some(9), Some(9.0), [0, 0, 0];
    Sc, Some(D::ET), W::N, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(0.0625), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(0.125), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(0.1875), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(0.25), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(0.75), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(16.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(10.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(100.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(1000.0), [0, 0, 0];
    Mn, Some(D::NSM), W::N, 84, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 91, false, None, None, None, [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(1.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(2.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(3.0), [0, 0, 0];
    Mn, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(0.5), [0, 0, 0];
    Mn, Some(D::NSM), W::N, 103, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 107, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 118, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 122, false, None, None, None, [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(1.5), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(2.5), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(3.5), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(4.5), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(5.5), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(6.5), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(7.5), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(8.5), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(-0.5), [0, 0, 0];
    Mn, Some(D::NSM), W::N, 216, false, None, None, None, [0, 0, 0];
    Ps, Some(D::ON), W::N, 0, true, None, None, None, [0, 0, 0];
    Pe, Some(D::ON), W::N, 0, true, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 129, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 130, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 132, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [7264, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, Some(1), Some(1.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, Some(2), Some(2.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, Some(3), Some(3.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, Some(4), Some(4.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, Some(5), Some(5.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, Some(6), Some(6.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, Some(7), Some(7.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, Some(8), Some(8.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, Some(9), Some(9.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(20.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(30.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(40.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(50.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(60.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(70.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(80.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(90.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(10000.0), [0, 0, 0];
    Zs, Some(D::WS), W::N, 0, false, None, None, None, [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(17.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(18.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(19.0), [0, 0, 0];
    Cf, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(4.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(5.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(6.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(7.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(8.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(9.0), [0, 0, 0];
    Mc, Some(D::L), W::N, 9, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 1, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 35332, 35332];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 3814, 3814];
    Mn, Some(D::NSM), W::N, 234, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 214, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 202, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -59, -59];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-7615, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 8, 8];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-8, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 74, 74];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 86, 86];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 100, 100];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 128, 128];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 112, 112];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 126, 126];
    Lt, Some(D::L), W::N, 0, false, None, None, None, [-8, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, 9, 9];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-74, 0, 0];
    Lt, Some(D::L), W::N, 0, false, None, None, None, [-9, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -7205, -7205];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-86, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-100, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-112, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-128, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-126, 0, 0];
    Cf, Some(D::R), W::N, 0, false, None, None, None, [0, 0, 0];
    Pd, Some(D::ON), W::A, 0, false, None, None, None, [0, 0, 0];
    Pi, Some(D::ON), W::A, 0, false, None, None, None, [0, 0, 0];
    Pf, Some(D::ON), W::A, 0, false, None, None, None, [0, 0, 0];
    Ps, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Pi, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Zl, Some(D::WS), W::N, 0, false, None, None, None, [0, 0, 0];
    Zp, Some(D::B), W::N, 0, false, None, None, None, [0, 0, 0];
    Cf, Some(D::LRE), W::N, 0, false, None, None, None, [0, 0, 0];
    Cf, Some(D::RLE), W::N, 0, false, None, None, None, [0, 0, 0];
    Cf, Some(D::PDF), W::N, 0, false, None, None, None, [0, 0, 0];
    Cf, Some(D::LRO), W::N, 0, false, None, None, None, [0, 0, 0];
    Cf, Some(D::RLO), W::N, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ET), W::A, 0, false, None, None, None, [0, 0, 0];
    Pc, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Sm, Some(D::CS), W::N, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, None, Some(0), Some(0.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, Some(4), Some(4.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, None, Some(5), Some(5.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, None, Some(6), Some(6.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, None, Some(7), Some(7.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, None, Some(8), Some(8.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, None, Some(9), Some(9.0), [0, 0, 0];
    Sm, Some(D::ES), W::N, 0, false, None, None, None, [0, 0, 0];
    Sc, Some(D::ET), W::H, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::A, 0, false, None, None, None, [-7517, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-8383, 0, 0];
    Lu, Some(D::L), W::A, 0, false, None, None, None, [-8262, 0, 0];
    So, Some(D::ET), W::N, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [28, 0, 0];
    Sm, Some(D::ON), W::N, 0, true, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -28, -28];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.14285714285714285), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.1111111111111111), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.1), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.3333333333333333), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.6666666666666666), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.2), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.4), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.6), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.8), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.16666666666666666), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.8333333333333334), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.125), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.375), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.625), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.875), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(1.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(2.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(3.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(4.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(5.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(6.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(7.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(8.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(9.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(10.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(11.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(12.0), [16, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(50.0), [16, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(100.0), [16, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(500.0), [16, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(1000.0), [16, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(1.0), [0, -16, -16];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(2.0), [0, -16, -16];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(3.0), [0, -16, -16];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(4.0), [0, -16, -16];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(5.0), [0, -16, -16];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(6.0), [0, -16, -16];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(7.0), [0, -16, -16];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(8.0), [0, -16, -16];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(9.0), [0, -16, -16];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(10.0), [0, -16, -16];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(11.0), [0, -16, -16];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(12.0), [0, -16, -16];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(50.0), [0, -16, -16];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(100.0), [0, -16, -16];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(500.0), [0, -16, -16];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(1000.0), [0, -16, -16];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(1000.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(5000.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(10000.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(6.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(50.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(50000.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(100000.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(0.0), [0, 0, 0];
    Sm, Some(D::ON), W::A, 0, true, None, None, None, [0, 0, 0];
    Sm, Some(D::ET), W::N, 0, false, None, None, None, [0, 0, 0];
    Ps, Some(D::ON), W::W, 0, true, None, None, None, [0, 0, 0];
    Pe, Some(D::ON), W::W, 0, true, None, None, None, [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(1), Some(1.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(2), Some(2.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(3), Some(3.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(4), Some(4.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(5), Some(5.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(6), Some(6.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(7), Some(7.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(8), Some(8.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(9), Some(9.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(10.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(11.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(12.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(13.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(14.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(15.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(16.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(17.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(18.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(19.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, None, Some(20.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, Some(5), Some(5.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, Some(6), Some(6.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, Some(7), Some(7.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, Some(8), Some(8.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, Some(9), Some(9.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(10.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(11.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(12.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(13.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(14.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(15.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(16.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(17.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(18.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(19.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, None, Some(20.0), [0, 0, 0];
    So, Some(D::L), W::A, 0, false, None, None, None, [0, 0, 0];
    So, Some(D::L), W::A, 0, false, None, None, None, [26, 0, 0];
    So, Some(D::L), W::A, 0, false, None, None, None, [0, -26, -26];
    No, Some(D::ON), W::N, 0, false, None, Some(0), Some(0.0), [0, 0, 0];
    No, Some(D::ON), W::A, 0, false, None, Some(0), Some(0.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, Some(1), Some(1.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, Some(2), Some(2.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, Some(3), Some(3.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, Some(4), Some(4.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, Some(5), Some(5.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, Some(6), Some(6.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, Some(7), Some(7.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, Some(8), Some(8.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, Some(9), Some(9.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(10.0), [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-10743, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-3814, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-10727, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -10795, -10795];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -10792, -10792];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-10780, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-10749, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-10783, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-10782, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-10815, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.5), [0, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -7264, -7264];
    So, Some(D::ON), W::W, 0, false, None, None, None, [0, 0, 0];
    Zs, Some(D::WS), W::F, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ON), W::W, 0, false, None, None, None, [0, 0, 0];
    Lm, Some(D::L), W::W, 0, false, None, None, None, [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(0.0), [0, 0, 0];
    Pd, Some(D::ON), W::W, 0, false, None, None, None, [0, 0, 0];
    Ps, Some(D::ON), W::W, 0, false, None, None, None, [0, 0, 0];
    Pe, Some(D::ON), W::W, 0, false, None, None, None, [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(1.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(2.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(3.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(4.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(5.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(6.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(7.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(8.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(9.0), [0, 0, 0];
    Mn, Some(D::NSM), W::W, 218, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::W, 228, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::W, 232, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::W, 222, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::W, 224, false, None, None, None, [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(10.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(20.0), [0, 0, 0];
    Nl, Some(D::L), W::W, 0, false, None, None, Some(30.0), [0, 0, 0];
    Mn, Some(D::NSM), W::W, 8, false, None, None, None, [0, 0, 0];
    Sk, Some(D::ON), W::W, 0, false, None, None, None, [0, 0, 0];
    So, Some(D::L), W::W, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(1.0), [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(2.0), [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(3.0), [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(4.0), [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(5.0), [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(6.0), [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(7.0), [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(8.0), [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(9.0), [0, 0, 0];
    No, Some(D::L), W::W, 0, false, None, None, Some(10.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(21.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(22.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(23.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(24.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(25.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(26.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(27.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(28.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(29.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(30.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(31.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(32.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(33.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(34.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(35.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(36.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(37.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(38.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(39.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(40.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(41.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(42.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(43.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(44.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(45.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(46.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(47.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(48.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(49.0), [0, 0, 0];
    No, Some(D::ON), W::W, 0, false, None, None, Some(50.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(5.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(2.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(7.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(1.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(10000.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(3.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(9.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(4.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(100000000.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(10.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(1000.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(100.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(1000000000000.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(8.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(6.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(20.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(30.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(40.0), [0, 0, 0];
    Lo, Some(D::L), W::W, 0, false, None, None, Some(0.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(1.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(2.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(3.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(4.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(5.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(7.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(8.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(9.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(0.0), [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [-35332, 0, 0];
    Sk, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Cs, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Co, Some(D::L), W::A, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::N, 26, false, None, None, None, [0, 0, 0];
    Pe, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    Pc, Some(D::ON), W::W, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::CS), W::W, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ET), W::W, 0, false, None, None, None, [0, 0, 0];
    Sm, Some(D::ES), W::W, 0, false, None, None, None, [0, 0, 0];
    Pd, Some(D::ES), W::W, 0, false, None, None, None, [0, 0, 0];
    Sm, Some(D::ON), W::W, 0, true, None, None, None, [0, 0, 0];
    Sm, Some(D::ON), W::W, 0, false, None, None, None, [0, 0, 0];
    Sc, Some(D::ET), W::W, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ON), W::F, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ET), W::F, 0, false, None, None, None, [0, 0, 0];
    Sc, Some(D::ET), W::F, 0, false, None, None, None, [0, 0, 0];
    Ps, Some(D::ON), W::F, 0, true, None, None, None, [0, 0, 0];
    Pe, Some(D::ON), W::F, 0, true, None, None, None, [0, 0, 0];
    Sm, Some(D::ES), W::F, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::CS), W::F, 0, false, None, None, None, [0, 0, 0];
    Pd, Some(D::ES), W::F, 0, false, None, None, None, [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(0), Some(0), Some(0.0), [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(1), Some(1), Some(1.0), [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(2), Some(2), Some(2.0), [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(3), Some(3), Some(3.0), [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(4), Some(4), Some(4.0), [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(5), Some(5), Some(5.0), [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(6), Some(6), Some(6.0), [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(7), Some(7), Some(7.0), [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(8), Some(8), Some(8.0), [0, 0, 0];
    Nd, Some(D::EN), W::F, 0, false, Some(9), Some(9), Some(9.0), [0, 0, 0];
    Sm, Some(D::ON), W::F, 0, true, None, None, None, [0, 0, 0];
    Sm, Some(D::ON), W::F, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::F, 0, false, None, None, None, [32, 0, 0];
    Sk, Some(D::ON), W::F, 0, false, None, None, None, [0, 0, 0];
    Pc, Some(D::ON), W::F, 0, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::F, 0, false, None, None, None, [0, -32, -32];
    Po, Some(D::ON), W::H, 0, false, None, None, None, [0, 0, 0];
    Ps, Some(D::ON), W::H, 0, true, None, None, None, [0, 0, 0];
    Pe, Some(D::ON), W::H, 0, true, None, None, None, [0, 0, 0];
    Lo, Some(D::L), W::H, 0, false, None, None, None, [0, 0, 0];
    Lm, Some(D::L), W::H, 0, false, None, None, None, [0, 0, 0];
    So, Some(D::ON), W::F, 0, false, None, None, None, [0, 0, 0];
    So, Some(D::ON), W::H, 0, false, None, None, None, [0, 0, 0];
    Sm, Some(D::ON), W::H, 0, false, None, None, None, [0, 0, 0];
    Cf, Some(D::ON), W::N, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(1.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(2.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(3.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(4.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(5.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(6.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(7.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(8.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(9.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(200.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(300.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(400.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(500.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(600.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(700.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(800.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(900.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(2000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(3000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(4000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(5000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(6000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(7000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(8000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(9000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(20000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(30000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(40000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(50000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(60000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(70000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(80000.0), [0, 0, 0];
    No, Some(D::L), W::N, 0, false, None, None, Some(90000.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(0.25), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(0.5), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(1.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(5.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(50.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(500.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(5000.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(50000.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(10.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(100.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(1000.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(10000.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(2.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(30.0), [0, 0, 0];
    Nl, Some(D::ON), W::N, 0, false, None, None, Some(300.0), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.6666666666666666), [0, 0, 0];
    No, Some(D::ON), W::N, 0, false, None, None, Some(0.75), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(90.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(900.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(10.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(20.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(100.0), [0, 0, 0];
    Lu, Some(D::L), W::N, 0, false, None, None, None, [40, 0, 0];
    Ll, Some(D::L), W::N, 0, false, None, None, None, [0, -40, -40];
    No, Some(D::R), W::N, 0, false, None, None, Some(1.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, None, Some(2.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, None, Some(3.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, None, Some(10.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, None, Some(20.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, None, Some(100.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, None, Some(1000.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, None, Some(10000.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, Some(1), Some(1.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, Some(2), Some(2.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, Some(3), Some(3.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, Some(4), Some(4.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, None, Some(50.0), [0, 0, 0];
    No, Some(D::R), W::N, 0, false, None, None, Some(4.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, Some(1), Some(1.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, Some(2), Some(2.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, Some(3), Some(3.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, Some(4), Some(4.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, Some(5), Some(5.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, Some(6), Some(6.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, Some(7), Some(7.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, Some(8), Some(8.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, Some(9), Some(9.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(10.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(20.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(30.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(40.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(50.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(60.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(70.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(80.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(90.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(100.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(200.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(300.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(400.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(500.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(600.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(700.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(800.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(900.0), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(0.5), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(0.25), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(0.3333333333333333), [0, 0, 0];
    No, Some(D::AN), W::N, 0, false, None, None, Some(0.6666666666666666), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(0.3333333333333333), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(0.6666666666666666), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(0.8333333333333334), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(0.125), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(0.25), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(0.16666666666666666), [0, 0, 0];
    Mc, Some(D::L), W::N, 216, false, None, None, None, [0, 0, 0];
    Mc, Some(D::L), W::N, 226, false, None, None, None, [0, 0, 0];
    Sm, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, None, Some(0), Some(0.0), [0, 0, 0];
    Sm, Some(D::ET), W::Na, 0, false, None, None, None, [0, 0, 0];
    Pd, Some(D::ET), W::Na, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ES), W::Na, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::Na, 0, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::Na, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, Some(2), Some(2), Some(2.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, Some(3), Some(3), Some(3.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, Some(1), Some(1), Some(1.0), [0, 0, 0];
    Lu, Some(D::L), W::A, 0, false, None, None, None, [0, 0, 0];
    Lt, Some(D::L), W::N, 0, false, None, None, None, [0, 0, 0];
    Mn, Some(D::NSM), W::A, 240, false, None, None, None, [0, 0, 0];
    Cf, Some(D::AL), W::N, 0, false, None, None, None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(0), None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(1), None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(2), None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(3), None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(4), None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(5), None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(6), None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(7), None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(8), None, [0, 0, 0];
    Cn, None, W::F, 0, false, None, Some(9), None, [0, 0, 0];
    Zs, Some(D::BN), W::N, 0, false, None, None, None, [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, Some(0), Some(0), Some(0.0), [0, 0, 0];
    No, Some(D::EN), W::A, 0, false, Some(4), Some(4), Some(4.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, Some(5), Some(5), Some(5.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, Some(6), Some(6), Some(6.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, Some(7), Some(7), Some(7.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, Some(8), Some(8), Some(8.0), [0, 0, 0];
    No, Some(D::EN), W::N, 0, false, Some(9), Some(9), Some(9.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(1.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(2.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(3.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(4.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(5.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(6.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(7.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(8.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(9.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(10.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(11.0), [0, 0, 0];
    Nl, Some(D::L), W::A, 0, false, None, None, Some(12.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(500.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(11.0), [0, 0, 0];
    Nl, Some(D::L), W::N, 0, false, None, None, Some(12.0), [0, 0, 0];
    Sm, Some(D::ET), W::W, 0, false, None, None, None, [0, 0, 0];
    Pd, Some(D::ET), W::W, 0, false, None, None, None, [0, 0, 0];
    Sm, Some(D::ET), W::F, 0, false, None, None, None, [0, 0, 0];
    Pd, Some(D::ET), W::F, 0, false, None, None, None, [0, 0, 0];
    Po, Some(D::ES), W::F, 0, false, None, None, None, [0, 0, 0];
    Lu, Some(D::L), W::F, 0, false, None, None, None, [0, 0, 0];
    Ll, Some(D::L), W::F, 0, false, None, None, None, [0, 0, 0];
    Pc, Some(D::ON), W::H, 0, false, None, None, None, [0, 0, 0];
    Lo, Some(D::L), W::N, 0, false, None, None, Some(90.0), [0, 0, 0];
};

/// The first code point of each run that shares a record, and that record's position.
pub static RUNS_5_2: &[(u32, u16)] = &[
    (0x0,0), (0x9,1), (0xa,2), (0xb,1), (0xc,3), (0xd,2), (0xe,0), (0x1c,2), (0x1f,1), (0x20,4), (0x21,5), (0x23,6),
    (0x24,7), (0x25,6), (0x26,5), (0x28,8), (0x29,9), (0x2a,5), (0x2b,10), (0x2c,11), (0x2d,12), (0x2e,11), (0x30,13),
    (0x31,14), (0x32,15), (0x33,16), (0x34,17), (0x35,18), (0x36,19), (0x37,20), (0x38,21), (0x39,22), (0x3a,11),
    (0x3b,5), (0x3c,23), (0x3d,24), (0x3e,23), (0x3f,5), (0x41,25), (0x5b,8), (0x5c,5), (0x5d,9), (0x5e,26), (0x5f,27),
    (0x60,26), (0x61,28), (0x7b,8), (0x7c,24), (0x7d,9), (0x7e,24), (0x7f,0), (0x85,2), (0x86,0), (0xa0,29), (0xa1,30),
    (0xa2,7), (0xa4,31), (0xa5,7), (0xa6,32), (0xa7,33), (0xa8,34), (0xa9,35), (0xaa,36), (0xab,37), (0xac,24),
    (0xad,38), (0xae,33), (0xaf,26), (0xb0,39), (0xb1,40), (0xb2,41), (0xb3,42), (0xb4,34), (0xb5,43), (0xb6,33),
    (0xb7,30), (0xb8,34), (0xb9,44), (0xba,36), (0xbb,45), (0xbc,46), (0xbd,47), (0xbe,48), (0xbf,30), (0xc0,49),
    (0xc6,50), (0xc7,49), (0xd0,50), (0xd1,49), (0xd7,51), (0xd8,50), (0xd9,49), (0xde,50), (0xdf,36), (0xe0,52),
    (0xe2,53), (0xe6,52), (0xe7,53), (0xe8,52), (0xeb,53), (0xec,52), (0xee,53), (0xf0,52), (0xf1,53), (0xf2,52),
    (0xf4,53), (0xf7,51), (0xf8,52), (0xfb,53), (0xfc,52), (0xfd,53), (0xfe,52), (0xff,54), (0x100,55), (0x101,56),
    (0x102,55), (0x103,57), (0x104,55), (0x105,57), (0x106,55), (0x107,57), (0x108,55), (0x109,57), (0x10a,55),
    (0x10b,57), (0x10c,55), (0x10d,57), (0x10e,55), (0x10f,57), (0x110,55), (0x111,56), (0x112,55), (0x113,56),
    (0x114,55), (0x115,57), (0x116,55), (0x117,57), (0x118,55), (0x119,57), (0x11a,55), (0x11b,56), (0x11c,55),
    (0x11d,57), (0x11e,55), (0x11f,57), (0x120,55), (0x121,57), (0x122,55), (0x123,57), (0x124,55), (0x125,57),
    (0x126,58), (0x127,56), (0x128,55), (0x129,57), (0x12a,55), (0x12b,56), (0x12c,55), (0x12d,57), (0x12e,55),
    (0x12f,57), (0x130,59), (0x131,60), (0x132,58), (0x133,56), (0x134,55), (0x135,57), (0x136,55), (0x137,57),
    (0x138,36), (0x139,55), (0x13a,57), (0x13b,55), (0x13c,57), (0x13d,55), (0x13e,57), (0x13f,58), (0x140,56),
    (0x141,58), (0x142,56), (0x143,55), (0x144,56), (0x145,55), (0x146,57), (0x147,55), (0x148,56), (0x149,36),
    (0x14a,58), (0x14b,56), (0x14c,55), (0x14d,56), (0x14e,55), (0x14f,57), (0x150,55), (0x151,57), (0x152,58),
    (0x153,56), (0x154,55), (0x155,57), (0x156,55), (0x157,57), (0x158,55), (0x159,57), (0x15a,55), (0x15b,57),
    (0x15c,55), (0x15d,57), (0x15e,55), (0x15f,57), (0x160,55), (0x161,57), (0x162,55), (0x163,57), (0x164,55),
    (0x165,57), (0x166,58), (0x167,56), (0x168,55), (0x169,57), (0x16a,55), (0x16b,56), (0x16c,55), (0x16d,57),
    (0x16e,55), (0x16f,57), (0x170,55), (0x171,57), (0x172,55), (0x173,57), (0x174,55), (0x175,57), (0x176,55),
    (0x177,57), (0x178,61), (0x179,55), (0x17a,57), (0x17b,55), (0x17c,57), (0x17d,55), (0x17e,57), (0x17f,62),
    (0x180,63), (0x181,64), (0x182,55), (0x183,57), (0x184,55), (0x185,57), (0x186,65), (0x187,55), (0x188,57),
    (0x189,66), (0x18b,55), (0x18c,57), (0x18d,67), (0x18e,68), (0x18f,69), (0x190,70), (0x191,55), (0x192,57),
    (0x193,66), (0x194,71), (0x195,72), (0x196,73), (0x197,74), (0x198,55), (0x199,57), (0x19a,75), (0x19b,67),
    (0x19c,73), (0x19d,76), (0x19e,77), (0x19f,78), (0x1a0,55), (0x1a1,57), (0x1a2,55), (0x1a3,57), (0x1a4,55),
    (0x1a5,57), (0x1a6,79), (0x1a7,55), (0x1a8,57), (0x1a9,79), (0x1aa,67), (0x1ac,55), (0x1ad,57), (0x1ae,79),
    (0x1af,55), (0x1b0,57), (0x1b1,80), (0x1b3,55), (0x1b4,57), (0x1b5,55), (0x1b6,57), (0x1b7,81), (0x1b8,55),
    (0x1b9,57), (0x1ba,67), (0x1bb,82), (0x1bc,55), (0x1bd,57), (0x1be,67), (0x1bf,83), (0x1c0,82), (0x1c4,84),
    (0x1c5,85), (0x1c6,86), (0x1c7,84), (0x1c8,85), (0x1c9,86), (0x1ca,84), (0x1cb,85), (0x1cc,86), (0x1cd,55),
    (0x1ce,56), (0x1cf,55), (0x1d0,56), (0x1d1,55), (0x1d2,56), (0x1d3,55), (0x1d4,56), (0x1d5,55), (0x1d6,56),
    (0x1d7,55), (0x1d8,56), (0x1d9,55), (0x1da,56), (0x1db,55), (0x1dc,56), (0x1dd,87), (0x1de,55), (0x1df,57),
    (0x1e0,55), (0x1e1,57), (0x1e2,55), (0x1e3,57), (0x1e4,55), (0x1e5,57), (0x1e6,55), (0x1e7,57), (0x1e8,55),
    (0x1e9,57), (0x1ea,55), (0x1eb,57), (0x1ec,55), (0x1ed,57), (0x1ee,55), (0x1ef,57), (0x1f0,67), (0x1f1,84),
    (0x1f2,85), (0x1f3,86), (0x1f4,55), (0x1f5,57), (0x1f6,88), (0x1f7,89), (0x1f8,55), (0x1f9,57), (0x1fa,55),
    (0x1fb,57), (0x1fc,55), (0x1fd,57), (0x1fe,55), (0x1ff,57), (0x200,55), (0x201,57), (0x202,55), (0x203,57),
    (0x204,55), (0x205,57), (0x206,55), (0x207,57), (0x208,55), (0x209,57), (0x20a,55), (0x20b,57), (0x20c,55),
    (0x20d,57), (0x20e,55), (0x20f,57), (0x210,55), (0x211,57), (0x212,55), (0x213,57), (0x214,55), (0x215,57),
    (0x216,55), (0x217,57), (0x218,55), (0x219,57), (0x21a,55), (0x21b,57), (0x21c,55), (0x21d,57), (0x21e,55),
    (0x21f,57), (0x220,90), (0x221,67), (0x222,55), (0x223,57), (0x224,55), (0x225,57), (0x226,55), (0x227,57),
    (0x228,55), (0x229,57), (0x22a,55), (0x22b,57), (0x22c,55), (0x22d,57), (0x22e,55), (0x22f,57), (0x230,55),
    (0x231,57), (0x232,55), (0x233,57), (0x234,67), (0x23a,91), (0x23b,55), (0x23c,57), (0x23d,92), (0x23e,93),
    (0x23f,94), (0x241,55), (0x242,57), (0x243,95), (0x244,96), (0x245,97), (0x246,55), (0x247,57), (0x248,55),
    (0x249,57), (0x24a,55), (0x24b,57), (0x24c,55), (0x24d,57), (0x24e,55), (0x24f,57), (0x250,98), (0x251,99),
    (0x252,100), (0x253,101), (0x254,102), (0x255,67), (0x256,103), (0x258,67), (0x259,104), (0x25a,67), (0x25b,105),
    (0x25c,67), (0x260,103), (0x261,36), (0x262,67), (0x263,106), (0x264,67), (0x268,107), (0x269,108), (0x26a,67),
    (0x26b,109), (0x26c,67), (0x26f,108), (0x270,67), (0x271,110), (0x272,111), (0x273,67), (0x275,112), (0x276,67),
    (0x27d,113), (0x27e,67), (0x280,114), (0x281,67), (0x283,114), (0x284,67), (0x288,114), (0x289,115), (0x28a,116),
    (0x28c,117), (0x28d,67), (0x292,118), (0x293,67), (0x294,82), (0x295,67), (0x2b0,119), (0x2b9,120), (0x2bb,119),
    (0x2c2,121), (0x2c4,34), (0x2c5,121), (0x2c6,120), (0x2c7,122), (0x2c8,120), (0x2c9,122), (0x2cc,120), (0x2cd,122),
    (0x2ce,120), (0x2d0,123), (0x2d1,119), (0x2d2,121), (0x2d8,34), (0x2dc,121), (0x2dd,34), (0x2de,121), (0x2df,34),
    (0x2e0,119), (0x2e5,121), (0x2ec,120), (0x2ed,121), (0x2ee,119), (0x2ef,121), (0x300,124), (0x315,125), (0x316,126),
    (0x31a,125), (0x31b,127), (0x31c,126), (0x321,128), (0x323,126), (0x327,128), (0x329,126), (0x334,129), (0x339,126),
    (0x33d,124), (0x345,130), (0x346,124), (0x347,126), (0x34a,124), (0x34d,126), (0x34f,131), (0x350,124), (0x353,126),
    (0x357,124), (0x358,125), (0x359,126), (0x35b,124), (0x35c,132), (0x35d,133), (0x35f,132), (0x360,133), (0x362,132),
    (0x363,124), (0x370,55), (0x371,57), (0x372,55), (0x373,57), (0x374,120), (0x375,121), (0x376,55), (0x377,57),
    (0x378,134), (0x37a,119), (0x37b,77), (0x37e,135), (0x37f,134), (0x384,121), (0x386,136), (0x387,135), (0x388,137),
    (0x38b,134), (0x38c,138), (0x38d,134), (0x38e,139), (0x390,67), (0x391,50), (0x3a2,134), (0x3a3,50), (0x3aa,49),
    (0x3ac,140), (0x3ad,141), (0x3b0,67), (0x3b1,52), (0x3c2,142), (0x3c3,52), (0x3ca,53), (0x3cc,143), (0x3cd,144),
    (0x3cf,145), (0x3d0,146), (0x3d1,147), (0x3d2,148), (0x3d5,149), (0x3d6,150), (0x3d7,151), (0x3d8,55), (0x3d9,57),
    (0x3da,55), (0x3db,57), (0x3dc,55), (0x3dd,57), (0x3de,55), (0x3df,57), (0x3e0,55), (0x3e1,57), (0x3e2,55),
    (0x3e3,57), (0x3e4,55), (0x3e5,57), (0x3e6,55), (0x3e7,57), (0x3e8,55), (0x3e9,57), (0x3ea,55), (0x3eb,57),
    (0x3ec,55), (0x3ed,57), (0x3ee,55), (0x3ef,57), (0x3f0,152), (0x3f1,153), (0x3f2,154), (0x3f3,67), (0x3f4,155),
    (0x3f5,156), (0x3f6,157), (0x3f7,55), (0x3f8,57), (0x3f9,158), (0x3fa,55), (0x3fb,57), (0x3fc,67), (0x3fd,90),
    (0x400,159), (0x401,160), (0x402,159), (0x410,50), (0x430,52), (0x450,153), (0x451,161), (0x452,153), (0x460,55),
    (0x461,57), (0x462,55), (0x463,57), (0x464,55), (0x465,57), (0x466,55), (0x467,57), (0x468,55), (0x469,57),
    (0x46a,55), (0x46b,57), (0x46c,55), (0x46d,57), (0x46e,55), (0x46f,57), (0x470,55), (0x471,57), (0x472,55),
    (0x473,57), (0x474,55), (0x475,57), (0x476,55), (0x477,57), (0x478,55), (0x479,57), (0x47a,55), (0x47b,57),
    (0x47c,55), (0x47d,57), (0x47e,55), (0x47f,57), (0x480,55), (0x481,57), (0x482,162), (0x483,163), (0x488,164),
    (0x48a,55), (0x48b,57), (0x48c,55), (0x48d,57), (0x48e,55), (0x48f,57), (0x490,55), (0x491,57), (0x492,55),
    (0x493,57), (0x494,55), (0x495,57), (0x496,55), (0x497,57), (0x498,55), (0x499,57), (0x49a,55), (0x49b,57),
    (0x49c,55), (0x49d,57), (0x49e,55), (0x49f,57), (0x4a0,55), (0x4a1,57), (0x4a2,55), (0x4a3,57), (0x4a4,55),
    (0x4a5,57), (0x4a6,55), (0x4a7,57), (0x4a8,55), (0x4a9,57), (0x4aa,55), (0x4ab,57), (0x4ac,55), (0x4ad,57),
    (0x4ae,55), (0x4af,57), (0x4b0,55), (0x4b1,57), (0x4b2,55), (0x4b3,57), (0x4b4,55), (0x4b5,57), (0x4b6,55),
    (0x4b7,57), (0x4b8,55), (0x4b9,57), (0x4ba,55), (0x4bb,57), (0x4bc,55), (0x4bd,57), (0x4be,55), (0x4bf,57),
    (0x4c0,165), (0x4c1,55), (0x4c2,57), (0x4c3,55), (0x4c4,57), (0x4c5,55), (0x4c6,57), (0x4c7,55), (0x4c8,57),
    (0x4c9,55), (0x4ca,57), (0x4cb,55), (0x4cc,57), (0x4cd,55), (0x4ce,57), (0x4cf,166), (0x4d0,55), (0x4d1,57),
    (0x4d2,55), (0x4d3,57), (0x4d4,55), (0x4d5,57), (0x4d6,55), (0x4d7,57), (0x4d8,55), (0x4d9,57), (0x4da,55),
    (0x4db,57), (0x4dc,55), (0x4dd,57), (0x4de,55), (0x4df,57), (0x4e0,55), (0x4e1,57), (0x4e2,55), (0x4e3,57),
    (0x4e4,55), (0x4e5,57), (0x4e6,55), (0x4e7,57), (0x4e8,55), (0x4e9,57), (0x4ea,55), (0x4eb,57), (0x4ec,55),
    (0x4ed,57), (0x4ee,55), (0x4ef,57), (0x4f0,55), (0x4f1,57), (0x4f2,55), (0x4f3,57), (0x4f4,55), (0x4f5,57),
    (0x4f6,55), (0x4f7,57), (0x4f8,55), (0x4f9,57), (0x4fa,55), (0x4fb,57), (0x4fc,55), (0x4fd,57), (0x4fe,55),
    (0x4ff,57), (0x500,55), (0x501,57), (0x502,55), (0x503,57), (0x504,55), (0x505,57), (0x506,55), (0x507,57),
    (0x508,55), (0x509,57), (0x50a,55), (0x50b,57), (0x50c,55), (0x50d,57), (0x50e,55), (0x50f,57), (0x510,55),
    (0x511,57), (0x512,55), (0x513,57), (0x514,55), (0x515,57), (0x516,55), (0x517,57), (0x518,55), (0x519,57),
    (0x51a,55), (0x51b,57), (0x51c,55), (0x51d,57), (0x51e,55), (0x51f,57), (0x520,55), (0x521,57), (0x522,55),
    (0x523,57), (0x524,55), (0x525,57), (0x526,134), (0x531,167), (0x557,134), (0x559,119), (0x55a,168), (0x560,134),
    (0x561,169), (0x587,67), (0x588,134), (0x589,168), (0x58a,170), (0x58b,134), (0x591,171), (0x592,163), (0x596,171),
    (0x597,163), (0x59a,172), (0x59b,171), (0x59c,163), (0x5a2,171), (0x5a8,163), (0x5aa,171), (0x5ab,163), (0x5ad,172),
    (0x5ae,173), (0x5af,163), (0x5b0,174), (0x5b1,175), (0x5b2,176), (0x5b3,177), (0x5b4,178), (0x5b5,179), (0x5b6,180),
    (0x5b7,181), (0x5b8,182), (0x5b9,183), (0x5bb,184), (0x5bc,185), (0x5bd,186), (0x5be,187), (0x5bf,188), (0x5c0,189),
    (0x5c1,190), (0x5c2,191), (0x5c3,189), (0x5c4,163), (0x5c5,171), (0x5c6,189), (0x5c7,182), (0x5c8,134), (0x5d0,192),
    (0x5eb,134), (0x5f0,192), (0x5f3,189), (0x5f5,134), (0x600,193), (0x604,134), (0x606,157), (0x608,194), (0x609,195),
    (0x60b,196), (0x60c,197), (0x60d,198), (0x60e,35), (0x610,163), (0x618,199), (0x619,200), (0x61a,201), (0x61b,198),
    (0x61c,134), (0x61e,198), (0x620,134), (0x621,202), (0x640,203), (0x641,202), (0x64b,204), (0x64c,205), (0x64d,206),
    (0x64e,199), (0x64f,200), (0x650,201), (0x651,207), (0x652,208), (0x653,163), (0x655,171), (0x657,163), (0x65c,171),
    (0x65d,163), (0x65f,134), (0x660,209), (0x661,210), (0x662,211), (0x663,212), (0x664,213), (0x665,214), (0x666,215),
    (0x667,216), (0x668,217), (0x669,218), (0x66a,195), (0x66b,219), (0x66d,198), (0x66e,202), (0x670,220), (0x671,202),
    (0x6d4,198), (0x6d5,202), (0x6d6,163), (0x6dd,193), (0x6de,164), (0x6df,163), (0x6e3,171), (0x6e4,163), (0x6e5,203),
    (0x6e7,163), (0x6e9,35), (0x6ea,171), (0x6eb,163), (0x6ed,171), (0x6ee,202), (0x6f0,221), (0x6f1,222), (0x6f2,223),
    (0x6f3,224), (0x6f4,225), (0x6f5,226), (0x6f6,227), (0x6f7,228), (0x6f8,229), (0x6f9,230), (0x6fa,202), (0x6fd,231),
    (0x6ff,202), (0x700,198), (0x70e,134), (0x70f,232), (0x710,202), (0x711,233), (0x712,202), (0x730,163), (0x731,171),
    (0x732,163), (0x734,171), (0x735,163), (0x737,171), (0x73a,163), (0x73b,171), (0x73d,163), (0x73e,171), (0x73f,163),
    (0x742,171), (0x743,163), (0x744,171), (0x745,163), (0x746,171), (0x747,163), (0x748,171), (0x749,163), (0x74b,134),
    (0x74d,202), (0x7a6,234), (0x7b1,202), (0x7b2,134), (0x7c0,235), (0x7c1,236), (0x7c2,237), (0x7c3,238), (0x7c4,239),
    (0x7c5,240), (0x7c6,241), (0x7c7,242), (0x7c8,243), (0x7c9,244), (0x7ca,192), (0x7eb,163), (0x7f2,171), (0x7f3,163),
    (0x7f4,245), (0x7f6,35), (0x7f7,135), (0x7fa,245), (0x7fb,134), (0x800,192), (0x816,163), (0x81a,245), (0x81b,163),
    (0x824,245), (0x825,163), (0x828,245), (0x829,163), (0x82e,134), (0x830,189), (0x83f,134), (0x900,234), (0x903,246),
    (0x904,82), (0x93a,134), (0x93c,247), (0x93d,82), (0x93e,246), (0x941,234), (0x949,246), (0x94d,248), (0x94e,246),
    (0x94f,134), (0x950,82), (0x951,163), (0x952,171), (0x953,163), (0x955,234), (0x956,134), (0x958,82), (0x962,234),
    (0x964,168), (0x966,249), (0x967,250), (0x968,251), (0x969,252), (0x96a,253), (0x96b,254), (0x96c,255), (0x96d,256),
    (0x96e,257), (0x96f,258), (0x970,168), (0x971,119), (0x972,82), (0x973,134), (0x979,82), (0x980,134), (0x981,234),
    (0x982,246), (0x984,134), (0x985,82), (0x98d,134), (0x98f,82), (0x991,134), (0x993,82), (0x9a9,134), (0x9aa,82),
    (0x9b1,134), (0x9b2,82), (0x9b3,134), (0x9b6,82), (0x9ba,134), (0x9bc,247), (0x9bd,82), (0x9be,246), (0x9c1,234),
    (0x9c5,134), (0x9c7,246), (0x9c9,134), (0x9cb,246), (0x9cd,248), (0x9ce,82), (0x9cf,134), (0x9d7,246), (0x9d8,134),
    (0x9dc,82), (0x9de,134), (0x9df,82), (0x9e2,234), (0x9e4,134), (0x9e6,249), (0x9e7,250), (0x9e8,251), (0x9e9,252),
    (0x9ea,253), (0x9eb,254), (0x9ec,255), (0x9ed,256), (0x9ee,257), (0x9ef,258), (0x9f0,82), (0x9f2,259), (0x9f4,260),
    (0x9f5,261), (0x9f6,262), (0x9f7,263), (0x9f8,264), (0x9f9,265), (0x9fa,162), (0x9fb,259), (0x9fc,134), (0xa01,234),
    (0xa03,246), (0xa04,134), (0xa05,82), (0xa0b,134), (0xa0f,82), (0xa11,134), (0xa13,82), (0xa29,134), (0xa2a,82),
    (0xa31,134), (0xa32,82), (0xa34,134), (0xa35,82), (0xa37,134), (0xa38,82), (0xa3a,134), (0xa3c,247), (0xa3d,134),
    (0xa3e,246), (0xa41,234), (0xa43,134), (0xa47,234), (0xa49,134), (0xa4b,234), (0xa4d,248), (0xa4e,134), (0xa51,234),
    (0xa52,134), (0xa59,82), (0xa5d,134), (0xa5e,82), (0xa5f,134), (0xa66,249), (0xa67,250), (0xa68,251), (0xa69,252),
    (0xa6a,253), (0xa6b,254), (0xa6c,255), (0xa6d,256), (0xa6e,257), (0xa6f,258), (0xa70,234), (0xa72,82), (0xa75,234),
    (0xa76,134), (0xa81,234), (0xa83,246), (0xa84,134), (0xa85,82), (0xa8e,134), (0xa8f,82), (0xa92,134), (0xa93,82),
    (0xaa9,134), (0xaaa,82), (0xab1,134), (0xab2,82), (0xab4,134), (0xab5,82), (0xaba,134), (0xabc,247), (0xabd,82),
    (0xabe,246), (0xac1,234), (0xac6,134), (0xac7,234), (0xac9,246), (0xaca,134), (0xacb,246), (0xacd,248), (0xace,134),
    (0xad0,82), (0xad1,134), (0xae0,82), (0xae2,234), (0xae4,134), (0xae6,249), (0xae7,250), (0xae8,251), (0xae9,252),
    (0xaea,253), (0xaeb,254), (0xaec,255), (0xaed,256), (0xaee,257), (0xaef,258), (0xaf0,134), (0xaf1,259), (0xaf2,134),
    (0xb01,234), (0xb02,246), (0xb04,134), (0xb05,82), (0xb0d,134), (0xb0f,82), (0xb11,134), (0xb13,82), (0xb29,134),
    (0xb2a,82), (0xb31,134), (0xb32,82), (0xb34,134), (0xb35,82), (0xb3a,134), (0xb3c,247), (0xb3d,82), (0xb3e,246),
    (0xb3f,234), (0xb40,246), (0xb41,234), (0xb45,134), (0xb47,246), (0xb49,134), (0xb4b,246), (0xb4d,248), (0xb4e,134),
    (0xb56,234), (0xb57,246), (0xb58,134), (0xb5c,82), (0xb5e,134), (0xb5f,82), (0xb62,234), (0xb64,134), (0xb66,249),
    (0xb67,250), (0xb68,251), (0xb69,252), (0xb6a,253), (0xb6b,254), (0xb6c,255), (0xb6d,256), (0xb6e,257), (0xb6f,258),
    (0xb70,162), (0xb71,82), (0xb72,134), (0xb82,234), (0xb83,82), (0xb84,134), (0xb85,82), (0xb8b,134), (0xb8e,82),
    (0xb91,134), (0xb92,82), (0xb96,134), (0xb99,82), (0xb9b,134), (0xb9c,82), (0xb9d,134), (0xb9e,82), (0xba0,134),
    (0xba3,82), (0xba5,134), (0xba8,82), (0xbab,134), (0xbae,82), (0xbba,134), (0xbbe,246), (0xbc0,234), (0xbc1,246),
    (0xbc3,134), (0xbc6,246), (0xbc9,134), (0xbca,246), (0xbcd,248), (0xbce,134), (0xbd0,82), (0xbd1,134), (0xbd7,246),
    (0xbd8,134), (0xbe6,249), (0xbe7,250), (0xbe8,251), (0xbe9,252), (0xbea,253), (0xbeb,254), (0xbec,255), (0xbed,256),
    (0xbee,257), (0xbef,258), (0xbf0,266), (0xbf1,267), (0xbf2,268), (0xbf3,35), (0xbf9,259), (0xbfa,35), (0xbfb,134),
    (0xc01,246), (0xc04,134), (0xc05,82), (0xc0d,134), (0xc0e,82), (0xc11,134), (0xc12,82), (0xc29,134), (0xc2a,82),
    (0xc34,134), (0xc35,82), (0xc3a,134), (0xc3d,82), (0xc3e,234), (0xc41,246), (0xc45,134), (0xc46,234), (0xc49,134),
    (0xc4a,234), (0xc4d,248), (0xc4e,134), (0xc55,269), (0xc56,270), (0xc57,134), (0xc58,82), (0xc5a,134), (0xc60,82),
    (0xc62,234), (0xc64,134), (0xc66,249), (0xc67,250), (0xc68,251), (0xc69,252), (0xc6a,253), (0xc6b,254), (0xc6c,255),
    (0xc6d,256), (0xc6e,257), (0xc6f,258), (0xc70,134), (0xc78,271), (0xc79,272), (0xc7a,273), (0xc7b,274), (0xc7c,272),
    (0xc7d,273), (0xc7e,274), (0xc7f,162), (0xc80,134), (0xc82,246), (0xc84,134), (0xc85,82), (0xc8d,134), (0xc8e,82),
    (0xc91,134), (0xc92,82), (0xca9,134), (0xcaa,82), (0xcb4,134), (0xcb5,82), (0xcba,134), (0xcbc,247), (0xcbd,82),
    (0xcbe,246), (0xcbf,275), (0xcc0,246), (0xcc5,134), (0xcc6,275), (0xcc7,246), (0xcc9,134), (0xcca,246), (0xccc,234),
    (0xccd,248), (0xcce,134), (0xcd5,246), (0xcd7,134), (0xcde,82), (0xcdf,134), (0xce0,82), (0xce2,234), (0xce4,134),
    (0xce6,249), (0xce7,250), (0xce8,251), (0xce9,252), (0xcea,253), (0xceb,254), (0xcec,255), (0xced,256), (0xcee,257),
    (0xcef,258), (0xcf0,134), (0xcf1,35), (0xcf3,134), (0xd02,246), (0xd04,134), (0xd05,82), (0xd0d,134), (0xd0e,82),
    (0xd11,134), (0xd12,82), (0xd29,134), (0xd2a,82), (0xd3a,134), (0xd3d,82), (0xd3e,246), (0xd41,234), (0xd45,134),
    (0xd46,246), (0xd49,134), (0xd4a,246), (0xd4d,248), (0xd4e,134), (0xd57,246), (0xd58,134), (0xd60,82), (0xd62,234),
    (0xd64,134), (0xd66,249), (0xd67,250), (0xd68,251), (0xd69,252), (0xd6a,253), (0xd6b,254), (0xd6c,255), (0xd6d,256),
    (0xd6e,257), (0xd6f,258), (0xd70,266), (0xd71,267), (0xd72,268), (0xd73,263), (0xd74,276), (0xd75,264), (0xd76,134),
    (0xd79,162), (0xd7a,82), (0xd80,134), (0xd82,246), (0xd84,134), (0xd85,82), (0xd97,134), (0xd9a,82), (0xdb2,134),
    (0xdb3,82), (0xdbc,134), (0xdbd,82), (0xdbe,134), (0xdc0,82), (0xdc7,134), (0xdca,248), (0xdcb,134), (0xdcf,246),
    (0xdd2,234), (0xdd5,134), (0xdd6,234), (0xdd7,134), (0xdd8,246), (0xde0,134), (0xdf2,246), (0xdf4,168), (0xdf5,134),
    (0xe01,82), (0xe31,234), (0xe32,82), (0xe34,234), (0xe38,277), (0xe3a,248), (0xe3b,134), (0xe3f,259), (0xe40,82),
    (0xe46,119), (0xe47,234), (0xe48,278), (0xe4c,234), (0xe4f,168), (0xe50,249), (0xe51,250), (0xe52,251), (0xe53,252),
    (0xe54,253), (0xe55,254), (0xe56,255), (0xe57,256), (0xe58,257), (0xe59,258), (0xe5a,168), (0xe5c,134), (0xe81,82),
    (0xe83,134), (0xe84,82), (0xe85,134), (0xe87,82), (0xe89,134), (0xe8a,82), (0xe8b,134), (0xe8d,82), (0xe8e,134),
    (0xe94,82), (0xe98,134), (0xe99,82), (0xea0,134), (0xea1,82), (0xea4,134), (0xea5,82), (0xea6,134), (0xea7,82),
    (0xea8,134), (0xeaa,82), (0xeac,134), (0xead,82), (0xeb1,234), (0xeb2,82), (0xeb4,234), (0xeb8,279), (0xeba,134),
    (0xebb,234), (0xebd,82), (0xebe,134), (0xec0,82), (0xec5,134), (0xec6,119), (0xec7,134), (0xec8,280), (0xecc,234),
    (0xece,134), (0xed0,249), (0xed1,250), (0xed2,251), (0xed3,252), (0xed4,253), (0xed5,254), (0xed6,255), (0xed7,256),
    (0xed8,257), (0xed9,258), (0xeda,134), (0xedc,82), (0xede,134), (0xf00,82), (0xf01,162), (0xf04,168), (0xf13,162),
    (0xf18,171), (0xf1a,162), (0xf20,249), (0xf21,250), (0xf22,251), (0xf23,252), (0xf24,253), (0xf25,254), (0xf26,255),
    (0xf27,256), (0xf28,257), (0xf29,258), (0xf2a,276), (0xf2b,281), (0xf2c,282), (0xf2d,283), (0xf2e,284), (0xf2f,285),
    (0xf30,286), (0xf31,287), (0xf32,288), (0xf33,289), (0xf34,162), (0xf35,171), (0xf36,162), (0xf37,171), (0xf38,162),
    (0xf39,290), (0xf3a,291), (0xf3b,292), (0xf3c,291), (0xf3d,292), (0xf3e,246), (0xf40,82), (0xf48,134), (0xf49,82),
    (0xf6d,134), (0xf71,293), (0xf72,294), (0xf73,234), (0xf74,295), (0xf75,234), (0xf7a,294), (0xf7e,234), (0xf7f,246),
    (0xf80,294), (0xf81,234), (0xf82,163), (0xf84,248), (0xf85,168), (0xf86,163), (0xf88,82), (0xf8c,134), (0xf90,234),
    (0xf98,134), (0xf99,234), (0xfbd,134), (0xfbe,162), (0xfc6,171), (0xfc7,162), (0xfcd,134), (0xfce,162), (0xfd0,168),
    (0xfd5,162), (0xfd9,134), (0x1000,82), (0x102b,246), (0x102d,234), (0x1031,246), (0x1032,234), (0x1037,247),
    (0x1038,246), (0x1039,248), (0x103b,246), (0x103d,234), (0x103f,82), (0x1040,249), (0x1041,250), (0x1042,251),
    (0x1043,252), (0x1044,253), (0x1045,254), (0x1046,255), (0x1047,256), (0x1048,257), (0x1049,258), (0x104a,168),
    (0x1050,82), (0x1056,246), (0x1058,234), (0x105a,82), (0x105e,234), (0x1061,82), (0x1062,246), (0x1065,82),
    (0x1067,246), (0x106e,82), (0x1071,234), (0x1075,82), (0x1082,234), (0x1083,246), (0x1085,234), (0x1087,246),
    (0x108d,171), (0x108e,82), (0x108f,246), (0x1090,249), (0x1091,250), (0x1092,251), (0x1093,252), (0x1094,253),
    (0x1095,254), (0x1096,255), (0x1097,256), (0x1098,257), (0x1099,258), (0x109a,246), (0x109d,234), (0x109e,162),
    (0x10a0,296), (0x10c6,134), (0x10d0,82), (0x10fb,168), (0x10fc,119), (0x10fd,134), (0x1100,297), (0x1160,82),
    (0x11a3,297), (0x11a8,82), (0x11fa,297), (0x1200,82), (0x1249,134), (0x124a,82), (0x124e,134), (0x1250,82),
    (0x1257,134), (0x1258,82), (0x1259,134), (0x125a,82), (0x125e,134), (0x1260,82), (0x1289,134), (0x128a,82),
    (0x128e,134), (0x1290,82), (0x12b1,134), (0x12b2,82), (0x12b6,134), (0x12b8,82), (0x12bf,134), (0x12c0,82),
    (0x12c1,134), (0x12c2,82), (0x12c6,134), (0x12c8,82), (0x12d7,134), (0x12d8,82), (0x1311,134), (0x1312,82),
    (0x1316,134), (0x1318,82), (0x135b,134), (0x135f,163), (0x1360,162), (0x1361,168), (0x1369,298), (0x136a,299),
    (0x136b,300), (0x136c,301), (0x136d,302), (0x136e,303), (0x136f,304), (0x1370,305), (0x1371,306), (0x1372,266),
    (0x1373,307), (0x1374,308), (0x1375,309), (0x1376,310), (0x1377,311), (0x1378,312), (0x1379,313), (0x137a,314),
    (0x137b,267), (0x137c,315), (0x137d,134), (0x1380,82), (0x1390,35), (0x139a,134), (0x13a0,82), (0x13f5,134),
    (0x1400,170), (0x1401,82), (0x166d,168), (0x166f,82), (0x1680,316), (0x1681,82), (0x169b,291), (0x169c,292),
    (0x169d,134), (0x16a0,82), (0x16eb,168), (0x16ee,317), (0x16ef,318), (0x16f0,319), (0x16f1,134), (0x1700,82),
    (0x170d,134), (0x170e,82), (0x1712,234), (0x1714,248), (0x1715,134), (0x1720,82), (0x1732,234), (0x1734,248),
    (0x1735,168), (0x1737,134), (0x1740,82), (0x1752,234), (0x1754,134), (0x1760,82), (0x176d,134), (0x176e,82),
    (0x1771,134), (0x1772,234), (0x1774,134), (0x1780,82), (0x17b4,320), (0x17b6,246), (0x17b7,234), (0x17be,246),
    (0x17c6,234), (0x17c7,246), (0x17c9,234), (0x17d2,248), (0x17d3,234), (0x17d4,168), (0x17d7,119), (0x17d8,168),
    (0x17db,259), (0x17dc,82), (0x17dd,163), (0x17de,134), (0x17e0,249), (0x17e1,250), (0x17e2,251), (0x17e3,252),
    (0x17e4,253), (0x17e5,254), (0x17e6,255), (0x17e7,256), (0x17e8,257), (0x17e9,258), (0x17ea,134), (0x17f0,271),
    (0x17f1,272), (0x17f2,273), (0x17f3,274), (0x17f4,321), (0x17f5,322), (0x17f6,323), (0x17f7,324), (0x17f8,325),
    (0x17f9,326), (0x17fa,134), (0x1800,135), (0x1806,170), (0x1807,135), (0x180b,234), (0x180e,316), (0x180f,134),
    (0x1810,249), (0x1811,250), (0x1812,251), (0x1813,252), (0x1814,253), (0x1815,254), (0x1816,255), (0x1817,256),
    (0x1818,257), (0x1819,258), (0x181a,134), (0x1820,82), (0x1843,119), (0x1844,82), (0x1878,134), (0x1880,82),
    (0x18a9,173), (0x18aa,82), (0x18ab,134), (0x18b0,82), (0x18f6,134), (0x1900,82), (0x191d,134), (0x1920,234),
    (0x1923,246), (0x1927,234), (0x1929,246), (0x192c,134), (0x1930,246), (0x1932,234), (0x1933,246), (0x1939,172),
    (0x193a,163), (0x193b,171), (0x193c,134), (0x1940,35), (0x1941,134), (0x1944,135), (0x1946,249), (0x1947,250),
    (0x1948,251), (0x1949,252), (0x194a,253), (0x194b,254), (0x194c,255), (0x194d,256), (0x194e,257), (0x194f,258),
    (0x1950,82), (0x196e,134), (0x1970,82), (0x1975,134), (0x1980,82), (0x19ac,134), (0x19b0,246), (0x19c1,82),
    (0x19c8,246), (0x19ca,134), (0x19d0,249), (0x19d1,250), (0x19d2,251), (0x19d3,252), (0x19d4,253), (0x19d5,254),
    (0x19d6,255), (0x19d7,256), (0x19d8,257), (0x19d9,258), (0x19da,250), (0x19db,134), (0x19de,135), (0x19e0,35),
    (0x1a00,82), (0x1a17,163), (0x1a18,171), (0x1a19,246), (0x1a1c,134), (0x1a1e,168), (0x1a20,82), (0x1a55,246),
    (0x1a56,234), (0x1a57,246), (0x1a58,234), (0x1a5f,134), (0x1a60,248), (0x1a61,246), (0x1a62,234), (0x1a63,246),
    (0x1a65,234), (0x1a6d,246), (0x1a73,234), (0x1a75,163), (0x1a7d,134), (0x1a7f,171), (0x1a80,249), (0x1a81,250),
    (0x1a82,251), (0x1a83,252), (0x1a84,253), (0x1a85,254), (0x1a86,255), (0x1a87,256), (0x1a88,257), (0x1a89,258),
    (0x1a8a,134), (0x1a90,249), (0x1a91,250), (0x1a92,251), (0x1a93,252), (0x1a94,253), (0x1a95,254), (0x1a96,255),
    (0x1a97,256), (0x1a98,257), (0x1a99,258), (0x1a9a,134), (0x1aa0,168), (0x1aa7,119), (0x1aa8,168), (0x1aae,134),
    (0x1b00,234), (0x1b04,246), (0x1b05,82), (0x1b34,247), (0x1b35,246), (0x1b36,234), (0x1b3b,246), (0x1b3c,234),
    (0x1b3d,246), (0x1b42,234), (0x1b43,246), (0x1b44,327), (0x1b45,82), (0x1b4c,134), (0x1b50,249), (0x1b51,250),
    (0x1b52,251), (0x1b53,252), (0x1b54,253), (0x1b55,254), (0x1b56,255), (0x1b57,256), (0x1b58,257), (0x1b59,258),
    (0x1b5a,168), (0x1b61,162), (0x1b6b,163), (0x1b6c,171), (0x1b6d,163), (0x1b74,162), (0x1b7d,134), (0x1b80,234),
    (0x1b82,246), (0x1b83,82), (0x1ba1,246), (0x1ba2,234), (0x1ba6,246), (0x1ba8,234), (0x1baa,327), (0x1bab,134),
    (0x1bae,82), (0x1bb0,249), (0x1bb1,250), (0x1bb2,251), (0x1bb3,252), (0x1bb4,253), (0x1bb5,254), (0x1bb6,255),
    (0x1bb7,256), (0x1bb8,257), (0x1bb9,258), (0x1bba,134), (0x1c00,82), (0x1c24,246), (0x1c2c,234), (0x1c34,246),
    (0x1c36,234), (0x1c37,247), (0x1c38,134), (0x1c3b,168), (0x1c40,249), (0x1c41,250), (0x1c42,251), (0x1c43,252),
    (0x1c44,253), (0x1c45,254), (0x1c46,255), (0x1c47,256), (0x1c48,257), (0x1c49,258), (0x1c4a,134), (0x1c4d,82),
    (0x1c50,249), (0x1c51,250), (0x1c52,251), (0x1c53,252), (0x1c54,253), (0x1c55,254), (0x1c56,255), (0x1c57,256),
    (0x1c58,257), (0x1c59,258), (0x1c5a,82), (0x1c78,119), (0x1c7e,168), (0x1c80,134), (0x1cd0,163), (0x1cd3,168),
    (0x1cd4,328), (0x1cd5,171), (0x1cda,163), (0x1cdc,171), (0x1ce0,163), (0x1ce1,246), (0x1ce2,328), (0x1ce9,82),
    (0x1ced,171), (0x1cee,82), (0x1cf2,246), (0x1cf3,134), (0x1d00,67), (0x1d2c,119), (0x1d62,67), (0x1d78,119),
    (0x1d79,329), (0x1d7a,67), (0x1d7d,330), (0x1d7e,67), (0x1d9b,119), (0x1dc0,163), (0x1dc2,171), (0x1dc3,163),
    (0x1dca,171), (0x1dcb,163), (0x1dcd,331), (0x1dce,332), (0x1dcf,171), (0x1dd0,333), (0x1dd1,163), (0x1de7,134),
    (0x1dfd,171), (0x1dfe,163), (0x1dff,171), (0x1e00,55), (0x1e01,57), (0x1e02,55), (0x1e03,57), (0x1e04,55),
    (0x1e05,57), (0x1e06,55), (0x1e07,57), (0x1e08,55), (0x1e09,57), (0x1e0a,55), (0x1e0b,57), (0x1e0c,55), (0x1e0d,57),
    (0x1e0e,55), (0x1e0f,57), (0x1e10,55), (0x1e11,57), (0x1e12,55), (0x1e13,57), (0x1e14,55), (0x1e15,57), (0x1e16,55),
    (0x1e17,57), (0x1e18,55), (0x1e19,57), (0x1e1a,55), (0x1e1b,57), (0x1e1c,55), (0x1e1d,57), (0x1e1e,55), (0x1e1f,57),
    (0x1e20,55), (0x1e21,57), (0x1e22,55), (0x1e23,57), (0x1e24,55), (0x1e25,57), (0x1e26,55), (0x1e27,57), (0x1e28,55),
    (0x1e29,57), (0x1e2a,55), (0x1e2b,57), (0x1e2c,55), (0x1e2d,57), (0x1e2e,55), (0x1e2f,57), (0x1e30,55), (0x1e31,57),
    (0x1e32,55), (0x1e33,57), (0x1e34,55), (0x1e35,57), (0x1e36,55), (0x1e37,57), (0x1e38,55), (0x1e39,57), (0x1e3a,55),
    (0x1e3b,57), (0x1e3c,55), (0x1e3d,57), (0x1e3e,55), (0x1e3f,57), (0x1e40,55), (0x1e41,57), (0x1e42,55), (0x1e43,57),
    (0x1e44,55), (0x1e45,57), (0x1e46,55), (0x1e47,57), (0x1e48,55), (0x1e49,57), (0x1e4a,55), (0x1e4b,57), (0x1e4c,55),
    (0x1e4d,57), (0x1e4e,55), (0x1e4f,57), (0x1e50,55), (0x1e51,57), (0x1e52,55), (0x1e53,57), (0x1e54,55), (0x1e55,57),
    (0x1e56,55), (0x1e57,57), (0x1e58,55), (0x1e59,57), (0x1e5a,55), (0x1e5b,57), (0x1e5c,55), (0x1e5d,57), (0x1e5e,55),
    (0x1e5f,57), (0x1e60,55), (0x1e61,57), (0x1e62,55), (0x1e63,57), (0x1e64,55), (0x1e65,57), (0x1e66,55), (0x1e67,57),
    (0x1e68,55), (0x1e69,57), (0x1e6a,55), (0x1e6b,57), (0x1e6c,55), (0x1e6d,57), (0x1e6e,55), (0x1e6f,57), (0x1e70,55),
    (0x1e71,57), (0x1e72,55), (0x1e73,57), (0x1e74,55), (0x1e75,57), (0x1e76,55), (0x1e77,57), (0x1e78,55), (0x1e79,57),
    (0x1e7a,55), (0x1e7b,57), (0x1e7c,55), (0x1e7d,57), (0x1e7e,55), (0x1e7f,57), (0x1e80,55), (0x1e81,57), (0x1e82,55),
    (0x1e83,57), (0x1e84,55), (0x1e85,57), (0x1e86,55), (0x1e87,57), (0x1e88,55), (0x1e89,57), (0x1e8a,55), (0x1e8b,57),
    (0x1e8c,55), (0x1e8d,57), (0x1e8e,55), (0x1e8f,57), (0x1e90,55), (0x1e91,57), (0x1e92,55), (0x1e93,57), (0x1e94,55),
    (0x1e95,57), (0x1e96,67), (0x1e9b,334), (0x1e9c,67), (0x1e9e,335), (0x1e9f,67), (0x1ea0,55), (0x1ea1,57),
    (0x1ea2,55), (0x1ea3,57), (0x1ea4,55), (0x1ea5,57), (0x1ea6,55), (0x1ea7,57), (0x1ea8,55), (0x1ea9,57), (0x1eaa,55),
    (0x1eab,57), (0x1eac,55), (0x1ead,57), (0x1eae,55), (0x1eaf,57), (0x1eb0,55), (0x1eb1,57), (0x1eb2,55), (0x1eb3,57),
    (0x1eb4,55), (0x1eb5,57), (0x1eb6,55), (0x1eb7,57), (0x1eb8,55), (0x1eb9,57), (0x1eba,55), (0x1ebb,57), (0x1ebc,55),
    (0x1ebd,57), (0x1ebe,55), (0x1ebf,57), (0x1ec0,55), (0x1ec1,57), (0x1ec2,55), (0x1ec3,57), (0x1ec4,55), (0x1ec5,57),
    (0x1ec6,55), (0x1ec7,57), (0x1ec8,55), (0x1ec9,57), (0x1eca,55), (0x1ecb,57), (0x1ecc,55), (0x1ecd,57), (0x1ece,55),
    (0x1ecf,57), (0x1ed0,55), (0x1ed1,57), (0x1ed2,55), (0x1ed3,57), (0x1ed4,55), (0x1ed5,57), (0x1ed6,55), (0x1ed7,57),
    (0x1ed8,55), (0x1ed9,57), (0x1eda,55), (0x1edb,57), (0x1edc,55), (0x1edd,57), (0x1ede,55), (0x1edf,57), (0x1ee0,55),
    (0x1ee1,57), (0x1ee2,55), (0x1ee3,57), (0x1ee4,55), (0x1ee5,57), (0x1ee6,55), (0x1ee7,57), (0x1ee8,55), (0x1ee9,57),
    (0x1eea,55), (0x1eeb,57), (0x1eec,55), (0x1eed,57), (0x1eee,55), (0x1eef,57), (0x1ef0,55), (0x1ef1,57), (0x1ef2,55),
    (0x1ef3,57), (0x1ef4,55), (0x1ef5,57), (0x1ef6,55), (0x1ef7,57), (0x1ef8,55), (0x1ef9,57), (0x1efa,55), (0x1efb,57),
    (0x1efc,55), (0x1efd,57), (0x1efe,55), (0x1eff,57), (0x1f00,336), (0x1f08,337), (0x1f10,336), (0x1f16,134),
    (0x1f18,337), (0x1f1e,134), (0x1f20,336), (0x1f28,337), (0x1f30,336), (0x1f38,337), (0x1f40,336), (0x1f46,134),
    (0x1f48,337), (0x1f4e,134), (0x1f50,67), (0x1f51,336), (0x1f52,67), (0x1f53,336), (0x1f54,67), (0x1f55,336),
    (0x1f56,67), (0x1f57,336), (0x1f58,134), (0x1f59,337), (0x1f5a,134), (0x1f5b,337), (0x1f5c,134), (0x1f5d,337),
    (0x1f5e,134), (0x1f5f,337), (0x1f60,336), (0x1f68,337), (0x1f70,338), (0x1f72,339), (0x1f76,340), (0x1f78,341),
    (0x1f7a,342), (0x1f7c,343), (0x1f7e,134), (0x1f80,336), (0x1f88,344), (0x1f90,336), (0x1f98,344), (0x1fa0,336),
    (0x1fa8,344), (0x1fb0,336), (0x1fb2,67), (0x1fb3,345), (0x1fb4,67), (0x1fb5,134), (0x1fb6,67), (0x1fb8,337),
    (0x1fba,346), (0x1fbc,347), (0x1fbd,121), (0x1fbe,348), (0x1fbf,121), (0x1fc2,67), (0x1fc3,345), (0x1fc4,67),
    (0x1fc5,134), (0x1fc6,67), (0x1fc8,349), (0x1fcc,347), (0x1fcd,121), (0x1fd0,336), (0x1fd2,67), (0x1fd4,134),
    (0x1fd6,67), (0x1fd8,337), (0x1fda,350), (0x1fdc,134), (0x1fdd,121), (0x1fe0,336), (0x1fe2,67), (0x1fe5,154),
    (0x1fe6,67), (0x1fe8,337), (0x1fea,351), (0x1fec,158), (0x1fed,121), (0x1ff0,134), (0x1ff2,67), (0x1ff3,345),
    (0x1ff4,67), (0x1ff5,134), (0x1ff6,67), (0x1ff8,352), (0x1ffa,353), (0x1ffc,347), (0x1ffd,121), (0x1fff,134),
    (0x2000,316), (0x200b,232), (0x200e,320), (0x200f,354), (0x2010,355), (0x2011,170), (0x2013,355), (0x2016,30),
    (0x2017,135), (0x2018,356), (0x2019,357), (0x201a,358), (0x201b,359), (0x201c,356), (0x201d,357), (0x201e,358),
    (0x201f,359), (0x2020,30), (0x2023,135), (0x2024,30), (0x2028,360), (0x2029,361), (0x202a,362), (0x202b,363),
    (0x202c,364), (0x202d,365), (0x202e,366), (0x202f,29), (0x2030,367), (0x2031,195), (0x2032,367), (0x2034,195),
    (0x2035,30), (0x2036,135), (0x2039,37), (0x203a,45), (0x203b,30), (0x203c,135), (0x203e,30), (0x203f,368),
    (0x2041,135), (0x2044,369), (0x2045,291), (0x2046,292), (0x2047,135), (0x2052,157), (0x2053,135), (0x2054,368),
    (0x2055,135), (0x205f,316), (0x2060,232), (0x2065,134), (0x206a,232), (0x2070,370), (0x2071,119), (0x2072,134),
    (0x2074,371), (0x2075,372), (0x2076,373), (0x2077,374), (0x2078,375), (0x2079,376), (0x207a,377), (0x207c,157),
    (0x207d,291), (0x207e,292), (0x207f,123), (0x2080,370), (0x2081,44), (0x2082,41), (0x2083,42), (0x2084,371),
    (0x2085,372), (0x2086,373), (0x2087,374), (0x2088,375), (0x2089,376), (0x208a,377), (0x208c,157), (0x208d,291),
    (0x208e,292), (0x208f,134), (0x2090,119), (0x2095,134), (0x20a0,259), (0x20a9,378), (0x20aa,259), (0x20ac,31),
    (0x20ad,259), (0x20b9,134), (0x20d0,163), (0x20d2,328), (0x20d4,163), (0x20d8,328), (0x20db,163), (0x20dd,164),
    (0x20e1,163), (0x20e2,164), (0x20e5,328), (0x20e7,163), (0x20e8,171), (0x20e9,163), (0x20ea,328), (0x20ec,171),
    (0x20f0,163), (0x20f1,134), (0x2100,35), (0x2102,148), (0x2103,33), (0x2104,35), (0x2105,33), (0x2106,35),
    (0x2107,148), (0x2108,35), (0x2109,33), (0x210a,67), (0x210b,148), (0x210e,67), (0x2110,148), (0x2113,36),
    (0x2114,35), (0x2115,148), (0x2116,33), (0x2117,35), (0x2119,148), (0x211e,35), (0x2121,33), (0x2123,35),
    (0x2124,148), (0x2125,35), (0x2126,379), (0x2127,35), (0x2128,148), (0x2129,35), (0x212a,380), (0x212b,381),
    (0x212c,148), (0x212e,382), (0x212f,67), (0x2130,148), (0x2132,383), (0x2133,148), (0x2134,67), (0x2135,82),
    (0x2139,67), (0x213a,35), (0x213c,67), (0x213e,148), (0x2140,384), (0x2141,157), (0x2145,148), (0x2146,67),
    (0x214a,35), (0x214b,157), (0x214c,35), (0x214e,385), (0x214f,162), (0x2150,386), (0x2151,387), (0x2152,388),
    (0x2153,389), (0x2154,390), (0x2155,391), (0x2156,392), (0x2157,393), (0x2158,394), (0x2159,395), (0x215a,396),
    (0x215b,397), (0x215c,398), (0x215d,399), (0x215e,400), (0x215f,272), (0x2160,401), (0x2161,402), (0x2162,403),
    (0x2163,404), (0x2164,405), (0x2165,406), (0x2166,407), (0x2167,408), (0x2168,409), (0x2169,410), (0x216a,411),
    (0x216b,412), (0x216c,413), (0x216d,414), (0x216e,415), (0x216f,416), (0x2170,417), (0x2171,418), (0x2172,419),
    (0x2173,420), (0x2174,421), (0x2175,422), (0x2176,423), (0x2177,424), (0x2178,425), (0x2179,426), (0x217a,427),
    (0x217b,428), (0x217c,429), (0x217d,430), (0x217e,431), (0x217f,432), (0x2180,433), (0x2181,434), (0x2182,435),
    (0x2183,55), (0x2184,57), (0x2185,436), (0x2186,437), (0x2187,438), (0x2188,439), (0x2189,440), (0x218a,134),
    (0x2190,51), (0x2195,33), (0x219a,157), (0x219c,35), (0x21a0,157), (0x21a1,35), (0x21a3,157), (0x21a4,35),
    (0x21a6,157), (0x21a7,35), (0x21ae,157), (0x21af,35), (0x21b8,33), (0x21ba,35), (0x21ce,157), (0x21d0,35),
    (0x21d2,51), (0x21d3,35), (0x21d4,51), (0x21d5,35), (0x21e7,33), (0x21e8,35), (0x21f4,157), (0x2200,51),
    (0x2201,384), (0x2202,441), (0x2204,384), (0x2205,157), (0x2207,51), (0x2208,441), (0x2209,384), (0x220b,441),
    (0x220c,384), (0x220e,157), (0x220f,51), (0x2210,157), (0x2211,441), (0x2212,377), (0x2213,442), (0x2214,157),
    (0x2215,441), (0x2216,384), (0x2217,157), (0x221a,441), (0x221b,384), (0x221d,441), (0x221e,51), (0x221f,441),
    (0x2221,384), (0x2223,51), (0x2224,384), (0x2225,51), (0x2226,384), (0x2227,51), (0x222b,441), (0x222d,384),
    (0x222e,441), (0x222f,384), (0x2234,51), (0x2238,157), (0x2239,384), (0x223a,157), (0x223b,384), (0x223c,441),
    (0x223e,384), (0x2248,441), (0x2249,384), (0x224c,441), (0x224d,157), (0x2252,441), (0x2253,384), (0x2256,157),
    (0x225f,384), (0x2260,441), (0x2261,51), (0x2262,384), (0x2263,157), (0x2264,441), (0x2268,384), (0x226a,441),
    (0x226c,157), (0x226e,441), (0x2270,384), (0x2282,441), (0x2284,384), (0x2286,441), (0x2288,384), (0x228d,157),
    (0x228f,384), (0x2293,157), (0x2295,51), (0x2296,157), (0x2298,384), (0x2299,51), (0x229a,157), (0x22a2,384),
    (0x22a4,157), (0x22a5,51), (0x22a6,384), (0x22b9,157), (0x22be,384), (0x22bf,441), (0x22c0,157), (0x22c9,384),
    (0x22ce,157), (0x22d0,384), (0x22d2,157), (0x22d6,384), (0x22ee,157), (0x22f0,384), (0x2300,35), (0x2308,384),
    (0x230c,35), (0x2312,33), (0x2313,35), (0x2320,384), (0x2322,35), (0x2329,443), (0x232a,444), (0x232b,35),
    (0x2336,162), (0x237b,35), (0x237c,157), (0x237d,35), (0x2395,162), (0x2396,35), (0x239b,157), (0x23b4,35),
    (0x23dc,157), (0x23e2,35), (0x23e9,134), (0x2400,35), (0x2427,134), (0x2440,35), (0x244b,134), (0x2460,445),
    (0x2461,446), (0x2462,447), (0x2463,448), (0x2464,449), (0x2465,450), (0x2466,451), (0x2467,452), (0x2468,453),
    (0x2469,454), (0x246a,455), (0x246b,456), (0x246c,457), (0x246d,458), (0x246e,459), (0x246f,460), (0x2470,461),
    (0x2471,462), (0x2472,463), (0x2473,464), (0x2474,445), (0x2475,446), (0x2476,447), (0x2477,448), (0x2478,449),
    (0x2479,450), (0x247a,451), (0x247b,452), (0x247c,453), (0x247d,454), (0x247e,455), (0x247f,456), (0x2480,457),
    (0x2481,458), (0x2482,459), (0x2483,460), (0x2484,461), (0x2485,462), (0x2486,463), (0x2487,464), (0x2488,44),
    (0x2489,41), (0x248a,42), (0x248b,371), (0x248c,465), (0x248d,466), (0x248e,467), (0x248f,468), (0x2490,469),
    (0x2491,470), (0x2492,471), (0x2493,472), (0x2494,473), (0x2495,474), (0x2496,475), (0x2497,476), (0x2498,477),
    (0x2499,478), (0x249a,479), (0x249b,480), (0x249c,481), (0x24b6,482), (0x24d0,483), (0x24ea,484), (0x24eb,455),
    (0x24ec,456), (0x24ed,457), (0x24ee,458), (0x24ef,459), (0x24f0,460), (0x24f1,461), (0x24f2,462), (0x24f3,463),
    (0x24f4,464), (0x24f5,445), (0x24f6,446), (0x24f7,447), (0x24f8,448), (0x24f9,449), (0x24fa,450), (0x24fb,451),
    (0x24fc,452), (0x24fd,453), (0x24fe,454), (0x24ff,485), (0x2500,33), (0x254c,35), (0x2550,33), (0x2574,35),
    (0x2580,33), (0x2590,35), (0x2592,33), (0x2596,35), (0x25a0,33), (0x25a2,35), (0x25a3,33), (0x25aa,35), (0x25b2,33),
    (0x25b4,35), (0x25b6,33), (0x25b7,51), (0x25b8,35), (0x25bc,33), (0x25be,35), (0x25c0,33), (0x25c1,51), (0x25c2,35),
    (0x25c6,33), (0x25c9,35), (0x25cb,33), (0x25cc,35), (0x25ce,33), (0x25d2,35), (0x25e2,33), (0x25e6,35), (0x25ef,33),
    (0x25f0,35), (0x25f8,157), (0x2600,35), (0x2605,33), (0x2607,35), (0x2609,33), (0x260a,35), (0x260e,33),
    (0x2610,35), (0x2614,33), (0x2616,35), (0x261c,33), (0x261d,35), (0x261e,33), (0x261f,35), (0x2640,33), (0x2641,35),
    (0x2642,33), (0x2643,35), (0x2660,33), (0x2662,35), (0x2663,33), (0x2666,35), (0x2667,33), (0x266b,35), (0x266c,33),
    (0x266e,35), (0x266f,51), (0x2670,35), (0x269e,33), (0x26a0,35), (0x26ac,162), (0x26ad,35), (0x26be,33),
    (0x26c0,35), (0x26c4,33), (0x26ce,134), (0x26cf,33), (0x26e2,134), (0x26e3,33), (0x26e4,134), (0x26e8,33),
    (0x2700,134), (0x2701,35), (0x2705,134), (0x2706,35), (0x270a,134), (0x270c,35), (0x2728,134), (0x2729,35),
    (0x273d,33), (0x273e,35), (0x274c,134), (0x274d,35), (0x274e,134), (0x274f,35), (0x2753,134), (0x2756,35),
    (0x2757,33), (0x2758,35), (0x275f,134), (0x2761,35), (0x2768,291), (0x2769,292), (0x276a,291), (0x276b,292),
    (0x276c,291), (0x276d,292), (0x276e,291), (0x276f,292), (0x2770,291), (0x2771,292), (0x2772,291), (0x2773,292),
    (0x2774,291), (0x2775,292), (0x2776,445), (0x2777,446), (0x2778,447), (0x2779,448), (0x277a,449), (0x277b,450),
    (0x277c,451), (0x277d,452), (0x277e,453), (0x277f,454), (0x2780,486), (0x2781,487), (0x2782,488), (0x2783,489),
    (0x2784,490), (0x2785,491), (0x2786,492), (0x2787,493), (0x2788,494), (0x2789,495), (0x278a,486), (0x278b,487),
    (0x278c,488), (0x278d,489), (0x278e,490), (0x278f,491), (0x2790,492), (0x2791,493), (0x2792,494), (0x2793,495),
    (0x2794,35), (0x2795,134), (0x2798,35), (0x27b0,134), (0x27b1,35), (0x27bf,134), (0x27c0,384), (0x27c1,157),
    (0x27c3,384), (0x27c5,291), (0x27c6,292), (0x27c7,157), (0x27c8,384), (0x27ca,157), (0x27cb,134), (0x27cc,384),
    (0x27cd,134), (0x27d0,157), (0x27d3,384), (0x27d7,157), (0x27dc,384), (0x27df,157), (0x27e2,384), (0x27e6,8),
    (0x27e7,9), (0x27e8,8), (0x27e9,9), (0x27ea,8), (0x27eb,9), (0x27ec,8), (0x27ed,9), (0x27ee,291), (0x27ef,292),
    (0x27f0,157), (0x2800,162), (0x2900,157), (0x2983,291), (0x2984,292), (0x2985,8), (0x2986,9), (0x2987,291),
    (0x2988,292), (0x2989,291), (0x298a,292), (0x298b,291), (0x298c,292), (0x298d,291), (0x298e,292), (0x298f,291),
    (0x2990,292), (0x2991,291), (0x2992,292), (0x2993,291), (0x2994,292), (0x2995,291), (0x2996,292), (0x2997,291),
    (0x2998,292), (0x2999,157), (0x299b,384), (0x29b0,157), (0x29b8,384), (0x29b9,157), (0x29c0,384), (0x29c6,157),
    (0x29c9,384), (0x29ca,157), (0x29ce,384), (0x29d3,157), (0x29d4,384), (0x29d6,157), (0x29d8,291), (0x29d9,292),
    (0x29da,291), (0x29db,292), (0x29dc,384), (0x29dd,157), (0x29e1,384), (0x29e2,157), (0x29e3,384), (0x29e6,157),
    (0x29e8,384), (0x29ea,157), (0x29f4,384), (0x29fa,157), (0x29fc,291), (0x29fd,292), (0x29fe,157), (0x2a0a,384),
    (0x2a1d,157), (0x2a1e,384), (0x2a22,157), (0x2a24,384), (0x2a25,157), (0x2a26,384), (0x2a27,157), (0x2a29,384),
    (0x2a2a,157), (0x2a2b,384), (0x2a2f,157), (0x2a34,384), (0x2a36,157), (0x2a3c,384), (0x2a3f,157), (0x2a57,384),
    (0x2a59,157), (0x2a64,384), (0x2a66,157), (0x2a6a,384), (0x2a6e,157), (0x2a6f,384), (0x2a71,157), (0x2a73,384),
    (0x2a75,157), (0x2a79,384), (0x2aa4,157), (0x2aa6,384), (0x2aae,157), (0x2aaf,384), (0x2ad7,157), (0x2adc,384),
    (0x2add,157), (0x2ade,384), (0x2adf,157), (0x2ae2,384), (0x2ae7,157), (0x2aec,384), (0x2aef,157), (0x2af3,384),
    (0x2af4,157), (0x2af7,384), (0x2afc,157), (0x2afd,384), (0x2afe,157), (0x2b00,35), (0x2b30,157), (0x2b45,35),
    (0x2b47,157), (0x2b4d,134), (0x2b50,35), (0x2b55,33), (0x2b5a,134), (0x2c00,167), (0x2c2f,134), (0x2c30,169),
    (0x2c5f,134), (0x2c60,55), (0x2c61,57), (0x2c62,496), (0x2c63,497), (0x2c64,498), (0x2c65,499), (0x2c66,500),
    (0x2c67,55), (0x2c68,57), (0x2c69,55), (0x2c6a,57), (0x2c6b,55), (0x2c6c,57), (0x2c6d,501), (0x2c6e,502),
    (0x2c6f,503), (0x2c70,504), (0x2c71,67), (0x2c72,55), (0x2c73,57), (0x2c74,67), (0x2c75,55), (0x2c76,57),
    (0x2c77,67), (0x2c7d,119), (0x2c7e,505), (0x2c80,55), (0x2c81,57), (0x2c82,55), (0x2c83,57), (0x2c84,55),
    (0x2c85,57), (0x2c86,55), (0x2c87,57), (0x2c88,55), (0x2c89,57), (0x2c8a,55), (0x2c8b,57), (0x2c8c,55), (0x2c8d,57),
    (0x2c8e,55), (0x2c8f,57), (0x2c90,55), (0x2c91,57), (0x2c92,55), (0x2c93,57), (0x2c94,55), (0x2c95,57), (0x2c96,55),
    (0x2c97,57), (0x2c98,55), (0x2c99,57), (0x2c9a,55), (0x2c9b,57), (0x2c9c,55), (0x2c9d,57), (0x2c9e,55), (0x2c9f,57),
    (0x2ca0,55), (0x2ca1,57), (0x2ca2,55), (0x2ca3,57), (0x2ca4,55), (0x2ca5,57), (0x2ca6,55), (0x2ca7,57), (0x2ca8,55),
    (0x2ca9,57), (0x2caa,55), (0x2cab,57), (0x2cac,55), (0x2cad,57), (0x2cae,55), (0x2caf,57), (0x2cb0,55), (0x2cb1,57),
    (0x2cb2,55), (0x2cb3,57), (0x2cb4,55), (0x2cb5,57), (0x2cb6,55), (0x2cb7,57), (0x2cb8,55), (0x2cb9,57), (0x2cba,55),
    (0x2cbb,57), (0x2cbc,55), (0x2cbd,57), (0x2cbe,55), (0x2cbf,57), (0x2cc0,55), (0x2cc1,57), (0x2cc2,55), (0x2cc3,57),
    (0x2cc4,55), (0x2cc5,57), (0x2cc6,55), (0x2cc7,57), (0x2cc8,55), (0x2cc9,57), (0x2cca,55), (0x2ccb,57), (0x2ccc,55),
    (0x2ccd,57), (0x2cce,55), (0x2ccf,57), (0x2cd0,55), (0x2cd1,57), (0x2cd2,55), (0x2cd3,57), (0x2cd4,55), (0x2cd5,57),
    (0x2cd6,55), (0x2cd7,57), (0x2cd8,55), (0x2cd9,57), (0x2cda,55), (0x2cdb,57), (0x2cdc,55), (0x2cdd,57), (0x2cde,55),
    (0x2cdf,57), (0x2ce0,55), (0x2ce1,57), (0x2ce2,55), (0x2ce3,57), (0x2ce4,67), (0x2ce5,35), (0x2ceb,55), (0x2cec,57),
    (0x2ced,55), (0x2cee,57), (0x2cef,163), (0x2cf2,134), (0x2cf9,135), (0x2cfd,506), (0x2cfe,135), (0x2d00,507),
    (0x2d26,134), (0x2d30,82), (0x2d66,134), (0x2d6f,119), (0x2d70,134), (0x2d80,82), (0x2d97,134), (0x2da0,82),
    (0x2da7,134), (0x2da8,82), (0x2daf,134), (0x2db0,82), (0x2db7,134), (0x2db8,82), (0x2dbf,134), (0x2dc0,82),
    (0x2dc7,134), (0x2dc8,82), (0x2dcf,134), (0x2dd0,82), (0x2dd7,134), (0x2dd8,82), (0x2ddf,134), (0x2de0,163),
    (0x2e00,135), (0x2e02,37), (0x2e03,45), (0x2e04,37), (0x2e05,45), (0x2e06,135), (0x2e09,37), (0x2e0a,45),
    (0x2e0b,135), (0x2e0c,37), (0x2e0d,45), (0x2e0e,135), (0x2e17,170), (0x2e18,135), (0x2e1a,170), (0x2e1b,135),
    (0x2e1c,37), (0x2e1d,45), (0x2e1e,135), (0x2e20,37), (0x2e21,45), (0x2e22,291), (0x2e23,292), (0x2e24,291),
    (0x2e25,292), (0x2e26,291), (0x2e27,292), (0x2e28,291), (0x2e29,292), (0x2e2a,135), (0x2e2f,120), (0x2e30,135),
    (0x2e32,134), (0x2e80,508), (0x2e9a,134), (0x2e9b,508), (0x2ef4,134), (0x2f00,508), (0x2fd6,134), (0x2ff0,508),
    (0x2ffc,134), (0x3000,509), (0x3001,510), (0x3004,508), (0x3005,511), (0x3006,297), (0x3007,512), (0x3008,443),
    (0x3009,444), (0x300a,443), (0x300b,444), (0x300c,443), (0x300d,444), (0x300e,443), (0x300f,444), (0x3010,443),
    (0x3011,444), (0x3012,508), (0x3014,443), (0x3015,444), (0x3016,443), (0x3017,444), (0x3018,443), (0x3019,444),
    (0x301a,443), (0x301b,444), (0x301c,513), (0x301d,514), (0x301e,515), (0x3020,508), (0x3021,516), (0x3022,517),
    (0x3023,518), (0x3024,519), (0x3025,520), (0x3026,521), (0x3027,522), (0x3028,523), (0x3029,524), (0x302a,525),
    (0x302b,526), (0x302c,527), (0x302d,528), (0x302e,529), (0x3030,513), (0x3031,511), (0x3036,508), (0x3038,530),
    (0x3039,531), (0x303a,532), (0x303b,511), (0x303c,297), (0x303d,510), (0x303e,508), (0x303f,35), (0x3040,134),
    (0x3041,297), (0x3097,134), (0x3099,533), (0x309b,534), (0x309d,511), (0x309f,297), (0x30a0,513), (0x30a1,297),
    (0x30fb,510), (0x30fc,511), (0x30ff,297), (0x3100,134), (0x3105,297), (0x312e,134), (0x3131,297), (0x318f,134),
    (0x3190,535), (0x3192,536), (0x3193,537), (0x3194,538), (0x3195,539), (0x3196,535), (0x31a0,297), (0x31b8,134),
    (0x31c0,508), (0x31e4,134), (0x31f0,297), (0x3200,535), (0x321d,508), (0x321f,134), (0x3220,536), (0x3221,537),
    (0x3222,538), (0x3223,539), (0x3224,540), (0x3225,541), (0x3226,542), (0x3227,543), (0x3228,544), (0x3229,545),
    (0x322a,535), (0x3248,481), (0x3250,508), (0x3251,546), (0x3252,547), (0x3253,548), (0x3254,549), (0x3255,550),
    (0x3256,551), (0x3257,552), (0x3258,553), (0x3259,554), (0x325a,555), (0x325b,556), (0x325c,557), (0x325d,558),
    (0x325e,559), (0x325f,560), (0x3260,535), (0x327c,508), (0x327f,535), (0x3280,536), (0x3281,537), (0x3282,538),
    (0x3283,539), (0x3284,540), (0x3285,541), (0x3286,542), (0x3287,543), (0x3288,544), (0x3289,545), (0x328a,535),
    (0x32b1,561), (0x32b2,562), (0x32b3,563), (0x32b4,564), (0x32b5,565), (0x32b6,566), (0x32b7,567), (0x32b8,568),
    (0x32b9,569), (0x32ba,570), (0x32bb,571), (0x32bc,572), (0x32bd,573), (0x32be,574), (0x32bf,575), (0x32c0,535),
    (0x32cc,508), (0x32d0,535), (0x32ff,134), (0x3300,535), (0x3377,508), (0x337b,535), (0x33de,508), (0x33e0,535),
    (0x33ff,508), (0x3400,297), (0x3405,576), (0x3406,297), (0x3483,577), (0x3484,297), (0x382a,576), (0x382b,297),
    (0x3b4d,578), (0x3b4e,297), (0x4db6,134), (0x4dc0,35), (0x4e00,579), (0x4e01,297), (0x4e03,578), (0x4e04,297),
    (0x4e07,580), (0x4e08,297), (0x4e09,581), (0x4e0a,297), (0x4e5d,582), (0x4e5e,297), (0x4e8c,577), (0x4e8d,297),
    (0x4e94,576), (0x4e95,297), (0x4e96,583), (0x4e97,297), (0x4ebf,584), (0x4ec0,585), (0x4ec1,297), (0x4edf,586),
    (0x4ee0,297), (0x4ee8,581), (0x4ee9,297), (0x4f0d,576), (0x4f0e,297), (0x4f70,587), (0x4f71,297), (0x5104,584),
    (0x5105,297), (0x5146,588), (0x5147,297), (0x5169,577), (0x516a,297), (0x516b,589), (0x516c,297), (0x516d,590),
    (0x516e,297), (0x5341,585), (0x5342,297), (0x5343,586), (0x5344,591), (0x5345,592), (0x5346,297), (0x534c,593),
    (0x534d,297), (0x53c1,581), (0x53c5,297), (0x56db,583), (0x56dc,297), (0x58f1,579), (0x58f2,297), (0x58f9,579),
    (0x58fa,297), (0x5e7a,579), (0x5e7b,297), (0x5efe,582), (0x5eff,591), (0x5f00,297), (0x5f0c,579), (0x5f0d,577),
    (0x5f0e,581), (0x5f0f,297), (0x5f10,577), (0x5f11,297), (0x62fe,585), (0x62ff,297), (0x634c,589), (0x634d,297),
    (0x67d2,578), (0x67d3,297), (0x6f06,578), (0x6f07,297), (0x7396,582), (0x7397,297), (0x767e,587), (0x767f,297),
    (0x8086,583), (0x8087,297), (0x842c,580), (0x842d,297), (0x8cae,577), (0x8caf,297), (0x8cb3,577), (0x8cb4,297),
    (0x8d30,577), (0x8d31,297), (0x9621,586), (0x9622,297), (0x9646,590), (0x9647,297), (0x964c,587), (0x964d,297),
    (0x9678,590), (0x9679,297), (0x96f6,594), (0x96f7,297), (0x9fcc,134), (0xa000,297), (0xa015,511), (0xa016,297),
    (0xa48d,134), (0xa490,508), (0xa4c7,134), (0xa4d0,82), (0xa4f8,119), (0xa4fe,168), (0xa500,82), (0xa60c,119),
    (0xa60d,135), (0xa610,82), (0xa620,249), (0xa621,250), (0xa622,251), (0xa623,252), (0xa624,253), (0xa625,254),
    (0xa626,255), (0xa627,256), (0xa628,257), (0xa629,258), (0xa62a,82), (0xa62c,134), (0xa640,55), (0xa641,57),
    (0xa642,55), (0xa643,57), (0xa644,55), (0xa645,57), (0xa646,55), (0xa647,57), (0xa648,55), (0xa649,57), (0xa64a,55),
    (0xa64b,57), (0xa64c,55), (0xa64d,57), (0xa64e,55), (0xa64f,57), (0xa650,55), (0xa651,57), (0xa652,55), (0xa653,57),
    (0xa654,55), (0xa655,57), (0xa656,55), (0xa657,57), (0xa658,55), (0xa659,57), (0xa65a,55), (0xa65b,57), (0xa65c,55),
    (0xa65d,57), (0xa65e,55), (0xa65f,57), (0xa660,134), (0xa662,55), (0xa663,57), (0xa664,55), (0xa665,57),
    (0xa666,55), (0xa667,57), (0xa668,55), (0xa669,57), (0xa66a,55), (0xa66b,57), (0xa66c,55), (0xa66d,57), (0xa66e,82),
    (0xa66f,163), (0xa670,164), (0xa673,135), (0xa674,134), (0xa67c,163), (0xa67e,135), (0xa67f,120), (0xa680,55),
    (0xa681,57), (0xa682,55), (0xa683,57), (0xa684,55), (0xa685,57), (0xa686,55), (0xa687,57), (0xa688,55), (0xa689,57),
    (0xa68a,55), (0xa68b,57), (0xa68c,55), (0xa68d,57), (0xa68e,55), (0xa68f,57), (0xa690,55), (0xa691,57), (0xa692,55),
    (0xa693,57), (0xa694,55), (0xa695,57), (0xa696,55), (0xa697,57), (0xa698,134), (0xa6a0,82), (0xa6e6,595),
    (0xa6e7,596), (0xa6e8,597), (0xa6e9,598), (0xa6ea,599), (0xa6eb,436), (0xa6ec,600), (0xa6ed,601), (0xa6ee,602),
    (0xa6ef,603), (0xa6f0,163), (0xa6f2,168), (0xa6f8,134), (0xa700,121), (0xa717,120), (0xa720,121), (0xa722,55),
    (0xa723,57), (0xa724,55), (0xa725,57), (0xa726,55), (0xa727,57), (0xa728,55), (0xa729,57), (0xa72a,55), (0xa72b,57),
    (0xa72c,55), (0xa72d,57), (0xa72e,55), (0xa72f,57), (0xa730,67), (0xa732,55), (0xa733,57), (0xa734,55), (0xa735,57),
    (0xa736,55), (0xa737,57), (0xa738,55), (0xa739,57), (0xa73a,55), (0xa73b,57), (0xa73c,55), (0xa73d,57), (0xa73e,55),
    (0xa73f,57), (0xa740,55), (0xa741,57), (0xa742,55), (0xa743,57), (0xa744,55), (0xa745,57), (0xa746,55), (0xa747,57),
    (0xa748,55), (0xa749,57), (0xa74a,55), (0xa74b,57), (0xa74c,55), (0xa74d,57), (0xa74e,55), (0xa74f,57), (0xa750,55),
    (0xa751,57), (0xa752,55), (0xa753,57), (0xa754,55), (0xa755,57), (0xa756,55), (0xa757,57), (0xa758,55), (0xa759,57),
    (0xa75a,55), (0xa75b,57), (0xa75c,55), (0xa75d,57), (0xa75e,55), (0xa75f,57), (0xa760,55), (0xa761,57), (0xa762,55),
    (0xa763,57), (0xa764,55), (0xa765,57), (0xa766,55), (0xa767,57), (0xa768,55), (0xa769,57), (0xa76a,55), (0xa76b,57),
    (0xa76c,55), (0xa76d,57), (0xa76e,55), (0xa76f,57), (0xa770,119), (0xa771,67), (0xa779,55), (0xa77a,57),
    (0xa77b,55), (0xa77c,57), (0xa77d,604), (0xa77e,55), (0xa77f,57), (0xa780,55), (0xa781,57), (0xa782,55),
    (0xa783,57), (0xa784,55), (0xa785,57), (0xa786,55), (0xa787,57), (0xa788,120), (0xa789,605), (0xa78b,55),
    (0xa78c,57), (0xa78d,134), (0xa7fb,82), (0xa802,234), (0xa803,82), (0xa806,248), (0xa807,82), (0xa80b,234),
    (0xa80c,82), (0xa823,246), (0xa825,234), (0xa827,246), (0xa828,35), (0xa82c,134), (0xa830,263), (0xa831,276),
    (0xa832,264), (0xa833,260), (0xa834,261), (0xa835,262), (0xa836,162), (0xa838,259), (0xa839,382), (0xa83a,134),
    (0xa840,82), (0xa874,135), (0xa878,134), (0xa880,246), (0xa882,82), (0xa8b4,246), (0xa8c4,248), (0xa8c5,134),
    (0xa8ce,168), (0xa8d0,249), (0xa8d1,250), (0xa8d2,251), (0xa8d3,252), (0xa8d4,253), (0xa8d5,254), (0xa8d6,255),
    (0xa8d7,256), (0xa8d8,257), (0xa8d9,258), (0xa8da,134), (0xa8e0,163), (0xa8f2,82), (0xa8f8,168), (0xa8fb,82),
    (0xa8fc,134), (0xa900,249), (0xa901,250), (0xa902,251), (0xa903,252), (0xa904,253), (0xa905,254), (0xa906,255),
    (0xa907,256), (0xa908,257), (0xa909,258), (0xa90a,82), (0xa926,234), (0xa92b,171), (0xa92e,168), (0xa930,82),
    (0xa947,234), (0xa952,246), (0xa953,327), (0xa954,134), (0xa95f,168), (0xa960,297), (0xa97d,134), (0xa980,234),
    (0xa983,246), (0xa984,82), (0xa9b3,247), (0xa9b4,246), (0xa9b6,234), (0xa9ba,246), (0xa9bc,234), (0xa9bd,246),
    (0xa9c0,327), (0xa9c1,168), (0xa9ce,134), (0xa9cf,119), (0xa9d0,249), (0xa9d1,250), (0xa9d2,251), (0xa9d3,252),
    (0xa9d4,253), (0xa9d5,254), (0xa9d6,255), (0xa9d7,256), (0xa9d8,257), (0xa9d9,258), (0xa9da,134), (0xa9de,168),
    (0xa9e0,134), (0xaa00,82), (0xaa29,234), (0xaa2f,246), (0xaa31,234), (0xaa33,246), (0xaa35,234), (0xaa37,134),
    (0xaa40,82), (0xaa43,234), (0xaa44,82), (0xaa4c,234), (0xaa4d,246), (0xaa4e,134), (0xaa50,249), (0xaa51,250),
    (0xaa52,251), (0xaa53,252), (0xaa54,253), (0xaa55,254), (0xaa56,255), (0xaa57,256), (0xaa58,257), (0xaa59,258),
    (0xaa5a,134), (0xaa5c,168), (0xaa60,82), (0xaa70,119), (0xaa71,82), (0xaa77,162), (0xaa7a,82), (0xaa7b,246),
    (0xaa7c,134), (0xaa80,82), (0xaab0,163), (0xaab1,82), (0xaab2,163), (0xaab4,171), (0xaab5,82), (0xaab7,163),
    (0xaab9,82), (0xaabe,163), (0xaac0,82), (0xaac1,163), (0xaac2,82), (0xaac3,134), (0xaadb,82), (0xaadd,119),
    (0xaade,168), (0xaae0,134), (0xabc0,82), (0xabe3,246), (0xabe5,234), (0xabe6,246), (0xabe8,234), (0xabe9,246),
    (0xabeb,168), (0xabec,246), (0xabed,248), (0xabee,134), (0xabf0,249), (0xabf1,250), (0xabf2,251), (0xabf3,252),
    (0xabf4,253), (0xabf5,254), (0xabf6,255), (0xabf7,256), (0xabf8,257), (0xabf9,258), (0xabfa,134), (0xac00,297),
    (0xd7a4,134), (0xd7b0,297), (0xd7c7,134), (0xd7cb,297), (0xd7fc,134), (0xd800,606), (0xe000,607), (0xf900,297),
    (0xf96b,581), (0xf96c,297), (0xf973,585), (0xf974,297), (0xf978,577), (0xf979,297), (0xf9b2,594), (0xf9b3,297),
    (0xf9d1,590), (0xf9d2,297), (0xf9d3,590), (0xf9d4,297), (0xf9fd,585), (0xf9fe,297), (0xfa2e,134), (0xfa30,297),
    (0xfa6e,134), (0xfa70,297), (0xfada,134), (0xfb00,67), (0xfb07,134), (0xfb13,67), (0xfb18,134), (0xfb1d,192),
    (0xfb1e,608), (0xfb1f,192), (0xfb29,377), (0xfb2a,192), (0xfb37,134), (0xfb38,192), (0xfb3d,134), (0xfb3e,192),
    (0xfb3f,134), (0xfb40,192), (0xfb42,134), (0xfb43,192), (0xfb45,134), (0xfb46,192), (0xfb50,202), (0xfbb2,134),
    (0xfbd3,202), (0xfd3e,358), (0xfd3f,609), (0xfd40,134), (0xfd50,202), (0xfd90,134), (0xfd92,202), (0xfdc8,134),
    (0xfdf0,202), (0xfdfc,196), (0xfdfd,35), (0xfdfe,134), (0xfe00,131), (0xfe10,510), (0xfe17,514), (0xfe18,515),
    (0xfe19,510), (0xfe1a,134), (0xfe20,163), (0xfe27,134), (0xfe30,510), (0xfe31,513), (0xfe33,610), (0xfe35,514),
    (0xfe36,515), (0xfe37,514), (0xfe38,515), (0xfe39,514), (0xfe3a,515), (0xfe3b,514), (0xfe3c,515), (0xfe3d,514),
    (0xfe3e,515), (0xfe3f,514), (0xfe40,515), (0xfe41,514), (0xfe42,515), (0xfe43,514), (0xfe44,515), (0xfe45,510),
    (0xfe47,514), (0xfe48,515), (0xfe49,510), (0xfe4d,610), (0xfe50,611), (0xfe51,510), (0xfe52,611), (0xfe53,134),
    (0xfe54,510), (0xfe55,611), (0xfe56,510), (0xfe58,513), (0xfe59,443), (0xfe5a,444), (0xfe5b,443), (0xfe5c,444),
    (0xfe5d,443), (0xfe5e,444), (0xfe5f,612), (0xfe60,510), (0xfe62,613), (0xfe63,614), (0xfe64,615), (0xfe66,616),
    (0xfe67,134), (0xfe68,510), (0xfe69,617), (0xfe6a,612), (0xfe6b,510), (0xfe6c,134), (0xfe70,202), (0xfe75,134),
    (0xfe76,202), (0xfefd,134), (0xfeff,232), (0xff00,134), (0xff01,618), (0xff03,619), (0xff04,620), (0xff05,619),
    (0xff06,618), (0xff08,621), (0xff09,622), (0xff0a,618), (0xff0b,623), (0xff0c,624), (0xff0d,625), (0xff0e,624),
    (0xff10,626), (0xff11,627), (0xff12,628), (0xff13,629), (0xff14,630), (0xff15,631), (0xff16,632), (0xff17,633),
    (0xff18,634), (0xff19,635), (0xff1a,624), (0xff1b,618), (0xff1c,636), (0xff1d,637), (0xff1e,636), (0xff1f,618),
    (0xff21,638), (0xff3b,621), (0xff3c,618), (0xff3d,622), (0xff3e,639), (0xff3f,640), (0xff40,639), (0xff41,641),
    (0xff5b,621), (0xff5c,637), (0xff5d,622), (0xff5e,637), (0xff5f,621), (0xff60,622), (0xff61,642), (0xff62,643),
    (0xff63,644), (0xff64,642), (0xff66,645), (0xff70,646), (0xff71,645), (0xff9e,646), (0xffa0,645), (0xffbf,134),
    (0xffc2,645), (0xffc8,134), (0xffca,645), (0xffd0,134), (0xffd2,645), (0xffd8,134), (0xffda,645), (0xffdd,134),
    (0xffe0,620), (0xffe2,637), (0xffe3,639), (0xffe4,647), (0xffe5,620), (0xffe7,134), (0xffe8,648), (0xffe9,649),
    (0xffed,648), (0xffef,134), (0xfff9,650), (0xfffc,35), (0xfffd,33), (0xfffe,134), (0x10000,82), (0x1000c,134),
    (0x1000d,82), (0x10027,134), (0x10028,82), (0x1003b,134), (0x1003c,82), (0x1003e,134), (0x1003f,82), (0x1004e,134),
    (0x10050,82), (0x1005e,134), (0x10080,82), (0x100fb,134), (0x10100,168), (0x10101,135), (0x10102,162),
    (0x10103,134), (0x10107,651), (0x10108,652), (0x10109,653), (0x1010a,654), (0x1010b,655), (0x1010c,656),
    (0x1010d,657), (0x1010e,658), (0x1010f,659), (0x10110,266), (0x10111,307), (0x10112,308), (0x10113,309),
    (0x10114,310), (0x10115,311), (0x10116,312), (0x10117,313), (0x10118,314), (0x10119,267), (0x1011a,660),
    (0x1011b,661), (0x1011c,662), (0x1011d,663), (0x1011e,664), (0x1011f,665), (0x10120,666), (0x10121,667),
    (0x10122,268), (0x10123,668), (0x10124,669), (0x10125,670), (0x10126,671), (0x10127,672), (0x10128,673),
    (0x10129,674), (0x1012a,675), (0x1012b,315), (0x1012c,676), (0x1012d,677), (0x1012e,678), (0x1012f,679),
    (0x10130,680), (0x10131,681), (0x10132,682), (0x10133,683), (0x10134,134), (0x10137,162), (0x10140,684),
    (0x10141,685), (0x10142,686), (0x10143,687), (0x10144,688), (0x10145,689), (0x10146,690), (0x10147,691),
    (0x10148,687), (0x10149,692), (0x1014a,688), (0x1014b,693), (0x1014c,689), (0x1014d,694), (0x1014e,690),
    (0x1014f,687), (0x10150,692), (0x10151,688), (0x10152,693), (0x10153,689), (0x10154,694), (0x10155,695),
    (0x10156,691), (0x10157,692), (0x10158,686), (0x1015b,696), (0x1015f,687), (0x10160,692), (0x10165,697),
    (0x10166,688), (0x1016a,693), (0x1016b,698), (0x1016c,689), (0x10171,694), (0x10172,690), (0x10173,687),
    (0x10174,688), (0x10175,506), (0x10177,699), (0x10178,700), (0x10179,35), (0x1018a,271), (0x1018b,134),
    (0x10190,35), (0x1019c,134), (0x101d0,162), (0x101fd,171), (0x101fe,134), (0x10280,82), (0x1029d,134), (0x102a0,82),
    (0x102d1,134), (0x10300,82), (0x1031f,134), (0x10320,651), (0x10321,655), (0x10322,266), (0x10323,310),
    (0x10324,134), (0x10330,82), (0x10341,701), (0x10342,82), (0x1034a,702), (0x1034b,134), (0x10380,82), (0x1039e,134),
    (0x1039f,168), (0x103a0,82), (0x103c4,134), (0x103c8,82), (0x103d0,168), (0x103d1,595), (0x103d2,596),
    (0x103d3,703), (0x103d4,704), (0x103d5,705), (0x103d6,134), (0x10400,706), (0x10428,707), (0x10450,82),
    (0x1049e,134), (0x104a0,249), (0x104a1,250), (0x104a2,251), (0x104a3,252), (0x104a4,253), (0x104a5,254),
    (0x104a6,255), (0x104a7,256), (0x104a8,257), (0x104a9,258), (0x104aa,134), (0x10800,192), (0x10806,134),
    (0x10808,192), (0x10809,134), (0x1080a,192), (0x10836,134), (0x10837,192), (0x10839,134), (0x1083c,192),
    (0x1083d,134), (0x1083f,192), (0x10856,134), (0x10857,189), (0x10858,708), (0x10859,709), (0x1085a,710),
    (0x1085b,711), (0x1085c,712), (0x1085d,713), (0x1085e,714), (0x1085f,715), (0x10860,134), (0x10900,192),
    (0x10916,708), (0x10917,711), (0x10918,712), (0x10919,713), (0x1091a,709), (0x1091b,710), (0x1091c,134),
    (0x1091f,135), (0x10920,192), (0x1093a,134), (0x1093f,189), (0x10940,134), (0x10a00,192), (0x10a01,234),
    (0x10a04,134), (0x10a05,234), (0x10a07,134), (0x10a0c,234), (0x10a0d,171), (0x10a0e,234), (0x10a0f,163),
    (0x10a10,192), (0x10a14,134), (0x10a15,192), (0x10a18,134), (0x10a19,192), (0x10a34,134), (0x10a38,163),
    (0x10a39,328), (0x10a3a,171), (0x10a3b,134), (0x10a3f,248), (0x10a40,716), (0x10a41,717), (0x10a42,718),
    (0x10a43,719), (0x10a44,711), (0x10a45,712), (0x10a46,713), (0x10a47,714), (0x10a48,134), (0x10a50,189),
    (0x10a59,134), (0x10a60,192), (0x10a7d,708), (0x10a7e,720), (0x10a7f,189), (0x10a80,134), (0x10b00,192),
    (0x10b36,134), (0x10b39,135), (0x10b40,192), (0x10b56,134), (0x10b58,708), (0x10b59,709), (0x10b5a,710),
    (0x10b5b,721), (0x10b5c,711), (0x10b5d,712), (0x10b5e,713), (0x10b5f,714), (0x10b60,192), (0x10b73,134),
    (0x10b78,708), (0x10b79,709), (0x10b7a,710), (0x10b7b,721), (0x10b7c,711), (0x10b7d,712), (0x10b7e,713),
    (0x10b7f,714), (0x10b80,134), (0x10c00,192), (0x10c49,134), (0x10e60,722), (0x10e61,723), (0x10e62,724),
    (0x10e63,725), (0x10e64,726), (0x10e65,727), (0x10e66,728), (0x10e67,729), (0x10e68,730), (0x10e69,731),
    (0x10e6a,732), (0x10e6b,733), (0x10e6c,734), (0x10e6d,735), (0x10e6e,736), (0x10e6f,737), (0x10e70,738),
    (0x10e71,739), (0x10e72,740), (0x10e73,741), (0x10e74,742), (0x10e75,743), (0x10e76,744), (0x10e77,745),
    (0x10e78,746), (0x10e79,747), (0x10e7a,748), (0x10e7b,749), (0x10e7c,750), (0x10e7d,751), (0x10e7e,752),
    (0x10e7f,134), (0x11080,234), (0x11082,246), (0x11083,82), (0x110b0,246), (0x110b3,234), (0x110b7,246),
    (0x110b9,248), (0x110ba,247), (0x110bb,168), (0x110bd,320), (0x110be,168), (0x110c2,134), (0x12000,82),
    (0x1236f,134), (0x12400,596), (0x12401,597), (0x12402,598), (0x12403,599), (0x12404,436), (0x12405,600),
    (0x12406,601), (0x12407,602), (0x12408,597), (0x12409,598), (0x1240a,599), (0x1240b,436), (0x1240c,600),
    (0x1240d,601), (0x1240e,602), (0x1240f,598), (0x12410,599), (0x12411,436), (0x12412,600), (0x12413,601),
    (0x12414,602), (0x12415,595), (0x12416,596), (0x12417,597), (0x12418,598), (0x12419,599), (0x1241a,436),
    (0x1241b,600), (0x1241c,601), (0x1241d,602), (0x1241e,595), (0x1241f,596), (0x12420,597), (0x12421,598),
    (0x12422,599), (0x12423,596), (0x12424,597), (0x12426,598), (0x12427,599), (0x12428,436), (0x12429,600),
    (0x1242a,601), (0x1242b,602), (0x1242c,595), (0x1242d,596), (0x1242e,597), (0x12430,598), (0x12431,599),
    (0x12432,753), (0x12434,595), (0x12435,596), (0x12436,597), (0x12438,598), (0x12439,599), (0x1243a,597),
    (0x1243c,598), (0x12440,436), (0x12441,600), (0x12444,601), (0x12446,602), (0x1244a,596), (0x1244b,597),
    (0x1244c,598), (0x1244d,599), (0x1244e,436), (0x1244f,595), (0x12450,596), (0x12451,597), (0x12452,598),
    (0x12454,599), (0x12456,753), (0x12458,595), (0x12459,596), (0x1245a,754), (0x1245b,755), (0x1245c,756),
    (0x1245d,754), (0x1245e,755), (0x1245f,757), (0x12460,758), (0x12461,759), (0x12462,758), (0x12463,134),
    (0x12470,168), (0x12474,134), (0x13000,82), (0x1342f,134), (0x1d000,162), (0x1d0f6,134), (0x1d100,162),
    (0x1d127,134), (0x1d129,162), (0x1d165,760), (0x1d167,328), (0x1d16a,162), (0x1d16d,761), (0x1d16e,760),
    (0x1d173,232), (0x1d17b,171), (0x1d183,162), (0x1d185,163), (0x1d18a,171), (0x1d18c,162), (0x1d1aa,163),
    (0x1d1ae,162), (0x1d1de,134), (0x1d200,35), (0x1d242,163), (0x1d245,35), (0x1d246,134), (0x1d300,35), (0x1d357,134),
    (0x1d360,651), (0x1d361,652), (0x1d362,653), (0x1d363,654), (0x1d364,655), (0x1d365,656), (0x1d366,657),
    (0x1d367,658), (0x1d368,659), (0x1d369,266), (0x1d36a,307), (0x1d36b,308), (0x1d36c,309), (0x1d36d,310),
    (0x1d36e,311), (0x1d36f,312), (0x1d370,313), (0x1d371,314), (0x1d372,134), (0x1d400,148), (0x1d41a,67),
    (0x1d434,148), (0x1d44e,67), (0x1d455,134), (0x1d456,67), (0x1d468,148), (0x1d482,67), (0x1d49c,148), (0x1d49d,134),
    (0x1d49e,148), (0x1d4a0,134), (0x1d4a2,148), (0x1d4a3,134), (0x1d4a5,148), (0x1d4a7,134), (0x1d4a9,148),
    (0x1d4ad,134), (0x1d4ae,148), (0x1d4b6,67), (0x1d4ba,134), (0x1d4bb,67), (0x1d4bc,134), (0x1d4bd,67), (0x1d4c4,134),
    (0x1d4c5,67), (0x1d4d0,148), (0x1d4ea,67), (0x1d504,148), (0x1d506,134), (0x1d507,148), (0x1d50b,134),
    (0x1d50d,148), (0x1d515,134), (0x1d516,148), (0x1d51d,134), (0x1d51e,67), (0x1d538,148), (0x1d53a,134),
    (0x1d53b,148), (0x1d53f,134), (0x1d540,148), (0x1d545,134), (0x1d546,148), (0x1d547,134), (0x1d54a,148),
    (0x1d551,134), (0x1d552,67), (0x1d56c,148), (0x1d586,67), (0x1d5a0,148), (0x1d5ba,67), (0x1d5d4,148), (0x1d5ee,67),
    (0x1d608,148), (0x1d622,67), (0x1d63c,148), (0x1d656,67), (0x1d670,148), (0x1d68a,67), (0x1d6a6,134), (0x1d6a8,148),
    (0x1d6c1,762), (0x1d6c2,67), (0x1d6db,384), (0x1d6dc,67), (0x1d6e2,148), (0x1d6fb,762), (0x1d6fc,67), (0x1d715,384),
    (0x1d716,67), (0x1d71c,148), (0x1d735,762), (0x1d736,67), (0x1d74f,384), (0x1d750,67), (0x1d756,148), (0x1d76f,762),
    (0x1d770,67), (0x1d789,384), (0x1d78a,67), (0x1d790,148), (0x1d7a9,762), (0x1d7aa,67), (0x1d7c3,384), (0x1d7c4,67),
    (0x1d7ca,148), (0x1d7cb,67), (0x1d7cc,134), (0x1d7ce,221), (0x1d7cf,222), (0x1d7d0,223), (0x1d7d1,224),
    (0x1d7d2,225), (0x1d7d3,226), (0x1d7d4,227), (0x1d7d5,228), (0x1d7d6,229), (0x1d7d7,230), (0x1d7d8,221),
    (0x1d7d9,222), (0x1d7da,223), (0x1d7db,224), (0x1d7dc,225), (0x1d7dd,226), (0x1d7de,227), (0x1d7df,228),
    (0x1d7e0,229), (0x1d7e1,230), (0x1d7e2,221), (0x1d7e3,222), (0x1d7e4,223), (0x1d7e5,224), (0x1d7e6,225),
    (0x1d7e7,226), (0x1d7e8,227), (0x1d7e9,228), (0x1d7ea,229), (0x1d7eb,230), (0x1d7ec,221), (0x1d7ed,222),
    (0x1d7ee,223), (0x1d7ef,224), (0x1d7f0,225), (0x1d7f1,226), (0x1d7f2,227), (0x1d7f3,228), (0x1d7f4,229),
    (0x1d7f5,230), (0x1d7f6,221), (0x1d7f7,222), (0x1d7f8,223), (0x1d7f9,224), (0x1d7fa,225), (0x1d7fb,226),
    (0x1d7fc,227), (0x1d7fd,228), (0x1d7fe,229), (0x1d7ff,230), (0x1d800,134), (0x1f000,35), (0x1f02c,134),
    (0x1f030,35), (0x1f094,134), (0x1f100,763), (0x1f102,44), (0x1f103,41), (0x1f104,42), (0x1f105,371), (0x1f106,465),
    (0x1f107,466), (0x1f108,467), (0x1f109,468), (0x1f10a,469), (0x1f10b,134), (0x1f110,481), (0x1f12e,162),
    (0x1f12f,134), (0x1f131,481), (0x1f132,134), (0x1f13d,481), (0x1f13e,134), (0x1f13f,481), (0x1f140,134),
    (0x1f142,481), (0x1f143,134), (0x1f146,481), (0x1f147,134), (0x1f14a,481), (0x1f14f,134), (0x1f157,481),
    (0x1f158,134), (0x1f15f,481), (0x1f160,134), (0x1f179,481), (0x1f17a,134), (0x1f17b,481), (0x1f17d,134),
    (0x1f17f,481), (0x1f180,134), (0x1f18a,481), (0x1f18e,134), (0x1f190,481), (0x1f191,134), (0x1f200,535),
    (0x1f201,134), (0x1f210,535), (0x1f232,134), (0x1f240,535), (0x1f249,134), (0x20000,297), (0x20001,578),
    (0x20002,297), (0x20064,583), (0x20065,297), (0x200e2,583), (0x200e3,297), (0x20121,576), (0x20122,297),
    (0x2092a,579), (0x2092b,297), (0x20983,592), (0x20984,297), (0x2098c,593), (0x2098d,297), (0x2099c,593),
    (0x2099d,297), (0x20aea,590), (0x20aeb,297), (0x20afd,581), (0x20afe,297), (0x20b19,581), (0x20b1a,297),
    (0x22390,577), (0x22391,297), (0x22998,581), (0x22999,297), (0x23b1b,581), (0x23b1c,297), (0x2626d,583),
    (0x2626e,297), (0x2a6d7,134), (0x2a700,297), (0x2b735,134), (0x2f800,297), (0x2f890,582), (0x2f891,297),
    (0x2fa1e,134), (0xe0001,232), (0xe0002,134), (0xe0020,232), (0xe0080,134), (0xe0100,131), (0xe01f0,134),
    (0xf0000,607), (0xffffe,134), (0x100000,607), (0x10fffe,134)
];

/// The first code point of each run that shares a record, and that record's position.
pub static RUNS_3_2: &[(u32, u16)] = &[
    (0x0,0), (0x9,1), (0xa,2), (0xb,1), (0xc,3), (0xd,2), (0xe,0), (0x1c,2), (0x1f,1), (0x20,4), (0x21,5), (0x23,6),
    (0x24,7), (0x25,6), (0x26,5), (0x28,8), (0x29,9), (0x2a,5), (0x2b,764), (0x2c,11), (0x2d,765), (0x2e,11),
    (0x2f,766), (0x30,13), (0x31,14), (0x32,15), (0x33,16), (0x34,17), (0x35,18), (0x36,19), (0x37,20), (0x38,21),
    (0x39,22), (0x3a,11), (0x3b,5), (0x3c,23), (0x3d,24), (0x3e,23), (0x3f,5), (0x41,767), (0x5b,8), (0x5c,5), (0x5d,9),
    (0x5e,26), (0x5f,27), (0x60,26), (0x61,768), (0x7b,8), (0x7c,24), (0x7d,9), (0x7e,24), (0x7f,0), (0x85,2), (0x86,0),
    (0xa0,29), (0xa1,30), (0xa2,7), (0xa4,31), (0xa5,7), (0xa6,32), (0xa7,33), (0xa8,34), (0xa9,35), (0xaa,36),
    (0xab,37), (0xac,24), (0xad,355), (0xae,33), (0xaf,26), (0xb0,39), (0xb1,40), (0xb2,769), (0xb3,770), (0xb4,34),
    (0xb5,67), (0xb6,33), (0xb7,30), (0xb8,34), (0xb9,771), (0xba,36), (0xbb,45), (0xbc,46), (0xbd,47), (0xbe,48),
    (0xbf,30), (0xc0,148), (0xc6,772), (0xc7,148), (0xd0,772), (0xd1,148), (0xd7,51), (0xd8,772), (0xd9,148),
    (0xde,772), (0xdf,36), (0xe2,67), (0xe6,36), (0xe7,67), (0xe8,36), (0xeb,67), (0xec,36), (0xee,67), (0xf0,36),
    (0xf1,67), (0xf2,36), (0xf4,67), (0xf7,51), (0xf8,36), (0xfb,67), (0xfc,36), (0xfd,67), (0xfe,36), (0xff,67),
    (0x100,148), (0x101,36), (0x102,148), (0x103,67), (0x104,148), (0x105,67), (0x106,148), (0x107,67), (0x108,148),
    (0x109,67), (0x10a,148), (0x10b,67), (0x10c,148), (0x10d,67), (0x10e,148), (0x10f,67), (0x110,148), (0x111,36),
    (0x112,148), (0x113,36), (0x114,148), (0x115,67), (0x116,148), (0x117,67), (0x118,148), (0x119,67), (0x11a,148),
    (0x11b,36), (0x11c,148), (0x11d,67), (0x11e,148), (0x11f,67), (0x120,148), (0x121,67), (0x122,148), (0x123,67),
    (0x124,148), (0x125,67), (0x126,772), (0x127,36), (0x128,148), (0x129,67), (0x12a,148), (0x12b,36), (0x12c,148),
    (0x12d,67), (0x12e,148), (0x12f,67), (0x130,148), (0x131,36), (0x132,772), (0x133,36), (0x134,148), (0x135,67),
    (0x136,148), (0x137,67), (0x138,36), (0x139,148), (0x13a,67), (0x13b,148), (0x13c,67), (0x13d,148), (0x13e,67),
    (0x13f,772), (0x140,36), (0x141,772), (0x142,36), (0x143,148), (0x144,36), (0x145,148), (0x146,67), (0x147,148),
    (0x148,36), (0x14a,772), (0x14b,36), (0x14c,148), (0x14d,36), (0x14e,148), (0x14f,67), (0x150,148), (0x151,67),
    (0x152,772), (0x153,36), (0x154,148), (0x155,67), (0x156,148), (0x157,67), (0x158,148), (0x159,67), (0x15a,148),
    (0x15b,67), (0x15c,148), (0x15d,67), (0x15e,148), (0x15f,67), (0x160,148), (0x161,67), (0x162,148), (0x163,67),
    (0x164,148), (0x165,67), (0x166,772), (0x167,36), (0x168,148), (0x169,67), (0x16a,148), (0x16b,36), (0x16c,148),
    (0x16d,67), (0x16e,148), (0x16f,67), (0x170,148), (0x171,67), (0x172,148), (0x173,67), (0x174,148), (0x175,67),
    (0x176,148), (0x177,67), (0x178,148), (0x17a,67), (0x17b,148), (0x17c,67), (0x17d,148), (0x17e,67), (0x181,148),
    (0x183,67), (0x184,148), (0x185,67), (0x186,148), (0x188,67), (0x189,148), (0x18c,67), (0x18e,148), (0x192,67),
    (0x193,148), (0x195,67), (0x196,148), (0x199,67), (0x19c,148), (0x19e,67), (0x19f,148), (0x1a1,67), (0x1a2,148),
    (0x1a3,67), (0x1a4,148), (0x1a5,67), (0x1a6,148), (0x1a8,67), (0x1a9,148), (0x1aa,67), (0x1ac,148), (0x1ad,67),
    (0x1ae,148), (0x1b0,67), (0x1b1,148), (0x1b4,67), (0x1b5,148), (0x1b6,67), (0x1b7,148), (0x1b9,67), (0x1bb,82),
    (0x1bc,148), (0x1bd,67), (0x1c0,82), (0x1c4,148), (0x1c5,773), (0x1c6,67), (0x1c7,148), (0x1c8,773), (0x1c9,67),
    (0x1ca,148), (0x1cb,773), (0x1cc,67), (0x1cd,148), (0x1ce,36), (0x1cf,148), (0x1d0,36), (0x1d1,148), (0x1d2,36),
    (0x1d3,148), (0x1d4,36), (0x1d5,148), (0x1d6,36), (0x1d7,148), (0x1d8,36), (0x1d9,148), (0x1da,36), (0x1db,148),
    (0x1dc,36), (0x1dd,67), (0x1de,148), (0x1df,67), (0x1e0,148), (0x1e1,67), (0x1e2,148), (0x1e3,67), (0x1e4,148),
    (0x1e5,67), (0x1e6,148), (0x1e7,67), (0x1e8,148), (0x1e9,67), (0x1ea,148), (0x1eb,67), (0x1ec,148), (0x1ed,67),
    (0x1ee,148), (0x1ef,67), (0x1f1,148), (0x1f2,773), (0x1f3,67), (0x1f4,148), (0x1f5,67), (0x1f6,148), (0x1f9,67),
    (0x1fa,148), (0x1fb,67), (0x1fc,148), (0x1fd,67), (0x1fe,148), (0x1ff,67), (0x200,148), (0x201,67), (0x202,148),
    (0x203,67), (0x204,148), (0x205,67), (0x206,148), (0x207,67), (0x208,148), (0x209,67), (0x20a,148), (0x20b,67),
    (0x20c,148), (0x20d,67), (0x20e,148), (0x20f,67), (0x210,148), (0x211,67), (0x212,148), (0x213,67), (0x214,148),
    (0x215,67), (0x216,148), (0x217,67), (0x218,148), (0x219,67), (0x21a,148), (0x21b,67), (0x21c,148), (0x21d,67),
    (0x21e,148), (0x21f,67), (0x220,148), (0x221,134), (0x222,148), (0x223,67), (0x224,148), (0x225,67), (0x226,148),
    (0x227,67), (0x228,148), (0x229,67), (0x22a,148), (0x22b,67), (0x22c,148), (0x22d,67), (0x22e,148), (0x22f,67),
    (0x230,148), (0x231,67), (0x232,148), (0x233,67), (0x234,134), (0x250,67), (0x251,36), (0x252,67), (0x261,36),
    (0x262,67), (0x2ae,134), (0x2b0,119), (0x2b9,121), (0x2bb,119), (0x2c2,121), (0x2c4,34), (0x2c5,121), (0x2c7,34),
    (0x2c8,121), (0x2c9,34), (0x2cc,121), (0x2cd,34), (0x2ce,121), (0x2d0,123), (0x2d1,119), (0x2d2,121), (0x2d8,34),
    (0x2dc,121), (0x2dd,34), (0x2de,121), (0x2df,34), (0x2e0,119), (0x2e5,121), (0x2ee,119), (0x2ef,134), (0x300,124),
    (0x315,125), (0x316,126), (0x31a,125), (0x31b,127), (0x31c,126), (0x321,128), (0x323,126), (0x327,128), (0x329,126),
    (0x334,129), (0x339,126), (0x33d,124), (0x345,774), (0x346,124), (0x347,126), (0x34a,124), (0x34d,126), (0x34f,131),
    (0x350,134), (0x360,133), (0x362,132), (0x363,124), (0x370,134), (0x374,121), (0x376,134), (0x37a,119), (0x37b,134),
    (0x37e,135), (0x37f,134), (0x384,121), (0x386,148), (0x387,135), (0x388,148), (0x38b,134), (0x38c,148), (0x38d,134),
    (0x38e,148), (0x390,67), (0x391,772), (0x3a2,134), (0x3a3,772), (0x3aa,148), (0x3ac,67), (0x3b1,36), (0x3c2,67),
    (0x3c3,36), (0x3ca,67), (0x3cf,134), (0x3d0,67), (0x3d2,148), (0x3d5,67), (0x3d8,148), (0x3d9,67), (0x3da,148),
    (0x3db,67), (0x3dc,148), (0x3dd,67), (0x3de,148), (0x3df,67), (0x3e0,148), (0x3e1,67), (0x3e2,148), (0x3e3,67),
    (0x3e4,148), (0x3e5,67), (0x3e6,148), (0x3e7,67), (0x3e8,148), (0x3e9,67), (0x3ea,148), (0x3eb,67), (0x3ec,148),
    (0x3ed,67), (0x3ee,148), (0x3ef,67), (0x3f4,148), (0x3f5,67), (0x3f6,157), (0x3f7,134), (0x400,148), (0x401,772),
    (0x402,148), (0x410,772), (0x430,36), (0x450,67), (0x451,36), (0x452,67), (0x460,148), (0x461,67), (0x462,148),
    (0x463,67), (0x464,148), (0x465,67), (0x466,148), (0x467,67), (0x468,148), (0x469,67), (0x46a,148), (0x46b,67),
    (0x46c,148), (0x46d,67), (0x46e,148), (0x46f,67), (0x470,148), (0x471,67), (0x472,148), (0x473,67), (0x474,148),
    (0x475,67), (0x476,148), (0x477,67), (0x478,148), (0x479,67), (0x47a,148), (0x47b,67), (0x47c,148), (0x47d,67),
    (0x47e,148), (0x47f,67), (0x480,148), (0x481,67), (0x482,162), (0x483,163), (0x487,134), (0x488,164), (0x48a,148),
    (0x48b,67), (0x48c,148), (0x48d,67), (0x48e,148), (0x48f,67), (0x490,148), (0x491,67), (0x492,148), (0x493,67),
    (0x494,148), (0x495,67), (0x496,148), (0x497,67), (0x498,148), (0x499,67), (0x49a,148), (0x49b,67), (0x49c,148),
    (0x49d,67), (0x49e,148), (0x49f,67), (0x4a0,148), (0x4a1,67), (0x4a2,148), (0x4a3,67), (0x4a4,148), (0x4a5,67),
    (0x4a6,148), (0x4a7,67), (0x4a8,148), (0x4a9,67), (0x4aa,148), (0x4ab,67), (0x4ac,148), (0x4ad,67), (0x4ae,148),
    (0x4af,67), (0x4b0,148), (0x4b1,67), (0x4b2,148), (0x4b3,67), (0x4b4,148), (0x4b5,67), (0x4b6,148), (0x4b7,67),
    (0x4b8,148), (0x4b9,67), (0x4ba,148), (0x4bb,67), (0x4bc,148), (0x4bd,67), (0x4be,148), (0x4bf,67), (0x4c0,148),
    (0x4c2,67), (0x4c3,148), (0x4c4,67), (0x4c5,148), (0x4c6,67), (0x4c7,148), (0x4c8,67), (0x4c9,148), (0x4ca,67),
    (0x4cb,148), (0x4cc,67), (0x4cd,148), (0x4ce,67), (0x4cf,134), (0x4d0,148), (0x4d1,67), (0x4d2,148), (0x4d3,67),
    (0x4d4,148), (0x4d5,67), (0x4d6,148), (0x4d7,67), (0x4d8,148), (0x4d9,67), (0x4da,148), (0x4db,67), (0x4dc,148),
    (0x4dd,67), (0x4de,148), (0x4df,67), (0x4e0,148), (0x4e1,67), (0x4e2,148), (0x4e3,67), (0x4e4,148), (0x4e5,67),
    (0x4e6,148), (0x4e7,67), (0x4e8,148), (0x4e9,67), (0x4ea,148), (0x4eb,67), (0x4ec,148), (0x4ed,67), (0x4ee,148),
    (0x4ef,67), (0x4f0,148), (0x4f1,67), (0x4f2,148), (0x4f3,67), (0x4f4,148), (0x4f5,67), (0x4f6,134), (0x4f8,148),
    (0x4f9,67), (0x4fa,134), (0x500,148), (0x501,67), (0x502,148), (0x503,67), (0x504,148), (0x505,67), (0x506,148),
    (0x507,67), (0x508,148), (0x509,67), (0x50a,148), (0x50b,67), (0x50c,148), (0x50d,67), (0x50e,148), (0x50f,67),
    (0x510,134), (0x531,148), (0x557,134), (0x559,119), (0x55a,168), (0x560,134), (0x561,67), (0x588,134), (0x589,168),
    (0x58a,170), (0x58b,134), (0x591,171), (0x592,163), (0x596,171), (0x597,163), (0x59a,172), (0x59b,171), (0x59c,163),
    (0x5a2,134), (0x5a3,171), (0x5a8,163), (0x5aa,171), (0x5ab,163), (0x5ad,172), (0x5ae,173), (0x5af,163), (0x5b0,174),
    (0x5b1,175), (0x5b2,176), (0x5b3,177), (0x5b4,178), (0x5b5,179), (0x5b6,180), (0x5b7,181), (0x5b8,182), (0x5b9,183),
    (0x5ba,134), (0x5bb,184), (0x5bc,185), (0x5bd,186), (0x5be,189), (0x5bf,188), (0x5c0,189), (0x5c1,190), (0x5c2,191),
    (0x5c3,189), (0x5c4,163), (0x5c5,134), (0x5d0,192), (0x5eb,134), (0x5f0,192), (0x5f3,189), (0x5f5,134), (0x60c,197),
    (0x60d,134), (0x61b,198), (0x61c,134), (0x61f,198), (0x620,134), (0x621,202), (0x63b,134), (0x640,203), (0x641,202),
    (0x64b,204), (0x64c,205), (0x64d,206), (0x64e,199), (0x64f,200), (0x650,201), (0x651,207), (0x652,208), (0x653,163),
    (0x655,171), (0x656,134), (0x660,209), (0x661,210), (0x662,211), (0x663,212), (0x664,213), (0x665,214), (0x666,215),
    (0x667,216), (0x668,217), (0x669,218), (0x66a,195), (0x66b,219), (0x66d,198), (0x66e,202), (0x670,220), (0x671,202),
    (0x6d4,198), (0x6d5,202), (0x6d6,163), (0x6dd,775), (0x6de,164), (0x6df,163), (0x6e3,171), (0x6e4,163), (0x6e5,203),
    (0x6e7,163), (0x6e9,35), (0x6ea,171), (0x6eb,163), (0x6ed,171), (0x6ee,134), (0x6f0,221), (0x6f1,222), (0x6f2,223),
    (0x6f3,224), (0x6f4,225), (0x6f5,226), (0x6f6,227), (0x6f7,228), (0x6f8,229), (0x6f9,230), (0x6fa,202), (0x6fd,231),
    (0x6ff,134), (0x700,198), (0x70e,134), (0x70f,232), (0x710,202), (0x711,233), (0x712,202), (0x72d,134), (0x730,163),
    (0x731,171), (0x732,163), (0x734,171), (0x735,163), (0x737,171), (0x73a,163), (0x73b,171), (0x73d,163), (0x73e,171),
    (0x73f,163), (0x742,171), (0x743,163), (0x744,171), (0x745,163), (0x746,171), (0x747,163), (0x748,171), (0x749,163),
    (0x74b,134), (0x780,202), (0x7a6,234), (0x7b1,202), (0x7b2,134), (0x7c0,776), (0x7c1,777), (0x7c2,778), (0x7c3,779),
    (0x7c4,780), (0x7c5,781), (0x7c6,782), (0x7c7,783), (0x7c8,784), (0x7c9,785), (0x7ca,134), (0x901,234), (0x903,246),
    (0x904,134), (0x905,82), (0x93a,134), (0x93c,247), (0x93d,82), (0x93e,246), (0x941,234), (0x949,246), (0x94d,248),
    (0x94e,134), (0x950,82), (0x951,163), (0x952,171), (0x953,163), (0x955,134), (0x958,82), (0x962,234), (0x964,168),
    (0x966,249), (0x967,250), (0x968,251), (0x969,252), (0x96a,253), (0x96b,254), (0x96c,255), (0x96d,256), (0x96e,257),
    (0x96f,258), (0x970,168), (0x971,134), (0x981,234), (0x982,246), (0x984,134), (0x985,82), (0x98d,134), (0x98f,82),
    (0x991,134), (0x993,82), (0x9a9,134), (0x9aa,82), (0x9b1,134), (0x9b2,82), (0x9b3,134), (0x9b6,82), (0x9ba,134),
    (0x9bc,247), (0x9bd,134), (0x9be,246), (0x9c1,234), (0x9c5,134), (0x9c7,246), (0x9c9,134), (0x9cb,246), (0x9cd,248),
    (0x9ce,134), (0x9d7,246), (0x9d8,134), (0x9dc,82), (0x9de,134), (0x9df,82), (0x9e2,234), (0x9e4,134), (0x9e6,249),
    (0x9e7,250), (0x9e8,251), (0x9e9,252), (0x9ea,253), (0x9eb,254), (0x9ec,255), (0x9ed,256), (0x9ee,257), (0x9ef,258),
    (0x9f0,82), (0x9f2,259), (0x9f4,260), (0x9f5,261), (0x9f6,262), (0x9f7,263), (0x9f8,264), (0x9f9,265), (0x9fa,162),
    (0x9fb,134), (0xa02,234), (0xa03,134), (0xa05,82), (0xa0b,134), (0xa0f,82), (0xa11,134), (0xa13,82), (0xa29,134),
    (0xa2a,82), (0xa31,134), (0xa32,82), (0xa34,134), (0xa35,82), (0xa37,134), (0xa38,82), (0xa3a,134), (0xa3c,247),
    (0xa3d,134), (0xa3e,246), (0xa41,234), (0xa43,134), (0xa47,234), (0xa49,134), (0xa4b,234), (0xa4d,248), (0xa4e,134),
    (0xa59,82), (0xa5d,134), (0xa5e,82), (0xa5f,134), (0xa66,249), (0xa67,250), (0xa68,251), (0xa69,252), (0xa6a,253),
    (0xa6b,254), (0xa6c,255), (0xa6d,256), (0xa6e,257), (0xa6f,258), (0xa70,234), (0xa72,82), (0xa75,134), (0xa81,234),
    (0xa83,246), (0xa84,134), (0xa85,82), (0xa8c,134), (0xa8d,82), (0xa8e,134), (0xa8f,82), (0xa92,134), (0xa93,82),
    (0xaa9,134), (0xaaa,82), (0xab1,134), (0xab2,82), (0xab4,134), (0xab5,82), (0xaba,134), (0xabc,247), (0xabd,82),
    (0xabe,246), (0xac1,234), (0xac6,134), (0xac7,234), (0xac9,246), (0xaca,134), (0xacb,246), (0xacd,248), (0xace,134),
    (0xad0,82), (0xad1,134), (0xae0,82), (0xae1,134), (0xae6,249), (0xae7,250), (0xae8,251), (0xae9,252), (0xaea,253),
    (0xaeb,254), (0xaec,255), (0xaed,256), (0xaee,257), (0xaef,258), (0xaf0,134), (0xb01,234), (0xb02,246), (0xb04,134),
    (0xb05,82), (0xb0d,134), (0xb0f,82), (0xb11,134), (0xb13,82), (0xb29,134), (0xb2a,82), (0xb31,134), (0xb32,82),
    (0xb34,134), (0xb36,82), (0xb3a,134), (0xb3c,247), (0xb3d,82), (0xb3e,246), (0xb3f,234), (0xb40,246), (0xb41,234),
    (0xb44,134), (0xb47,246), (0xb49,134), (0xb4b,246), (0xb4d,248), (0xb4e,134), (0xb56,234), (0xb57,246), (0xb58,134),
    (0xb5c,82), (0xb5e,134), (0xb5f,82), (0xb62,134), (0xb66,249), (0xb67,250), (0xb68,251), (0xb69,252), (0xb6a,253),
    (0xb6b,254), (0xb6c,255), (0xb6d,256), (0xb6e,257), (0xb6f,258), (0xb70,162), (0xb71,134), (0xb82,234), (0xb83,82),
    (0xb84,134), (0xb85,82), (0xb8b,134), (0xb8e,82), (0xb91,134), (0xb92,82), (0xb96,134), (0xb99,82), (0xb9b,134),
    (0xb9c,82), (0xb9d,134), (0xb9e,82), (0xba0,134), (0xba3,82), (0xba5,134), (0xba8,82), (0xbab,134), (0xbae,82),
    (0xbb6,134), (0xbb7,82), (0xbba,134), (0xbbe,246), (0xbc0,234), (0xbc1,246), (0xbc3,134), (0xbc6,246), (0xbc9,134),
    (0xbca,246), (0xbcd,248), (0xbce,134), (0xbd7,246), (0xbd8,134), (0xbe6,776), (0xbe7,250), (0xbe8,251), (0xbe9,252),
    (0xbea,253), (0xbeb,254), (0xbec,255), (0xbed,256), (0xbee,257), (0xbef,258), (0xbf0,266), (0xbf1,267), (0xbf2,268),
    (0xbf3,134), (0xc01,246), (0xc04,134), (0xc05,82), (0xc0d,134), (0xc0e,82), (0xc11,134), (0xc12,82), (0xc29,134),
    (0xc2a,82), (0xc34,134), (0xc35,82), (0xc3a,134), (0xc3e,234), (0xc41,246), (0xc45,134), (0xc46,234), (0xc49,134),
    (0xc4a,234), (0xc4d,248), (0xc4e,134), (0xc55,269), (0xc56,270), (0xc57,134), (0xc60,82), (0xc62,134), (0xc66,249),
    (0xc67,250), (0xc68,251), (0xc69,252), (0xc6a,253), (0xc6b,254), (0xc6c,255), (0xc6d,256), (0xc6e,257), (0xc6f,258),
    (0xc70,134), (0xc82,246), (0xc84,134), (0xc85,82), (0xc8d,134), (0xc8e,82), (0xc91,134), (0xc92,82), (0xca9,134),
    (0xcaa,82), (0xcb4,134), (0xcb5,82), (0xcba,134), (0xcbe,246), (0xcbf,234), (0xcc0,246), (0xcc5,134), (0xcc6,234),
    (0xcc7,246), (0xcc9,134), (0xcca,246), (0xccc,234), (0xccd,248), (0xcce,134), (0xcd5,246), (0xcd7,134), (0xcde,82),
    (0xcdf,134), (0xce0,82), (0xce2,134), (0xce6,249), (0xce7,250), (0xce8,251), (0xce9,252), (0xcea,253), (0xceb,254),
    (0xcec,255), (0xced,256), (0xcee,257), (0xcef,258), (0xcf0,134), (0xd02,246), (0xd04,134), (0xd05,82), (0xd0d,134),
    (0xd0e,82), (0xd11,134), (0xd12,82), (0xd29,134), (0xd2a,82), (0xd3a,134), (0xd3e,246), (0xd41,234), (0xd44,134),
    (0xd46,246), (0xd49,134), (0xd4a,246), (0xd4d,248), (0xd4e,134), (0xd57,246), (0xd58,134), (0xd60,82), (0xd62,134),
    (0xd66,249), (0xd67,250), (0xd68,251), (0xd69,252), (0xd6a,253), (0xd6b,254), (0xd6c,255), (0xd6d,256), (0xd6e,257),
    (0xd6f,258), (0xd70,134), (0xd82,246), (0xd84,134), (0xd85,82), (0xd97,134), (0xd9a,82), (0xdb2,134), (0xdb3,82),
    (0xdbc,134), (0xdbd,82), (0xdbe,134), (0xdc0,82), (0xdc7,134), (0xdca,248), (0xdcb,134), (0xdcf,246), (0xdd2,234),
    (0xdd5,134), (0xdd6,234), (0xdd7,134), (0xdd8,246), (0xde0,134), (0xdf2,246), (0xdf4,168), (0xdf5,134), (0xe01,82),
    (0xe31,234), (0xe32,82), (0xe34,234), (0xe38,277), (0xe3a,248), (0xe3b,134), (0xe3f,259), (0xe40,82), (0xe46,119),
    (0xe47,234), (0xe48,278), (0xe4c,234), (0xe4f,168), (0xe50,249), (0xe51,250), (0xe52,251), (0xe53,252), (0xe54,253),
    (0xe55,254), (0xe56,255), (0xe57,256), (0xe58,257), (0xe59,258), (0xe5a,168), (0xe5c,134), (0xe81,82), (0xe83,134),
    (0xe84,82), (0xe85,134), (0xe87,82), (0xe89,134), (0xe8a,82), (0xe8b,134), (0xe8d,82), (0xe8e,134), (0xe94,82),
    (0xe98,134), (0xe99,82), (0xea0,134), (0xea1,82), (0xea4,134), (0xea5,82), (0xea6,134), (0xea7,82), (0xea8,134),
    (0xeaa,82), (0xeac,134), (0xead,82), (0xeb1,234), (0xeb2,82), (0xeb4,234), (0xeb8,279), (0xeba,134), (0xebb,234),
    (0xebd,82), (0xebe,134), (0xec0,82), (0xec5,134), (0xec6,119), (0xec7,134), (0xec8,280), (0xecc,234), (0xece,134),
    (0xed0,249), (0xed1,250), (0xed2,251), (0xed3,252), (0xed4,253), (0xed5,254), (0xed6,255), (0xed7,256), (0xed8,257),
    (0xed9,258), (0xeda,134), (0xedc,82), (0xede,134), (0xf00,82), (0xf01,162), (0xf04,168), (0xf13,162), (0xf18,171),
    (0xf1a,162), (0xf20,249), (0xf21,250), (0xf22,251), (0xf23,252), (0xf24,253), (0xf25,254), (0xf26,255), (0xf27,256),
    (0xf28,257), (0xf29,258), (0xf2a,276), (0xf2b,281), (0xf2c,282), (0xf2d,283), (0xf2e,284), (0xf2f,285), (0xf30,286),
    (0xf31,287), (0xf32,288), (0xf33,289), (0xf34,162), (0xf35,171), (0xf36,162), (0xf37,171), (0xf38,162), (0xf39,290),
    (0xf3a,358), (0xf3b,609), (0xf3c,358), (0xf3d,609), (0xf3e,246), (0xf40,82), (0xf48,134), (0xf49,82), (0xf6b,134),
    (0xf71,293), (0xf72,294), (0xf73,234), (0xf74,295), (0xf75,234), (0xf7a,294), (0xf7e,234), (0xf7f,246), (0xf80,294),
    (0xf81,234), (0xf82,163), (0xf84,248), (0xf85,168), (0xf86,163), (0xf88,82), (0xf8c,134), (0xf90,234), (0xf98,134),
    (0xf99,234), (0xfbd,134), (0xfbe,162), (0xfc6,171), (0xfc7,162), (0xfcd,134), (0xfcf,162), (0xfd0,134), (0x1000,82),
    (0x1022,134), (0x1023,82), (0x1028,134), (0x1029,82), (0x102b,134), (0x102c,246), (0x102d,234), (0x1031,246),
    (0x1032,234), (0x1033,134), (0x1036,234), (0x1037,247), (0x1038,246), (0x1039,248), (0x103a,134), (0x1040,249),
    (0x1041,250), (0x1042,251), (0x1043,252), (0x1044,253), (0x1045,254), (0x1046,255), (0x1047,256), (0x1048,257),
    (0x1049,258), (0x104a,168), (0x1050,82), (0x1056,246), (0x1058,234), (0x105a,134), (0x1090,776), (0x1091,777),
    (0x1092,778), (0x1093,779), (0x1094,780), (0x1095,781), (0x1096,782), (0x1097,783), (0x1098,784), (0x1099,785),
    (0x109a,134), (0x10a0,148), (0x10c6,134), (0x10d0,82), (0x10f9,134), (0x10fb,168), (0x10fc,134), (0x1100,297),
    (0x115a,134), (0x115f,297), (0x1160,82), (0x11a3,134), (0x11a8,82), (0x11fa,134), (0x1200,82), (0x1207,134),
    (0x1208,82), (0x1247,134), (0x1248,82), (0x1249,134), (0x124a,82), (0x124e,134), (0x1250,82), (0x1257,134),
    (0x1258,82), (0x1259,134), (0x125a,82), (0x125e,134), (0x1260,82), (0x1287,134), (0x1288,82), (0x1289,134),
    (0x128a,82), (0x128e,134), (0x1290,82), (0x12af,134), (0x12b0,82), (0x12b1,134), (0x12b2,82), (0x12b6,134),
    (0x12b8,82), (0x12bf,134), (0x12c0,82), (0x12c1,134), (0x12c2,82), (0x12c6,134), (0x12c8,82), (0x12cf,134),
    (0x12d0,82), (0x12d7,134), (0x12d8,82), (0x12ef,134), (0x12f0,82), (0x130f,134), (0x1310,82), (0x1311,134),
    (0x1312,82), (0x1316,134), (0x1318,82), (0x131f,134), (0x1320,82), (0x1347,134), (0x1348,82), (0x135b,134),
    (0x1361,168), (0x1369,250), (0x136a,251), (0x136b,252), (0x136c,253), (0x136d,254), (0x136e,255), (0x136f,256),
    (0x1370,257), (0x1371,258), (0x1372,266), (0x1373,307), (0x1374,308), (0x1375,309), (0x1376,310), (0x1377,311),
    (0x1378,312), (0x1379,313), (0x137a,314), (0x137b,267), (0x137c,315), (0x137d,134), (0x13a0,82), (0x13f5,134),
    (0x1401,82), (0x166d,168), (0x166f,82), (0x1677,134), (0x1680,316), (0x1681,82), (0x169b,358), (0x169c,609),
    (0x169d,134), (0x16a0,82), (0x16eb,168), (0x16ee,317), (0x16ef,318), (0x16f0,319), (0x16f1,134), (0x1700,82),
    (0x170d,134), (0x170e,82), (0x1712,234), (0x1714,248), (0x1715,134), (0x1720,82), (0x1732,234), (0x1734,248),
    (0x1735,168), (0x1737,134), (0x1740,82), (0x1752,234), (0x1754,134), (0x1760,82), (0x176d,134), (0x176e,82),
    (0x1771,134), (0x1772,234), (0x1774,134), (0x1780,82), (0x17b4,246), (0x17b7,234), (0x17be,246), (0x17c6,234),
    (0x17c7,246), (0x17c9,234), (0x17d2,248), (0x17d3,234), (0x17d4,168), (0x17d7,119), (0x17d8,168), (0x17db,259),
    (0x17dc,82), (0x17dd,134), (0x17e0,249), (0x17e1,250), (0x17e2,251), (0x17e3,252), (0x17e4,253), (0x17e5,254),
    (0x17e6,255), (0x17e7,256), (0x17e8,257), (0x17e9,258), (0x17ea,134), (0x1800,135), (0x1806,170), (0x1807,135),
    (0x180b,234), (0x180e,232), (0x180f,134), (0x1810,249), (0x1811,250), (0x1812,251), (0x1813,252), (0x1814,253),
    (0x1815,254), (0x1816,255), (0x1817,256), (0x1818,257), (0x1819,258), (0x181a,134), (0x1820,82), (0x1843,119),
    (0x1844,82), (0x1878,134), (0x1880,82), (0x18a9,173), (0x18aa,134), (0x1946,776), (0x1947,777), (0x1948,778),
    (0x1949,779), (0x194a,780), (0x194b,781), (0x194c,782), (0x194d,783), (0x194e,784), (0x194f,785), (0x1950,134),
    (0x19d0,776), (0x19d1,777), (0x19d2,778), (0x19d3,779), (0x19d4,780), (0x19d5,781), (0x19d6,782), (0x19d7,783),
    (0x19d8,784), (0x19d9,785), (0x19da,777), (0x19db,134), (0x1a80,776), (0x1a81,777), (0x1a82,778), (0x1a83,779),
    (0x1a84,780), (0x1a85,781), (0x1a86,782), (0x1a87,783), (0x1a88,784), (0x1a89,785), (0x1a8a,134), (0x1a90,776),
    (0x1a91,777), (0x1a92,778), (0x1a93,779), (0x1a94,780), (0x1a95,781), (0x1a96,782), (0x1a97,783), (0x1a98,784),
    (0x1a99,785), (0x1a9a,134), (0x1b50,776), (0x1b51,777), (0x1b52,778), (0x1b53,779), (0x1b54,780), (0x1b55,781),
    (0x1b56,782), (0x1b57,783), (0x1b58,784), (0x1b59,785), (0x1b5a,134), (0x1bb0,776), (0x1bb1,777), (0x1bb2,778),
    (0x1bb3,779), (0x1bb4,780), (0x1bb5,781), (0x1bb6,782), (0x1bb7,783), (0x1bb8,784), (0x1bb9,785), (0x1bba,134),
    (0x1c40,776), (0x1c41,777), (0x1c42,778), (0x1c43,779), (0x1c44,780), (0x1c45,781), (0x1c46,782), (0x1c47,783),
    (0x1c48,784), (0x1c49,785), (0x1c4a,134), (0x1c50,776), (0x1c51,777), (0x1c52,778), (0x1c53,779), (0x1c54,780),
    (0x1c55,781), (0x1c56,782), (0x1c57,783), (0x1c58,784), (0x1c59,785), (0x1c5a,134), (0x1e00,148), (0x1e01,67),
    (0x1e02,148), (0x1e03,67), (0x1e04,148), (0x1e05,67), (0x1e06,148), (0x1e07,67), (0x1e08,148), (0x1e09,67),
    (0x1e0a,148), (0x1e0b,67), (0x1e0c,148), (0x1e0d,67), (0x1e0e,148), (0x1e0f,67), (0x1e10,148), (0x1e11,67),
    (0x1e12,148), (0x1e13,67), (0x1e14,148), (0x1e15,67), (0x1e16,148), (0x1e17,67), (0x1e18,148), (0x1e19,67),
    (0x1e1a,148), (0x1e1b,67), (0x1e1c,148), (0x1e1d,67), (0x1e1e,148), (0x1e1f,67), (0x1e20,148), (0x1e21,67),
    (0x1e22,148), (0x1e23,67), (0x1e24,148), (0x1e25,67), (0x1e26,148), (0x1e27,67), (0x1e28,148), (0x1e29,67),
    (0x1e2a,148), (0x1e2b,67), (0x1e2c,148), (0x1e2d,67), (0x1e2e,148), (0x1e2f,67), (0x1e30,148), (0x1e31,67),
    (0x1e32,148), (0x1e33,67), (0x1e34,148), (0x1e35,67), (0x1e36,148), (0x1e37,67), (0x1e38,148), (0x1e39,67),
    (0x1e3a,148), (0x1e3b,67), (0x1e3c,148), (0x1e3d,67), (0x1e3e,148), (0x1e3f,67), (0x1e40,148), (0x1e41,67),
    (0x1e42,148), (0x1e43,67), (0x1e44,148), (0x1e45,67), (0x1e46,148), (0x1e47,67), (0x1e48,148), (0x1e49,67),
    (0x1e4a,148), (0x1e4b,67), (0x1e4c,148), (0x1e4d,67), (0x1e4e,148), (0x1e4f,67), (0x1e50,148), (0x1e51,67),
    (0x1e52,148), (0x1e53,67), (0x1e54,148), (0x1e55,67), (0x1e56,148), (0x1e57,67), (0x1e58,148), (0x1e59,67),
    (0x1e5a,148), (0x1e5b,67), (0x1e5c,148), (0x1e5d,67), (0x1e5e,148), (0x1e5f,67), (0x1e60,148), (0x1e61,67),
    (0x1e62,148), (0x1e63,67), (0x1e64,148), (0x1e65,67), (0x1e66,148), (0x1e67,67), (0x1e68,148), (0x1e69,67),
    (0x1e6a,148), (0x1e6b,67), (0x1e6c,148), (0x1e6d,67), (0x1e6e,148), (0x1e6f,67), (0x1e70,148), (0x1e71,67),
    (0x1e72,148), (0x1e73,67), (0x1e74,148), (0x1e75,67), (0x1e76,148), (0x1e77,67), (0x1e78,148), (0x1e79,67),
    (0x1e7a,148), (0x1e7b,67), (0x1e7c,148), (0x1e7d,67), (0x1e7e,148), (0x1e7f,67), (0x1e80,148), (0x1e81,67),
    (0x1e82,148), (0x1e83,67), (0x1e84,148), (0x1e85,67), (0x1e86,148), (0x1e87,67), (0x1e88,148), (0x1e89,67),
    (0x1e8a,148), (0x1e8b,67), (0x1e8c,148), (0x1e8d,67), (0x1e8e,148), (0x1e8f,67), (0x1e90,148), (0x1e91,67),
    (0x1e92,148), (0x1e93,67), (0x1e94,148), (0x1e95,67), (0x1e9c,134), (0x1ea0,148), (0x1ea1,67), (0x1ea2,148),
    (0x1ea3,67), (0x1ea4,148), (0x1ea5,67), (0x1ea6,148), (0x1ea7,67), (0x1ea8,148), (0x1ea9,67), (0x1eaa,148),
    (0x1eab,67), (0x1eac,148), (0x1ead,67), (0x1eae,148), (0x1eaf,67), (0x1eb0,148), (0x1eb1,67), (0x1eb2,148),
    (0x1eb3,67), (0x1eb4,148), (0x1eb5,67), (0x1eb6,148), (0x1eb7,67), (0x1eb8,148), (0x1eb9,67), (0x1eba,148),
    (0x1ebb,67), (0x1ebc,148), (0x1ebd,67), (0x1ebe,148), (0x1ebf,67), (0x1ec0,148), (0x1ec1,67), (0x1ec2,148),
    (0x1ec3,67), (0x1ec4,148), (0x1ec5,67), (0x1ec6,148), (0x1ec7,67), (0x1ec8,148), (0x1ec9,67), (0x1eca,148),
    (0x1ecb,67), (0x1ecc,148), (0x1ecd,67), (0x1ece,148), (0x1ecf,67), (0x1ed0,148), (0x1ed1,67), (0x1ed2,148),
    (0x1ed3,67), (0x1ed4,148), (0x1ed5,67), (0x1ed6,148), (0x1ed7,67), (0x1ed8,148), (0x1ed9,67), (0x1eda,148),
    (0x1edb,67), (0x1edc,148), (0x1edd,67), (0x1ede,148), (0x1edf,67), (0x1ee0,148), (0x1ee1,67), (0x1ee2,148),
    (0x1ee3,67), (0x1ee4,148), (0x1ee5,67), (0x1ee6,148), (0x1ee7,67), (0x1ee8,148), (0x1ee9,67), (0x1eea,148),
    (0x1eeb,67), (0x1eec,148), (0x1eed,67), (0x1eee,148), (0x1eef,67), (0x1ef0,148), (0x1ef1,67), (0x1ef2,148),
    (0x1ef3,67), (0x1ef4,148), (0x1ef5,67), (0x1ef6,148), (0x1ef7,67), (0x1ef8,148), (0x1ef9,67), (0x1efa,134),
    (0x1f00,67), (0x1f08,148), (0x1f10,67), (0x1f16,134), (0x1f18,148), (0x1f1e,134), (0x1f20,67), (0x1f28,148),
    (0x1f30,67), (0x1f38,148), (0x1f40,67), (0x1f46,134), (0x1f48,148), (0x1f4e,134), (0x1f50,67), (0x1f58,134),
    (0x1f59,148), (0x1f5a,134), (0x1f5b,148), (0x1f5c,134), (0x1f5d,148), (0x1f5e,134), (0x1f5f,148), (0x1f60,67),
    (0x1f68,148), (0x1f70,67), (0x1f7e,134), (0x1f80,67), (0x1f88,773), (0x1f90,67), (0x1f98,773), (0x1fa0,67),
    (0x1fa8,773), (0x1fb0,67), (0x1fb5,134), (0x1fb6,67), (0x1fb8,148), (0x1fbc,773), (0x1fbd,121), (0x1fbe,67),
    (0x1fbf,121), (0x1fc2,67), (0x1fc5,134), (0x1fc6,67), (0x1fc8,148), (0x1fcc,773), (0x1fcd,121), (0x1fd0,67),
    (0x1fd4,134), (0x1fd6,67), (0x1fd8,148), (0x1fdc,134), (0x1fdd,121), (0x1fe0,67), (0x1fe8,148), (0x1fed,121),
    (0x1ff0,134), (0x1ff2,67), (0x1ff5,134), (0x1ff6,67), (0x1ff8,148), (0x1ffc,773), (0x1ffd,121), (0x1fff,134),
    (0x2000,316), (0x200b,786), (0x200c,232), (0x200e,320), (0x200f,354), (0x2010,355), (0x2011,170), (0x2013,355),
    (0x2016,30), (0x2017,135), (0x2018,356), (0x2019,357), (0x201a,358), (0x201b,359), (0x201c,356), (0x201d,357),
    (0x201e,358), (0x201f,359), (0x2020,30), (0x2023,135), (0x2024,30), (0x2028,360), (0x2029,361), (0x202a,362),
    (0x202b,363), (0x202c,364), (0x202d,365), (0x202e,366), (0x202f,316), (0x2030,367), (0x2031,195), (0x2032,367),
    (0x2034,195), (0x2035,30), (0x2036,135), (0x2039,37), (0x203a,45), (0x203b,30), (0x203c,135), (0x203e,30),
    (0x203f,368), (0x2041,135), (0x2044,157), (0x2045,291), (0x2046,292), (0x2047,135), (0x2052,157), (0x2053,134),
    (0x2057,135), (0x2058,134), (0x205f,316), (0x2060,232), (0x2064,134), (0x206a,232), (0x2070,787), (0x2071,67),
    (0x2072,134), (0x2074,788), (0x2075,789), (0x2076,790), (0x2077,791), (0x2078,792), (0x2079,793), (0x207a,442),
    (0x207c,157), (0x207d,291), (0x207e,292), (0x207f,36), (0x2080,787), (0x2081,771), (0x2082,769), (0x2083,770),
    (0x2084,788), (0x2085,789), (0x2086,790), (0x2087,791), (0x2088,792), (0x2089,793), (0x208a,442), (0x208c,157),
    (0x208d,291), (0x208e,292), (0x208f,134), (0x20a0,259), (0x20a9,378), (0x20aa,259), (0x20ac,31), (0x20ad,259),
    (0x20b2,134), (0x20d0,163), (0x20d2,328), (0x20d4,163), (0x20d8,328), (0x20db,163), (0x20dd,164), (0x20e1,163),
    (0x20e2,164), (0x20e5,328), (0x20e7,163), (0x20e8,171), (0x20e9,163), (0x20ea,328), (0x20eb,134), (0x2100,35),
    (0x2102,148), (0x2103,33), (0x2104,35), (0x2105,33), (0x2106,35), (0x2107,148), (0x2108,35), (0x2109,33),
    (0x210a,67), (0x210b,148), (0x210e,67), (0x2110,148), (0x2113,36), (0x2114,35), (0x2115,148), (0x2116,33),
    (0x2117,35), (0x2119,148), (0x211e,35), (0x2121,33), (0x2123,35), (0x2124,148), (0x2125,35), (0x2126,772),
    (0x2127,35), (0x2128,148), (0x2129,35), (0x212a,148), (0x212b,772), (0x212c,148), (0x212e,382), (0x212f,67),
    (0x2130,148), (0x2132,35), (0x2133,148), (0x2134,67), (0x2135,82), (0x2139,67), (0x213a,35), (0x213b,134),
    (0x213d,67), (0x213e,148), (0x2140,384), (0x2141,157), (0x2145,148), (0x2146,67), (0x214a,35), (0x214b,157),
    (0x214c,134), (0x2153,389), (0x2154,390), (0x2155,391), (0x2156,392), (0x2157,393), (0x2158,394), (0x2159,395),
    (0x215a,396), (0x215b,397), (0x215c,398), (0x215d,399), (0x215e,400), (0x215f,272), (0x2160,794), (0x2161,795),
    (0x2162,796), (0x2163,797), (0x2164,798), (0x2165,799), (0x2166,800), (0x2167,801), (0x2168,802), (0x2169,803),
    (0x216a,804), (0x216b,805), (0x216c,437), (0x216d,705), (0x216e,806), (0x216f,433), (0x2170,794), (0x2171,795),
    (0x2172,796), (0x2173,797), (0x2174,798), (0x2175,799), (0x2176,800), (0x2177,801), (0x2178,802), (0x2179,803),
    (0x217a,807), (0x217b,808), (0x217c,437), (0x217d,705), (0x217e,806), (0x217f,433), (0x2181,434), (0x2182,435),
    (0x2183,753), (0x2184,134), (0x2190,51), (0x2195,33), (0x219a,157), (0x219c,35), (0x21a0,157), (0x21a1,35),
    (0x21a3,157), (0x21a4,35), (0x21a6,157), (0x21a7,35), (0x21ae,157), (0x21af,35), (0x21b8,33), (0x21ba,35),
    (0x21ce,157), (0x21d0,35), (0x21d2,51), (0x21d3,35), (0x21d4,51), (0x21d5,35), (0x21e7,33), (0x21e8,35),
    (0x21f4,157), (0x2200,51), (0x2201,384), (0x2202,441), (0x2204,384), (0x2205,157), (0x2207,51), (0x2208,441),
    (0x2209,384), (0x220b,441), (0x220c,384), (0x220e,157), (0x220f,51), (0x2210,157), (0x2211,441), (0x2212,442),
    (0x2214,157), (0x2215,441), (0x2216,384), (0x2217,157), (0x221a,441), (0x221b,384), (0x221d,441), (0x221e,51),
    (0x221f,441), (0x2221,384), (0x2223,51), (0x2224,384), (0x2225,51), (0x2226,384), (0x2227,51), (0x222b,441),
    (0x222d,384), (0x222e,441), (0x222f,384), (0x2234,51), (0x2238,157), (0x2239,384), (0x223a,157), (0x223b,384),
    (0x223c,441), (0x223e,384), (0x2248,441), (0x2249,384), (0x224c,441), (0x224d,157), (0x2252,441), (0x2253,384),
    (0x2256,157), (0x225f,384), (0x2260,441), (0x2261,51), (0x2262,384), (0x2263,157), (0x2264,441), (0x2268,384),
    (0x226a,441), (0x226c,157), (0x226e,441), (0x2270,384), (0x2282,441), (0x2284,384), (0x2286,441), (0x2288,384),
    (0x228d,157), (0x228f,384), (0x2293,157), (0x2295,51), (0x2296,157), (0x2298,384), (0x2299,51), (0x229a,157),
    (0x22a2,384), (0x22a4,157), (0x22a5,51), (0x22a6,384), (0x22b9,157), (0x22be,384), (0x22bf,441), (0x22c0,157),
    (0x22c9,384), (0x22ce,157), (0x22d0,384), (0x22d2,157), (0x22d6,384), (0x22ee,157), (0x22f0,384), (0x2300,35),
    (0x2308,384), (0x230c,35), (0x2312,33), (0x2313,35), (0x2320,384), (0x2322,35), (0x2329,443), (0x232a,444),
    (0x232b,35), (0x2336,162), (0x237b,35), (0x237c,157), (0x237d,35), (0x2395,162), (0x2396,35), (0x239b,157),
    (0x23b4,358), (0x23b5,609), (0x23b6,135), (0x23b7,35), (0x23cf,134), (0x2400,35), (0x2427,134), (0x2440,35),
    (0x244b,134), (0x2460,44), (0x2461,41), (0x2462,42), (0x2463,371), (0x2464,465), (0x2465,466), (0x2466,467),
    (0x2467,468), (0x2468,469), (0x2469,470), (0x246a,471), (0x246b,472), (0x246c,473), (0x246d,474), (0x246e,475),
    (0x246f,476), (0x2470,477), (0x2471,478), (0x2472,479), (0x2473,480), (0x2474,44), (0x2475,41), (0x2476,42),
    (0x2477,371), (0x2478,465), (0x2479,466), (0x247a,467), (0x247b,468), (0x247c,469), (0x247d,470), (0x247e,471),
    (0x247f,472), (0x2480,473), (0x2481,474), (0x2482,475), (0x2483,476), (0x2484,477), (0x2485,478), (0x2486,479),
    (0x2487,480), (0x2488,44), (0x2489,41), (0x248a,42), (0x248b,371), (0x248c,465), (0x248d,466), (0x248e,467),
    (0x248f,468), (0x2490,469), (0x2491,470), (0x2492,471), (0x2493,472), (0x2494,473), (0x2495,474), (0x2496,475),
    (0x2497,476), (0x2498,477), (0x2499,478), (0x249a,479), (0x249b,480), (0x249c,481), (0x24ea,370), (0x24eb,455),
    (0x24ec,456), (0x24ed,457), (0x24ee,458), (0x24ef,459), (0x24f0,460), (0x24f1,461), (0x24f2,462), (0x24f3,463),
    (0x24f4,464), (0x24f5,445), (0x24f6,446), (0x24f7,447), (0x24f8,448), (0x24f9,449), (0x24fa,450), (0x24fb,451),
    (0x24fc,452), (0x24fd,453), (0x24fe,454), (0x24ff,776), (0x2500,33), (0x254c,35), (0x2550,33), (0x2574,35),
    (0x2580,33), (0x2590,35), (0x2592,33), (0x2596,35), (0x25a0,33), (0x25a2,35), (0x25a3,33), (0x25aa,35), (0x25b2,33),
    (0x25b4,35), (0x25b6,33), (0x25b7,51), (0x25b8,35), (0x25bc,33), (0x25be,35), (0x25c0,33), (0x25c1,51), (0x25c2,35),
    (0x25c6,33), (0x25c9,35), (0x25cb,33), (0x25cc,35), (0x25ce,33), (0x25d2,35), (0x25e2,33), (0x25e6,35), (0x25ef,33),
    (0x25f0,35), (0x25f8,157), (0x2600,35), (0x2605,33), (0x2607,35), (0x2609,33), (0x260a,35), (0x260e,33),
    (0x2610,35), (0x2614,134), (0x2616,35), (0x2618,134), (0x2619,35), (0x261c,33), (0x261d,35), (0x261e,33),
    (0x261f,35), (0x2640,33), (0x2641,35), (0x2642,33), (0x2643,35), (0x2660,33), (0x2662,35), (0x2663,33), (0x2666,35),
    (0x2667,33), (0x266b,35), (0x266c,33), (0x266e,35), (0x266f,51), (0x2670,35), (0x267e,134), (0x2680,35),
    (0x268a,134), (0x2701,35), (0x2705,134), (0x2706,35), (0x270a,134), (0x270c,35), (0x2728,134), (0x2729,35),
    (0x273d,33), (0x273e,35), (0x274c,134), (0x274d,35), (0x274e,134), (0x274f,35), (0x2753,134), (0x2756,35),
    (0x2757,134), (0x2758,35), (0x275f,134), (0x2761,35), (0x2768,291), (0x2769,292), (0x276a,291), (0x276b,292),
    (0x276c,291), (0x276d,292), (0x276e,291), (0x276f,292), (0x2770,291), (0x2771,292), (0x2772,291), (0x2773,292),
    (0x2774,291), (0x2775,292), (0x2776,445), (0x2777,446), (0x2778,447), (0x2779,448), (0x277a,449), (0x277b,450),
    (0x277c,451), (0x277d,452), (0x277e,453), (0x277f,454), (0x2780,486), (0x2781,487), (0x2782,488), (0x2783,489),
    (0x2784,490), (0x2785,491), (0x2786,492), (0x2787,493), (0x2788,494), (0x2789,495), (0x278a,486), (0x278b,487),
    (0x278c,488), (0x278d,489), (0x278e,490), (0x278f,491), (0x2790,492), (0x2791,493), (0x2792,494), (0x2793,495),
    (0x2794,35), (0x2795,134), (0x2798,35), (0x27b0,134), (0x27b1,35), (0x27bf,134), (0x27d0,157), (0x27d3,384),
    (0x27d7,157), (0x27dc,384), (0x27df,157), (0x27e2,384), (0x27e6,8), (0x27e7,9), (0x27e8,8), (0x27e9,9), (0x27ea,8),
    (0x27eb,9), (0x27ec,134), (0x27f0,157), (0x2800,35), (0x2900,157), (0x2983,291), (0x2984,292), (0x2985,8),
    (0x2986,9), (0x2987,291), (0x2988,292), (0x2989,291), (0x298a,292), (0x298b,291), (0x298c,292), (0x298d,291),
    (0x298e,292), (0x298f,291), (0x2990,292), (0x2991,291), (0x2992,292), (0x2993,291), (0x2994,292), (0x2995,291),
    (0x2996,292), (0x2997,291), (0x2998,292), (0x2999,157), (0x299b,384), (0x29b0,157), (0x29b8,384), (0x29b9,157),
    (0x29c0,384), (0x29c6,157), (0x29c9,384), (0x29ca,157), (0x29ce,384), (0x29d3,157), (0x29d4,384), (0x29d6,157),
    (0x29d8,291), (0x29d9,292), (0x29da,291), (0x29db,292), (0x29dc,384), (0x29dd,157), (0x29e1,384), (0x29e2,157),
    (0x29e3,384), (0x29e6,157), (0x29e8,384), (0x29ea,157), (0x29f4,384), (0x29fa,157), (0x29fc,291), (0x29fd,292),
    (0x29fe,157), (0x2a0a,384), (0x2a1d,157), (0x2a1e,384), (0x2a22,157), (0x2a24,384), (0x2a25,157), (0x2a26,384),
    (0x2a27,157), (0x2a29,384), (0x2a2a,157), (0x2a2b,384), (0x2a2f,157), (0x2a34,384), (0x2a36,157), (0x2a3c,384),
    (0x2a3f,157), (0x2a57,384), (0x2a59,157), (0x2a64,384), (0x2a66,157), (0x2a6a,384), (0x2a6e,157), (0x2a6f,384),
    (0x2a71,157), (0x2a73,384), (0x2a75,157), (0x2a79,384), (0x2aa4,157), (0x2aa6,384), (0x2aae,157), (0x2aaf,384),
    (0x2ad7,157), (0x2adc,384), (0x2add,157), (0x2ade,384), (0x2adf,157), (0x2ae2,384), (0x2ae7,157), (0x2aec,384),
    (0x2aef,157), (0x2af3,384), (0x2af4,157), (0x2af7,384), (0x2afc,157), (0x2afd,384), (0x2afe,157), (0x2b00,134),
    (0x2e80,508), (0x2e9a,134), (0x2e9b,508), (0x2ef4,134), (0x2f00,508), (0x2fd6,134), (0x2ff0,508), (0x2ffc,134),
    (0x3000,509), (0x3001,510), (0x3004,508), (0x3005,511), (0x3006,297), (0x3007,512), (0x3008,443), (0x3009,444),
    (0x300a,443), (0x300b,444), (0x300c,443), (0x300d,444), (0x300e,443), (0x300f,444), (0x3010,443), (0x3011,444),
    (0x3012,508), (0x3014,443), (0x3015,444), (0x3016,443), (0x3017,444), (0x3018,443), (0x3019,444), (0x301a,443),
    (0x301b,444), (0x301c,513), (0x301d,514), (0x301e,515), (0x3020,508), (0x3021,516), (0x3022,517), (0x3023,518),
    (0x3024,519), (0x3025,520), (0x3026,521), (0x3027,522), (0x3028,523), (0x3029,524), (0x302a,525), (0x302b,526),
    (0x302c,527), (0x302d,528), (0x302e,529), (0x3030,513), (0x3031,511), (0x3036,508), (0x3038,530), (0x3039,531),
    (0x303a,532), (0x303b,511), (0x303c,297), (0x303d,510), (0x303e,508), (0x303f,35), (0x3040,134), (0x3041,297),
    (0x3097,134), (0x3099,533), (0x309b,534), (0x309d,511), (0x309f,297), (0x30a0,513), (0x30a1,297), (0x30fb,610),
    (0x30fc,511), (0x30ff,297), (0x3100,134), (0x3105,297), (0x312d,134), (0x3131,297), (0x318f,134), (0x3190,535),
    (0x3192,536), (0x3193,537), (0x3194,538), (0x3195,539), (0x3196,535), (0x31a0,297), (0x31b8,134), (0x31f0,297),
    (0x3200,535), (0x321d,134), (0x3220,536), (0x3221,537), (0x3222,538), (0x3223,539), (0x3224,540), (0x3225,541),
    (0x3226,542), (0x3227,543), (0x3228,544), (0x3229,545), (0x322a,535), (0x3244,134), (0x3251,546), (0x3252,547),
    (0x3253,548), (0x3254,549), (0x3255,550), (0x3256,551), (0x3257,552), (0x3258,553), (0x3259,554), (0x325a,555),
    (0x325b,556), (0x325c,557), (0x325d,558), (0x325e,559), (0x325f,560), (0x3260,535), (0x327c,134), (0x327f,535),
    (0x3280,536), (0x3281,537), (0x3282,538), (0x3283,539), (0x3284,540), (0x3285,541), (0x3286,542), (0x3287,543),
    (0x3288,544), (0x3289,545), (0x328a,535), (0x32b1,561), (0x32b2,562), (0x32b3,563), (0x32b4,564), (0x32b5,565),
    (0x32b6,566), (0x32b7,567), (0x32b8,568), (0x32b9,569), (0x32ba,570), (0x32bb,571), (0x32bc,572), (0x32bd,573),
    (0x32be,574), (0x32bf,575), (0x32c0,535), (0x32cc,134), (0x32d0,535), (0x32ff,134), (0x3300,535), (0x3377,134),
    (0x337b,535), (0x33de,134), (0x33e0,535), (0x33ff,134), (0x3400,297), (0x3405,576), (0x3406,297), (0x3483,577),
    (0x3484,297), (0x382a,576), (0x382b,297), (0x3b4d,578), (0x3b4e,297), (0x4db6,134), (0x4e00,579), (0x4e01,297),
    (0x4e03,578), (0x4e04,297), (0x4e07,580), (0x4e08,297), (0x4e09,581), (0x4e0a,297), (0x4e5d,582), (0x4e5e,297),
    (0x4e8c,577), (0x4e8d,297), (0x4e94,576), (0x4e95,297), (0x4e96,583), (0x4e97,297), (0x4ebf,584), (0x4ec0,585),
    (0x4ec1,297), (0x4edf,586), (0x4ee0,297), (0x4ee8,581), (0x4ee9,297), (0x4f0d,576), (0x4f0e,297), (0x4f70,587),
    (0x4f71,297), (0x5104,584), (0x5105,297), (0x5146,588), (0x5147,297), (0x5169,577), (0x516a,297), (0x516b,589),
    (0x516c,297), (0x516d,590), (0x516e,297), (0x5341,585), (0x5342,297), (0x5343,586), (0x5344,591), (0x5345,592),
    (0x5346,297), (0x534c,593), (0x534d,297), (0x53c1,581), (0x53c5,297), (0x56db,583), (0x56dc,297), (0x58f1,579),
    (0x58f2,297), (0x58f9,579), (0x58fa,297), (0x5e7a,579), (0x5e7b,297), (0x5efe,582), (0x5eff,591), (0x5f00,297),
    (0x5f0c,579), (0x5f0d,577), (0x5f0e,581), (0x5f0f,297), (0x5f10,577), (0x5f11,297), (0x62fe,585), (0x62ff,297),
    (0x634c,589), (0x634d,297), (0x67d2,578), (0x67d3,297), (0x6f06,578), (0x6f07,297), (0x7396,582), (0x7397,297),
    (0x767e,587), (0x767f,297), (0x8086,583), (0x8087,297), (0x842c,580), (0x842d,297), (0x8cae,577), (0x8caf,297),
    (0x8cb3,577), (0x8cb4,297), (0x8d30,577), (0x8d31,297), (0x9621,586), (0x9622,297), (0x9646,590), (0x9647,297),
    (0x964c,587), (0x964d,297), (0x9678,590), (0x9679,297), (0x96f6,594), (0x96f7,297), (0x9fa6,134), (0xa000,297),
    (0xa48d,134), (0xa490,508), (0xa4c7,134), (0xa620,776), (0xa621,777), (0xa622,778), (0xa623,779), (0xa624,780),
    (0xa625,781), (0xa626,782), (0xa627,783), (0xa628,784), (0xa629,785), (0xa62a,134), (0xa8d0,776), (0xa8d1,777),
    (0xa8d2,778), (0xa8d3,779), (0xa8d4,780), (0xa8d5,781), (0xa8d6,782), (0xa8d7,783), (0xa8d8,784), (0xa8d9,785),
    (0xa8da,134), (0xa900,776), (0xa901,777), (0xa902,778), (0xa903,779), (0xa904,780), (0xa905,781), (0xa906,782),
    (0xa907,783), (0xa908,784), (0xa909,785), (0xa90a,134), (0xa9d0,776), (0xa9d1,777), (0xa9d2,778), (0xa9d3,779),
    (0xa9d4,780), (0xa9d5,781), (0xa9d6,782), (0xa9d7,783), (0xa9d8,784), (0xa9d9,785), (0xa9da,134), (0xaa50,776),
    (0xaa51,777), (0xaa52,778), (0xaa53,779), (0xaa54,780), (0xaa55,781), (0xaa56,782), (0xaa57,783), (0xaa58,784),
    (0xaa59,785), (0xaa5a,134), (0xabf0,776), (0xabf1,777), (0xabf2,778), (0xabf3,779), (0xabf4,780), (0xabf5,781),
    (0xabf6,782), (0xabf7,783), (0xabf8,784), (0xabf9,785), (0xabfa,134), (0xac00,297), (0xd7a4,134), (0xd800,606),
    (0xe000,607), (0xf900,297), (0xf96b,581), (0xf96c,297), (0xf973,585), (0xf974,297), (0xf978,577), (0xf979,297),
    (0xf9b2,594), (0xf9b3,297), (0xf9d1,590), (0xf9d2,297), (0xf9d3,590), (0xf9d4,297), (0xf9fd,585), (0xf9fe,297),
    (0xfa2e,134), (0xfa30,297), (0xfa6b,134), (0xfb00,67), (0xfb07,134), (0xfb13,67), (0xfb18,134), (0xfb1d,192),
    (0xfb1e,608), (0xfb1f,192), (0xfb29,442), (0xfb2a,192), (0xfb37,134), (0xfb38,192), (0xfb3d,134), (0xfb3e,192),
    (0xfb3f,134), (0xfb40,192), (0xfb42,134), (0xfb43,192), (0xfb45,134), (0xfb46,192), (0xfb50,202), (0xfbb2,134),
    (0xfbd3,202), (0xfd3e,358), (0xfd3f,609), (0xfd40,134), (0xfd50,202), (0xfd90,134), (0xfd92,202), (0xfdc8,134),
    (0xfdf0,202), (0xfdfc,196), (0xfdfd,134), (0xfe00,131), (0xfe10,134), (0xfe20,163), (0xfe24,134), (0xfe30,510),
    (0xfe31,513), (0xfe33,610), (0xfe35,514), (0xfe36,515), (0xfe37,514), (0xfe38,515), (0xfe39,514), (0xfe3a,515),
    (0xfe3b,514), (0xfe3c,515), (0xfe3d,514), (0xfe3e,515), (0xfe3f,514), (0xfe40,515), (0xfe41,514), (0xfe42,515),
    (0xfe43,514), (0xfe44,515), (0xfe45,510), (0xfe47,134), (0xfe49,510), (0xfe4d,610), (0xfe50,611), (0xfe51,510),
    (0xfe52,611), (0xfe53,134), (0xfe54,510), (0xfe55,611), (0xfe56,510), (0xfe58,513), (0xfe59,514), (0xfe5a,515),
    (0xfe5b,514), (0xfe5c,515), (0xfe5d,514), (0xfe5e,515), (0xfe5f,612), (0xfe60,510), (0xfe62,809), (0xfe63,810),
    (0xfe64,616), (0xfe67,134), (0xfe68,510), (0xfe69,617), (0xfe6a,612), (0xfe6b,510), (0xfe6c,134), (0xfe70,202),
    (0xfe75,134), (0xfe76,202), (0xfefd,134), (0xfeff,232), (0xff00,134), (0xff01,618), (0xff03,619), (0xff04,620),
    (0xff05,619), (0xff06,618), (0xff08,621), (0xff09,622), (0xff0a,618), (0xff0b,811), (0xff0c,624), (0xff0d,812),
    (0xff0e,624), (0xff0f,813), (0xff10,626), (0xff11,627), (0xff12,628), (0xff13,629), (0xff14,630), (0xff15,631),
    (0xff16,632), (0xff17,633), (0xff18,634), (0xff19,635), (0xff1a,624), (0xff1b,618), (0xff1c,636), (0xff1d,637),
    (0xff1e,636), (0xff1f,618), (0xff21,814), (0xff3b,621), (0xff3c,618), (0xff3d,622), (0xff3e,639), (0xff3f,640),
    (0xff40,639), (0xff41,815), (0xff5b,621), (0xff5c,637), (0xff5d,622), (0xff5e,637), (0xff5f,621), (0xff60,622),
    (0xff61,642), (0xff62,643), (0xff63,644), (0xff64,642), (0xff65,816), (0xff66,645), (0xff70,646), (0xff71,645),
    (0xff9e,646), (0xffa0,645), (0xffbf,134), (0xffc2,645), (0xffc8,134), (0xffca,645), (0xffd0,134), (0xffd2,645),
    (0xffd8,134), (0xffda,645), (0xffdd,134), (0xffe0,620), (0xffe2,637), (0xffe3,639), (0xffe4,647), (0xffe5,620),
    (0xffe7,134), (0xffe8,648), (0xffe9,649), (0xffed,648), (0xffef,134), (0xfff9,232), (0xfffc,35), (0xfffd,33),
    (0xfffe,134), (0x10300,82), (0x1031f,134), (0x10320,651), (0x10321,655), (0x10322,266), (0x10323,310),
    (0x10324,134), (0x10330,82), (0x10341,817), (0x10342,82), (0x1034a,702), (0x1034b,134), (0x10400,148),
    (0x10426,134), (0x10428,67), (0x1044e,134), (0x104a0,776), (0x104a1,777), (0x104a2,778), (0x104a3,779),
    (0x104a4,780), (0x104a5,781), (0x104a6,782), (0x104a7,783), (0x104a8,784), (0x104a9,785), (0x104aa,134),
    (0x10a40,777), (0x10a41,778), (0x10a42,779), (0x10a43,780), (0x10a44,134), (0x10e60,777), (0x10e61,778),
    (0x10e62,779), (0x10e63,780), (0x10e64,781), (0x10e65,782), (0x10e66,783), (0x10e67,784), (0x10e68,785),
    (0x10e69,134), (0x1d000,162), (0x1d0f6,134), (0x1d100,162), (0x1d127,134), (0x1d12a,162), (0x1d165,760),
    (0x1d167,328), (0x1d16a,162), (0x1d16d,761), (0x1d16e,760), (0x1d173,232), (0x1d17b,171), (0x1d183,162),
    (0x1d185,163), (0x1d18a,171), (0x1d18c,162), (0x1d1aa,163), (0x1d1ae,162), (0x1d1de,134), (0x1d400,148),
    (0x1d41a,67), (0x1d434,148), (0x1d44e,67), (0x1d455,134), (0x1d456,67), (0x1d468,148), (0x1d482,67), (0x1d49c,148),
    (0x1d49d,134), (0x1d49e,148), (0x1d4a0,134), (0x1d4a2,148), (0x1d4a3,134), (0x1d4a5,148), (0x1d4a7,134),
    (0x1d4a9,148), (0x1d4ad,134), (0x1d4ae,148), (0x1d4b6,67), (0x1d4ba,134), (0x1d4bb,67), (0x1d4bc,134), (0x1d4bd,67),
    (0x1d4c1,134), (0x1d4c2,67), (0x1d4c4,134), (0x1d4c5,67), (0x1d4d0,148), (0x1d4ea,67), (0x1d504,148), (0x1d506,134),
    (0x1d507,148), (0x1d50b,134), (0x1d50d,148), (0x1d515,134), (0x1d516,148), (0x1d51d,134), (0x1d51e,67),
    (0x1d538,148), (0x1d53a,134), (0x1d53b,148), (0x1d53f,134), (0x1d540,148), (0x1d545,134), (0x1d546,148),
    (0x1d547,134), (0x1d54a,148), (0x1d551,134), (0x1d552,67), (0x1d56c,148), (0x1d586,67), (0x1d5a0,148), (0x1d5ba,67),
    (0x1d5d4,148), (0x1d5ee,67), (0x1d608,148), (0x1d622,67), (0x1d63c,148), (0x1d656,67), (0x1d670,148), (0x1d68a,67),
    (0x1d6a4,134), (0x1d6a8,148), (0x1d6c1,762), (0x1d6c2,67), (0x1d6db,762), (0x1d6dc,67), (0x1d6e2,148),
    (0x1d6fb,762), (0x1d6fc,67), (0x1d715,762), (0x1d716,67), (0x1d71c,148), (0x1d735,762), (0x1d736,67), (0x1d74f,762),
    (0x1d750,67), (0x1d756,148), (0x1d76f,762), (0x1d770,67), (0x1d789,762), (0x1d78a,67), (0x1d790,148), (0x1d7a9,762),
    (0x1d7aa,67), (0x1d7c3,762), (0x1d7c4,67), (0x1d7ca,134), (0x1d7ce,221), (0x1d7cf,222), (0x1d7d0,223),
    (0x1d7d1,224), (0x1d7d2,225), (0x1d7d3,226), (0x1d7d4,227), (0x1d7d5,228), (0x1d7d6,229), (0x1d7d7,230),
    (0x1d7d8,221), (0x1d7d9,222), (0x1d7da,223), (0x1d7db,224), (0x1d7dc,225), (0x1d7dd,226), (0x1d7de,227),
    (0x1d7df,228), (0x1d7e0,229), (0x1d7e1,230), (0x1d7e2,221), (0x1d7e3,222), (0x1d7e4,223), (0x1d7e5,224),
    (0x1d7e6,225), (0x1d7e7,226), (0x1d7e8,227), (0x1d7e9,228), (0x1d7ea,229), (0x1d7eb,230), (0x1d7ec,221),
    (0x1d7ed,222), (0x1d7ee,223), (0x1d7ef,224), (0x1d7f0,225), (0x1d7f1,226), (0x1d7f2,227), (0x1d7f3,228),
    (0x1d7f4,229), (0x1d7f5,230), (0x1d7f6,221), (0x1d7f7,222), (0x1d7f8,223), (0x1d7f9,224), (0x1d7fa,225),
    (0x1d7fb,226), (0x1d7fc,227), (0x1d7fd,228), (0x1d7fe,229), (0x1d7ff,230), (0x1d800,134), (0x1f100,776),
    (0x1f102,777), (0x1f103,778), (0x1f104,779), (0x1f105,780), (0x1f106,781), (0x1f107,782), (0x1f108,783),
    (0x1f109,784), (0x1f10a,785), (0x1f10b,134), (0x20000,297), (0x20001,578), (0x20002,297), (0x20064,583),
    (0x20065,297), (0x200e2,583), (0x200e3,297), (0x20121,576), (0x20122,297), (0x2092a,579), (0x2092b,297),
    (0x20983,592), (0x20984,297), (0x2098c,593), (0x2098d,297), (0x2099c,593), (0x2099d,297), (0x20aea,590),
    (0x20aeb,297), (0x20afd,581), (0x20afe,297), (0x20b19,581), (0x20b1a,297), (0x22390,577), (0x22391,297),
    (0x22998,581), (0x22999,297), (0x23b1b,581), (0x23b1c,297), (0x2626d,583), (0x2626e,297), (0x2a6d7,134),
    (0x2f800,297), (0x2f890,582), (0x2f891,297), (0x2fa1e,134), (0xe0001,232), (0xe0002,134), (0xe0020,232),
    (0xe0080,134), (0xf0000,607), (0xffffe,134), (0x100000,607), (0x10fffe,134)
];

/// Each character whose decomposition changed after 3.2, and the old one.
pub static CORRECTIONS: &[(char, char)] = &[
    ('\u{2f868}','\u{2136a}'), ('\u{2f874}','\u{5f33}'), ('\u{2f91f}','\u{43ab}'), ('\u{2f95f}','\u{7aae}'),
    ('\u{2f9bf}','\u{4d57}')
];

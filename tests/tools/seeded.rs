//! Inputs for properties that are the same every time.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer or a different run.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

use crate::support::in_repository;

pub fn check<Input: Strategy>(cases: u32, inputs: Input, property: impl Fn(Input::Value)) {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        (config.cases, config.rng_seed) = (cases, RngSeed::Fixed(27));
    }
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        property(input);
        Ok(())
    });
    outcome.unwrap();
}

pub fn sample(name: &str) -> Vec<u8> {
    fs::read(in_repository(name)).unwrap()
}

/// One to three bytes changed, and sometimes the end cut off.
pub fn damaged(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), 0..8u8, select(b"rRstuzZaAiIlfN()[<>{0\xe9\xf2\xda\xa9 ,:'\"\\@#.\n".to_vec())];
    (vec((any::<Index>(), byte), 1..4), proptest::option::weighted(0.1, any::<Index>())).prop_map(
        move |(changes, cut)| {
            let mut file = original.clone();
            changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut file) = byte);
            file.truncate(cut.map_or(file.len(), |cut| cut.index(file.len())));
            file
        },
    )
}

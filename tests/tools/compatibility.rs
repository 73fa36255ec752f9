//! Text that an earlier release wrote keeps its meaning. Each fixture is what the `dis` of 0.1.0 gave for the file
//! beside it, so neither is ever recorded again.

use std::fs;

use crate::support::{in_repository, pyc_of};

#[test]
fn the_texts_of_the_first_release_assemble_to_the_same_bytes() {
    let paths = fs::read_dir(in_repository("fixtures/listings/0.1.0")).unwrap().map(|entry| entry.unwrap().path());
    let texts: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "pyasm")).collect();
    assert!(!texts.is_empty());
    for text in texts {
        let original = fs::read(text.with_extension("pyc")).unwrap();
        assert!(pyc_of(fs::read(&text).unwrap()) == original, "{}", text.display());
    }
}

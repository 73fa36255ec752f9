//! Writes the table of Unicode decompositions in a form that costs nothing at start-up.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use ucd::Codepoint;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("decompositions.txt"), decompositions()?)?)
}

/// A line for each character, such as `00C0: 0041 0300`. The crate's own table is 137 KB of pointers to relocate.
fn decompositions() -> Result<String, std::fmt::Error> {
    let mut lines = String::new();
    // A Hangul syllable decomposes by rule, and so has no entry.
    for character in ('\0'..=char::MAX).filter(|c| c.decomposition_type().is_some() && !('가'..='힣').contains(c)) {
        write!(lines, "\n{:04X}:", u32::from(character))?;
        character.decomposition_map().try_for_each(|part| write!(lines, " {:04X}", u32::from(part)))?;
    }
    Ok(lines)
}

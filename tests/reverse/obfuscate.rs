//! The tests' obfuscator as a program, for the comparison with real interpreters: `obfuscate SEED FILE...` rewrites
//! each file in place.

mod obfuscator;

use std::error::Error;
use std::fs;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let seed = arguments.next().ok_or("usage: obfuscate SEED FILE...")?.parse()?;
    for path in arguments {
        fs::write(&path, obfuscator::obfuscate(&fs::read(&path)?, seed))?;
    }
    Ok(())
}

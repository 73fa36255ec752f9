//! The programs that containers are appended to, as far as a change must know them.

mod elf;
mod pe;

pub use pe::Pe;

use crate::Error;
use crate::edit::Edit;

#[derive(Clone, Copy)]
pub enum Executable {
    Elf,
    Pe,
    MachO,
}

impl Executable {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes.get(..4)? {
            b"\x7fELF" => Some(Self::Elf),
            b"\xcf\xfa\xed\xfe" | b"\xce\xfa\xed\xfe" | b"\xca\xfe\xba\xbe" => Some(Self::MachO),
            _ => Pe::read(bytes).map(|_| Self::Pe),
        }
    }

    /// What to call one that holds no container.
    pub fn description(self) -> &'static str {
        match self {
            Self::Elf => "a Linux program or library with no archive in it",
            Self::Pe => "a Windows program or library with no archive in it",
            Self::MachO => "a macOS program or library with no archive in it",
        }
    }
}

/// The edited file. If it is a program, its headers follow the bytes that moved.
pub fn finish(original: &[u8], mut edit: Edit) -> Result<Vec<u8>, Error> {
    if let Some(pe) = Pe::read(original) {
        pe.update(&mut edit)?;
    }
    match Executable::of(original) {
        Some(Executable::Elf) => elf::update(original, &mut edit)?,
        Some(Executable::MachO) => return Err(Error::SignedProgram),
        Some(Executable::Pe) | None => {}
    }
    Ok(edit.bytes)
}

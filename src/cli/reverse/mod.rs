//! The commands for finding one's way through other people's bytecode.

mod clean;
mod diff;
mod grep;
mod list;
mod opcode_map;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Subcommand;

use super::failure::{Failure, Outcome};
use super::files::{self, Search};
use super::input::{Bytecode, Reading};
use bytecode::{Opcodes, Pyc};

#[derive(Subcommand)]
pub enum Command {
    List(list::List),
    Grep(grep::Grep),
    Diff(diff::Diff),
    Clean(clean::Clean),
    OpcodeMap(opcode_map::OpcodeMap),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::List(command) => command.run(),
            Self::Grep(command) => command.run(),
            Self::Diff(command) => command.run(),
            Self::Clean(command) => command.run(),
            Self::OpcodeMap(command) => command.run(),
        }
    }
}

/// An input that has been read as bytecode.
struct Module {
    bytes: Vec<u8>,
    pyc: Pyc,
    opcodes: Opcodes,
}

impl Module {
    fn load(path: &Path, reading: &Reading) -> Result<Self, Failure> {
        Self::convert(path, files::read(path)?, reading)
    }

    fn convert(path: &Path, bytes: Vec<u8>, reading: &Reading) -> Result<Self, Failure> {
        let Bytecode { bytes, target, .. } = Bytecode::convert(path, bytes, reading)?;
        let pyc = Pyc::read(&bytes, &target).map_err(|error| Failure::in_file(path, error))?;
        let opcodes = target.opcodes(pyc.version).map_err(|error| Failure::in_file(path, error))?;
        Ok(Self { bytes, pyc, opcodes })
    }
}

/// The files under a folder by their paths from there. What cannot be read is added to `failures`.
fn files_by_name(folder: &Path, extensions: &[&str], failures: &mut Vec<Failure>) -> BTreeMap<PathBuf, PathBuf> {
    let mut search = Search { extensions: Some(extensions), opens_containers: true, ..Search::default() };
    search.add(folder);
    failures.extend(search.failures);
    search.found.into_iter().map(|path| (path.strip_prefix(folder).unwrap_or(&path).to_owned(), path)).collect()
}

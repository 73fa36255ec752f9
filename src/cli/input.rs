//! Any input as bytecode: a `.pyc` as it is, a `.pyasm` assembled, a `.py` compiled.

use std::path::{Path, PathBuf};

use clap::Args;

use super::batch::BYTECODE_EXTENSIONS;
use super::failure::{Failure, tell};
use super::files;
use super::source::compile::{self, CompilerOptions};
use archive::Archive;
use bytecode::{Opcodes, Pyc, Target, Version};
use compiler::Origin;

pub const PYTHON_HELP: &str =
    "The Python version, where the file does not name it: 1.0 to 3.15, or a PyPy such as pypy3.9";

/// The options that say what a file's own bytes do not.
#[derive(Args)]
pub struct TargetOptions {
    #[arg(long, value_name = "VERSION", help = PYTHON_HELP)]
    python: Option<Version>,
    /// A file of `NAME NUMBER` pairs, for bytecode whose opcodes were shuffled
    #[arg(long, value_name = "FILE")]
    opcode_map: Option<PathBuf>,
}

impl TargetOptions {
    /// Reads the opcode map, if there is one.
    pub fn target(&self) -> Result<Target, Failure> {
        let read_map = |path: &Path| {
            let bytes = files::read(path)?;
            encoding_rs::UTF_8.decode(&bytes).0.parse().map_err(|error| Failure::in_file(path, error))
        };
        Ok(Target { version: self.python, opcode_map: self.opcode_map.as_deref().map(read_map).transpose()? })
    }
}

/// The instructions of the version that a target names, or else of 2.7, where there is no file to name one.
pub fn opcodes_of(target: &Target) -> Result<Opcodes, Failure> {
    target.opcodes(target.version.unwrap_or(Version::V2_7)).map_err(|error| Failure::Message(error.to_string()))
}

/// The options of a command whose input may also be source.
#[derive(Args)]
pub struct InputOptions {
    #[command(flatten)]
    target: TargetOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

impl InputOptions {
    /// Reads the opcode map, if there is one.
    pub fn reading(&self) -> Result<Reading, Failure> {
        Ok(Reading { target: self.target.target()?, compiler: self.compiler })
    }

    /// As the words of a command line.
    #[cfg(feature = "vm")]
    pub fn to_words(&self) -> Vec<String> {
        let mut words = Vec::new();
        if let Some(version) = self.target.python {
            words.extend(["--python".into(), version.to_string()]);
        }
        if let Some(path) = &self.target.opcode_map {
            words.extend(["--opcode-map".into(), path.display().to_string()]);
        }
        if self.compiler.no_optimize {
            words.push("--no-optimize".into());
        }
        words
    }
}

/// How an input becomes bytecode.
pub struct Reading {
    pub target: Target,
    pub compiler: CompilerOptions,
}

/// The bytes of a `.pyc`, and how to read them.
pub struct Bytecode {
    pub bytes: Vec<u8>,
    pub target: Target,
    /// Whether the input was Python source.
    #[cfg_attr(not(feature = "vm"), allow(dead_code))]
    pub is_compiled_source: bool,
}

impl Bytecode {
    /// Reads a file, or standard input for `-`, and turns it into bytecode if it is text.
    pub fn load(path: &Path, reading: &Reading) -> Result<Self, Failure> {
        Self::convert(path, files::read(path)?, reading)
    }

    /// The same for bytes that have been read. The extension tells what they are, and without a known one the content.
    pub fn convert(path: &Path, bytes: Vec<u8>, reading: &Reading) -> Result<Self, Failure> {
        Self::from_any(path, bytes, reading, Origin::Str)
    }

    /// The same for a program that is to run. As for `python`, source that is not ASCII must declare its encoding.
    #[cfg(feature = "vm")]
    pub fn of_program(path: &Path, bytes: Vec<u8>, reading: &Reading) -> Result<Self, Failure> {
        Self::from_any(path, bytes, reading, Origin::File)
    }

    fn from_any(path: &Path, bytes: Vec<u8>, reading: &Reading, origin: Origin) -> Result<Self, Failure> {
        let target = &reading.target;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_text = encoding_rs::Encoding::for_bom(&bytes).is_some() || !bytes.is_empty() && !bytes.contains(&0);
        let is_assembly = match extension.to_str() {
            Some("pyasm") => true,
            Some("py" | "pyw") if Pyc::named_version(&bytes) == Ok(None) || is_text => false,
            Some(known) if is_text && !BYTECODE_EXTENSIONS.contains(&known) => assembler::is_assembly(&bytes),
            _ if archive::is_container(&bytes) && Pyc::read(&bytes, target).is_err() => {
                return Err(Failure::in_file(path, describe_container(bytes)));
            }
            _ => {
                if let Some(likelier) = Pyc::likelier_version(&bytes, target) {
                    let name = files::display_name(path);
                    tell(format_args!("warning: {name} seems to be from Python {likelier}, whatever --python says"));
                }
                return Ok(Self { bytes, target: target.clone(), is_compiled_source: false });
            }
        };
        match target.version {
            _ if is_assembly => {
                Ok(Self { bytes: assemble(path, &bytes, target)?, target: target.clone(), is_compiled_source: false })
            }
            None | Some(Version::V2_7) => {
                let bytes = compile::to_pyc(path, &bytes, origin, reading.compiler)?;
                Ok(Self { bytes, target: Target::default(), is_compiled_source: true })
            }
            Some(other) => Err(Failure::in_file(path, format_args!("source is compiled as Python 2.7, not {other}"))),
        }
    }
}

/// Why a container will not do where one module is needed.
fn describe_container(bytes: Vec<u8>) -> String {
    match Archive::open(bytes) {
        Ok(archive) => format!("this is a {}; name a member as FILE/MEMBER, which `pyasm list` shows", archive.kind()),
        Err(error) => error.to_string(),
    }
}

/// Assembles a text, and shows its warnings.
pub fn assemble(path: &Path, text: &[u8], target: &Target) -> Result<Vec<u8>, Failure> {
    let assembly = assembler::assemble(text, &files::display_name(path), target)?;
    if let Some(warnings) = assembly.warnings {
        tell(warnings.styled());
    }
    Ok(assembly.bytes)
}

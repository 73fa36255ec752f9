//! What the tests of the assembler, the disassembler and the command line share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use pyasm::bytecode::{Code, Object, Pyc, Target};
use pyasm::disassembler::Format;

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The name and the bytes of each file that a real interpreter compiled.
#[allow(dead_code)]
pub fn real_files() -> Vec<(String, Vec<u8>)> {
    let paths = std::fs::read_dir(in_repository("fixtures/versions")).unwrap().map(|entry| entry.unwrap().path());
    let compiled = paths.filter(|path| path.extension().is_some_and(|extension| extension == "pyc"));
    compiled.map(|path| (path.file_stem().unwrap().display().to_string(), std::fs::read(&path).unwrap())).collect()
}

pub fn pyc_of(text: impl AsRef<[u8]>) -> Vec<u8> {
    pyasm::assemble(text, "t.pyasm", &Target::default()).unwrap_or_else(|report| panic!("{report}")).bytes
}

pub fn read(pyc: &[u8]) -> Arc<Code> {
    Pyc::read(pyc, &Target::default()).unwrap().code
}

pub fn code_of(text: &str) -> Arc<Code> {
    read(&pyc_of(text))
}

/// The report on a text that must not assemble.
pub fn errors_of(text: impl AsRef<[u8]>) -> String {
    pyasm::assemble(text, "t.pyasm", &Target::default()).expect_err("the text is faulty").to_string()
}

pub fn text_of(pyc: &[u8]) -> String {
    pyasm::disassemble(pyc, &Target::default(), Format::Pyasm).unwrap()
}

/// Gives the text of a file, having checked that it assembles to the same bytes.
#[track_caller]
pub fn round_trip(pyc: &[u8]) -> String {
    let text = text_of(pyc);
    assert!(pyc_of(&text) == pyc, "other bytes come of:\n{text:.4000}");
    text
}

pub fn string(text: &str) -> Object {
    Object::Bytes(text.as_bytes().into())
}

pub fn names(names: &[Arc<[u8]>]) -> Vec<&str> {
    names.iter().map(|name| str::from_utf8(name).unwrap()).collect()
}

/// How a command ended.
pub struct Ran {
    pub status: i32,
    pub out: Vec<u8>,
    pub err: String,
}

impl Ran {
    /// The output of a command that must succeed without a word.
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!((self.status, &*self.err), (0, ""));
        String::from_utf8(self.out).unwrap()
    }

    #[track_caller]
    pub fn fails(self, status: i32, message: &str) {
        assert!(self.status == status && self.err.contains(message), "status {}: {}", self.status, self.err);
    }
}

/// A folder of its own, in which `pyasm` runs.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        for (name, bytes) in files {
            std::fs::create_dir_all(scratch.path(name).parent().unwrap()).unwrap();
            std::fs::write(scratch.path(name), bytes).unwrap();
        }
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pyasm"));
        command.args(arguments).current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.pipe(b"", arguments)
    }

    pub fn pipe(&self, input: &[u8], arguments: &[&str]) -> Ran {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let status = output.status.code().expect("no signal ended it");
        Ran { status, out: output.stdout, err: String::from_utf8(output.stderr).unwrap() }
    }
}

//! The programs under test, and the files that they work on.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use crate::measure::prepare;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Setting {
    binary: PathBuf,
    pub cpython: Peer,
    pub pypy: Peer,
    scratch: TempDir,
    corpus: OnceCell<PathBuf>,
}

/// The path that `.ci/peer` gives for a name, which it installs on first use.
pub fn installed(name: &str) -> PathBuf {
    prepare(Command::new(Path::new(ROOT).join(".ci/peer")).arg(name)).into()
}

/// A reference interpreter.
pub struct Peer {
    pub program: PathBuf,
    pub library: PathBuf,
}

impl Peer {
    pub fn named(name: &str) -> Self {
        let program = installed(name);
        let module = PathBuf::from(prepare(Command::new(&program).args(["-Bc", "import os; print(os.__file__)"])));
        Self { program, library: module.parent().unwrap().to_owned() }
    }

    /// At its fastest: without `site`, and with buffered output.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["-B", "-S"]).env_remove("PYTHONUNBUFFERED").env_remove("PYTHONPATH");
        command
    }

    pub fn compile_all(&self, folder: &Path) -> Command {
        let mut command = self.command();
        command.args(["-m", "compileall", "-q", "-f"]).arg(folder);
        command
    }

    /// Copies its library to a new folder, with the `.pyc` that it makes of each source.
    pub fn copy_compiled_library(&self, folder: &Path) {
        copy_library(&self.library, folder);
        prepare(&mut self.compile_all(folder));
    }
}

impl Setting {
    pub fn new() -> Self {
        Self {
            binary: env::var_os("PYASM").unwrap_or_else(|| env!("CARGO_BIN_EXE_pyasm").into()).into(),
            cpython: Peer::named("cpython27"),
            pypy: Peer::named("pypy27"),
            scratch: TempDir::new().unwrap(),
            corpus: OnceCell::new(),
        }
    }

    /// One of our commands, held to one core as the peers are.
    pub fn pyasm(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.binary);
        command.arg(subcommand).env("RAYON_NUM_THREADS", "1");
        command
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Writes a scratch file, and the folders that lead to it.
    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.scratch(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// A copy of CPython's library, each source with the `.pyc` that CPython makes of it.
    pub fn corpus(&self) -> &Path {
        self.corpus.get_or_init(|| {
            let copy = self.scratch("library");
            self.cpython.copy_compiled_library(&copy);
            copy
        })
    }
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(ROOT).join("fixtures").join(name)
}

/// The files with that extension in and below a folder, in order.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension() == Some(OsStr::new(extension))).collect()
}

pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(OsStr::to_str).unwrap()
}

/// Copies all but bytecode and tests, some of which are not meant to compile.
pub fn copy_library(from: &Path, to: &Path) {
    let is_wanted = |entry: &DirEntry| {
        !["test", "tests", "site-packages"].iter().any(|name| entry.file_name() == *name)
            && entry.path().extension().is_none_or(|extension| extension != "pyc" && extension != "pyo")
    };
    for entry in WalkDir::new(from).into_iter().filter_entry(is_wanted).map(Result::unwrap) {
        let copy = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.path().is_dir() {
            fs::create_dir_all(copy).unwrap();
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

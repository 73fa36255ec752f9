//! `pyasm list`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::batch::{self, BYTECODE_EXTENSIONS};
use crate::cli::failure::{Failure, Outcome, report_all};
use crate::cli::files::{self, Search, containers};
use archive::Error;
use bytecode::{Pyc, Target};

/// List the members of a zip file, or of a PyInstaller or py2exe program
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm list app.exe                  Version, size and name of each member
  pyasm list library.zip/game         Only one folder of it

Other commands take a member as app.exe/game/keys.pyc.")]
pub struct List {
    /// A container, a folder in one, or a folder on the disk
    #[arg(value_name = "IN")]
    input: PathBuf,
}

/// What is known of a member without running anything.
#[derive(Default)]
struct Row {
    version: String,
    size: Option<u64>,
    /// That the program runs it, or why it cannot be read.
    remark: Option<String>,
}

impl List {
    pub fn run(self) -> Outcome {
        if files::is_pipe(&self.input) {
            return Err(Failure::Usage("a container cannot come from standard input; name its file".into()));
        }
        if !self.input.is_dir() && containers::folder_at(&self.input)?.is_none() {
            files::read(&self.input)?;
            return Err(Failure::in_file(&self.input, Error::NotAContainer));
        }
        let mut search = Search { opens_containers: true, ..Search::default() };
        search.add(&self.input);
        let rows = batch::in_parallel(&search.found, |path| describe(path));
        files::print_with(|out| {
            for (path, row) in search.found.iter().zip(rows) {
                let Row { version, size, remark } = row;
                let name = files::display_name(path.strip_prefix(&self.input).unwrap_or(path));
                let size = size.map_or("-".to_owned(), |size| size.to_string());
                let remark = remark.map(|remark| format!("  ({remark})")).unwrap_or_default();
                writeln!(out, "{version:<8} {size:>10}  {name}{remark}")?;
            }
            Ok(())
        })?;
        Ok(report_all(&search.failures))
    }
}

fn describe(path: &Path) -> Row {
    let is_module = files::has_extension(path, BYTECODE_EXTENSIONS);
    let mut row = Row { version: "-".to_owned(), ..Row::default() };
    let content = match containers::entry_at(path) {
        Ok(Some(entry)) => {
            let member = entry.container.archive.member(&entry.name);
            row.size = member.and_then(|member| member.size());
            row.remark = member.filter(|member| member.is_script()).map(|_| "script".to_owned());
            (is_module || row.size.is_none()).then(|| entry.read().map_err(|error| error.to_string()))
        }
        _ => {
            row.size = fs::metadata(path).ok().map(|metadata| metadata.len());
            is_module.then(|| files::read(path).map_err(|_| "it cannot be read".to_owned()))
        }
    };
    match content {
        Some(Ok(bytes)) => {
            row.size = Some(bytes.len() as u64);
            let guessed = || Pyc::read(&bytes, &Target::default()).ok().map(|pyc| pyc.version);
            if is_module {
                let version = Pyc::named_version(&bytes).ok().flatten().or_else(guessed);
                row.version = version.map_or("?".to_owned(), |version| version.to_string());
            }
        }
        Some(Err(cause)) => row.remark = Some(cause),
        None => {}
    }
    row
}

//! `pyasm diff`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anstyle::{AnsiColor, Style};
use clap::Args;

use super::{Module, files_by_name};
use crate::cli::batch::{self, BYTECODE_EXTENSIONS};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::{self, display_name};
use crate::cli::input::{InputOptions, Reading};
use analysis::diff::{Change, DiffLine, Side, diff};

/// Show what changed between two modules, folders or containers, by function
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm diff game.pyc patched.pyc
  pyasm diff app-1.0.exe app-1.1.exe

Offsets, labels, lines and the order of tables are no change. Exit status 0 means no change, and 1 some.")]
pub struct Diff {
    /// A .pyc, .pyasm or .py file, a folder or a container
    #[arg(value_name = "A")]
    old: PathBuf,
    /// What to compare it with
    #[arg(value_name = "B")]
    new: PathBuf,
    #[command(flatten)]
    options: InputOptions,
}

impl Diff {
    pub fn run(self) -> Outcome {
        let reading = self.options.reading()?;
        let has_colors = files::prints_colors();
        let mut failures = Vec::new();
        let pairs = self.pairs(&mut failures)?;
        let results = batch::in_parallel(&pairs, |pair| match pair {
            [Some(old), Some(new)] => compare(old, new, &reading, has_colors),
            [Some(old), None] => Ok(format!("removed: {}\n", display_name(old))),
            [None, new] => Ok(new.iter().map(|new| format!("added: {}\n", display_name(new))).collect()),
        });
        let text = batch::successes(results, &mut failures).concat();
        batch::conclude(&text, &failures, text.is_empty())
    }

    /// The two files, or those of two folders by name.
    fn pairs(&self, failures: &mut Vec<Failure>) -> Result<Vec<[Option<PathBuf>; 2]>, Failure> {
        let inputs = [&self.old, &self.new];
        match inputs.map(|input| files::is_folder(input)) {
            [true, true] => {}
            [false, false] => return Ok(vec![inputs.map(|input| Some(input.clone()))]),
            [is_old_folder, _] => {
                files::read(if is_old_folder { &self.new } else { &self.old })?;
                return Err(Failure::Usage("a module cannot be compared with a folder or a container".into()));
            }
        }
        let trees = inputs.map(|folder| files_by_name(folder, BYTECODE_EXTENSIONS, failures));
        let names: BTreeSet<&PathBuf> = trees.iter().flat_map(|tree| tree.keys()).collect();
        Ok(names.into_iter().map(|name| trees.each_ref().map(|tree| tree.get(name).cloned())).collect())
    }
}

fn compare(old_path: &Path, new_path: &Path, reading: &Reading, has_colors: bool) -> Result<String, Failure> {
    let old = Module::load(old_path, reading)?;
    let new = Module::load(new_path, reading)?;
    if old.bytes == new.bytes {
        return Ok(String::new());
    }
    let changes = diff((&old.pyc.code, &old.opcodes), (&new.pyc.code, &new.opcodes));
    if changes.is_empty() {
        return Ok(String::new());
    }
    let paint = |color: AnsiColor| if has_colors { color.on_default() } else { Style::new() };
    let mut out = format!("--- {}\n+++ {}\n", display_name(old_path), display_name(new_path));
    for Change { function, side, hunks } in changes {
        let fate = match side {
            Side::Old => " (removed)",
            Side::New => " (added)",
            Side::Both => "",
        };
        for hunk in hunks {
            let style = paint(AnsiColor::Cyan);
            out += &format!("{style}@@ {function}{fate} @@{style:#}\n");
            for DiffLine { side, offset, text } in hunk {
                let (sign, style) = match side {
                    Side::Old => ('-', paint(AnsiColor::Red)),
                    Side::New => ('+', paint(AnsiColor::Green)),
                    Side::Both => (' ', Style::new()),
                };
                let offset = offset.map(|offset| offset.to_string()).unwrap_or_default();
                out += &format!("{style}{sign}{offset:>6} {text}{style:#}\n");
            }
        }
    }
    Ok(out)
}

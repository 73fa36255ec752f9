//! Follows a page as a reader would: saves each block marked `file=NAME`, and runs each command of a `console` block.
//! A block marked `from=PATH` is compared with that file.
//!
//! `SNAPSHOTS=overwrite` writes the outputs into the pages anew.

use std::fs;
use std::path::Path;
use std::process::Command;

use snapbox::{Data, assert_data_eq};

use crate::support::{Scratch, in_repository};

const FENCE: &str = "```";

fn output_of(command: &str, scratch: &Scratch) -> String {
    let folder = Path::new(env!("CARGO_BIN_EXE_pyasm")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(scratch.path(""));
    let output = shell.env("PATH", path).env_remove("CLICOLOR_FORCE").output().unwrap();
    String::from_utf8(output.stdout).unwrap().lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// Each part of a quotation, between its `// ...` lines, must be in the file.
fn assert_quotes(quotation: &str, path: &str) {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let source = words(&fs::read_to_string(in_repository(path)).unwrap());
    for part in quotation.split("// ...") {
        assert!(source.contains(&words(part)), "{path} no longer has:\n{part}");
    }
}

/// The block, with what its commands really print.
fn follow_block(block: &str, scratch: &Scratch) -> String {
    let (heading, body) = block.split_once('\n').unwrap();
    if let Some((_, name)) = heading.split_once("file=") {
        fs::write(scratch.path(name), body).unwrap();
    }
    if let Some((_, path)) = heading.split_once("from=") {
        assert_quotes(body, path);
    }
    let commands: Vec<_> = body.lines().filter_map(|line| line.strip_prefix("$ ")).collect();
    assert_eq!(heading == "console", !commands.is_empty(), "{block}");
    if commands.is_empty() {
        return block.to_owned();
    }
    let exchanges = commands.iter().map(|command| format!("$ {command}\n{}", output_of(command, scratch)));
    format!("{heading}\n{}", exchanges.collect::<String>())
}

fn follow(page: &Path, scratch: &Scratch) {
    let text = fs::read_to_string(page).unwrap();
    let follow_part =
        |(index, part): (usize, &str)| if index % 2 == 1 { follow_block(part, scratch) } else { part.to_owned() };
    let followed: Vec<_> = text.split(FENCE).enumerate().map(follow_part).collect();
    assert_data_eq!(followed.join(FENCE), Data::read_from(page, None).raw());
}

#[test]
fn every_command_prints_what_the_tutorial_shows() {
    follow(&in_repository("docs/tutorial.md"), &Scratch::with(&[]));
}

#[test]
fn every_command_prints_what_the_course_shows() {
    for page in in_repository("docs/course").read_dir().unwrap() {
        let scratch = Scratch::with(&[]);
        assert!(
            Command::new("cp").arg("-R").args([in_repository("asm"), scratch.path("")]).status().unwrap().success()
        );
        follow(&page.unwrap().path(), &scratch);
    }
}

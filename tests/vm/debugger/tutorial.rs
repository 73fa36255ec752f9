//! Follows `docs/tutorial.md`: saves each block marked `file=NAME`, and runs each command of a `console` block.

use std::path::Path;
use std::process::Command;

use crate::support::{Scratch, in_repository};

#[test]
fn every_command_prints_what_the_tutorial_shows() {
    let (page, scratch) = (std::fs::read_to_string(in_repository("docs/tutorial.md")).unwrap(), Scratch::with(&[]));
    let folder = Path::new(env!("CARGO_BIN_EXE_pyasm")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = heading.split_once("file=") {
            std::fs::write(scratch.path(name), body).unwrap();
        }
        for exchange in format!("\n{body}").split("\n$ ").skip(1).filter(|_| heading == "console") {
            let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(scratch.path(""));
            let output = shell.env("PATH", &path).env_remove("CLICOLOR_FORCE").output().unwrap();
            assert_eq!(String::from_utf8(output.stdout).unwrap().trim_end(), expected.trim_end(), "$ {command}");
            commands += 1;
        }
    }
    assert!(commands > 0 && commands == page.matches("\n$ ").count());
}

//! Each command of the guide prints what the guide says.

use std::path::Path;
use std::process::Command;

use crate::support::in_repository;
use crate::with_containers;

/// The commands in `console` blocks, each with the lines below it.
fn sessions(page: &str) -> Vec<(&str, &str)> {
    let blocks = page.split("```console\n$ ").skip(1).filter_map(|rest| rest.split("\n```").next());
    blocks
        .flat_map(|block| block.split("\n$ "))
        .map(|session| session.split_once('\n').unwrap_or((session, "")))
        .collect()
}

#[test]
fn the_guide_tells_the_truth() {
    let page = std::fs::read_to_string(in_repository("docs/reversing.md")).unwrap();
    let scratch = with_containers(&["vault.zip"]);
    let own_folder = Path::new(env!("CARGO_BIN_EXE_pyasm")).parent().unwrap();
    let path = format!("{}:{}", own_folder.display(), std::env::var("PATH").unwrap());
    assert!(sessions(&page).len() > 10);
    for (command, expected) in sessions(&page) {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {command}")]).env("PATH", &path).env_remove("CLICOLOR_FORCE");
        let output = shell.current_dir(scratch.path("")).output().unwrap().stdout;
        assert_eq!(String::from_utf8(output).unwrap().trim_end(), expected, "{command}");
    }
}

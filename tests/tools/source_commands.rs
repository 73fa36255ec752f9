//! `pyasm compile` and `pyasm tokens`, and source as the input of other commands.

use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use snapbox::cmd::Command;
use snapbox::{IntoData, str};

fn pyasm(arguments: &[&str]) -> Command {
    Command::new(env!("CARGO_BIN_EXE_pyasm")).args(arguments)
}

#[test]
fn tokens_are_listed_as_by_tokenize() {
    let expected = "\
1,0-1,2:\tNAME\t'if'
1,3-1,5:\tNUMBER\t'12'
1,5-1,6:\tOP\t':'
1,7-1,10:\tCOMMENT\t'# a'
1,10-1,12:\tNEWLINE\t'\\r\\n'
2,0-2,1:\tINDENT\t'\\t'
2,1-2,4:\tSTRING\t'\"b\"'
3,0-3,0:\tDEDENT\t''
3,0-3,0:\tENDMARKER\t''
";
    pyasm(&["tokens", "-"]).stdin(&b"if 12: # a\r\n\t\"b\""[..]).assert().success().stdout_eq(expected.raw());
}

#[test]
fn the_header_carries_the_modification_time() {
    let folder = tempfile::tempdir().unwrap();
    let source = File::create(folder.path().join("a.py")).unwrap();
    source.set_modified(UNIX_EPOCH + Duration::from_secs(0x1234_5678)).unwrap();
    pyasm(&["compile", "a.py"]).current_dir(&folder).assert().success();
    assert_eq!(fs::read(folder.path().join("a.pyc")).unwrap()[..8], *b"\x03\xf3\r\n\x78\x56\x34\x12");
}

#[test]
fn a_syntax_error_is_shown_at_its_place_and_stops_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.py"), "a = (1,\n2\nb = 3\n").unwrap();
    fs::write(folder.path().join("b.py"), "b = 3\n").unwrap();
    pyasm(&["compile", "."]).current_dir(&folder).assert().code(1).stderr_eq(str![[r#"
error: invalid syntax
 --> ./a.py:3:1
  |
3 | b = 3
  | ^ expected `)`
  |
  = help: the bracket opened on line 1 is never closed

"#]]);
    assert!(!folder.path().join("a.pyc").exists() && folder.path().join("b.pyc").exists());
}

#[test]
fn an_undeclared_encoding_compiles_with_a_warning() {
    pyasm(&["compile", "-"]).stdin("a = 'é'").assert().success().stderr_eq("warning: this is not ASCII[..]\n...");
}

#[test]
fn an_undeclared_encoding_does_not_run() {
    pyasm(&["run", "-"]).stdin("print u'é'").assert().code(1).stdout_eq("").stderr_eq("error: Non-ASCII [..]\n...");
}

#[test]
fn a_file_given_to_the_wrong_command_is_told_the_right_one() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.py"), "print 1\n").unwrap();
    fs::write(folder.path().join("b.pyasm"), "LOAD_CONST None\nRETURN_VALUE\n").unwrap();
    pyasm(&["asm", "a.py"]).current_dir(&folder).assert().code(1).stderr_eq("error: a.py: [..]`pyasm compile`\n");
    pyasm(&["compile", "b.pyasm"]).current_dir(&folder).assert().code(1).stderr_eq("error: [..]`pyasm asm`\n");
}

#[test]
fn source_can_be_disassembled() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.py"), "print 12 * 48 + 59\n").unwrap();
    pyasm(&["dis", "a.py"]).current_dir(&folder).assert().success().stdout_eq("...\n[..]LOAD_CONST [..]635[..]\n...");
}

#[test]
fn no_optimize_keeps_each_operation() {
    let listing = "...\n[..]BINARY_MULTIPLY\n[..]LOAD_CONST [..]59[..]\n[..]BINARY_ADD\n...";
    pyasm(&["dis", "-", "--no-optimize"]).stdin("print 12 * 48 + 59\n").assert().success().stdout_eq(listing);
    let pyc = pyasm(&["compile", "-", "--no-optimize"]).stdin("print 12 * 48 + 59\n").output().unwrap().stdout;
    pyasm(&["dis", "-"]).stdin(pyc).assert().success().stdout_eq(listing);
}

#[test]
fn the_syntax_tree_has_a_line_for_each_node() {
    pyasm(&["ast", "-"]).stdin("x = 12 * y + 59\n").assert().success().stdout_eq(str![[r#"
Module
└─ body: Assign  (line 1)
   ├─ targets: Name x Store
   └─ value: BinOp Add
      ├─ left: BinOp Mult
      │  ├─ left: Num 12
      │  └─ right: Name y
      └─ right: Num 59

"#]]);
}

#[test]
fn a_string_stays_inside_its_label_in_the_graph_of_a_tree() {
    let graph = pyasm(&["ast", "-", "--format", "dot"]).stdin(r#"'"]; \n'"#).output().unwrap().stdout;
    let graph = String::from_utf8(graph).unwrap();
    assert!(graph.contains(r#"n2 [label="Str '\"]; \\n'"];"#) && graph.contains("n1 -> n2"), "{graph}");
}

//! The commands as a user meets them: files, pipes, folders and exit statuses.

use std::fs;

use crate::support::{Scratch, in_repository, pyc_of};

const ADD: &[u8] = b".consts 7, 5\nLOAD_CONST 0\nLOAD_CONST 1\nBINARY_ADD\nRETURN_VALUE\n";

#[test]
fn output_goes_beside_the_input_whatever_its_name() {
    let scratch = Scratch::with(&[("my files/сумма 1.pyasm", ADD)]);
    scratch.run(&["asm", "my files/сумма 1.pyasm"]).text();
    assert_eq!(scratch.read("my files/сумма 1.pyc"), pyc_of(ADD));
}

#[test]
fn pipes_carry_text_source_and_bytecode() {
    let scratch = Scratch::with(&[]);
    assert_eq!(scratch.pipe(ADD, &["asm", "-"]).out, pyc_of(ADD));
    for input in [ADD, &pyc_of(ADD)] {
        assert_eq!(scratch.pipe(input, &["hexdump", "--code", "-"]).text(), "64 00 00 64 01 00 17 53\n");
    }
    assert!(scratch.pipe(b"print total\n", &["dis", "-"]).text().contains("LOAD_NAME total"));
}

#[test]
fn assembly_is_told_from_source_however_it_was_saved() {
    let scratch = Scratch::with(&[]);
    let text = "# Nothing.\nLOAD_CONST None\nRETURN_VALUE\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [text.replace('\n', "\r").into_bytes(), utf16] {
        assert_eq!(scratch.pipe(&input, &["hexdump", "--code", "-"]).text(), "64 00 00 53\n");
    }
    let source = "\u{feff}# LOAD_CONST and STORE_NAME\nx = 1\n";
    assert!(scratch.pipe(source.as_bytes(), &["dis", "-"]).text().contains("STORE_NAME x"));
}

#[test]
fn bad_input_has_status_1_and_names_the_file_and_the_cause() {
    let scratch = Scratch::with(&[("empty.pyc", b""), ("text.pyc", b"print 1\n"), ("cut.pyc", &pyc_of(ADD)[..33])]);
    for command in ["dis", "hexdump", "verify", "run"] {
        scratch.run(&[command, "empty.pyc"]).fails(1, "empty.pyc: the file is empty");
        scratch.run(&[command, "text.pyc"]).fails(1, "this is text");
        scratch.run(&[command, "cut.pyc"]).fails(1, "cut.pyc: offset 30: the data is cut short");
        scratch.run(&[command, "missing.pyc"]).fails(1, "missing.pyc: ");
    }
}

#[test]
fn wrong_usage_has_status_2() {
    let scratch = Scratch::with(&[("lib/a.pyc", &pyc_of(ADD))]);
    scratch.run(&["dis", "lib/a.pyc", "--python", "3.99"]).fails(2, "the versions are");
    scratch.run(&["dis", "lib"]).fails(2, "-o");
}

#[test]
fn a_failed_run_leaves_the_earlier_output_whole() {
    let scratch = Scratch::with(&[("a.pyasm", b"WRONG"), ("a.pyc", b"earlier")]);
    scratch.run(&["asm", "a.pyasm"]).fails(1, "a.pyasm:1:1");
    assert_eq!(scratch.read("a.pyc"), b"earlier");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn an_output_is_never_its_own_input() {
    let scratch = Scratch::with(&[("a.pyasm", ADD), ("misnamed.pyc", ADD)]);
    scratch.run(&["dis", "a.pyasm", "-o", "./a.pyasm"]).fails(1, "it is the input");
    scratch.run(&["asm", "misnamed.pyc"]).fails(1, "it is the input");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a.pyasm", scratch.path("link")).unwrap();
        scratch.run(&["asm", "a.pyasm", "-o", "link"]).fails(1, "it is the input");
    }
    assert_eq!([scratch.read("a.pyasm"), scratch.read("misnamed.pyc")], [ADD, ADD]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    Scratch::with(&[("a.pyasm", ADD)]).run(&["asm", "a.pyasm", "-o", "/dev/full"]).fails(1, "cannot write");
}

#[test]
fn a_folder_is_mirrored_and_one_bad_file_stops_no_other() {
    let pyc = pyc_of(ADD);
    let scratch =
        Scratch::with(&[("in/a.pyc", &pyc), ("in/a.pyo", &pyc), ("in/bad.pyc", b"?"), ("in/sub/b.PYC", &pyc)]);
    scratch.run(&["dis", "in", "-o", "text"]).fails(1, "bad.pyc");
    scratch.run(&["asm", "text", "-o", "out"]).text();
    for name in ["out/a.pyc", "out/a.pyo.pyc", "out/sub/b.pyc"] {
        assert_eq!(scratch.read(name), pyc);
    }
    assert_eq!(scratch.run(&["verify", "out"]).text(), "3 of 3 files ok\n");
}

#[test]
fn verify_names_the_code_object_and_the_offset() {
    let scratch = Scratch::with(&[("a.pyc", &pyc_of(".code f()\n.unchecked\n.line 7\nNOP\nRETURN_VALUE\n.end"))]);
    let ran = scratch.run(&["verify", "a.pyc"]);
    assert!(ran.status == 1 && ran.out.starts_with(b"a.pyc: f (line 7), offset 1: error: stack underflow"));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let scratch = Scratch::with(&[("a.pyc", &pyc_of([&b"NOP\n".repeat(50_000), ADD].concat()))]);
    for arguments in [&["dis", "a.pyc"][..], &["hexdump", "a.pyc"], &["hexdump", "--plain", "a.pyc"]] {
        let mut child = scratch.command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
    }
}

#[test]
fn the_listing_has_the_columns_of_pythons_dis() {
    let listing = Scratch::with(&[]).pipe(ADD, &["dis", "-", "--format", "listing"]).text();
    assert!(listing.starts_with("  1           0 LOAD_CONST               0 (7)\n              3 LOAD_CONST  "));
}

#[test]
fn json_holds_fields_and_instructions() {
    let text = Scratch::with(&[]).pipe(ADD, &["dis", "-", "--format", "json"]).text();
    let module = &serde_json::from_str::<serde_json::Value>(&text).unwrap()["code_objects"][0];
    assert_eq!(module["stacksize"], 2);
    assert_eq!(module["instructions"][1]["argrepr"], "5");
}

#[test]
fn the_graph_has_exception_edges() {
    let example = in_repository("asm/exceptions.pyasm");
    let graph = Scratch::with(&[]).run(&["dis", example.to_str().unwrap(), "--format", "dot"]).text();
    assert!(
        graph.contains("c0_6 -> c0_18 [label=\" exception\"") && graph.contains("c0_18 -> c0_45 [label=\" false\"")
    );
}

#[test]
fn the_help_lists_each_command_once_under_its_job() {
    let scratch = Scratch::with(&[]);
    let help = scratch.run(&["--help"]).text();
    assert!(help.contains("<COMMAND>\n\nWrite and read bytecode:\n  asm          Assemble"), "{help}");

    scratch.run(&["man", "-o", "pages"]).text();
    let pages =
        fs::read_dir(scratch.path("pages")).unwrap().map(|page| page.unwrap().file_name().into_string().unwrap());
    let commands: Vec<String> =
        pages.filter_map(|page| Some(page.strip_prefix("pyasm-")?.strip_suffix(".1")?.to_owned())).collect();
    assert!(commands.contains(&"opcode-map".to_owned()));
    for command in commands {
        assert_eq!(help.matches(&format!("\n  {command} ")).count(), 1, "{command}");
    }
}

#[test]
fn help_completions_and_the_manual_know_every_command() {
    let scratch = Scratch::with(&[]);
    let completions = scratch.run(&["completions", "bash"]).text();
    let manual = scratch.run(&["man"]).text();
    for command in ["asm", "dis", "hexdump", "verify", "compile", "tokens", "run", "opcodes"] {
        assert!(completions.contains(command) && manual.contains(command));
        assert!(scratch.run(&[command, "--help"]).text().contains("Example"), "{command}");
    }
}

#[test]
fn a_comment_in_an_opcode_map_ends_at_any_kind_of_line_end() {
    for end in ["\n", "\r\n", "\r"] {
        let map = ["RETURN_VALUE 83 # as it was", "BINARY_ADD 24", ""].join(end);
        let scratch = Scratch::with(&[("add.pyasm", ADD), ("map", map.as_bytes())]);
        let bytes = scratch.run(&["hexdump", "--code", "add.pyasm", "--opcode-map", "map"]).text();
        assert_eq!(bytes, "64 00 00 64 01 00 18 53\n", "{end:?}");
    }
}

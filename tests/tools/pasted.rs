//! Text from other tools: the output of Python's `dis`, and of `pydisasm -F xasm`.

use std::fs;

use pyasm::bytecode::{Code, Object, Opcodes, Pyc, Target, Version};
use pyasm::disassembler::Format;

use crate::support::{Scratch, code_of, errors_of, in_repository, names, pyc_of, read, real_files};

fn fixture(name: &str) -> String {
    fs::read_to_string(in_repository("fixtures/listings").join(name)).unwrap()
}

/// pydisasm leaves out most labels past offset 255.
fn without_a_label() -> String {
    fixture("nested.xasm").replace("L267:\n", "")
}

fn output_of(text: &str) -> String {
    Scratch::with(&[("t.pyasm", text.as_bytes())]).run(&["run", "t.pyasm"]).text()
}

#[test]
fn a_listing_runs_as_pasted() {
    assert_eq!(output_of(&fixture("flat.dis")), fixture("flat.out"));
}

#[test]
fn jumps_of_a_listing_survive_inserted_lines() {
    assert_eq!(output_of(&fixture("flat.dis").replace('\n', "\nNOP\n")), fixture("flat.out"));
}

#[test]
fn gaps_among_the_constants_hold_none() {
    let code = code_of("  1  0 LOAD_CONST  2 (5)\n  3 RETURN_VALUE");
    assert_eq!(*code.consts, [Object::None, Object::None, Object::Int(5)]);
}

#[test]
fn a_listing_says_what_it_lacks() {
    for (listing, lack) in [
        ("1 0 LOAD_CONST 0 (<code object f at 0x7f2a, file \"a.py\", line 1>)", "the body of the code object `f`"),
        ("2 0 LOAD_DEREF 0 (n)\n3 RETURN_VALUE", "enclosing function"),
        ("Disassembly of f(a):", "holds no instructions"),
        ("1 0 JUMP_FORWARD 48 (to 51)", "offset 51"),
    ] {
        assert!(errors_of(listing).contains(lack), "{listing}");
    }
}

fn parameters(code: &Code) -> Vec<&str> {
    names(&code.locals[..code.arg_count as usize])
}

#[test]
fn parameters_are_inferred() {
    let listing = "2 0 LOAD_FAST 1 (n)\n3 STORE_FAST 2 (copy)\n6 LOAD_FAST 2 (copy)\n9 RETURN_VALUE";
    assert_eq!(parameters(&code_of(listing)), ["_unused_0", "n"]);
    let named = code_of(&format!("Disassembly of f(a, n, *copy):\n{listing}"));
    assert_eq!(parameters(named.nested()[0]), ["a", "n"]);
}

#[test]
fn the_listing_of_a_module_defines_its_functions_and_classes() {
    for line_end in ["\n", "\r\n"] {
        let module = code_of(&fixture("whole_module.txt").replace('\n', line_end));
        assert_eq!(names(&module.names), ["K", "sq", "two"]);
        assert_eq!(module.walk().skip(2).map(parameters).collect::<Vec<_>>(), [vec!["self"], vec!["a"], vec![]]);
    }
}

#[test]
fn headings_and_addresses_of_any_kind_are_read() {
    assert_eq!(output_of(&fixture("with_headings.txt")), "hi\n");
    assert_eq!(output_of(&fixture("windows_address.txt")), "7\n");
}

#[test]
fn listings_under_headings_are_functions_and_a_typo_is_no_heading() {
    let one = fixture("with_headings.txt");
    let two = format!("{one}>>> dis.dis(other)\n{}", one.replace("hello func:\n", ""));
    assert_eq!(names(&code_of(&two).names), ["hello", "other"]);
    for typo in ["PRINT_ITME", "print_itme", "NOPE", "LOAD_CONST oops"] {
        assert!(errors_of(one.replace("None\n", typo)).contains("t.pyasm:8:"), "{typo}");
    }
}

#[test]
fn a_version_is_inferred_or_asked_for_once() {
    let only_3_11 = "1 0 RESUME 0\n2 PUSH_NULL\n4 LOAD_NAME 0 (f)\n6 PRECALL 0\n10 CALL 0\n20 RETURN_VALUE";
    assert_eq!(Pyc::read(&pyc_of(only_3_11), &Target::default()).unwrap().version, Version::V3_11);
    for (name, version) in [("python_3_8.txt", "3.8"), ("python_3_11.txt", "3.11")] {
        let report = errors_of(fixture(name));
        assert!(
            report.matches("error").count() == 1 && report.contains("--python") && report.contains(version),
            "{report}"
        );
        pyc_of(format!(".python {version}\n{}", fixture(name)));
    }
}

#[test]
fn our_listing_of_any_version_gives_its_instructions_back() {
    for (name, bytes) in real_files() {
        let original = Pyc::read(&bytes, &Target::default()).unwrap();
        let listing = pyasm::disassemble(&bytes, &Target::default(), Format::Listing).unwrap();
        let again = read(&pyc_of(format!(".python {}\n{listing}", original.version)));
        let outline = |code: &Code| {
            let instructions = Opcodes::of(original.version).instructions(&code.bytecode);
            let steps: Vec<_> = instructions
                .map(|found| (found.op, found.target(), code.name_at(found.operand(), found.index()).cloned()))
                .collect();
            (steps, code.exception_table.clone(), code.free_names().cloned().collect::<Vec<_>>())
        };
        assert_eq!(again.walk().count(), original.code.walk().count(), "{name}");
        again
            .walk()
            .zip(original.code.walk())
            .for_each(|(ours, real)| assert_eq!(outline(ours), outline(real), "{name}"));
    }
}

#[test]
fn our_listing_with_junk_and_a_repeated_long_value_assembles() {
    let load = format!("LOAD_CONST ({},)\n", "'long', ".repeat(200).trim_end_matches(", "));
    let file = pyc_of(format!("JUMP_FORWARD over\n.byte 0xff, 0xfe\nover: {}RETURN_VALUE", load.repeat(10)));
    assert_eq!(pyc_of(pyasm::disassemble(&file, &Target::default(), Format::Listing).unwrap()), file);
}

#[test]
fn a_code_block_supplies_a_body_that_a_listing_lacks() {
    let text = ".code f(n)\n2 0 LOAD_FAST 0 (n)\n3 RETURN_VALUE\n.end
        1 0 LOAD_CONST 0 (<code object f at 0x7f2a, file \"a.py\", line 1>)
          3 MAKE_FUNCTION 0
          6 LOAD_CONST 1 (4)
          9 CALL_FUNCTION 1
         12 RETURN_VALUE";
    assert_eq!(output_of(text), "4\n");
}

#[test]
fn pydisasm_text_gives_the_code_that_it_came_from() {
    let original = read(&fs::read(in_repository("fixtures/listings/nested.pyc")).unwrap());
    assert_eq!(read(&pyc_of(fixture("nested.xasm"))), original);
    assert_eq!(read(&pyc_of(without_a_label())), original);
    assert_eq!(read(&pyc_of(fixture("nested.xasm").replace('\n', " \n"))), original);
}

#[test]
fn pydisasm_text_that_has_lost_something_is_refused() {
    assert!(errors_of(fixture("nested.xasm").replace("u'plain'", "u'\\u'")).contains("lost the content"));
    let edited = without_a_label().replace("GET_ITER\n", "GET_ITER\n NOP\n");
    assert!(errors_of(edited).contains("left out the label"));
    assert!(errors_of(fixture("nested.xasm") + "\n.end").contains("has no `.code`"));
}

#[test]
fn a_comment_is_no_part_of_a_constant_in_pydisasm_text() {
    let text = "# Python bytecode 2.7 (62211)\n# Method Name: m\n# Constants:\n#  0: (1, 2) # é\nLOAD_CONST 1";
    assert!(errors_of(text).contains("`.consts 1, 2`"));
}

#[test]
fn no_break_spaces_from_a_web_page_are_spaces() {
    let listing = "1 0 LOAD_CONST 0 (<code object f at 0x7f2a, file \"a.py\", line 1>)\n3 RETURN_VALUE
        Disassembly of <code object f at 0x7f2a, file \"a.py\", line 1>:\n2 0 LOAD_FAST 0 (n)\n3 RETURN_VALUE";
    assert_eq!(pyc_of(listing.replace(' ', "\u{a0}")), pyc_of(listing));
    assert_eq!(pyc_of(fixture("nested.xasm").replace("# ", "#\u{a0}")), pyc_of(fixture("nested.xasm")));
}

//! The bytecode of 2.3 to 2.6. Only 2.6 has a recording from the real interpreter.

use crate::CPUS;
use crate::support::{Ran, Scratch, in_repository, pyc_of};

const FILES: [&str; 5] = ["manager.py", "python23.pyasm", "python24.pyasm", "python25.pyasm", "python26.pyc"];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(in_repository(&format!("fixtures/older/{name}"))).unwrap()
}

/// Runs a fixture, or `more` beside them.
fn run(options: &str, name: &str, more: &str) -> Ran {
    let contents = FILES.map(fixture);
    let mut files: Vec<_> = FILES.into_iter().zip(contents.iter().map(Vec::as_slice)).collect();
    files.extend((!more.is_empty()).then_some((name, more.as_bytes())));
    Scratch::with(&files).run(&["run"].into_iter().chain(options.split_whitespace()).chain([name]).collect::<Vec<_>>())
}

#[test]
fn python_2_6_prints_what_the_real_one_does() {
    for cpu in CPUS {
        assert_eq!(run(cpu, "python26.pyc", "").text().into_bytes(), fixture("python26.out"));
    }
}

#[test]
fn python_2_5_has_its_own_with_statement() {
    for cpu in CPUS {
        let expected = "exit None None\nexit 'problem' 7\n('returned', 'silenced')\n";
        assert_eq!(run(cpu, "python25.pyasm", "").text(), expected);
    }
}

#[test]
fn python_2_4_has_its_own_closures_generators_and_imports() {
    for cpu in CPUS {
        assert_eq!(
            run(cpu, "python24.pyasm", "").text(),
            "((2, 4), [0.10000000000000001, 10.1, 20.100000000000001])\n"
        );
    }
}

#[test]
fn python_2_3_raises_strings() {
    for cpu in CPUS {
        let ran = run(cpu, "python23.pyasm", "");
        assert_eq!(ran.out, b"finally\n(1, 2)\n");
        ran.fails(1, "\noops: (1, 2)\n");
    }
}

#[test]
fn a_module_keeps_its_instructions_and_follows_the_main_program() {
    for cpu in CPUS {
        let source = "import python24; print python24.version, python24.result";
        assert_eq!(run(cpu, "main.py", source).text(), "(2, 7) [0.1, 10.1, 20.1]\n");
        run(cpu, "main.py", "import python23").fails(1, "TypeError: exceptions must be old-style classes");
    }
}

#[test]
fn the_trace_decodes_each_module_by_its_version() {
    let trace = run("--trace", "main.py", "import python24\n[x for x in 'a']").err;
    let appends: Vec<_> = trace.lines().filter(|line| line.contains("LIST_APPEND")).collect();
    assert!(appends.len() == 4 && appends[0].contains(" 12 ") && appends[3].contains(" 5e 02 00 "), "{trace}");
}

#[test]
fn too_few_cells_are_bad_bytecode() {
    let text = ".python 2.4\n.code inner()\n.free a, b\nLOAD_DEREF a\nRETURN_VALUE\n.end\n\
                LOAD_CONST None\nDUP_TOP\nLOAD_CONST @inner\nMAKE_CLOSURE 0\nRETURN_VALUE\n";
    // The assembler refuses the faulty code, so the DUP_TOP becomes a NOP afterwards.
    let mut pyc = pyc_of(text);
    let duplicate = pyc.windows(2).position(|bytes| bytes == [4, 100]).unwrap();
    pyc[duplicate] = 9;
    let scratch = Scratch::with(&[("main.pyc", &pyc)]);
    for options in [&["run", "main.pyc"][..], &["run", "--no-cache", "main.pyc"]] {
        scratch.run(options).fails(1, "MAKE_CLOSURE needs 3 and the stack has 2");
    }
}

#[test]
fn too_few_defaults_are_counted_alike_on_each_cpu() {
    let text = ".python 2.4\n.code inner()\n.free a, b\nLOAD_DEREF a\nRETURN_VALUE\n.end\n\
                LOAD_CONST @inner\n.faulty\nMAKE_CLOSURE 5\nRETURN_VALUE\n";
    let scratch = Scratch::with(&[("main.pyc", &pyc_of(text))]);
    for options in [&["run", "main.pyc"][..], &["run", "--no-cache", "main.pyc"]] {
        scratch.run(options).fails(1, "MAKE_CLOSURE needs 6 and the stack has 1");
    }
}

#[test]
fn code_is_not_marshalled_as_another_version() {
    let source = "import marshal, python24; marshal.dumps(python24.scaler.func_code)";
    run("", "main.py", source).fails(1, "code of Python 2.4 cannot be marshalled as code of 2.7");
}

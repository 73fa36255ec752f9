//! `diff` and `opcode-map`.

use std::sync::Arc;

use pyasm::bytecode::{Code, Object, Opcodes, Operand, Pyc, Target};

use crate::seeded::sample;
use crate::support::Scratch;
use crate::wordcode_samples;

const MODULE: &str = "
def first(a):
    for b in a:
        if b > 1:
            print 'large', b
        print 'any', b
    return a

class Door:
    def open(self):
        return self.key + 1
";

/// The headings and the changed lines, without offsets.
fn changes(old: &str, new: &str) -> Vec<String> {
    let ran = Scratch::with(&[("a.py", old.as_bytes()), ("b.py", new.as_bytes())]).run(&["diff", "a.py", "b.py"]);
    let text = String::from_utf8(ran.out).unwrap();
    assert_eq!((ran.status, &*ran.err), (i32::from(!text.is_empty()), ""));
    let changed = text.lines().skip(2).filter(|line| !line.starts_with(' '));
    changed
        .map(|line| if line.starts_with('@') { line.to_owned() } else { format!("{}{}", &line[..1], &line[8..]) })
        .collect()
}

#[test]
fn lines_on_top_and_one_changed_statement_show_that_statement_alone() {
    let new = format!("# One.\n\n# Two.\n{}", MODULE.replace("'large', b", "'large', b.size"));
    assert_eq!(changes(MODULE, &new), ["@@ first @@", "+LOAD_ATTR size"]);
    assert_eq!(changes(MODULE, &MODULE.replace("+ 1", "+ 2")), ["@@ Door.open @@", "-LOAD_CONST 1", "+LOAD_CONST 2"]);
    assert_eq!(changes(MODULE, &MODULE.replace('\n', "\n\n")), [""; 0]);
}

#[test]
fn what_looks_the_same_at_first_is_a_change() {
    let long = |end| format!("x = '{}{end}'", "-".repeat(500));
    let pairs = [
        ("if a:\n  b()\n  c()\nd()", "if a:\n  b()\nc()\nd()"),
        ("x = 1", "x = 1.0"),
        (&long('a'), &long('b')),
        ("f = lambda: 1\ng = lambda: 2", "f = lambda: 2\ng = lambda: 1"),
        ("def f(a, b): return a - b", "def f(b, a): return a - b"),
        ("def f(): 'one'", "def f(): 'two'"),
    ];
    for (old, new) in pairs {
        let found = changes(old, new);
        assert!(
            found.len() > 1 && !found.windows(2).any(|pair| pair[0][1..] == pair[1][1..] && pair[0].contains('\'')),
            "{found:?}"
        );
    }
}

#[test]
fn a_new_lambda_among_others_is_added() {
    let found = changes("f(lambda: a)\nf(lambda: b)", "f(lambda: c)\nf(lambda: a)\nf(lambda: b)");
    let headings: Vec<_> = found.iter().filter(|line| line.starts_with('@')).collect();
    assert_eq!(headings, ["@@ <module> @@", "@@ <lambda> (added) @@"]);
}

#[test]
fn the_order_of_tables_is_no_change() {
    let body = "LOAD_NAME a\nLOAD_NAME b\nBINARY_ADD\nRETURN_VALUE\n";
    let swapped = format!(".names b, a\n{body}");
    let scratch = Scratch::with(&[("a.pyasm", body.as_bytes()), ("b.pyasm", swapped.as_bytes())]);
    assert_ne!(
        scratch.run(&["hexdump", "--code", "a.pyasm"]).text(),
        scratch.run(&["hexdump", "--code", "b.pyasm"]).text()
    );
    assert_eq!(scratch.run(&["diff", "a.pyasm", "b.pyasm"]).text(), "");
}

#[test]
fn a_change_far_into_a_long_function_is_found_alone() {
    let old: String = (0..5000).map(|number| format!("x = {number}\n")).collect();
    let new = format!("del y\n{}", old.replace("= 4321\n", "= None\n"));
    assert_eq!(
        changes(&old, &new),
        ["@@ <module> @@", "+DELETE_NAME y", "@@ <module> @@", "-LOAD_CONST 4321", "+LOAD_CONST None"]
    );
}

/// The code with each opcode swapped for the next that has an argument as it does, or none as it does.
fn shuffled(code: &Code, opcodes: &Opcodes) -> Code {
    let (mut bytecode, mut offset) = (code.bytecode.to_vec(), 0);
    while let Ok(instruction) = opcodes.decode_raw(&code.bytecode, offset) {
        let is_alike = |op| (opcodes.operand(op) == Operand::None) == (instruction.operand() == Operand::None);
        let alike: Vec<u8> =
            opcodes.iter().filter(|&(number, op)| number != 0 && is_alike(op)).map(|(number, _)| number).collect();
        bytecode[offset] = alike.iter().copied().find(|&number| number > bytecode[offset]).unwrap_or(alike[0]);
        offset = instruction.next;
    }
    let inner = |constant: &Object| match constant {
        Object::Code(code) => Object::Code(Arc::new(shuffled(code, opcodes))),
        other => other.clone(),
    };
    Code { bytecode: bytecode.into(), consts: code.consts.iter().map(inner).collect(), ..code.clone() }
}

#[test]
fn a_recovered_map_reads_the_changed_module() {
    for stock in wordcode_samples().chain([sample("fixtures/bench/exceptions_with.pyc")]) {
        let pyc = Pyc::read(&stock, &Target::default()).unwrap();
        let changed = Pyc { code: shuffled(&pyc.code, Opcodes::of(pyc.version)).into(), ..pyc }.to_bytes().unwrap();
        let scratch = Scratch::with(&[("stock/__pycache__/a.cpython.pyc", &stock), ("game/a.pyo", &changed)]);
        scratch.run(&["opcode-map", "stock", "game", "-o", "map"]).fails(0, "unknown: ");
        let listing = |arguments: &[&str]| scratch.run(&[&["dis", "--format", "listing"], arguments].concat()).text();
        assert_eq!(listing(&["game/a.pyo", "--opcode-map", "map"]), listing(&["stock/__pycache__/a.cpython.pyc"]));
    }
}

#[test]
fn modules_of_other_source_give_no_map() {
    let one = sample("fixtures/bench/tree_alloc.pyc");
    let other = sample("fixtures/bench/big_integers.pyc");
    Scratch::with(&[("a.pyc", &one), ("b.pyc", &other)])
        .run(&["opcode-map", "a.pyc", "b.pyc"])
        .fails(1, "no code here lines up");
}

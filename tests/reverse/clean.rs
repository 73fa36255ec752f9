//! `clean` undoes each trick, and leaves alone what it cannot prove.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::prelude::*;
use pyasm::analysis::clean::{Cleaned, Obstacle, clean};
use pyasm::bytecode::flow::Flow;
use pyasm::bytecode::{Code, Control, Op, Opcodes, Operand, Pyc, Target, Version};
use pyasm::disassembler::describe_operand;

use crate::obfuscator::obfuscate;
use crate::seeded::{check, damaged, sample};
use crate::support::{in_repository, names, pyc_of};
use crate::{compiled, targets, wordcode_samples};

fn cleaned(file: &[u8]) -> Cleaned {
    let pyc = Pyc::read(file, &Target::default()).unwrap();
    clean(&pyc.code, Opcodes::of(pyc.version))
}

/// The instructions that run, without jumps, targets and the names of variables.
fn outline(code: &Code, version: Version) -> Vec<String> {
    let opcodes = Opcodes::of(version);
    let flow = Flow::of(code, opcodes);
    let live =
        flow.layout.instructions().filter(|found| flow.is_reached(found.offset) && found.control() != Control::Jump);
    let words = live.map(|found| match found.operand() {
        Operand::Const | Operand::Name => {
            format!("{} {}", found.op.name(), describe_operand(code, opcodes, found).unwrap())
        }
        _ => found.op.name().to_owned(),
    });
    words.filter(|words| words != "NOP").collect()
}

fn benchmarks() -> Vec<Vec<u8>> {
    let files = std::fs::read_dir(in_repository("fixtures/bench")).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|found| found == "pyc"))
        .map(|path| std::fs::read(path).unwrap())
        .collect()
}

/// What is left of the function `f`, as the constants that it still has.
fn survivors(body: &str) -> String {
    let module = cleaned(&compiled(&format!("def f(a):\n    {}", body.replace('\n', "\n    ")))).code;
    let words = outline(module.nested()[0], Version::V2_7);
    words
        .iter()
        .filter_map(|words| words.strip_prefix("LOAD_CONST '")?.strip_suffix('\''))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn obfuscated_programs_come_back_to_their_size_and_their_instructions() {
    for original in benchmarks().into_iter().chain(wordcode_samples()) {
        let pyc = Pyc::read(&original, &Target::default()).unwrap();
        let Cleaned { code, report } = cleaned(&obfuscate(&original, 1));
        assert_eq!(report.left_alone, [], "{}", pyc.version);
        let size = Pyc { code: code.clone(), ..pyc.clone() }.to_bytes().unwrap().len();
        assert!(size * 100 <= original.len() * 105, "{}: {size} bytes of {}", pyc.version, original.len());
        let sorted = |code: &Code| {
            let mut all: Vec<_> = code.walk().flat_map(|code| outline(code, pyc.version)).collect();
            // These tell of a code object's line, or depend on which way a jump goes.
            all.retain(|words| !words.contains("<code object") && !words.starts_with("POP_JUMP"));
            all.sort();
            all
        };
        assert_eq!(sorted(&code), sorted(&cleaned(&original).code), "{}", pyc.version);
    }
}

#[test]
fn scattered_blocks_get_the_compilers_order() {
    let source = "
def f(items):
    for item in items:
        if item.a and item.b:
            continue
        try:
            item.c()
        except KeyError:
            item.d()
        else:
            item.e()
        finally:
            item.f()
        while True:
            with item:
                item.g()
            if item.h:
                break
    else:
        items.i()
    return items.j if items.k else items.l
";
    let original = compiled(source);
    let expected = outline(Pyc::read(&original, &Target::default()).unwrap().code.nested()[0], Version::V2_7);
    for seed in 0..20 {
        assert_eq!(outline(cleaned(&obfuscate(&original, seed)).code.nested()[0], Version::V2_7), expected);
    }
}

#[test]
fn each_loop_ends_right_behind_its_block() {
    let original =
        compiled("for a in b:\n  for c in a:\n    while 1:\n      if c: break\nwhile 1:\n  for d in b: pass");
    for seed in 0..20 {
        let code = cleaned(&obfuscate(&original, seed)).code;
        let all: Vec<_> = Opcodes::of(Version::V2_7).instructions(&code.bytecode).collect();
        let ends = all.iter().filter(|found| found.op == Op::SetupLoop).map(|setup| setup.target().unwrap());
        let closes = all.iter().filter(|found| found.op == Op::PopBlock).map(|found| found.next);
        assert!(closes.collect::<BTreeSet<_>>().is_subset(&ends.collect()), "seed {seed}");
    }
}

#[test]
fn a_compilers_code_keeps_its_bytes() {
    let idioms = "def f(a):\n    while True:\n        assert 0\n    return a and 1 or 2";
    for file in benchmarks().into_iter().chain([compiled(idioms)]) {
        let pyc = Pyc::read(&file, &Target::default()).unwrap();
        assert!(Arc::ptr_eq(&clean(&pyc.code, Opcodes::of(pyc.version)).code, &pyc.code));
    }
}

#[test]
fn a_branch_is_folded_only_if_its_outcome_is_fixed() {
    let cases = [
        ("x = 7", "x * x % 4 == 1", "yes"),
        ("x = -7", "x // 2 == -3", "no"),
        ("x = 2", "(x << 70) - 1 > 2.5", "yes no"),
        ("x = {1, 2}\ny = {2.0, 3}", "len(x & y) == 1", "yes"),
        ("x = set([1, 2])", "x <= frozenset((1,))", "no"),
        ("x = {1, 2}\ny = {1, 2}", "x == y", "yes"),
        ("x = [1]\ny = a\nif a: y = x\ny.pop()", "x", "yes no"),
        ("x = 1\nif a: x = 1", "x", "yes"),
        ("x = 1\nif a: x = 0", "x", "yes no"),
        ("x = 1\nfor i in a: x -= 1", "x", "yes no"),
        ("x = {1}\nx.clear()", "x", "yes no"),
        ("x = [1]\ny = x\ny.pop()", "x", "yes no"),
        ("x = [1]\ny = x if a else a\ny.pop()", "x", "yes no"),
        ("x = y = {1}\ny -= {1}", "x", "yes no"),
        ("x = [1]\na(locals())", "x", "yes no"),
        ("x = 1\ntry:\n    a()\n    x = 0\n    a()\n    x = 1\nexcept: pass", "x", "yes no"),
        ("x = 1\nwhile 1:\n    try: break\n    finally: x = 0", "x", "yes no"),
        ("x = 1\nexec a", "x", "yes no"),
        ("a.len = x = ()\nx = ()", "len(x)", "no"),
        ("__builtins__.len = a\nx = ()", "len(x)", "yes no"),
        ("global len\nlen = a\nx = ()", "len(x)", "yes no"),
    ];
    for (setup, test, expected) in cases {
        assert_eq!(survivors(&format!("{setup}\nif {test}: return 'yes'\nreturn 'no'")), expected, "{setup}; {test}");
    }
}

#[test]
fn a_trap_goes_only_if_it_is_caught_and_nothing_sees_it() {
    let cases = [
        ("1 / 0", "ZeroDivisionError", "a()", 1),
        ("raise KeyError(1)", "(ValueError, LookupError)", "a()", 1),
        ("raise ValueError, 'no'", "ValueError", "a()", 1),
        ("()[0]", "", "a()", 1),
        ("1 / 0", "KeyError", "a()", 0),
        ("1 / a", "", "a()", 0),
        ("1 / 0", "Exception as error", "a(error)", 0),
        ("1 / 0", "", "raise", 0),
        ("1 / 0", "", "a(sys.exc_info())", 0),
        ("1 / 0", "", "report()", 0),
    ];
    for (body, class, handler, traps) in cases {
        let source = format!(
            "def report(): raise\ndef f(a):\n  try:\n    {body}\n    a('decoy')\n  except {class}:\n    {handler}"
        );
        assert_eq!(cleaned(&compiled(&source)).report.traps, traps, "{source}");
    }
}

#[test]
fn unreadable_names_change_where_nothing_depends_on_them() {
    let variables = |source: &str| {
        let module = cleaned(&compiled(source)).code;
        let all = module.walk().flat_map(|code| [&code.locals, &code.cell_vars, &code.free_vars]);
        all.flat_map(|table| names(table)).collect::<Vec<_>>().join(" ")
    };
    let function = "def f(IlIlIl):\n  O0O0O0 = lIlIlI = var1 = IlIlIl\n  return lambda: lIlIlI";
    assert_eq!(variables(function), "IlIlIl var2 var1 shared1 shared1");
    assert_eq!(variables(&format!("{function}, locals()")), "IlIlIl O0O0O0 var1 lIlIlI lIlIlI");
    assert_eq!(variables("def f():\n  O0O0O0 = 1\n  return eval('O0' * 3)"), "O0O0O0");
}

#[test]
fn what_cannot_be_proved_is_left_alone_and_named() {
    let obstacle = |file: &[u8]| {
        let Cleaned { code, report } = cleaned(file);
        assert_eq!(code, Pyc::read(file, &Target::default()).unwrap().code);
        report.left_alone.into_iter().map(|(_, obstacle)| obstacle).collect::<Vec<_>>()
    };
    let reads_code = obfuscate(&compiled("def f(): return len(f.func_code.co_code)"), 1);
    assert_eq!(obstacle(&reads_code), [Obstacle::ReadsOwnCode("co_code")]);
    assert_eq!(obstacle(&obfuscate(&compiled("print len(open(__file__).read())"), 1)), [Obstacle::ReadsOwnFile]);
    let traces = compiled("sys.settrace(a)\nb = 1\nif b: a()");
    assert_eq!(obstacle(&traces), [Obstacle::TracesLines]);
    let unknown =
        pyc_of("LOAD_NAME a\nPOP_JUMP_IF_TRUE good\n.unchecked\n.byte 0xff\ngood:\nLOAD_CONST None\nRETURN_VALUE");
    assert_eq!(obstacle(&unknown), [Obstacle::ReachesJunk(6)]);
}

#[test]
fn a_functions_docstring_is_neither_lost_nor_made_up() {
    let module = cleaned(&obfuscate(&compiled("def f():\n  'doc'\n  return 1\ndef g(): return 'no doc'"), 1)).code;
    assert_eq!(module.nested().iter().map(|code| code.docstring().is_some()).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn damaged_modules_hold_their_properties() {
    let source = "def f(a):\n  for b in a:\n    try: return {1, 2} & b\n    except KeyError: break\n    finally: a = 1";
    let samples = [compiled(source), sample("fixtures/bench/recursive_calls.pyc")].map(|file| obfuscate(&file, 2));
    let wordcode = pyasm::archive::Archive::open(sample("fixtures/containers/pyinstaller313.exe")).unwrap();
    let samples = [&samples[..], &[obfuscate(&wordcode.read("game/lock.pyc").unwrap(), 2)]].concat();
    check(400, proptest::sample::select(samples).prop_flat_map(damaged), |file| targets::analysis(&file));
}

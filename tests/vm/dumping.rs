//! `--dump-code`.

use pyasm::bytecode::{Pyc, Target, Version};

use crate::support::{Scratch, in_repository};

/// The names of the files that a run says it saved, which must be all that are there.
#[track_caller]
fn saved(scratch: &Scratch, options: &str, source: &str) -> Vec<String> {
    let ran = scratch.script(&format!("--dump-code out {options}"), source);
    let paths = ran.err.lines().filter_map(|line| line.strip_prefix("saved out"));
    let names: Vec<_> = paths.map(|path| path[1..].to_owned()).collect();
    assert_eq!(scratch.path("out").read_dir().unwrap().count(), names.len(), "{}", ran.err);
    names
}

#[test]
fn code_that_the_program_makes_is_saved_once_and_runs() {
    let source = "import marshal, collections
collections.namedtuple('Point', 'x y')
c = compile('print 12', 'layer', 'exec')
built = type(c)(0, 0, 1, 64, c.co_code, (13, None), (), (), 'f', '../a/b', 1, '')
marshal.loads(marshal.dumps([c]).replace('layer', 'other'))
marshal.loads(marshal.dumps(built))";
    let scratch = Scratch::with(&[]);
    let names = saved(&scratch, "", source);
    assert_eq!(
        names,
        ["0001-source.py", "0001-compiled-module.pyc", "0002-built-ab.pyc", "0003-unmarshalled-module.pyc"]
    );
    for (name, output) in names.iter().zip(["12\n", "12\n", "13\n", "12\n"]) {
        assert_eq!(scratch.run(&["run", &format!("out/{name}")]).text(), output);
    }
}

#[test]
fn source_is_saved_even_if_it_does_not_compile() {
    let scratch = Scratch::with(&[]);
    assert_eq!(saved(&scratch, "", "exec 'cHJpbnQoMSwgZW5kPSIiKQ=='.decode('base64')"), ["0001-source.py"]);
    assert_eq!(scratch.read("out/0001-source.py"), b"print(1, end=\"\")");
}

#[test]
fn code_of_another_version_is_named_and_saved() {
    let pyc = std::fs::read(in_repository("fixtures/versions/cpython311.pyc")).unwrap();
    let scratch = Scratch::with(&[("data/payload", &pyc[16..])]);
    let source = "import marshal; exec marshal.loads(open('data/payload', 'rb').read())";
    scratch.script("--allow-read data", source).fails(1, "is bytecode of Python 3.11; run it with python3.11");
    assert_eq!(saved(&scratch, "--allow-read data", source), ["0001-unmarshalled-python3.11.pyc"]);
    let dumped = scratch.read("out/0001-unmarshalled-python3.11.pyc");
    assert_eq!((Pyc::read(&dumped, &Target::default()).unwrap().version, &dumped[16..]), (Version::V3_11, &pyc[16..]));
}

//! The commands that do not run code, over CPython's library on one core.

use std::fs;
use std::path::Path;

use crate::measure::{Sample, check, process, race};
use crate::setting::{Setting, files, fixture};
use crate::table::{Table, Unit};

pub const COLUMNS: [(&str, Unit); 3] = [("pyasm", Unit::Time), ("Peer", Unit::Time), ("Speed", Unit::Ratio)];

pub fn report(setting: &Setting) {
    let corpus = setting.corpus();
    let originals = files(corpus, "pyc");
    let [text, assembled, compiled] = ["text", "assembled", "compiled"].map(|name| setting.scratch(name));
    let convert = |command, from: &Path, to: &Path| process(setting.pyasm(command).arg(from).arg("-o").arg(to));
    let twin = |folder: &Path, original: &Path| folder.join(original.strip_prefix(corpus).unwrap());
    // `hexdump` takes no folder.
    let one_by_one = |command| Sample {
        seconds: originals.iter().map(|file| process(setting.pyasm(command).arg(file)).seconds).sum(),
        ..Sample::default()
    };

    let mut table = Table::new(&format!("{} files", originals.len()), &COLUMNS);
    let mut row = |name, ours: &Sample, peer: &Sample| table.row(name, &figures(ours, peer));

    let [dis] = race([&|| convert("dis", corpus, &text)]);
    let [asm] = race([&|| convert("asm", &text, &assembled)]);
    let [verify] = race([&|| process(setting.pyasm("verify").arg(corpus))]);
    let listing = list_with_cpython(setting);
    let is_exact = |original: &Path| fs::read(twin(&assembled, original)).ok() == fs::read(original).ok();
    if originals.iter().all(|file| check(is_exact(file), || format!("{}: no round trip", file.display()))) {
        row("`dis`, against the `dis` module", &dis, &listing);
        row("`asm`, against the `dis` module", &asm, &listing);
    }
    row("`verify`, against our `dis`", &verify, &dis);
    row("`hexdump`, against our `dis`, a process a file", &one_by_one("hexdump"), &one_by_one("dis"));

    let [compile] = race([&|| convert("compile", corpus, &compiled)]);
    let pairs = originals.iter().flat_map(|original| [original.clone(), twin(&compiled, original)]);
    let differing = process(setting.cpython.command().arg(fixture("speed/compare_code.py")).args(pairs)).output;
    if check(differing.is_empty(), || format!("compiled otherwise: {}", String::from_utf8_lossy(&differing))) {
        row("`compile`, against `compileall`", &compile, &compile_with_cpython(setting));
    }
    table.end();
}

pub fn figures(ours: &Sample, peer: &Sample) -> [f64; 3] {
    [ours.seconds, peer.seconds, peer.seconds / ours.seconds]
}

pub fn list_with_cpython(setting: &Setting) -> Sample {
    let (listing, files) = (setting.scratch("listing.txt"), files(setting.corpus(), "pyc"));
    process(setting.cpython.command().arg(fixture("speed/list_code.py")).arg(listing).args(files))
}

pub fn compile_with_cpython(setting: &Setting) -> Sample {
    process(&mut setting.cpython.compile_all(setting.corpus()))
}

//! The commands that do not run code, over CPython's libraries on one core.

use std::fs;
use std::path::{Path, PathBuf};

use crate::measure::{Sample, check, process, race, race_at_least};
use crate::setting::{Peer, Setting, files, fixture};
use crate::table::{Table, Unit};

pub const COLUMNS: [(&str, Unit); 3] = [("pyasm", Unit::Time), ("Peer", Unit::Time), ("Speed", Unit::Ratio)];

/// One slow spell of the disk would decide a single round.
const ROUNDS: usize = 5;

pub fn report(setting: &Setting) {
    report_2_7(setting);
    report_3_12(setting);
}

fn report_2_7(setting: &Setting) {
    let corpus = setting.corpus();
    let originals = files(corpus, "pyc");
    let compiled = setting.scratch("compiled");
    // `hexdump` takes no folder.
    let one_by_one = |command| Sample {
        seconds: originals.iter().map(|file| process(setting.pyasm(command).arg(file)).seconds).sum(),
        ..Sample::default()
    };

    let mut table = Table::new(&format!("2.7, {} files", originals.len()), &COLUMNS);
    let dis = round_trip(setting, &setting.cpython, corpus, &mut table);
    let mut row = |name, ours: &Sample, peer: &Sample| table.row(name, &figures(ours, peer));
    let [verify] = race([&|| process(setting.pyasm("verify").arg(corpus))]);
    row("`verify`, against our `dis`", &verify, &dis);
    row("`hexdump`, against our `dis`, a process a file", &one_by_one("hexdump"), &one_by_one("dis"));

    let [compile] = race([&|| convert(setting, "compile", corpus, &compiled)]);
    let pairs = originals.iter().flat_map(|original| [original.clone(), twin(original, corpus, &compiled)]);
    let differing = process(setting.cpython.command().arg(fixture("speed/compare_code.py")).args(pairs)).output;
    if check(differing.is_empty(), || format!("compiled otherwise: {}", String::from_utf8_lossy(&differing))) {
        row("`compile`, against `compileall`", &compile, &compile_with_cpython(setting));
    }
    table.end();
}

fn report_3_12(setting: &Setting) {
    let peer = Peer::named("cpython312");
    let corpus = setting.scratch("library312");
    peer.copy_compiled_library(&corpus);
    let mut table = Table::new(&format!("3.12, {} files", files(&corpus, "pyc").len()), &COLUMNS);
    round_trip(setting, &peer, &corpus, &mut table);
    table.end();
}

/// Adds the rows of `dis` and `asm`, if every file comes back as it was. Gives the time of `dis`.
fn round_trip(setting: &Setting, peer: &Peer, corpus: &Path, table: &mut Table) -> Sample {
    let [text, assembled] = ["text", "assembled"].map(|extension| corpus.with_extension(extension));
    let disassemble = || convert(setting, "dis", corpus, &text);
    let assemble = || convert(setting, "asm", &text, &assembled);
    let list = || list_with(setting, peer, corpus);
    let [dis, asm, listing] = race_at_least(ROUNDS, [&disassemble, &assemble, &list]);
    let is_exact = |original: &Path| fs::read(twin(original, corpus, &assembled)).ok() == fs::read(original).ok();
    if files(corpus, "pyc").iter().all(|file| check(is_exact(file), || format!("{}: no round trip", file.display()))) {
        table.row("`dis`, against the `dis` module", &figures(&dis, &listing));
        table.row("`asm`, against the `dis` module", &figures(&asm, &listing));
    }
    dis
}

/// Each round starts with no output, since replacing a file makes the file system flush it.
fn convert(setting: &Setting, command: &str, from: &Path, to: &Path) -> Sample {
    if to.exists() {
        fs::remove_dir_all(to).unwrap();
    }
    process(setting.pyasm(command).arg(from).arg("-o").arg(to))
}

/// The place in a mirror of a file of the corpus.
fn twin(original: &Path, corpus: &Path, mirror: &Path) -> PathBuf {
    mirror.join(original.strip_prefix(corpus).unwrap())
}

pub fn figures(ours: &Sample, peer: &Sample) -> [f64; 3] {
    [ours.seconds, peer.seconds, peer.seconds / ours.seconds]
}

pub fn list_with_cpython(setting: &Setting) -> Sample {
    list_with(setting, &setting.cpython, setting.corpus())
}

fn list_with(setting: &Setting, peer: &Peer, corpus: &Path) -> Sample {
    let listing = setting.scratch("listing.txt");
    if listing.exists() {
        fs::remove_file(&listing).unwrap();
    }
    let files = files(corpus, "pyc");
    process(peer.command().arg(fixture("speed/list_code.py")).arg(listing).args(files))
}

pub fn compile_with_cpython(setting: &Setting) -> Sample {
    process(&mut setting.cpython.compile_all(setting.corpus()))
}

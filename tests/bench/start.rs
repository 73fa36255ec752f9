//! Start-up: a program that does next to nothing.

use crate::measure::{agrees, prepare, process, race};
use crate::setting::Setting;
use crate::table::{Table, Unit};

pub const SOURCE: &str = "print 7 + 5\n";

pub fn report(setting: &Setting) {
    let source = setting.write("start/add.py", SOURCE);
    prepare(&mut setting.cpython.compile_all(source.parent().unwrap()));
    let columns =
        [("pyasm", Unit::Time), ("CPython", Unit::Time), ("PyPy", Unit::Time), ("Speed to CPython's", Unit::Ratio)];
    let mut table = Table::new("`print 7 + 5`", &columns);
    for (name, file) in [("As bytecode", &source.with_extension("pyc")), ("As source", &source)] {
        let [ours, cpython] =
            race([&|| process(setting.pyasm("run").arg(file)), &|| process(setting.cpython.command().arg(file))]);
        // In the same race, PyPy's start would leave time for few rounds.
        let [pypy] = race([&|| process(setting.pypy.command().arg(&source))]);
        if agrees(name, &ours, &cpython) {
            table.row(name, &[ours.seconds, cpython.seconds, pypy.seconds, cpython.seconds / ours.seconds]);
        }
    }
    table.end();
}

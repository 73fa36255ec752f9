//! Prints the browsers' tables with the labels given, for `tests/oracle/encoding_tables.py`.

use std::io::{self, BufWriter, Write};

use pyasm_semantics::codec::browser;

fn main() -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for label in std::env::args().skip(1) {
        let table = browser::table(&label).ok_or_else(|| io::Error::other(format!("no encoding is called {label}")))?;
        for (code, characters) in table {
            let points: Vec<String> = characters.points().map(|point| format!("{point:x}")).collect();
            writeln!(out, "{label} {:x} {}", code.0, points.join(" "))?;
        }
    }
    out.flush()
}

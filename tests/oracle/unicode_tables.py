"""Writes the tables of src/semantics/unicode from CPython 2.7's Unicode database."""

import json
import subprocess
from collections.abc import Iterable
from textwrap import fill
from typing import Any

from peers import ROOT, peer

FOLDER = ROOT / "src" / "semantics" / "unicode"
HEADING = (
    "Written by tests/oracle/unicode_tables.py from CPython 2.7's copy of the Unicode database."
)

START = f"""\
//! {HEADING}

use super::{{Category::*, Direction as D, Record, Width as W}};

macro_rules! records {{
    ($($category:expr, $direction:expr, $width:expr, $combining_class:expr, $is_mirrored:expr,
       $decimal:expr, $digit:expr, $numeric:expr, $case_offsets:expr;)*) => {{
        &[$(Record {{
            category: $category, direction: $direction, width: $width,
            combining_class: $combining_class, is_mirrored: $is_mirrored,
            decimal: $decimal, digit: $digit, numeric: $numeric, case_offsets: $case_offsets,
        }}),*]
    }};
}}
"""


def optional(value: object) -> str:
    return "None" if value is None else f"Some({value})"


def row(record: list[Any]) -> str:
    category, direction, width, combining_class, is_mirrored, *numbers, case_offsets = record
    cells = [category, optional(f"D::{direction}" if direction else None), f"W::{width}"]
    cells += [combining_class, "true" if is_mirrored else "false", *map(optional, numbers)]
    return f"    {', '.join(map(str, cells))}, {case_offsets};"


def array(comment: str, declaration: str, items: Iterable[str]) -> str:
    lines = fill(", ".join(items), 120, initial_indent="    ", subsequent_indent="    ")
    return f"/// {comment}\npub static {declaration} = &[\n{lines}\n];\n"


def main() -> None:
    script = ROOT / "fixtures" / "encodings" / "describe_unicode.py"
    database = json.loads(subprocess.check_output([peer("cpython27"), "-B", script]))
    positions: dict[str, int] = {}
    runs = [
        array(
            "The first code point of each run that shares a record, and that record's position.",
            f"RUNS_{version}: &[(u32, u16)]",
            [
                f"({first:#x},{positions.setdefault(row(record), len(positions))})"
                for first, record in version_runs
            ],
        )
        for version, version_runs in sorted(database["runs"].items(), reverse=True)
    ]
    records = "\n".join(["pub static RECORDS: &[Record] = records! {", *positions, "};\n"])
    corrections = array(
        "Each character whose decomposition changed after 3.2, and the old one.",
        "CORRECTIONS: &[(char, char)]",
        (f"('\\u{{{point:x}}}','\\u{{{old:x}}}')" for point, old in database["corrections"]),
    )
    (FOLDER / "tables.rs").write_text("\n".join([START, records, *runs, corrections]))
    lines = [f"{point:04X} {parts}\n" for point, parts in database["decompositions"]]
    (FOLDER / "decompositions.txt").write_text("".join([f"# {HEADING}\n", *lines]))


if __name__ == "__main__":
    main()

"""Writes the files of src/semantics/unicode/tables from CPython 2.7's Unicode database."""

import json
import subprocess
from collections.abc import Iterable
from textwrap import fill
from typing import Any

from peers import ROOT, peer

FOLDER = ROOT / "src" / "semantics" / "unicode" / "tables"
HEADING = (
    "Written by tests/oracle/unicode_tables.py from CPython 2.7's copy of the Unicode database."
)
RECORDS_START = """\
use crate::unicode::{Category::*, Direction as D, Record, Width as W};

/// Each combination of properties that some code point has.
pub static RECORDS: &[Record] = records! {"""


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


def write_module(name: str, items: str) -> None:
    (FOLDER / f"{name}.rs").write_text(f"//! {HEADING}\n\n{items}")


def main() -> None:
    script = ROOT / "fixtures" / "encodings" / "describe_unicode.py"
    database = json.loads(subprocess.check_output([peer("cpython27"), "-B", script]))
    positions: dict[str, int] = {}
    for version, runs in sorted(database["runs"].items(), reverse=True):
        starts = array(
            "The first code point of each run that shares a record, and that record's position.",
            f"RUNS_{version}: &[(u32, u16)]",
            [
                f"({first:#x},{positions.setdefault(row(record), len(positions))})"
                for first, record in runs
            ],
        )
        write_module(f"runs_{version}", starts)
    write_module("records", "\n".join([RECORDS_START, *positions, "};\n"]))
    corrections = array(
        "Each character whose decomposition changed after 3.2, and the old one.",
        "CORRECTIONS: &[(char, char)]",
        (f"('\\u{{{point:x}}}','\\u{{{old:x}}}')" for point, old in database["corrections"]),
    )
    write_module("corrections", corrections)
    lines = [f"{point:04X} {parts}\n" for point, parts in database["decompositions"]]
    (FOLDER / "decompositions.txt").write_text("".join([f"# {HEADING}\n", *lines]))


if __name__ == "__main__":
    main()

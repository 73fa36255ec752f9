"""Checks that our listing of library files agrees with each interpreter's own dis.

Usage: listings.py PYASM [--every N] [PEER...]. Without peers it takes all.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from libraries import check_each_peer, compiled_library
from peers import OLDEST, peer

# Runs on every peer. Old versions of dis show one code object, and know no options.
LIST_EACH = """
import dis, marshal, sys
def show(code):
\tif sys.argv[1] == 'offsets': eval('dis.disassemble(code, show_offsets=True)')
\telse: dis.disco(code)
\tfor constant in code.co_consts:
\t\tif type(constant) == type(code): show(constant)
for path in sys.argv[3:]:
\tfile = open(path, 'rb')
\theader = file.read(eval(sys.argv[2]))
\tshow(marshal.load(file))
\tsys.stdout.write('END OF FILE\\n')
"""
ROW = re.compile(
    r" *(?:(?P<line>-?\d+|--) +)?(?P<mark>>>|L\d+:)? *(?P<offset>\d+) +(?P<name>[A-Z<][\w+>]*)"
    r" *(?P<argument>\d+)?L? *(?:\((?P<note>.*)\))? *(?:# .*)?"
)
HEADINGS = ("Disassembly of ", "ExceptionTable:")
# Their notes are reprs, which hold addresses and the order of sets. The index tells the constant.
SHOW_CONSTANTS = {"LOAD_CONST", "RETURN_CONST", "RESERVE_FAST", "LOAD_COMMON_CONSTANT"}


class Row(NamedTuple):
    line: str | None
    mark: str | None
    offset: str
    name: str
    argument: str | None
    note: str | None


def content(listing: str) -> list[str]:
    """The lines that show an instruction or a handler."""
    return [line for line in listing.split("\n") if line and not line.startswith(HEADINGS)]


def row(line: str) -> Row | None:
    found = ROW.fullmatch(line)
    return Row(*found.groups()) if found else None


def as_dis_would_show(ours: Row, real: Row, name: str, has_classic_prefixes: bool) -> Row:
    """Our row without what the real dis is known to leave out or to get wrong."""
    if not real.note or real.name in SHOW_CONSTANTS:
        ours = ours._replace(note=real.note)
    elif ours.note == ascii(real.note) or ours.note == repr(real.note):
        # We quote a name that is no identifier.
        ours = ours._replace(note=real.note)
    elif real.name == "UNPACK_VARARG":
        # It takes the count of arguments for the index of a name.
        ours = ours._replace(note=real.note)
    if name in OLDEST:
        # It has no column of lines, and lacks the names of some of its own instructions.
        ours = ours._replace(line=None, name=real.name if real.name[0] == "<" else ours.name)
    # It looks for targets without their EXTENDED_ARG.
    return ours._replace(mark=real.mark) if has_classic_prefixes else ours


def difference(ours: str, real: str, name: str) -> str | None:
    our_lines, real_lines = content(ours), content(real)
    is_classic = not re.fullmatch(r"\D+3([6-9]|1\d)", name)
    has_classic_prefixes = is_classic and "EXTENDED_ARG" in real
    for our_line, real_line in zip(our_lines, real_lines, strict=False):
        # Nearly all lines are the same to the letter, and parsing them would take longer than listing them.
        if our_line != real_line:
            our_row, real_row = row(our_line), row(real_line)
            if not (
                our_row
                and real_row
                and as_dis_would_show(our_row, real_row, name, has_classic_prefixes) == real_row
            ):
                return f"{our_line!r:.200}, not {real_line!r:.200}"
    if not real_lines or len(our_lines) != len(real_lines):
        return "another number of instructions or handlers"
    return None


def header_size(name: str) -> int:
    if not re.fullmatch(r"\D+3\d+", name):
        return 8
    return 12 if re.fullmatch(r"\D+3[4-6]", name) else 16


def check(pyasm: Path, name: str, every: int) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        original, ours = Path(scratch, "original"), Path(scratch, "ours")
        files = compiled_library(name, original, every)
        subprocess.run([pyasm, "dis", original, "--format", "listing", "-o", ours], check=True)
        style = "offsets" if name in ("cpython313", "cpython314", "cpython315") else "plain"
        output = subprocess.check_output(
            [peer(name), "-c", LIST_EACH, style, str(header_size(name)), *files],
            env={"PYTHONIOENCODING": "utf-8:backslashreplace", "PYTHONDONTWRITEBYTECODE": "1"},
        )
        listings = output.decode(errors="replace").split("END OF FILE\n")[:-1]
        differing = 0
        for file, real in zip(files, listings, strict=True):
            if found := difference((ours / file.name).with_suffix(".txt").read_text(), real, name):
                differing += 1
                print(f"{name}: {file.name}: {found}")
    print(f"{name}: {len(files)} listings, {differing} differ")
    return bool(files) and not differing


if __name__ == "__main__":
    sys.exit(check_each_peer(check, __doc__))

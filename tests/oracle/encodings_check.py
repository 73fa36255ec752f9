"""Compares every codec, and the Unicode database, with CPython 2.7's.

That is all sequences of one and two bytes, all characters, seeded longer ones, and source files.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from peers import ROOT, peer

DIGESTS = ROOT / "fixtures" / "encodings" / "digests.py"
TABLES = ROOT / "src" / "semantics" / "codec" / "tables"
WITHOUT_TABLES = [
    *("ascii", "latin_1", "utf_7", "utf_8", "utf_8_sig", "unicode_escape", "raw_unicode_escape"),
    *(f"utf_{bits}{order}" for bits in (16, 32) for order in ("", "_le", "_be")),
]


def all_names() -> list[str]:
    tables = "".join(path.read_text() for path in sorted(TABLES.iterdir()))
    return [*re.findall(r"\[(\w+)\]", tables), *WITHOUT_TABLES, "unicodedata"]


def digests(command: list[str | Path]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        return subprocess.check_output(command, cwd=scratch, text=True).splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pyasm", type=Path)
    parser.add_argument("names", nargs="*", help="codecs, or unicodedata; default: all")
    options = parser.parse_args()
    script = [DIGESTS, *(options.names or all_names())]
    pyasm = [options.pyasm.absolute(), "run", "--allow-read", ".", "--allow-write", "."]
    with ThreadPoolExecutor() as pool:
        expected, actual = pool.map(digests, [[peer("cpython27"), "-B", *script], pyasm + script])
    different = [wanted for wanted, got in zip(expected, actual, strict=True) if wanted != got]
    for line in different:
        print("differs:", line.rpartition(" ")[0])
    print(f"{len(expected) - len(different)} of {len(expected)} digests agree")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())

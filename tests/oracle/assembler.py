"""Checks that real interpreters run what pyasm assembles: examples, listings and edited files.

Usage: assembler.py PYASM
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from peers import ROOT, peer

# What was checked, what it gave, and what it should have given.
Comparison = tuple[str, object, object]

RUN_AND_SHOW_VALUE = """
import marshal, sys
value = eval(marshal.loads(open(sys.argv[1], 'rb').read()[8:]), {'__name__': '__main__'})
if value is not None: print repr(value)
"""
LIST = "import dis, sys; dis.dis(compile(open(sys.argv[1]).read(), 'listed.py', 'exec'))"
COMPILE = "import py_compile, sys; py_compile.compile(sys.argv[1], sys.argv[2], doraise=True)"
OPCODES = "import opcode\nfor name, number in opcode.opmap.items(): print('%d %s' % (number, name))"
VERSIONS = {"cpython27": "2.7", "cpython34": "3.4", "cpython35": "3.5", "pypy27": "pypy2.7"}
SHARED_STRINGS = """
def first(): return 'shared', 'other'
def second(): return 'other', 'shared', 1000, 1000
print('shared', first(), second())
"""


def output(*command: str | Path, given: str | None = None) -> str:
    return subprocess.check_output(command, input=given, text=True)


def python(name: str, *arguments: str | Path) -> str:
    return output(peer(name), "-B", *arguments)


def words(listing: str) -> list[str]:
    """With an EXTENDED_ARG, dis marks the wrong targets and puts an L after arguments."""
    if "EXTENDED_ARG" in listing:
        listing = re.sub(r"(?<=\d)L\b|>>", "", listing)
    return listing.split()


def examples(pyasm: Path, pyc: Path) -> Iterator[Comparison]:
    for example in sorted((ROOT / "asm").glob("*.pyasm")):
        output(pyasm, "asm", example, "-o", pyc)
        expected = example.with_suffix(".out").read_text()
        yield example.name, python("cpython27", "-c", RUN_AND_SHOW_VALUE, pyc), expected


def listings(pyasm: Path, pyc: Path) -> Iterator[Comparison]:
    long = pyc.with_name("long.py")
    long.write_text("n = 0\nfor i in range(3):\n" + "    n += i\n" * 7000 + "print n\n")
    for source in ROOT / "fixtures" / "listings" / "flat.py", long:
        listing = python("cpython27", "-c", LIST, source)
        output(pyasm, "asm", "-", "-o", pyc, given=listing)
        yield f"listing of {source.name}", python("cpython27", pyc), python("cpython27", source)
        ours = output(pyasm, "dis", source, "--format", "listing")
        yield f"our listing of {source.name}", words(ours), words(listing)


def inserted_instructions(pyasm: Path, pyc: Path) -> Iterator[Comparison]:
    for source in sorted((ROOT / "fixtures" / "bench").glob("*.py")):
        python("cpython27", "-c", COMPILE, source, pyc)
        before = source.with_suffix(".out").read_text()
        text = output(pyasm, "dis", pyc)
        edited, count = re.subn(r"(?m)^ *(LOAD_FAST|STORE_NAME) .*", r"\g<0>\nNOP", text)
        output(pyasm, "asm", "-", "-o", pyc, given=edited)
        after = python("cpython27", pyc)
        yield f"NOPs in {source.name}", (count > 0, after), (True, before)


def changed_string(pyasm: Path, pyc: Path) -> Iterator[Comparison]:
    source = pyc.with_name("shared.py")
    source.write_text(SHARED_STRINGS)
    python("cpython35", "-c", COMPILE, source, pyc)
    # This is the full copy, to which the other two refer.
    edited = output(pyasm, "dis", pyc).replace("('shared', 'other')", "('new', 'other')")
    output(pyasm, "asm", "-", "-o", pyc, given=edited)
    expected = "shared ('new', 'other') ('other', 'shared', 1000, 1000)\n"
    yield "a changed string in 3.5", python("cpython35", pyc), expected


def opcode_numbers(pyasm: Path, _: Path) -> Iterator[Comparison]:
    for name, version in VERSIONS.items():
        table = output(pyasm, "opcodes", "--python", version)
        ours = {" ".join(row) for row in re.findall(r"(\d+) 0x\w\w  (\S+)", table)}
        yield f"opcodes of {name}", ours, set(python(name, "-c", OPCODES).splitlines())


def main() -> int:
    pyasm = Path(sys.argv[1]).resolve()
    count = failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for check in examples, listings, changed_string, opcode_numbers, inserted_instructions:
            for what, found, expected in check(pyasm, Path(scratch, "made.pyc")):
                count += 1
                if found != expected:
                    failures += 1
                    print(f"{what}:\n  gave     {found!r:.2000}\n  expected {expected!r:.2000}")
    print(f"{count} comparisons, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

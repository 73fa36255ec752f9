"""Checks that real interpreters run what pyasm assembles: examples, listings and edited files.

Usage: assembler.py PYASM
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from peers import CLASSIC, ROOT, WORDCODE, peer, version_of

# What was checked, what it gave, and what it should have given.
Comparison = tuple[str, object, object]

RUN_AND_SHOW_VALUE = """
import marshal, sys
value = eval(marshal.loads(open(sys.argv[1], 'rb').read()[8:]), {'__name__': '__main__'})
if value is not None: print repr(value)
"""
LIST = "import dis, sys; dis.dis(compile(open(sys.argv[1]).read(), 'listed.py', 'exec'))"
COMPILE = "import py_compile, sys; py_compile.compile(sys.argv[1], sys.argv[2], doraise=True)"
OPCODES = """
import opcode
for name, number in opcode.opmap.items():
    if number < 256 and not name.startswith('INSTRUMENTED_'): print('%d %s' % (number, name))
"""
LIST_ALL = """
import dis, sys
def show(code):
    dis.dis(code)
    for constant in code.co_consts:
        if hasattr(constant, 'co_code') and sys.version_info < (3, 7):
            print('Disassembly of %r:' % constant)
            show(constant)
show(compile(open(sys.argv[1]).read(), 'listed.py', 'exec'))
"""
PROGRAM = ROOT / "fixtures" / "versions" / "program.py"
# All its parameters are used and positional, so that its listing shows them.
LISTABLE = ROOT / "fixtures" / "listings" / "functions.py"
HAND_WRITTEN = """
.python 3.13
.code count(limit)
    LOAD_GLOBAL range + NULL
    LOAD_FAST limit
    CALL 1
    GET_ITER
top:
    FOR_ITER done
    YIELD_VALUE 0
    POP_TOP
    JUMP_BACKWARD top
done:
    END_FOR
    POP_TOP
    RETURN_CONST None
.end
    LOAD_NAME print
    PUSH_NULL
    LOAD_NAME list
    PUSH_NULL
    LOAD_CONST @count
    MAKE_FUNCTION
    PUSH_NULL
    LOAD_CONST (3)
    CALL 1
    CALL 1
try:
    LOAD_NAME missing
caught:
    CALL 2
    RETURN_VALUE
.handler try to caught -> caught
"""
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
    """With an EXTENDED_ARG, dis marks the wrong targets and puts an L after arguments.

    It never counts keyword arguments.
    """
    listing = re.sub(r"\(\d+ positional, \d+ keyword\)", "", listing)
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


def edited_wordcode(pyasm: Path, pyc: Path) -> Iterator[Comparison]:
    """The program prints the lines and columns of a traceback too."""
    for name in WORDCODE:
        python(name, "-c", COMPILE, PROGRAM, pyc)
        expected = python(name, pyc).replace("the first string", "another string")
        text = output(pyasm, "dis", pyc).replace("the first string", "another string")
        edited, count = re.subn(r"(?m)^ *STORE_.*", r"\g<0>" + "\nNOP" * 130, text)
        output(pyasm, "asm", "-", "-o", pyc, given=edited)
        yield f"NOPs in {name}", (count > 0, python(name, pyc)), (True, expected)


def pasted_wordcode(pyasm: Path, pyc: Path) -> Iterator[Comparison]:
    for name in CLASSIC + WORDCODE:
        expected = python(name, LISTABLE)
        python(name, "-c", COMPILE, LISTABLE, pyc)
        ours = output(pyasm, "dis", pyc, "--format", "listing")
        for whose, listing in ("its", python(name, "-c", LIST_ALL, LISTABLE)), ("our", ours):
            output(pyasm, "asm", "-", "-o", pyc, "--python", version_of(name), given=listing)
            yield f"{whose} listing in {name}", python(name, pyc), expected


def hand_written_wordcode(pyasm: Path, pyc: Path) -> Iterator[Comparison]:
    output(pyasm, "asm", "-", "-o", pyc, given=HAND_WRITTEN)
    expected = "[0, 1, 2] name 'missing' is not defined\n"
    yield "a hand-written 3.13 program", python("cpython313", pyc), expected


def opcode_numbers(pyasm: Path, _: Path) -> Iterator[Comparison]:
    for name in CLASSIC + WORDCODE:
        table = output(pyasm, "opcodes", "--python", version_of(name))
        ours = {" ".join(row) for row in re.findall(r"(\d+) 0x\w\w  (\S+)", table)}
        yield f"opcodes of {name}", ours, set(python(name, "-c", OPCODES).splitlines())


CHECKS = [examples, listings, changed_string, inserted_instructions, opcode_numbers]
CHECKS += [edited_wordcode, pasted_wordcode, hand_written_wordcode]


def main() -> int:
    pyasm = Path(sys.argv[1]).resolve()
    count = failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for check in CHECKS:
            for what, found, expected in check(pyasm, Path(scratch, "made.pyc")):
                count += 1
                if found != expected:
                    failures += 1
                    print(f"{what}:\n  gave     {found!r:.2000}\n  expected {expected!r:.2000}")
    print(f"{count} comparisons, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

"""Obfuscates real programs, cleans them, and has each version's own interpreter run them.

Usage: clean.py PYASM OBFUSCATE [PEER...]

OBFUSCATE is what `cargo build --example obfuscate` makes.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from peers import ROOT, library_of, peer

PEERS = ["cpython27", "cpython38", "cpython311", "cpython313"]
MODULES = ["base64", "calendar", "difflib", "fractions", "heapq", "pprint", "shlex", "textwrap"]
TOLERANCE = 0.05

COMPILE = """
import py_compile, sys
for source, output in zip(sys.argv[1::2], sys.argv[2::2]):
    py_compile.compile(source, output, "source.py", True)
"""

# Runs on Python 2 and 3, beside the modules that it is to use.
EXERCISE = """
import sys
for name in sys.argv[1:]:
    sys.modules.pop(name, None)
import base64, calendar, difflib, fractions, heapq, pprint, shlex, textwrap
assert all(sys.modules[name].__file__.endswith(".pyc") for name in sys.argv[1:])
text = calendar.TextCalendar().formatyear(2000)
wrapped = textwrap.wrap(text, 33)
print(pprint.pformat({"lines": wrapped[:20], "words": shlex.split("a 'b c' \\\\d # e", True)}))
print(list(difflib.ndiff(wrapped[:12], wrapped[3:16])))
print(difflib.HtmlDiff().make_table(wrapped[:5], wrapped[2:8]))
print(list(heapq.merge([1, 5, 9], [2, 3], [])), heapq.nsmallest(3, text))
print(base64.b32decode(base64.b32encode(b"any bytes")))
print(sum(fractions.Fraction(1, n) for n in range(1, 30)).limit_denominator(1000))
for bad in ["1/0", "x"]:
    try:
        fractions.Fraction(bad)
    except (ValueError, ZeroDivisionError) as error:
        print(repr(error))
"""


def programs_of(name: str) -> list[Path]:
    if name == "cpython27":
        return sorted((ROOT / "fixtures" / "bench").glob("*.py"))
    return []


def output_of(name: str, folder: Path, *arguments: str) -> bytes:
    return subprocess.check_output([peer(name), "-B", *arguments], cwd=folder)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())


def check(pyasm: str, obfuscate: str, name: str, work: Path) -> bool:
    original, obfuscated, cleaned = work / "original", work / "obfuscated", work / "cleaned"
    original.mkdir()
    programs = programs_of(name)
    sources = programs + [library_of(name) / f"{module}.py" for module in MODULES]
    paths = [path for source in sources for path in (source, original / f"{source.stem}.pyc")]
    subprocess.run([peer(name), "-c", COMPILE, *paths], check=True)
    shutil.copytree(original, obfuscated)
    subprocess.run([obfuscate, "1", *obfuscated.iterdir()], check=True)
    report = subprocess.run(
        [pyasm, "clean", obfuscated, "-o", cleaned], check=True, stderr=subprocess.PIPE, text=True
    )
    left_alone = [line for line in report.stderr.splitlines() if "left alone" in line]

    folders = (original, obfuscated, cleaned)
    is_same = len({output_of(name, folder, "-c", EXERCISE, *MODULES) for folder in folders}) == 1
    for program in programs:
        expected = program.with_suffix(".out").read_bytes()
        is_same &= output_of(name, cleaned, f"{program.stem}.pyc") == expected
    before, after = (size_of(folder) / size_of(original) for folder in (obfuscated, cleaned))
    verdict = "the same results" if is_same else "OTHER RESULTS"
    print(f"{name}: {before:.0%} of the size obfuscated, {after:.1%} cleaned, {verdict}")
    for line in left_alone:
        print(line)
    return is_same and not left_alone and abs(after - 1) <= TOLERANCE


def main() -> int:
    pyasm, obfuscate, *names = sys.argv[1:]
    passed = True
    for name in names or PEERS:
        with tempfile.TemporaryDirectory() as work:
            passed &= check(pyasm, obfuscate, name, Path(work))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

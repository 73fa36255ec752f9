"""Checks the course against CPython 2.7: its programs print the same, and the solutions pass.

Usage: course.py PYASM
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from peers import ROOT, peer

from assembler import RUN_AND_SHOW_VALUE

# What is of another version, or would crash CPython, is left out.
PROGRAM = re.compile(r"```asm file=(\S+)\n(?!\.python|\.unchecked)(.*?)```", re.DOTALL)


def outcome(*command: str | Path) -> tuple[int, str]:
    ran = subprocess.run(command, input="typed\n", capture_output=True, text=True, check=False)
    return ran.returncode, ran.stdout


def comparisons(pyasm: Path, folder: Path) -> Iterator[tuple[str, bool]]:
    python, pyc = peer("cpython27"), folder / "program.pyc"
    for page in sorted((ROOT / "docs" / "course").glob("*.md")):
        for name, text in PROGRAM.findall(page.read_text()):
            (folder / name).write_text(text)
            subprocess.check_call([pyasm, "asm", folder / name, "-o", pyc])
            expected = outcome(python, "-c", RUN_AND_SHOW_VALUE, pyc)
            yield f"{page.name}: {name}", outcome(pyasm, "run", folder / name) == expected
    for solution in (ROOT / "asm" / "solutions").glob("*.pyasm"):
        subprocess.check_call([pyasm, "asm", solution, "-o", folder / f"{solution.stem}.pyc"])
    checker = folder / "check.py"
    checker.write_text((ROOT / "asm" / "check.py").read_text())
    yield "the solutions", outcome(python, checker)[0] == 0


def main(pyasm: Path) -> int:
    with tempfile.TemporaryDirectory() as folder:
        results = list(comparisons(pyasm, Path(folder)))
    failures = [name for name, is_same in results if not is_same]
    print(f"{len(results) - len(failures)} of {len(results)} agree", *failures, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))

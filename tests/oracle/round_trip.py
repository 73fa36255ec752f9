"""Checks that each library file of each interpreter verifies, and survives dis and asm unchanged.

Usage: round_trip.py PYASM [PEER...]. Without peers it takes all four.
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from peers import library_of, peer

PEERS = ["cpython27", "cpython34", "cpython35", "pypy27"]

# Runs on every peer. Some files of the test packages are meant not to compile.
COMPILE_EACH = """
import py_compile, sys
for number, source in enumerate(sys.stdin.read().splitlines()):
    try:
        py_compile.compile(source, '%s/%d.pyc' % (sys.argv[1], number), doraise=True)
    except py_compile.PyCompileError:
        pass
"""


def check(pyasm: Path, name: str) -> bool:
    """Prints each difference and a summary, and says whether all was well."""
    found = library_of(name).rglob("*.py")
    sources = sorted(str(path) for path in found if "site-packages" not in path.parts)
    with tempfile.TemporaryDirectory() as scratch:
        original, text, again = (Path(scratch, part) for part in ("original", "text", "again"))
        original.mkdir()
        compile_each: list[str | Path] = [peer(name), "-B", "-Wignore", "-c", COMPILE_EACH]
        subprocess.run([*compile_each, original], input="\n".join(sources), text=True, check=True)
        steps: list[list[str | Path]] = [
            [pyasm, "verify", original],
            [pyasm, "dis", original, "-o", text],
            [pyasm, "asm", text, "-o", again],
        ]
        if any(subprocess.run(step, check=False).returncode for step in steps):
            return False
        files = sorted(original.iterdir())
        changed = [file for file in files if file.read_bytes() != (again / file.name).read_bytes()]
    for file in changed:
        print(f"{name}: other bytes for {sources[int(file.stem)]}")
    print(f"{name}: {len(files)} files, {len(changed)} changed")
    return bool(files) and not changed


def main() -> int:
    pyasm = Path(sys.argv[1]).resolve()
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda name: check(pyasm, name), sys.argv[2:] or PEERS))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Checks that each library file of each interpreter verifies, and survives dis and asm unchanged.

Usage: round_trip.py PYASM [--every N] [PEER...]. Without peers it takes all.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from libraries import check_each_peer, compiled_library


def check(pyasm: Path, name: str, every: int) -> bool:
    """Prints each difference, note and warning, then a summary, and says whether there was none."""
    with tempfile.TemporaryDirectory() as scratch:
        original, text, again = (Path(scratch, part) for part in ("original", "text", "again"))
        files = compiled_library(name, original, every)
        steps: list[list[str | Path]] = [
            [pyasm, "verify", original],
            [pyasm, "dis", original, "-o", text],
            [pyasm, "asm", text, "-o", again],
        ]
        for step in steps:
            ran = subprocess.run(step, capture_output=True, text=True, check=False)
            if ran.returncode or ran.stderr or ": note: " in ran.stdout:
                print(f"{name}: {step[1]}:\n{ran.stdout:.3000}{ran.stderr:.3000}")
                return False
        changed = [file for file in files if file.read_bytes() != (again / file.name).read_bytes()]
    for file in changed:
        print(f"{name}: other bytes for {file.name}")
    print(f"{name}: {len(files)} files, {len(changed)} changed")
    return bool(files) and not changed


if __name__ == "__main__":
    sys.exit(check_each_peer(check, __doc__))

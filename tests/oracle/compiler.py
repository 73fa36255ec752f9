"""Checks that pyasm compiles source to CPython 2.7's code objects, and rejects at the same lines.

Usage: compiler.py PYASM [FOLDER...]. Without folders it takes CPython's library and the fixtures.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from peers import ROOT, library_of, peer

COMPARE = ROOT / "fixtures" / "compiler" / "compare.py"
ERROR = re.compile(r"^error: .*\n *--> (.*):(\d+):\d+$", re.MULTILINE)


def compare(pyasm: Path, folder: Path) -> bool:
    """Prints each difference and a summary, and says whether all was equal."""
    sources = sorted(path for path in folder.rglob("*.py") if path.is_file())
    with tempfile.TemporaryDirectory() as scratch:
        compiled = subprocess.run(
            [pyasm, "compile", folder, "-o", scratch], capture_output=True, text=True, check=False
        )
        rejected = dict(ERROR.findall(compiled.stderr))
        jobs = ""
        for source in sources:
            pyc = Path(scratch, source.relative_to(folder)).with_suffix(".pyc")
            jobs += f"{source}\t{pyc if pyc.exists() else rejected.get(str(source), 'unknown')}\n"
        judge: list[str | Path] = [peer("cpython27"), "-B", COMPARE]
        differences = subprocess.check_output(
            judge, input=jobs, text=True, errors="replace"
        ).splitlines()
    print(
        *differences,
        f"{folder}: {len(sources)} files, {len(rejected)} rejected, {len(differences)} differ",
        sep="\n",
    )
    return bool(sources) and not differences and compiled.returncode == int(bool(rejected))


def main() -> int:
    pyasm, *folders = (Path(argument).resolve() for argument in sys.argv[1:])
    results = [
        compare(pyasm, folder) for folder in folders or [library_of("cpython27"), ROOT / "fixtures"]
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

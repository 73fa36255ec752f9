"""Checks that pyasm proves the modules of a library whole, and that CPython 2.7 agrees with each proof.

Usage: decompiler.py PYASM [FOLDER...]. Without folders it takes CPython's library with its tests, that
library under -OO, and the libraries of PyPy 2.7 and Python 2.6. The folders hold Python 2 source.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from peers import ROOT, library_of, peer

SCRIPTS = ROOT / "fixtures" / "decompiler"
UNPROVED = re.compile(r"^(.*?\.pyc): ", re.MULTILINE)
REQUIRED_SHARE = 0.99


def run_script(command: list[str | Path], script: str, pairs: list[tuple[Path, Path]]) -> list[str]:
    """Gives a Python 2 script a line for each pair, and returns the lines that it prints."""
    jobs = "".join(f"{first}\t{second}\n" for first, second in pairs)
    output = subprocess.check_output(
        [*command, "-B", SCRIPTS / script], input=jobs, text=True, errors="replace"
    )
    return output.splitlines()


def check(pyasm: Path, folder: Path, name: str, *options: str) -> bool:
    """Has a peer compile a folder. Prints what went wrong and a summary, and says whether all is well."""
    sources = [path.relative_to(folder) for path in sorted(folder.rglob("*.py")) if path.is_file()]
    with tempfile.TemporaryDirectory() as scratch:
        compiled, answers = Path(scratch, "compiled"), Path(scratch, "answers")
        pycs = {source: (compiled / source).with_suffix(".pyc") for source in sources}
        jobs = [(folder / source, pyc) for source, pyc in pycs.items()]
        run_script([peer(name), *options], "compile_all.py", jobs)
        pairs = [(pyc, answers / source) for source, pyc in pycs.items() if pyc.exists()]
        done = subprocess.run(
            [pyasm, "decompile", compiled, "-o", answers],
            capture_output=True,
            text=True,
            check=False,
        )
        unproved = set(UNPROVED.findall(done.stderr))
        proved = [(pyc, text) for pyc, text in pairs if text.exists() and str(pyc) not in unproved]
        # The instructions of another compiler are proved in translation, which CPython cannot judge.
        judged = proved if name == "cpython27" else []
        denied = run_script([peer("cpython27")], "judge.py", judged)
    print(done.stderr, end="")
    print(
        *denied,
        f"{' '.join([name, *options])}, {folder}: {len(proved)} of {len(pairs)} modules proved,"
        f" {len(judged) - len(denied)} confirmed by CPython, {len(denied)} denied",
        sep="\n",
    )
    has_right_status = done.returncode == int(len(proved) < len(pairs))
    return len(proved) >= REQUIRED_SHARE * len(pairs) > 0 and not denied and has_right_status


def main() -> int:
    pyasm, *folders = (Path(argument).resolve() for argument in sys.argv[1:])
    if folders:
        results = [check(pyasm, folder, "cpython27") for folder in folders]
    else:
        peers = [["cpython27"], ["cpython27", "-OO"], ["pypy27"], ["cpython26"]]
        results = [check(pyasm, library_of(words[0]), *words) for words in peers]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

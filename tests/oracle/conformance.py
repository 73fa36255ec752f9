"""Runs modules of CPython 2.7's regression suite on pyasm, and counts the tests that CPython passes and pyasm too.

Usage: conformance.py PYASM_BINARY [test_NAME ...]
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from peers import ROOT, library_of, peer

FIXTURES = ROOT / "fixtures" / "conformance"
LOWEST_SCORE = 0.95
SECONDS_PER_MODULE = 120


def verdicts(interpreter: list[str | Path], module: str) -> tuple[dict[str, str], bool]:
    """Each test's verdict, and whether the interpreter ended by itself."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [
            "timeout",
            str(SECONDS_PER_MODULE),
            *interpreter,
            FIXTURES / "run_module.py",
            module,
        ]
        done = subprocess.run(
            command, cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    rows = (line.split("\t") for line in done.stdout.decode(errors="replace").splitlines())
    return {
        row[1]: row[2] for row in rows if len(row) == 3 and row[0] == "verdict"
    }, done.returncode in (0, 1)


def score(binary: Path, module: str) -> tuple[int, list[str], bool]:
    """How many tests CPython passes, what pyasm makes of those that it misses, and whether it ended by itself."""
    library = library_of("cpython27")
    grants: list[str | Path] = [
        "--path",
        library,
        "--allow-read",
        library,
        "--allow-read",
        ".",
        "--allow-write",
        ".",
    ]
    expected, _ = verdicts([peer("cpython27"), "-B"], module)
    actual, has_ended = verdicts([binary, "run", *grants], module)
    counted = [test for test, verdict in expected.items() if verdict == "passed"]
    missed = [
        f"{test}: {actual.get(test, 'not run')}" for test in counted if actual.get(test) != "passed"
    ]
    return len(counted), missed, has_ended


def main() -> int:
    binary = Path(sys.argv[1]).resolve()
    modules = sys.argv[2:] or (FIXTURES / "modules.txt").read_text().split()
    with ThreadPoolExecutor(cpu_count()) as pool:
        scores = list(pool.map(lambda module: score(binary, module), modules))
    missed = [line for _, lines, _ in scores for line in lines]
    broken = [
        module
        for module, (count, _, has_ended) in zip(modules, scores, strict=True)
        if not (count and has_ended)
    ]
    total = sum(count for count, _, _ in scores)
    print(*missed, *(f"{module}: crashed, hung or has no tests" for module in broken), sep="\n")
    print(f"{total - len(missed)} of {total} tests pass")
    return int(bool(broken) or total - len(missed) < LOWEST_SCORE * total)


if __name__ == "__main__":
    sys.exit(main())

"""Runs modules of CPython 2.7's regression suite on pyasm, and fails on any unexpected verdict.

A test counts if CPython passes it. fixtures/conformance/expected_failures.txt lists those that
pyasm does not, and a listed test that passes is unexpected too. Options that this script does not
know, such as --no-cache or --jit-after 0, go on to `pyasm run`.
"""

import argparse
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path

from peers import ROOT, library_of, peer

FIXTURES = ROOT / "fixtures" / "conformance"
SECONDS_PER_MODULE = 400


@dataclass
class Score:
    passed: list[str]
    missed: dict[str, str]
    """What pyasm made of each test that it did not pass."""
    is_sound: bool
    """Whether the module has tests, and pyasm neither crashed nor hung on it."""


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


def score(pyasm: list[str | Path], module: str) -> Score:
    library = library_of("cpython27")
    grants: list[str | Path] = ["--path", library, "--allow-read", library]
    grants += ["--allow-read", ".", "--allow-write", "."]
    expected, _ = verdicts([peer("cpython27"), "-B"], module)
    actual, has_ended = verdicts(pyasm + grants, module)
    counted = {test: actual.get(test, "not run") for test in expected if expected[test] == "passed"}
    return Score(
        [test for test, verdict in counted.items() if verdict == "passed"],
        {test: verdict for test, verdict in counted.items() if verdict != "passed"},
        bool(counted) and has_ended,
    )


def listed(file: str) -> list[str]:
    lines = (FIXTURES / file).read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, usage="%(prog)s PYASM [RUN_OPTION ...] [test_NAME ...]"
    )
    parser.add_argument("pyasm", type=Path)
    parser.add_argument("words", nargs=argparse.REMAINDER, help="default: all of modules.txt")
    options = parser.parse_args()
    modules = [word for word in options.words if word.startswith("test_")]
    run_options = [word for word in options.words if word not in modules]
    pyasm = [options.pyasm.resolve(), "run", *run_options]
    modules = modules or listed("modules.txt")
    with ThreadPoolExecutor(cpu_count()) as pool:
        scores = list(pool.map(lambda module: score(pyasm, module), modules))

    lines = map(str.split, listed("expected_failures.txt"))
    expected_failures = {test for test, *only_with in lines if only_with in ([], run_options)}
    passed = [test for each in scores for test in each.passed]
    missed = {test: verdict for each in scores for test, verdict in each.missed.items()}
    surprises = [f"{test}: {why}" for test, why in missed.items() if test not in expected_failures]
    surprises += [f"{test}: passes, but is listed" for test in passed if test in expected_failures]
    surprises += [
        f"{module}: crashed, hung or has no tests"
        for module, each in zip(modules, scores, strict=True)
        if not each.is_sound
    ]
    print(*surprises, f"{len(passed)} of {len(passed) + len(missed)} tests pass", sep="\n")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())

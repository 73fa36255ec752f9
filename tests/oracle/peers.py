"""Finds the reference interpreters that pyasm is compared with."""

import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

OLDEST = [f"cpython{digits}" for digits in (10, 12, 13, 14, 15, 16, 20)]
CLASSIC = ["cpython26", "cpython27", "pypy27", "cpython34", "cpython35", "pypy35"]
WORDCODE = [f"cpython3{minor}" for minor in range(6, 16)] + ["pypy36", "pypy37", "pypy38", "pypy39"]
ALL = OLDEST + CLASSIC + WORDCODE


def _path_printed_by(*command: str | Path) -> Path:
    return Path(subprocess.check_output(command, text=True).strip())


@cache
def peer(name: str) -> Path:
    """The program of an interpreter named above, installed on first use."""
    return _path_printed_by(ROOT / ".ci" / "peer", name)


@cache
def library_of(name: str) -> Path:
    """The folder that holds a peer's standard library."""
    if name in OLDEST:
        return next((peer(name).parents[1] / "lib").glob("python*"))
    return _path_printed_by(peer(name), "-B", "-c", "import os; print(os.__file__)").parent


def version_of(name: str) -> str:
    """A peer's version as `--python` takes it."""
    digits = name.removeprefix("cpython").removeprefix("pypy")
    return f"{'pypy' if name.startswith('pypy') else ''}{digits[0]}.{digits[1:]}"

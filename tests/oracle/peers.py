"""Finds the reference interpreters that pyasm is compared with."""

import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def _path_printed_by(*command: str | Path) -> Path:
    return Path(subprocess.check_output(command, text=True).strip())


@cache
def peer(name: str) -> Path:
    """The program of cpython27, cpython34, cpython35 or pypy27, installed on first use."""
    return _path_printed_by(ROOT / ".ci" / "peer", name)


@cache
def library_of(name: str) -> Path:
    """The folder that holds a peer's standard library."""
    return _path_printed_by(peer(name), "-B", "-c", "import os; print(os.__file__)").parent

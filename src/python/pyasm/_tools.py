"""The tools. `python` and `opcode_map` are the command's options, the second as its file's text."""

from __future__ import annotations

import warnings
from typing import Literal, NamedTuple

from . import _native
from ._errors import SourceWarning


class Finding(NamedTuple):
    """A fault in bytecode, or something that is odd but sound."""

    function: str
    first_line: int
    offset: int
    is_fault: bool
    message: str


class Cleaned(NamedTuple):
    """A file without its obfuscation."""

    data: bytes
    summary: str
    left_alone: list[tuple[str, str]]
    """Each function that keeps its instructions though they may be obfuscated, and why."""


class Unproved(NamedTuple):
    """A code object for which the source has a comment and a `raise`."""

    function: str
    first_line: int
    reason: str


class Decompiled(NamedTuple):
    """Python 2.7 source. It compiles back to the same instructions, but for what is unproved."""

    source: str
    unproved: list[Unproved]


def assemble(
    text: str | bytes,
    name: str = "<text>",
    *,
    python: str | None = None,
    opcode_map: str | None = None,
) -> bytes:
    """Turn `.pyasm` text into a `.pyc` file. `name` stands for the text in messages."""
    return _after_warning(*_native.assemble(_encoded(text), name, (python, opcode_map)))


def compile(source: str | bytes, name: str = "<source>", *, optimize: bool = True) -> bytes:
    """Turn Python 2.7 source into a `.pyc` file. Give bytes if it declares its encoding."""
    is_text = isinstance(source, str)
    return _after_warning(*_native.compile(_encoded(source), name, is_text, optimize))


def disassemble(
    data: bytes,
    format: Literal["pyasm", "listing", "json", "dot", "uops"] = "pyasm",
    *,
    python: str | None = None,
    opcode_map: str | None = None,
) -> str:
    """Show a `.pyc` file, by default as text that assembles to the same bytes."""
    return _native.disassemble(data, format, (python, opcode_map))


def verify(
    data: bytes, *, python: str | None = None, opcode_map: str | None = None
) -> list[Finding]:
    """Check a `.pyc` file without running it."""
    return [Finding(*fields) for fields in _native.verify(data, (python, opcode_map))]


def clean(data: bytes, *, python: str | None = None, opcode_map: str | None = None) -> Cleaned:
    """Make an equivalent `.pyc` file without the obfuscation."""
    return Cleaned(*_native.clean(data, (python, opcode_map)))


def decompile(
    data: bytes, *, python: str | None = None, opcode_map: str | None = None
) -> Decompiled:
    """Turn a `.pyc` file of Python 2.3 to 2.7 into source."""
    source, unproved = _native.decompile(data, (python, opcode_map))
    return Decompiled(source, [Unproved(*fields) for fields in unproved])


def _encoded(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text


def _after_warning(data: bytes, report: str | None) -> bytes:
    if report is not None:
        warnings.warn(report, SourceWarning, stacklevel=3)
    return data

"""A file as objects that can be read, changed and saved."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from . import _native
from ._errors import FormatError
from ._native import Instruction


class Long(int):
    """A `long` of Python 2. A plain `int` becomes one only if it needs more than 64 bits."""


class RawArgument(int):
    """An argument as it is in the bytes, such as an index that lies outside its table."""


class Handler(NamedTuple):
    """From Python 3.11, where an instruction's exceptions go."""

    target: Instruction
    depth: int
    pushes_offset: bool


class Code:
    """A code object. Its `name`, `filename`, `constants` and `instructions` can be changed."""

    def __init__(self, stored: _native.StoredCode) -> None:
        self._stored = stored
        self.name = stored.name
        self.filename = stored.filename
        # Each list is made when it is first asked for.
        self._first_constants: list[Any] = []
        self._constants: list[Any] | None = None
        self._instructions: list[Instruction] | None = None

    @property
    def first_line(self) -> int:
        return self._stored.first_line

    @property
    def arg_count(self) -> int:
        return self._stored.arg_count

    @property
    def flags(self) -> int:
        return self._stored.flags

    @property
    def variables(self) -> tuple[str, ...]:
        """The parameters, and then the other local variables."""
        return self._stored.variables

    @property
    def names(self) -> tuple[str, ...]:
        """The globals, attributes and modules that it named when it was read."""
        return self._stored.names

    @property
    def bytecode(self) -> bytes:
        """Its instructions as they were read."""
        return self._stored.bytecode

    @property
    def constants(self) -> list[Any]:
        """The table of constants. Instructions pick from it by position."""
        if self._constants is None:
            self._first_constants = self._stored.constants()
            self._constants = list(self._first_constants)
        return self._constants

    @constants.setter
    def constants(self, constants: Sequence[Any]) -> None:
        self.constants[:] = constants

    @property
    def instructions(self) -> list[Instruction]:
        """The instructions in order, without the junk between them."""
        if self._instructions is None:
            self._instructions = self._stored.instructions(self.constants)
        return self._instructions

    @instructions.setter
    def instructions(self, instructions: Sequence[Instruction]) -> None:
        self.instructions[:] = instructions

    def walk(self) -> Iterator[Code]:
        """This code object and all among its constants, each parent ahead of its children."""
        pending: list[Any] = [self]
        while pending:
            value = pending.pop()
            if isinstance(value, Code):
                yield value
                pending += reversed(value.constants)
            elif isinstance(value, (tuple, list, set, frozenset)):
                pending += reversed(tuple(value))
            elif isinstance(value, dict):
                pending += reversed(value.items())

    def __repr__(self) -> str:
        return f"<code {self.name!r}, line {self.first_line}>"

    def _build(self, depth: int) -> _native.StoredCode:
        """The code with its changes. The native half calls this for each one that it meets."""
        names, constants = (self.name, self.filename), self.constants
        return self._stored.replace(
            names, constants, self._first_constants, self._instructions, depth
        )


class Pyc:
    """A `.pyc` file of any version. Unless something is changed, it gives back the same bytes."""

    def __init__(
        self, data: bytes, *, python: str | None = None, opcode_map: str | None = None
    ) -> None:
        self._stored = _native.StoredFile(data, (python, opcode_map))
        self.code = Code(self._stored.code)
        """The module's code."""

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        python: str | None = None,
        opcode_map: str | None = None,
    ) -> Pyc:
        """Read a file."""
        with open(path, "rb") as file:
            data = file.read()
        try:
            return cls(data, python=python, opcode_map=opcode_map)
        except FormatError as error:
            raise FormatError(f"{os.fspath(path)!r}: {error}", error.offset) from None

    @property
    def version(self) -> str:
        """Such as `"2.7"` or `"pypy3.9"`."""
        return self._stored.version

    def walk(self) -> Iterator[Code]:
        """Every code object, each parent ahead of its children."""
        return self.code.walk()

    def to_bytes(self) -> bytes:
        """The file with all changes. Changed instructions are laid out anew, and verified."""
        return self._stored.write(self.code)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file whole, or leave what is there as it was."""
        data = self.to_bytes()
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe must be written to, not replaced.
            with open(path, "wb") as stream:
                stream.write(data)
            return
        path = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(path), f".pyasm-{os.urandom(8).hex()}")
        try:
            with open(draft, "xb") as file:
                with suppress(FileNotFoundError):
                    _copy_access(path, draft)
                file.write(data)
            os.replace(draft, path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(draft)


def _copy_access(path: str, draft: str) -> None:
    """Give a draft the owner and the mode of the file that it is to replace, unless that is read-only."""
    old = os.stat(path)
    # Renaming needs no right to the file itself, so that right is asked for here.
    has_writer = old.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    if not has_writer or not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", path)
    mode = old.st_mode
    if sys.platform != "win32":
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except PermissionError:
            # These rights must not pass to another user or group.
            mode &= ~(stat.S_ISUID | stat.S_ISGID | stat.S_IRWXG)
    os.chmod(draft, mode)

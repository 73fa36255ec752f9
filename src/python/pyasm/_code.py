"""A file as objects that can be read, changed and saved."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._errors import EditError, FormatError

if TYPE_CHECKING:
    from ._native import _Row

# The kinds of operand in a row: see `instructions.rs`.
_VALUE, _TARGET, _RAW, _CONSTANT, _VARIABLE, _CELL = range(6)
# The table of a jump that leads to no instruction.
_NOWHERE = (None,)


class Long(int):
    """A `long` of Python 2. A plain `int` becomes one only if it needs more than 64 bits."""


class RawArgument(int):
    """An argument as it is in the bytes, such as an index that lies outside its table."""


class Handler(NamedTuple):
    """From Python 3.11, where an instruction's exceptions go."""

    target: Instruction
    depth: int
    pushes_offset: bool


class Instruction:
    """An instruction with its prefixes and caches.

    A new one has no offset, and takes its line and its handler from the one before it.
    """

    __slots__ = ("_argument", "_table", "flags", "handler", "line", "name", "offset")

    def __init__(self, name: str, value: object = None) -> None:
        self.name = name
        self.offset: int | None = None
        """Where it was in the code as that was read."""
        self.line: int | None = None
        self.flags = 0
        """From Python 3.11, the bits that some instructions keep below the index of a name."""
        self.handler: Handler | None = None
        # With a table, the argument is an index into it. Without one it is the value.
        self._table: Sequence[Any] | None = None
        self._argument: Any = value

    @property
    def value(self) -> Any:
        """The constant, the name, the variable's name, the number, or the instruction jumped to."""
        return self._argument if self._table is None else self._table[self._argument]

    @value.setter
    def value(self, value: object) -> None:
        self._table, self._argument = None, value

    def __repr__(self) -> str:
        value = self.value
        if isinstance(value, Instruction):
            return f"<{self.name} to {value.offset}>"
        return f"<{self.name}>" if self._argument is None else f"<{self.name} {value!r}>"


class Code:
    """A code object. Its `name`, `filename`, `constants` and `instructions` can be changed."""

    def __init__(self, stored: _native.StoredCode) -> None:
        self._stored = stored
        self.name = stored.name
        self.filename = stored.filename
        # Each list is made when it is first asked for. What it was made from tells what changed.
        self._first_constants: list[Any] = []
        self._constants: list[Any] | None = None
        self._first_rows: list[_Row] = []
        self._instructions: list[Instruction] | None = None
        self._tables: dict[int, Sequence[Any]] = {}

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
            self._instructions = self._read_instructions()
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

    def _read_instructions(self) -> list[Instruction]:
        stored = self._stored
        tables = self._tables = {
            _CONSTANT: self.constants,
            _VARIABLE: stored.variables,
            _CELL: stored.cells,
        }
        rows = self._first_rows = stored.instructions()
        instructions = [Instruction(row[0], row[2]) for row in rows]
        for this, (_, kind, argument, offset, line, flags, handler) in zip(instructions, rows):
            this.offset, this.line, this.flags = offset, line, flags
            if kind >= _CONSTANT:
                this._table = tables[kind]
            elif kind == _TARGET and argument < len(rows):
                this._argument = instructions[argument]
            elif kind == _TARGET:
                this._table, this._argument = _NOWHERE, 0
            elif kind == _RAW:
                this._argument = RawArgument(argument)
            if handler is not None and handler[0] < len(rows):
                this.handler = Handler(instructions[handler[0]], handler[1], handler[2])
        return instructions

    def _rows(self) -> list[_Row]:
        instructions = self.instructions
        indexes = {instruction: index for index, instruction in enumerate(instructions)}

        def index_of(target: Instruction, source: Instruction) -> int:
            if target not in indexes:
                message = f"{self!r}: {source!r} leads to {target!r}, which is not in the list"
                raise EditError(message, self.name, source.offset)
            return indexes[target]

        rows: list[_Row] = []
        for this in instructions:
            if this._table is _NOWHERE:
                kind, operand = _TARGET, len(instructions)
            elif isinstance(this._argument, Instruction):
                kind, operand = _TARGET, index_of(this._argument, this)
            else:
                kind, operand = self._operand(this)
            if this.handler is not None:
                target, depth, pushes_offset = this.handler
                handler: tuple[int, int, bool] | None = index_of(target, this), depth, pushes_offset
            else:
                handler = rows[-1][-1] if rows and this.offset is None else None
            rows.append((this.name, kind, operand, this.offset, this.line, this.flags, handler))
        return rows

    def _operand(self, instruction: Instruction) -> tuple[int, Any]:
        for kind, table in self._tables.items():
            if instruction._table is table:
                return kind, instruction._argument
        value = instruction.value
        return _RAW if isinstance(value, RawArgument) else _VALUE, value

    def _build(self, depth: int) -> _native.StoredCode:
        """The code with its changes. The native half calls this for each one that it meets."""
        rows = None if self._instructions is None else self._rows()
        changed_rows = None if rows == self._first_rows else rows
        names = self.name, self.filename
        constants = self.constants
        return self._stored.replace(names, constants, self._first_constants, changed_rows, depth)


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
        data, path = self.to_bytes(), os.path.realpath(path)
        draft = os.path.join(os.path.dirname(path), f".pyasm-{os.urandom(8).hex()}")
        try:
            with open(draft, "xb") as file:
                with suppress(FileNotFoundError):
                    os.chmod(draft, os.stat(path).st_mode)
                file.write(data)
            os.replace(draft, path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(draft)

"""The exceptions. Each keeps all its fields in `args`, so that it can be pickled."""

from __future__ import annotations

from typing import NamedTuple


class Place(NamedTuple):
    """An instruction of a running program."""

    file: str
    function: str
    line: int | None
    offset: int


class Result(NamedTuple):
    """What a program did."""

    status: int
    """The exit status, as `pyasm run` would give it."""
    stdout: bytes
    stderr: bytes
    instructions: int
    refused: list[str]
    """What it asked of the sandbox in vain."""


class Error(Exception):
    """The base of this module's exceptions."""

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class SourceWarning(UserWarning):
    """A text assembles or compiles, but likely holds a mistake."""


class SourceError(Error):
    """A text does not assemble or compile. The place is that of its first error, counted from 1."""

    def __init__(self, message: str, file: str, line: int, column: int) -> None:
        super().__init__(message, file, line, column)
        self.file, self.line, self.column = file, line, column


class FormatError(Error):
    """The bytes are no compiled Python, or are of a version that does not suit the job."""

    def __init__(self, message: str, offset: int | None) -> None:
        super().__init__(message, offset)
        self.offset = offset


class EditError(Error):
    """Changed code cannot be encoded, or has gained a fault."""

    def __init__(self, message: str, function: str, offset: int | None) -> None:
        super().__init__(message, function, offset)
        self.function, self.offset = function, offset


class RunError(Error):
    """The base of the ways in which a run or a call fails."""

    place: Place | None = None
    result: Result
    """What the program did up to there."""

    def __str__(self) -> str:
        text = self._summary()
        if self.place is not None:
            file, function, line, offset = self.place
            in_file = file if line is None else f"{file}:{line}"
            text += f" (in {function}, {in_file}, offset {offset})"
        # The program chose these names and messages, and a traceback takes them to a terminal.
        return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)

    def _summary(self) -> str:
        return super().__str__()


class ProgramError(RunError):
    """The program raised an exception, and did not catch it."""

    def __init__(self, type: str, message: str, place: Place | None) -> None:
        super().__init__(type, message, place)
        self.type, self.message, self.place = type, message, place and Place(*place)

    def _summary(self) -> str:
        return f"{self.type}: {self.message}"


class LimitError(RunError):
    """The program was ended. `limit` is the option's name, `"deadlock"` or `"cancelled"`."""

    def __init__(self, message: str, limit: str, place: Place | None) -> None:
        super().__init__(message, limit, place)
        self.limit, self.place = limit, place and Place(*place)


class ExitError(RunError):
    """A program that was loaded to be called has exited."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, status)
        self.status = status

"""Running a program in the sandbox."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._errors import ExitError, LimitError, Result, RunError

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

_EXCEPTION_STATUS = 1
_LIMIT_STATUS = 3


class Options(TypedDict, total=False):
    """The keywords of `run` and `load`. Nothing is granted by default."""

    name: str
    """`sys.argv[0]`."""
    args: Sequence[str]
    stdin: bytes
    python: str | None
    opcode_map: str | None
    path: Sequence[str | PathLike[str]]
    """Folders and containers to import from."""
    stubs: Sequence[str]
    """Missing modules that get a stand-in."""
    allow_read: Sequence[str | PathLike[str]]
    allow_write: Sequence[str | PathLike[str]]
    allow_env: bool
    fuel: int | None
    """About so many instructions."""
    timeout: float | None
    """In seconds."""
    max_memory: int
    """In bytes."""
    max_output: int | None
    """In bytes, to streams and files together."""


def run(data: bytes, **options: Unpack[Options]) -> Result:
    """Run a `.pyc` file of Python 2.3 to 2.7. An uncaught exception or a limit is a `RunError`."""
    launch = _native.Launch(data, **options)
    with _adding_result(launch):
        return _result(launch, launch.execute())


def load(data: bytes, **options: Unpack[Options]) -> Program:
    """Import a `.pyc` file as a module, so that its functions can be called."""
    return Program(_native.Launch(data, **options))


class Program:
    """A loaded module. The limits on fuel and time apply to each call afresh."""

    def __init__(self, launch: _native.Launch) -> None:
        self._launch = launch
        with _adding_result(launch):
            self._loaded = launch.load()

    def call(self, function: str, *arguments: object) -> Any:
        """Call a global, such as `check` or `codec.decode`, with plain values."""
        with _adding_result(self._launch):
            return self._loaded.call(function, arguments)

    def evaluate(self, expression: str) -> Any:
        """Give the value of an expression in the module's globals."""
        with _adding_result(self._launch):
            return self._loaded.evaluate(expression)

    @property
    def stdout(self) -> bytes:
        """All that it has printed so far."""
        return self._launch.stdout

    @property
    def stderr(self) -> bytes:
        return self._launch.stderr

    def close(self) -> None:
        """Run its exit functions and finalizers, and free it."""
        self._loaded.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _result(launch: _native.Launch, status: int) -> Result:
    return Result(status, launch.stdout, launch.stderr, launch.instructions, launch.refused)


@contextmanager
def _adding_result(launch: _native.Launch) -> Iterator[None]:
    try:
        yield
    except RunError as error:
        status = _LIMIT_STATUS if isinstance(error, LimitError) else _EXCEPTION_STATUS
        error.result = _result(launch, error.status if isinstance(error, ExitError) else status)
        raise

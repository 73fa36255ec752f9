from collections.abc import Sequence
from typing import Any, final

from typing_extensions import TypeAlias, Unpack

from ._code import Code
from ._running import Options

_Target: TypeAlias = tuple[str | None, str | None]
_Row: TypeAlias = tuple[str, int, Any, int | None, int | None, int, tuple[int, int, bool] | None]

VERSION: str

def assemble(text: bytes, name: str, target: _Target) -> tuple[bytes, str | None]: ...
def compile(
    source: bytes, name: str, is_text: bool, optimize: bool
) -> tuple[bytes, str | None]: ...
def disassemble(data: bytes, format: str, target: _Target) -> str: ...
def verify(data: bytes, target: _Target) -> list[tuple[str, int, int, bool, str]]: ...
def clean(data: bytes, target: _Target) -> tuple[bytes, str, list[tuple[str, str]]]: ...
def decompile(data: bytes, target: _Target) -> tuple[str, list[tuple[str, int, str]]]: ...
def main(arguments: Sequence[str]) -> int: ...

@final
class StoredFile:
    version: str
    code: StoredCode
    def __new__(cls, data: bytes, target: _Target) -> StoredFile: ...
    def write(self, code: Code) -> bytes: ...

@final
class StoredCode:
    name: str
    filename: str
    first_line: int
    arg_count: int
    flags: int
    bytecode: bytes
    names: tuple[str, ...]
    variables: tuple[str, ...]
    cells: tuple[str, ...]
    def constants(self) -> list[Any]: ...
    def instructions(self) -> list[_Row]: ...
    def replace(
        self,
        names: tuple[str, str],
        constants: list[Any],
        first_read: list[Any],
        rows: list[_Row] | None,
        depth: int,
    ) -> StoredCode: ...

@final
class Launch:
    stdout: bytes
    stderr: bytes
    instructions: int
    refused: list[str]
    def __new__(cls, data: bytes, **options: Unpack[Options]) -> Launch: ...
    def execute(self) -> int: ...
    def load(self) -> Loaded: ...

@final
class Loaded:
    def call(self, name: str, values: Sequence[object]) -> Any: ...
    def evaluate(self, expression: str) -> Any: ...
    def close(self) -> None: ...

from collections.abc import Sequence
from typing import Any, final

from typing_extensions import TypeAlias, Unpack

from ._code import Code, Handler
from ._running import Options

_Target: TypeAlias = tuple[str | None, str | None]

VERSION: str

class PanicException(BaseException): ...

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
class Instruction:
    name: str
    value: Any
    line: int | None
    flags: int
    handler: Handler | None
    @property
    def offset(self) -> int | None: ...
    def __new__(cls, name: str, value: object = None) -> Instruction: ...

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
    def constants(self) -> list[Any]: ...
    def instructions(self, constants: list[Any]) -> list[Instruction]: ...
    def replace(
        self,
        names: tuple[str, str],
        constants: list[Any],
        first_read: list[Any],
        instructions: list[Instruction] | None,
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

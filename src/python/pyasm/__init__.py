"""Assemble, disassemble, patch and run Python bytecode.

>>> import pyasm
>>> pyasm.run(pyasm.compile("print 7 + 5")).stdout
b'12\\n'
"""

from ._code import Code, Handler, Long, Pyc, RawArgument
from ._errors import (
    EditError,
    Error,
    ExitError,
    FormatError,
    LimitError,
    Place,
    ProgramError,
    Result,
    RunError,
    SourceError,
    SourceWarning,
)
from ._native import VERSION, Instruction, PanicException
from ._running import Options, Program, load, run
from ._tools import (
    Cleaned,
    Decompiled,
    Finding,
    Unproved,
    assemble,
    clean,
    compile,
    decompile,
    disassemble,
    verify,
)

__version__ = VERSION
__all__ = [
    "Cleaned",
    "Code",
    "Decompiled",
    "EditError",
    "Error",
    "ExitError",
    "Finding",
    "FormatError",
    "Handler",
    "Instruction",
    "LimitError",
    "Long",
    "Options",
    "PanicException",
    "Place",
    "Program",
    "ProgramError",
    "Pyc",
    "RawArgument",
    "Result",
    "RunError",
    "SourceError",
    "SourceWarning",
    "Unproved",
    "assemble",
    "clean",
    "compile",
    "decompile",
    "disassemble",
    "load",
    "run",
    "verify",
]

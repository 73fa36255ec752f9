"""Checks `ast` on CPython 2.7's library: each tree must be CPython's, positions included, and must
compile to the code that its source does.

Usage: syntax_trees.py PYASM [FILE...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from peers import library_of, peer

DIGEST_TREES = r"""
import ast, sys, zlib
for path in sys.argv[1:]:
    source = open(path, 'rU').read()
    try:
        tree = ast.parse(source)
        is_same = compile(tree, path, 'exec') == compile(source, path, 'exec')
        print path, zlib.crc32(ast.dump(tree, include_attributes=True)), is_same
    except SyntaxError as problem:
        print path, problem.msg
"""


def main() -> int:
    library = library_of("cpython27")
    sources = [Path(argument).resolve() for argument in sys.argv[2:]]
    sources = sources or [*sorted(library.glob("*.py")), library / "test" / "test_grammar.py"]
    grants = [f"--allow-read={folder}" for folder in {source.parent for source in sources}]
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "digest_trees.py")
        program.write_text(DIGEST_TREES)
        expected, found = (
            subprocess.check_output([*command, program, *sources], text=True).splitlines()
            for command in ([str(peer("cpython27")), "-B"], [sys.argv[1], "run", *grants])
        )
    pairs = zip(found, expected, strict=True)
    wrong = [f"{ours} should be {theirs}" for ours, theirs in pairs if ours != theirs]
    print(*wrong, f"{len(sources)} files, {len(wrong)} differ", sep="\n")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())

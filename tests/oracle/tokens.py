"""Checks that `pyasm tokens` prints what CPython 2.7's `tokenize` does.

Usage: tokens.py PYASM [FOLDER...]. Without folders it takes CPython's library.
"""

import subprocess
import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from peers import library_of, peer

# Each listing ends with a null byte. It is empty if `tokenize` finds a fault.
LIST_TOKENS = r"""
import sys, tokenize
for path in sys.stdin.read().splitlines():
    text = open(path, 'rb').read()
    lines = text[3 if text.startswith('\xef\xbb\xbf') else 0:].splitlines(True)
    try:
        tokens = list(tokenize.generate_tokens(iter(lines).next))
    except (tokenize.TokenError, IndentationError):
        tokens = []
    if all(token[0] != tokenize.ERRORTOKEN for token in tokens):
        for kind, text, start, end, _ in tokens:
            print '%d,%d-%d,%d:\t%s\t%r' % (start + end + (tokenize.tok_name[kind], text))
    sys.stdout.write('\0')
"""


def differences(pyasm: str, sources: list[Path]) -> Iterator[str]:
    paths = "\n".join(map(str, sources))
    listings = subprocess.check_output(
        [peer("cpython27"), "-B", "-c", LIST_TOKENS], input=paths, text=True
    )
    for source, expected in zip(sources, listings.split("\0")[:-1], strict=True):
        ours = subprocess.run(
            [pyasm, "tokens", source], capture_output=True, text=True, check=False
        )
        if expected and ours.stdout != expected:
            pairs = zip_longest(ours.stdout.splitlines(), expected.splitlines())
            found, wanted = next(pair for pair in pairs if pair[0] != pair[1])
            yield f"{source}: {found or ours.stderr} should be {wanted}"


def main() -> int:
    folders = [Path(argument) for argument in sys.argv[2:]] or [library_of("cpython27")]
    sources = sorted(path for folder in folders for path in folder.rglob("*.py") if path.is_file())
    found = list(differences(sys.argv[1], sources))
    print(*found, f"{len(sources)} files, {len(found)} differ", sep="\n")
    return 0 if sources and not found else 1


if __name__ == "__main__":
    sys.exit(main())

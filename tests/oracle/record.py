"""Records what CPython 2.7 does with the programs in fixtures.

NAME.out is standard output. NAME.err, for a program that fails or writes to standard error, is
that text and then the exit status. All but the tests of modules are also compiled to NAME.pyc.
A program reads NAME.in, if there is one.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from peers import ROOT, peer

LANGUAGE = ROOT / "fixtures" / "language"
EXAMPLES = ROOT / "fixtures" / "examples"
MODULES = ROOT / "fixtures" / "modules"

# The time stamp is left at zero, so that the same source gives the same file.
COMPILE = """
import imp, marshal, sys
code = compile(open(sys.argv[1], 'rU').read(), sys.argv[1], 'exec')
sys.stdout.write(imp.get_magic() + '\\0' * 4 + marshal.dumps(code))
"""


def cpython(source: Path, *options: str) -> subprocess.CompletedProcess[bytes]:
    typed = source.with_suffix(".in")
    return subprocess.run(
        [peer("cpython27"), "-B", "-S", *options, source.name],
        cwd=source.parent,
        env={},
        input=typed.read_bytes() if typed.exists() else b"",
        capture_output=True,
        timeout=60,
        check=False,
    )


def recordings(source: Path) -> dict[Path, bytes | None]:
    """What each file beside `source` should hold; None for a file that should not exist."""
    run = cpython(source)
    ending = run.stderr + b"exit status %d\n" % run.returncode
    return {
        source.with_suffix(".out"): run.stdout,
        source.with_suffix(".err"): ending if run.stderr or run.returncode else None,
        source.with_suffix(".pyc"): (
            None if source.parent == MODULES else cpython(source, "-c", COMPILE).stdout
        ),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    parser.add_argument("folders", nargs="*", type=Path, default=[LANGUAGE, MODULES, EXAMPLES])
    options = parser.parse_args()
    check = options.check
    sources = sorted(path for each in options.folders for path in each.resolve().glob("[!_]*.py"))
    if not sources:
        parser.error("those folders hold no programs")
    stale = {
        path: content
        for source in sources
        for path, content in recordings(source).items()
        if content != (path.read_bytes() if path.exists() else None)
    }
    for path, content in stale.items():
        print("differs from CPython:" if check else "recorded", path.relative_to(ROOT))
        if check:
            continue
        if content is None:
            path.unlink()
        else:
            path.write_bytes(content)
    print(f"{len(sources)} programs, {len(stale)} files were out of date")
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())

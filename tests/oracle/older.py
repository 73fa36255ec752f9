"""Compiles programs with the real CPython 2.6, and checks that the VM prints what that prints.

The programs are the benchmarks and fixtures/older/python26.py, whose recordings --record renews.
A benchmark that fails on 2.6 for want of a library function has to print what it does on 2.7.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from peers import ROOT, peer
from record import COMPILE

RECORDED = ROOT / "fixtures" / "older" / "python26.py"
# These have syntax that is new in 2.7.
TOO_NEW = {"generator_pipeline", "graph_search"}


def output(*command: str | Path, folder: Path) -> bytes:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pyasm", type=Path, help="the binary to check")
    parser.add_argument("names", nargs="*", help="only the programs with these stems")
    parser.add_argument("--record", action="store_true", help="write the .pyc and .out first")
    parser.add_argument("--no-cache", action="store_true", help="run on the plain CPU")
    options = parser.parse_args()
    python = peer("cpython26")
    run = [options.pyasm.resolve(), "run", *["--no-cache"] * options.no_cache]
    benchmarks = sorted((ROOT / "fixtures" / "bench").glob("*.py"))
    sources = [RECORDED, *(source for source in benchmarks if source.stem not in TOO_NEW)]
    sources = [source for source in sources if source.stem in options.names or not options.names]
    if not sources:
        parser.error("no program has such a name")
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        for source in sources:
            pyc = Path(scratch) / f"{source.stem}.pyc"
            pyc.write_bytes(output(python, "-c", COMPILE, source.name, folder=source.parent))
            real = subprocess.run([python, "-B", pyc], capture_output=True, check=False)
            expected = real.stdout
            if real.returncode:
                print(f"{source.name} fails on 2.6:", real.stderr.decode().splitlines()[-1])
                expected = source.with_suffix(".out").read_bytes()
            if options.record and source == RECORDED:
                source.with_suffix(".pyc").write_bytes(pyc.read_bytes())
                source.with_suffix(".out").write_bytes(expected)
            ran = subprocess.run([*run, pyc], stdout=subprocess.PIPE, check=False)
            if (ran.returncode, ran.stdout) != (0, expected):
                print("differs:", source.name)
                failures += 1
    print(f"{len(sources) - failures} of {len(sources)} programs print what they should")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

"""Installs a wheel, or the source folder, in a new environment outside the checkout, and tests it."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support import examples

TESTS = Path(__file__).resolve().parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path, help="a wheel, an sdist or the source folder")
    parser.add_argument("--python", default=sys.executable, help="the interpreter to test with")
    parser.add_argument("--mypy", help="also check the manual's examples and the tests with this")
    options = parser.parse_args()
    package = options.package.resolve()

    with tempfile.TemporaryDirectory() as scratch:

        def call(*command: str | Path) -> None:
            subprocess.run(command, cwd=scratch, check=True)

        python = Path(scratch, "env", "Scripts" if os.name == "nt" else "bin", "python")
        call(options.python, "-m", "venv", "env")
        call(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", package)
        call(python, "-B", "-m", "unittest", "discover", "--start-directory", TESTS)
        if options.mypy:
            Path(scratch, "examples.py").write_text(examples(), encoding="utf-8")
            call(options.mypy, "--strict", "--python-executable", python, "examples.py", TESTS)


if __name__ == "__main__":
    main()

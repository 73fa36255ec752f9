"""Cleans CPython 2.7's library and regression suite, which were never obfuscated, and has CPython
run the conformance modules on the result.

Usage: clean_conformance.py PYASM
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from conformance import listed, verdicts
from peers import library_of, peer


def main() -> int:
    [pyasm] = sys.argv[1:]
    python, library = peer("cpython27"), library_of("cpython27")
    modules = listed("modules.txt")
    with tempfile.TemporaryDirectory() as folder:
        home, compiled = Path(folder) / "home", Path(folder) / "compiled"
        copy = home / "lib" / library.name
        shutil.copytree(library, copy, ignore=shutil.ignore_patterns("*.py[co]", "site-packages"))
        sources = [*copy.glob("*.py"), *(copy / "test" / f"{module}.py" for module in modules)]
        subprocess.run([python, "-B", "-m", "py_compile", *sources], check=True)
        for file in list(copy.rglob("*.pyc")):
            (compiled / file.relative_to(copy)).parent.mkdir(parents=True, exist_ok=True)
            file.rename(compiled / file.relative_to(copy))
        # A cleaned file keeps its header, and so CPython takes it in place of its source.
        subprocess.run([pyasm, "clean", compiled, "-o", copy], check=True)

        passed, failed = 0, 0
        for module in modules:
            found, _ = verdicts(["env", f"PYTHONHOME={home}", python, "-B"], module)
            expected, _ = verdicts([python, "-B"], module)
            for test in (test for test, verdict in expected.items() if verdict == "passed"):
                if found.get(test) == "passed":
                    passed += 1
                else:
                    failed += 1
                    print(f"{module} {test}: {found.get(test)}")
    print(f"{passed} of {passed + failed} tests pass after clean")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())

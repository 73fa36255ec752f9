"""The standard library of each interpreter as .pyc files, for the checks that go through them."""

import argparse
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from peers import ALL, OLDEST, library_of, peer

# Runs on every peer from 2.6. Some files of the test packages are meant not to compile.
COMPILE_EACH = """
import py_compile, sys
for line in sys.stdin.read().splitlines():
    try:
        py_compile.compile(*line.split('\\t'), doraise=True)
    except py_compile.PyCompileError:
        pass
"""

# 1.0 writes a .pyc only on import, and can leave out the rest of what that does.
COMPILE_EACH_IN_1_0 = """
import marshal, string, sys
for line in sys.stdin.readlines():
\t[source, target] = string.split(line)
\ttry: code = compile(open(source, 'r').read() + '\\n', source, 'exec')
\texcept SyntaxError: continue
\tout = open(target, 'w')
\tout.write('\\002\\231\\231\\0\\0\\0\\0\\0')
\tmarshal.dump(code, out)
\tout.close()
"""


def check_each_peer(check: Callable[[Path, str, int], bool], description: str | None) -> int:
    """Calls `check` with the binary, each peer and `--every`, and gives the exit status."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("pyasm", type=Path)
    parser.add_argument("peers", nargs="*")
    parser.add_argument("--every", type=int, default=1, metavar="N")
    arguments = parser.parse_intermixed_args()
    pyasm = arguments.pyasm.resolve()
    results = [check(pyasm, name, arguments.every) for name in arguments.peers or ALL]
    return 0 if all(results) else 1


def installed_pyc(source: Path, name: str) -> Path | None:
    """The file that was compiled from a source when its interpreter was installed."""
    digits = name.removeprefix("cpython").removeprefix("pypy")
    tags = [f"cpython-{digits}", f"pypy{digits}"]
    cached = [source.parent / "__pycache__" / f"{source.stem}.{tag}.pyc" for tag in tags]
    return next((path for path in [source.with_suffix(".pyc"), *cached] if path.exists()), None)


def compiled_library(name: str, folder: Path, every: int) -> list[Path]:
    """Fills a new folder with every so many modules of a peer's library."""
    library = library_of(name)
    sources = sorted(path for path in library.rglob("*.py") if "site-packages" not in path.parts)
    folder.mkdir()
    jobs = []
    for source in sources[::every]:
        target = folder / (".".join(source.relative_to(library).parts) + "c")
        if installed := installed_pyc(source, name):
            shutil.copy(installed, target)
        else:
            jobs.append(f"{source}\t{target}\n")
    if name == "cpython10":
        options = ["-c", COMPILE_EACH_IN_1_0]
    else:
        options = ["-B", "-Wignore", "-c", COMPILE_EACH]
    if name == "cpython10" or name not in OLDEST:
        subprocess.run([peer(name), *options], input="".join(jobs), text=True, check=True)
    return sorted(folder.iterdir())

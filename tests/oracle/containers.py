"""Builds real containers, patches a string in each with pyasm, and runs the result.

Usage: containers.py PYASM
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from peers import ROOT, peer

VAULT = ROOT / "fixtures" / "containers" / "vault"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "pyasm-peers"
# Release 3.6 is the last that runs on Python 2.7.
PYINSTALLER = {"cpython27": ["wheel", "pyinstaller==3.6"], "cpython313": ["pyinstaller==6.22.3"]}
OLD, NEW = "Wrong code.", "That is not the code, but thank you for trying."


def run(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> str:
    return subprocess.check_output(command, text=True, env=env, cwd=cwd)


def with_pyinstaller(name: str) -> dict[str, str]:
    """The environment in which a peer has PyInstaller, which is installed on first use."""
    folder = CACHE / f"pyinstaller-{name}"
    libraries = peer(name).parents[1] / "lib"
    env = {**os.environ, "PYTHONPATH": str(folder), "LD_LIBRARY_PATH": str(libraries)}
    if not (folder / "PyInstaller").exists():
        for package in PYINSTALLER[name]:
            options = ["--quiet", "--no-build-isolation", "--target", str(folder)]
            run(peer(name), "-m", "pip", "install", *options, package, env=env)
    return env


def frozen_program(name: str, work: Path) -> Path:
    shutil.copy(VAULT / "lock.py", work)
    shutil.copy(VAULT / "__main__.py", work / "vault.py")
    options = ["--onefile", "--log-level", "ERROR", "vault.py"]
    run(peer(name), "-m", "PyInstaller", *options, env=with_pyinstaller(name), cwd=work)
    return work / "dist" / "vault"


def zipped_program(work: Path) -> Path:
    sources = shutil.copytree(VAULT, work / "sources")
    run(peer("cpython27"), "-m", "compileall", "-q", sources)
    with zipfile.ZipFile(work / "vault.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for module in sources.glob("*.pyc"):
            archive.write(module, module.name)
    return work / "vault.zip"


def patch(pyasm: str, container: Path) -> None:
    [found] = run(pyasm, "grep", "-F", OLD, container).splitlines()
    member = found.split(":")[0]
    text = container.with_name("patched.pyasm")
    text.write_text(run(pyasm, "dis", member).replace(OLD, NEW))
    run(pyasm, "asm", text, "-o", member)


def check(pyasm: str, title: str, container: Path, *launcher: Path) -> bool:
    before = run(*launcher, container, "1")
    patch(pyasm, container)
    passed = (before, run(*launcher, container, "1")) == (f"{OLD}\n", f"{NEW}\n")
    print(f"{title}: {'patched' if passed else 'NOT PATCHED'}")
    return passed


def main() -> int:
    [pyasm] = sys.argv[1:]
    with tempfile.TemporaryDirectory() as work:
        passed = check(pyasm, "zip on cpython27", zipped_program(Path(work)), peer("cpython27"))
    for name in PYINSTALLER:
        with tempfile.TemporaryDirectory() as work:
            passed &= check(pyasm, f"PyInstaller on {name}", frozen_program(name, Path(work)))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

"""Writes the small containers in fixtures/containers, each with its format's own tools.

Usage: container_fixtures.py OBFUSCATE

It needs zip, binutils and binutils-mingw-w64-x86-64. The programs have no bootloader and no
library, so they can be read and changed, but not run.
"""

import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from containers import VAULT, run, with_pyinstaller
from peers import peer

FIXTURES = VAULT.parent

PACKAGE_OF_PYINSTALLER_3 = """
from PyInstaller.archive.writers import CArchiveWriter, ZlibArchiveWriter
from PyInstaller.config import CONF
CONF["pathex"] = []
code = {"game.lock": compile(open("lock.py").read(), "lock.py", "exec")}
ZlibArchiveWriter("modules.pyz", [("game.lock", "lock.py", "PYMODULE")], code)
entries = [("early", "lock.pyc", 1, "m"), ("vault", "__main__.py", 1, "s")]
entries += [("PYZ-00.pyz", "modules.pyz", 0, "z"), ("base_library.zip", "plain.zip", 1, "x")]
CArchiveWriter("package", entries, "libpython2.7.so.1.0")
"""

PACKAGE_OF_PYINSTALLER_6 = """
from PyInstaller.archive.writers import CArchiveWriter, ZlibArchiveWriter
code = {"game.lock": compile(open("lock.py").read(), "lock.py", "exec")}
ZlibArchiveWriter("modules.pyz", [("game.lock", "lock.py", "PYMODULE")], code)
entries = [("vault", "__main__.py", True, "s"), ("PYZ.pyz", "modules.pyz", False, "z")]
CArchiveWriter("package", entries + [("u", "", False, "o")], "python313.dll")
"""

SCRIPTS_OF_PY2EXE = """
import marshal
scripts = [compile(open(name).read(), name, "exec") for name in ["lock.py", "__main__.py"]]
open("scripts", "wb").write(marshal.dumps(scripts))
"""


def windows_program(work: Path, resources: str) -> bytes:
    """A program of nothing but resources, with a checksum."""
    (work / "app.rc").write_text(resources)
    run("x86_64-w64-mingw32-windres", "--preprocessor=cat", "app.rc", "app.o", cwd=work)
    run("x86_64-w64-mingw32-ld", "-s", "--no-insert-timestamp", "-e", "0", "app.o", cwd=work)
    return (work / "a.exe").read_bytes()


def write_zips(work: Path, obfuscate: str) -> None:
    modules = ["__main__.pyc", "lock.pyc"]
    run("zip", "-q", "plain.zip", *modules, cwd=work)
    run("zip", "-q", "-fz", "zip64.zip", *modules, cwd=work)
    run("zip", "-q", "-P", "secret", "encrypted.zip", *modules, cwd=work)
    # Into a pipe, zip writes each member's sizes after its data.
    streamed = subprocess.check_output(["zip", "-q", "-", *modules], cwd=work)
    (work / "streamed.zip").write_bytes(streamed)
    hidden = shutil.copytree(work, work / "hidden")
    run(obfuscate, "3", *modules, cwd=hidden)
    run("zip", "-q", "../vault.zip", *modules, cwd=hidden)


def write_programs(work: Path) -> None:
    run(
        peer("cpython27"),
        "-c",
        PACKAGE_OF_PYINSTALLER_3,
        env=with_pyinstaller("cpython27"),
        cwd=work,
    )
    (work / "empty.s").write_text(".globl _start\n_start: nop\n")
    run("as", "empty.s", "-o", "empty.o", cwd=work)
    run("ld", "-s", "-n", "empty.o", "-o", "pyinstaller27.elf", cwd=work)
    run("objcopy", "--add-section", "pydata=package", "pyinstaller27.elf", cwd=work)

    env = with_pyinstaller("cpython313")
    run(peer("cpython313"), "-c", PACKAGE_OF_PYINSTALLER_6, env=env, cwd=work)
    bootloader = windows_program(work, '1 RCDATA { "bootloader" }')
    (work / "pyinstaller313.exe").write_bytes(bootloader + (work / "package").read_bytes())

    run(peer("cpython27"), "-c", SCRIPTS_OF_PY2EXE, cwd=work)
    scripts = (work / "scripts").read_bytes()
    header = struct.pack("<4I", 0x78563412, 0, 0, len(scripts))
    (work / "resource").write_bytes(header + b"library.zip\0" + scripts + b"\0")
    resources = '1 PYTHONSCRIPT "resource"\n1 RCDATA { "PYTHON27.DLL" }'
    (work / "py2exe27.exe").write_bytes(windows_program(work, resources))


def main() -> None:
    [obfuscate] = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        work = Path(shutil.copytree(VAULT, Path(folder) / "vault"))
        run(peer("cpython27"), "-m", "py_compile", "__main__.py", "lock.py", cwd=work)
        write_zips(work, obfuscate)
        write_programs(work)
        for pattern in ["*.zip", "py*.elf", "py*.exe"]:
            for file in work.glob(pattern):
                shutil.copyfile(file, FIXTURES / file.name)


if __name__ == "__main__":
    main()

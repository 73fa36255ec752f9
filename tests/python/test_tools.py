"""The tools, the command and the manual's examples, as an installed wheel has them."""

import doctest
import json
import pickle
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import unittest
from pathlib import Path
from typing import Any

import pyasm
from support import ROOT, examples


class Tools(unittest.TestCase):
    def test_a_text_assembles_to_its_bytes(self) -> None:
        data = pyasm.assemble((ROOT / "asm/add.pyasm").read_text(encoding="utf-8"))
        self.assertEqual(pyasm.Pyc(data).code.bytecode, bytes.fromhex("640000 640100 17 53"))
        self.assertIn("BINARY_ADD", str(json.loads(pyasm.disassemble(data, "json"))))
        self.assertIn("add $0, 5", pyasm.disassemble(data, "uops"))

    def test_a_version_and_an_opcode_map_apply(self) -> None:
        text = "LOAD_CONST None\nRETURN_VALUE"
        self.assertEqual(pyasm.Pyc(pyasm.assemble(text, python="3.8")).version, "3.8")
        data = pyasm.assemble(text, opcode_map="LOAD_CONST 101\nLOAD_NAME 100\nRETURN_VALUE 83")
        self.assertEqual(pyasm.Pyc(data).code.bytecode, b"e\0\0S")
        with self.assertRaisesRegex(ValueError, "python: "):
            pyasm.assemble(text, python="9")

    def test_an_error_in_a_text_has_its_place(self) -> None:
        for text in ("NOP\n  BINARY_AD", "\ufeffNOP\r\n  BINARY_AD\r\n", "NOP\r  BINARY_AD"):
            with self.assertRaisesRegex(pyasm.SourceError, "did you mean `BINARY_ADD`") as caught:
                pyasm.assemble(text, "a.pyasm")
            error = pickle.loads(pickle.dumps(caught.exception))
            self.assertEqual((error.file, error.line, error.column), ("a.pyasm", 2, 3))
        with self.assertRaises(pyasm.SourceError) as caught:
            pyasm.compile("x = 1\ny = (1 +* 2)\n")
        self.assertEqual((caught.exception.line, caught.exception.column), (2, 9))

    def test_source_keeps_its_characters(self) -> None:
        declared = "# coding: latin-1\nx = u'\xe9'".encode("latin-1")
        for data in (pyasm.compile("x = u'\xe9'"), pyasm.compile(declared)):
            self.assertEqual(pyasm.Pyc(data).code.constants[0], "\xe9")

    def test_a_warning_points_at_the_caller(self) -> None:
        with self.assertWarns(pyasm.SourceWarning) as caught:
            pyasm.compile("def f():\n    x = 1\n    global x\n")
        self.assertEqual(caught.filename, __file__)

    def test_damage_has_its_offset(self) -> None:
        data = pyasm.compile("pass")[:20]
        for tool in (pyasm.disassemble, pyasm.verify, pyasm.clean, pyasm.decompile, pyasm.run):
            with self.assertRaises(pyasm.FormatError) as caught:
                tool(data)
            self.assertIn(caught.exception.offset, range(8, 21))

    def test_verify_finds_a_fault(self) -> None:
        [finding] = pyasm.verify(pyasm.assemble(".unchecked\nNOP\nRETURN_VALUE"))
        self.assertEqual(
            (finding.function, finding.offset, finding.is_fault), ("<module>", 1, True)
        )

    def test_clean_drops_junk(self) -> None:
        text = "JUMP_FORWARD on\n.byte 255, 255\non:\nLOAD_CONST 'x'\nRETURN_VALUE"
        cleaned = pyasm.clean(pyasm.assemble(text))
        self.assertEqual(pyasm.Pyc(cleaned.data).code.bytecode, b"d\0\0S")


class Command(unittest.TestCase):
    def pyasm(self, *arguments: str) -> tuple[int, bytes]:
        command = shutil.which("pyasm", path=sysconfig.get_path("scripts"))
        assert command is not None
        ran = subprocess.run([command, *arguments], cwd=ROOT, capture_output=True, check=False)
        return ran.returncode, ran.stdout

    def test_it_runs_a_program(self) -> None:
        self.assertEqual(self.pyasm("run", "asm/add.pyasm"), (0, b"12\n"))

    def test_it_gives_each_status(self) -> None:
        self.assertEqual(self.pyasm("--version"), (0, f"pyasm {pyasm.__version__}\n".encode()))
        self.assertEqual(self.pyasm("dis", "missing.pyc")[0], 1)
        self.assertEqual(self.pyasm("dis")[0], 2)


class Manual(unittest.TestCase):
    def test_the_docstring_holds(self) -> None:
        self.assertEqual(tuple(doctest.testmod(pyasm)), (0, 2))

    def test_the_examples_hold_and_this_python_runs_what_they_patch(self) -> None:
        names: dict[str, Any] = {}
        exec(examples(), names)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for name in "ab":
                source = f"def f():\n    return 'old'\nprint('{name}', f())"
                (folder / f"{name}.py").write_text(source)
            subprocess.run([sys.executable, "-m", "compileall", "-qb", folder], check=True)
            names["patch"](folder, "old", "new")
            for name in "ab":
                printed = subprocess.check_output([sys.executable, folder / f"{name}.pyc"])
                self.assertEqual(printed.split(), [name.encode(), b"new"])

"""A file as objects. The Python that runs these tests is the oracle for its own bytecode."""

import dis
import gc
import importlib.util
import marshal
import os
import sys
import tempfile
import types
import unittest
import weakref
from pathlib import Path
from typing import Any

import pyasm
from pyasm import Instruction, Pyc
from support import ROOT

FILES = sorted([*ROOT.glob("fixtures/versions/**/*.pyc"), *ROOT.glob("fixtures/examples/*.pyc")])
SOURCE = """
def f(items, scale):
    total = 0
    for item in items:
        try:
            total += scale // item
        except ZeroDivisionError:
            total += 1000
    return total, (lambda: scale)(), len(items)
"""


def host_pyc(source: str) -> Pyc:
    code = compile(source, "host.py", "exec")
    return Pyc(importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))


def host_function(pyc: Pyc) -> Any:
    names: dict[str, Any] = {}
    exec(marshal.loads(pyc.to_bytes()[16:]), names)
    return names["f"]


def function_of(pyc: Pyc) -> pyasm.Code:
    return next(code for code in pyc.walk() if code.name == "f")


class Reading(unittest.TestCase):
    def test_a_file_that_is_only_read_keeps_its_bytes(self) -> None:
        self.assertGreater(len(FILES), 10)
        for path in FILES:
            pyc = Pyc.load(path)
            for code in pyc.walk():
                self.assertTrue(all(repr(instruction) for instruction in code.instructions))
            self.assertEqual(pyc.to_bytes(), path.read_bytes(), path)

    def test_instructions_are_those_of_dis(self) -> None:
        pyc = host_pyc(SOURCE)
        wanted = list(dis.get_instructions(host_function(pyc)))
        found = function_of(pyc).instructions
        self.assertEqual(
            [(it.offset, it.name) for it in found], [(it.offset, it.opname) for it in wanted]
        )
        for ours, theirs in zip(found, wanted):
            if isinstance(ours.value, Instruction):
                self.assertEqual(ours.value.offset, theirs.argval)
            elif isinstance(ours.value, (str, tuple)) or theirs.opcode in dis.hasconst:
                is_code = isinstance(theirs.argval, types.CodeType)
                self.assertTrue(is_code or ours.value == theirs.argval, (ours, theirs))

    def test_python_2_values_keep_their_types(self) -> None:
        pyc = Pyc(
            pyasm.compile("a = 1; b = 1L; c = 'x'; d = u'x'; e = 1.5j; print repr([a,b,c,d,e])")
        )
        kinds = [type(value) for value in pyc.code.constants[:5]]
        self.assertEqual(kinds, [int, pyasm.Long, bytes, str, complex])
        pyc.code.constants[0] = -(2**70)
        printed = b"[-1180591620717411303424L, 1L, 'x', u'x', 1.5j]\n"
        self.assertEqual(pyasm.run(pyc.to_bytes()).stdout, printed)

    def test_a_long_chain_of_jumps_is_freed(self) -> None:
        text = ".unchecked\n" + ".byte 110, 0, 0\n" * 100_000 + "LOAD_CONST None\nRETURN_VALUE"
        first = Pyc(pyasm.assemble(text)).code.instructions[0]
        self.assertEqual(repr(first), "<JUMP_FORWARD to 3>")
        del first

    def test_an_index_outside_its_table_is_raw(self) -> None:
        pyc = Pyc(pyasm.assemble(".unchecked\n.byte 100, 9, 0\nRETURN_VALUE"))
        value = pyc.code.instructions[0].value
        self.assertEqual((type(value), value), (pyasm.RawArgument, 9))


class Changing(unittest.TestCase):
    def test_jumps_handlers_and_lines_follow_new_instructions(self) -> None:
        pyc = host_pyc(SOURCE)
        instructions = function_of(pyc).instructions
        division = next(index for index, it in enumerate(instructions) if it.line == 6)
        instructions[division + 1 : division + 1] = [Instruction("NOP") for _ in range(300)]
        function = host_function(pyc)
        self.assertEqual(function([2, 0], 10), (1005, 10, 2))
        try:
            function([None], 10)
        except TypeError as error:
            assert error.__traceback__ and error.__traceback__.tb_next
            self.assertEqual(error.__traceback__.tb_next.tb_lineno, 6)
        else:
            self.fail("None is no divisor")

    def test_every_version_is_sound_after_a_change(self) -> None:
        for path in FILES:
            pyc = Pyc.load(path)
            before = [[it.name for it in code.instructions] for code in pyc.walk()]
            for code in pyc.walk():
                for instruction in code.instructions:
                    if not isinstance(instruction.value, pyasm.Code):
                        instruction.value = instruction.value
            data = pyc.to_bytes()
            self.assertEqual(
                [[it.name for it in code.instructions] for code in Pyc(data).walk()], before
            )
            self.assertFalse([finding for finding in pyasm.verify(data) if finding.is_fault], path)

    def test_an_instruction_follows_the_table_until_it_is_set(self) -> None:
        pyc = Pyc(pyasm.compile("print 'a', 'a'"))
        first, second = (it for it in pyc.code.instructions if it.value == b"a")
        second.value = b"own"
        pyc.code.constants[0] = b"table"
        self.assertEqual(first.value, b"table")
        self.assertEqual(pyasm.run(pyc.to_bytes()).stdout, b"table own\n")

    def test_variables_of_one_name_stay_apart(self) -> None:
        data = pyasm.compile("def f(one, two): print two\nf(1, 2)").replace(b"one", b"two")
        pyc = Pyc(data)
        function_of(pyc).instructions.insert(0, Instruction("NOP"))
        self.assertEqual(pyasm.run(pyc.to_bytes()).stdout, b"2\n")

    def test_a_mistake_is_refused_and_leaves_the_file(self) -> None:
        mistakes = [
            (Instruction("POP_TOP"), "offset 0: stack underflow"),
            (Instruction("NO_SUCH"), "'NO_SUCH': Python 2.7 has no such instruction"),
            (Instruction("NOP", 1), "takes no operand"),
            (Instruction("LOAD_FAST", "x"), "no variable 'x'"),
            (Instruction("LOAD_CONST", object()), "no plain value"),
            (Instruction("JUMP_FORWARD", 3), "must be an instruction"),
            (Instruction("JUMP_FORWARD", Instruction("NOP")), "not in the list"),
        ]
        with tempfile.TemporaryDirectory() as folder:
            path, data = Path(folder, "a.pyc"), pyasm.compile("pass")
            path.write_bytes(data)
            for instruction, message in mistakes:
                pyc = Pyc.load(path)
                pyc.code.instructions.insert(0, instruction)
                with self.assertRaisesRegex(pyasm.EditError, message):
                    pyc.save(path)
            self.assertEqual([file.read_bytes() for file in Path(folder).iterdir()], [data])

    def test_saving_to_a_pipe_writes_into_it(self) -> None:
        if sys.platform == "win32":
            self.skipTest("Windows has no pipes in folders")
        else:
            with tempfile.TemporaryDirectory() as folder:
                path, data = Path(folder, "pipe"), pyasm.compile("pass")
                os.mkfifo(path)
                with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
                    Pyc(data).save(path)
                    self.assertEqual(pipe.read(), data)
                self.assertTrue(path.is_fifo())

    def test_saving_leaves_a_read_only_file_alone(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "kept.pyc")
            path.write_bytes(b"old")
            path.chmod(0o444)
            with self.assertRaisesRegex(PermissionError, "read-only"):
                Pyc(pyasm.compile("pass")).save(path)
            self.assertEqual((path.read_bytes(), os.listdir(folder)), (b"old", ["kept.pyc"]))

    def test_a_constant_in_use_cannot_be_removed(self) -> None:
        pyc = Pyc(pyasm.compile("print 1"))
        pyc.code.constants.pop()
        self.assertRaises(pyasm.EditError, pyc.to_bytes)

    def test_a_value_that_holds_itself_is_refused(self) -> None:
        pyc = Pyc(pyasm.compile("pass"))
        pyc.code.constants.append(pyc.code.constants)
        self.assertRaisesRegex(ValueError, "nested more than 200", pyc.to_bytes)
        pyc.code.constants[-1] = pyc.code
        self.assertRaisesRegex(ValueError, "nested more than 200", pyc.to_bytes)


class Collecting(unittest.TestCase):
    def test_a_cycle_through_an_instruction_is_freed(self) -> None:
        class Holder:
            instruction: pyasm.Instruction

        for field in ("value", "handler"):
            holder = Holder()
            holder.instruction = pyasm.Pyc(pyasm.compile("x")).code.instructions[0]
            setattr(holder.instruction, field, holder)
            reference = weakref.ref(holder)
            del holder
            gc.collect()
            self.assertIsNone(reference())

"""Neither a panic nor deep recursion takes the interpreter down."""

import threading
import unittest
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pyasm

# What a thread gets on macOS unless it asks for more, and less than any main thread has.
SMALL_STACK = 512 << 10


def on_a_small_stack(work: Callable[[], None]) -> None:
    usual = threading.stack_size(SMALL_STACK)
    try:
        with ThreadPoolExecutor(1) as pool:
            pool.submit(work).result()
    finally:
        threading.stack_size(usual)


def file_with_nested_tuples(depth: int) -> bytes:
    data = pyasm.assemble("LOAD_CONST (0x01020304)\nRETURN_VALUE")
    return data.replace(b"i\4\3\2\1", b"(\1\0\0\0" * depth + b"N")


class Panics(unittest.TestCase):
    def test_a_panic_is_an_exception(self) -> None:
        class Panicking(int):
            # PyO3 takes this exception for a panic that crossed Python code, and goes on unwinding.
            def bit_length(self) -> int:
                raise pyasm.PanicException("on purpose")

        with pyasm.load(pyasm.compile("def same(x): return x")) as program:
            with self.assertRaisesRegex(pyasm.PanicException, "on purpose"):
                program.call("same", Panicking(2**80))
            self.assertEqual(program.call("same", 2**80), 2**80)


class Recursion(unittest.TestCase):
    def test_a_program_that_recurses_for_ever_gets_an_exception(self) -> None:
        for body in ("f()", "map(lambda _: f(), [1])"):
            source = f"import sys\nsys.setrecursionlimit(10 ** 9)\ndef f(): {body}\nf()"
            with self.assertRaisesRegex(pyasm.ProgramError, "RuntimeError: maximum recursion"):
                pyasm.run(pyasm.compile(source))

    def test_deep_constants_pass_through_each_tool(self) -> None:
        def work() -> None:
            data = file_with_nested_tuples(1990)
            self.assertEqual(pyasm.assemble(pyasm.disassemble(data)), data)
            for view in ("listing", "json", "dot", "uops"):
                self.assertIn("RETURN_VALUE", pyasm.disassemble(data, view))
            self.assertEqual((pyasm.verify(data), pyasm.clean(data).data), ([], data))
            self.assertTrue(pyasm.decompile(data).unproved)
            self.assertRaisesRegex(ValueError, "nested", pyasm.Pyc(data).to_bytes)
            self.assertRaises(pyasm.FormatError, pyasm.verify, file_with_nested_tuples(100_000))

        on_a_small_stack(work)

    def test_deep_source_is_compiled_or_refused(self) -> None:
        def work() -> None:
            for source in ("x = " + "[" * 90 + "]" * 90, "x = " + "x + " * 900 + "x"):
                self.assertEqual(pyasm.decompile(pyasm.compile(source)).unproved, [])
            for start in ("(", "-", "lambda: "):
                self.assertRaises(pyasm.SourceError, pyasm.compile, start * 100_000 + "1")

        on_a_small_stack(work)

    def test_a_value_that_holds_itself_is_refused(self) -> None:
        def work() -> None:
            circle: list[object] = []
            circle.append(circle)
            with pyasm.load(pyasm.compile("circle = []\ncircle.append(circle)\nf = id")) as program:
                self.assertRaisesRegex(ValueError, "nested", program.call, "f", circle)
                self.assertRaises(TypeError, program.evaluate, "circle")

        on_a_small_stack(work)

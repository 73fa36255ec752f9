"""`run` and `load`."""

import _thread
import signal
import tempfile
import threading
import unittest
import zipfile
from pathlib import Path

import pyasm
from pyasm import compile, load, run


class Running(unittest.TestCase):
    def test_streams_arguments_and_status(self) -> None:
        source = "import sys\nprint sys.argv, raw_input()\nsys.stderr.write('e')\nsys.exit(4)"
        result = run(compile(source), name="p", args=["a"], stdin=b"typed\n")
        self.assertEqual(result[:3], (4, b"['p', 'a'] typed\n", b"e"))

    def test_an_exception_has_its_place_and_the_output(self) -> None:
        with self.assertRaises(pyasm.ProgramError) as caught:
            run(compile("print 1\ndef f():\n    raise KeyError, 3\nf()", "k.py"))
        error = caught.exception
        self.assertEqual(str(error), "KeyError: 3 (in f, k.py:3, offset 6)")
        self.assertEqual((error.result.status, error.result.stdout), (1, b"1\n"))

    def test_a_message_cannot_steer_the_terminal(self) -> None:
        with self.assertRaises(pyasm.ProgramError) as caught:
            run(compile("raise ValueError('\\x1b[2J')"))
        self.assertNotIn("\x1b", str(caught.exception))

    def test_each_limit_ends_a_run(self) -> None:
        cases: list[tuple[str, pyasm.Options]] = [
            ("while 1: pass", {"fuel": 1000}),
            ("while 1: pass", {"timeout": 0.05}),
            ("x = []\nwhile 1: x.append(' ' * 100000 + `x and 1`)", {"max_memory": 32 << 20}),
            ("while 1: print 'x'", {"max_output": 100}),
        ]
        for source, options in cases:
            with self.assertRaises(pyasm.LimitError) as caught:
                run(compile(source), **options)
            self.assertEqual([caught.exception.limit], list(options))

    def test_files_need_a_grant(self) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve()
            (folder / "data").write_bytes(b"text")
            reader = compile("import sys\nprint open(sys.argv[1]).read()")
            arguments = [str(folder / "data")]
            with self.assertRaisesRegex(pyasm.ProgramError, "IOError") as caught:
                run(reader, args=arguments)
            self.assertEqual(len(caught.exception.result.refused), 1)
            self.assertEqual(run(reader, args=arguments, allow_read=[folder]).stdout, b"text\n")
            self.assertRaises(OSError, run, reader, allow_read=[folder / "missing"])
            self.assertRaises(TypeError, run, reader, allow_read=scratch)

    def test_modules_come_from_folders_and_containers(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.py").write_text("x = 1")
            with zipfile.ZipFile(Path(folder, "b.zip"), "w") as container:
                container.writestr("b.py", "x = 2")
            path = [Path(folder), Path(folder, "b.zip")]
            self.assertEqual(run(compile("import a, b\nprint a.x + b.x"), path=path).stdout, b"3\n")

    def test_ctrl_c_from_another_thread_ends_the_program(self) -> None:
        # A shell starts a job in the background with this signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for source in ("while 1: pass", "import time\ntime.sleep(1000)"):
            program = compile(source)
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.1, _thread.interrupt_main).start()
                run(program)


class Calling(unittest.TestCase):
    def test_plain_values_go_in_and_come_back(self) -> None:
        values = [None, True, -5, -(2**80), 0.5, 1j, b"\xff", "\u20ac\ud800", (1, [2]), {1: {2}}]
        with load(compile("def same(x): return x")) as program:
            for value in values:
                self.assertEqual(repr(program.call("same", value)), repr(value))
            self.assertRaises(TypeError, program.call, "same", object())
            self.assertRaises(TypeError, program.evaluate, "same")
        self.assertRaisesRegex(ValueError, "closed", program.call, "same", 1)

    def test_state_lasts_past_an_exception(self) -> None:
        with load(
            compile("seen = []\ndef add(x):\n    print x\n    seen.append(1 / x)")
        ) as program:
            program.call("add", 1)
            self.assertRaisesRegex(pyasm.ProgramError, "ZeroDivisionError", program.call, "add", 0)
            self.assertEqual((program.evaluate("seen"), program.stdout), ([1], b"1\n0\n"))

    def test_an_exit_ends_the_program(self) -> None:
        program = load(compile("from sys import exit"))
        with self.assertRaises(pyasm.ExitError) as caught:
            program.call("exit", 7)
        self.assertEqual(caught.exception.status, 7)

    def test_a_forgotten_program_does_not_hang(self) -> None:
        source = "import atexit\n@atexit.register\ndef spin():\n    while 1: pass"
        self.assertTrue(load(compile(source)).evaluate("callable(spin)"))

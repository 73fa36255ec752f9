"""Times the installed module on a folder of `.pyc` files, against the command and against xdis."""

import argparse
import gc
import io
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr, suppress
from importlib.metadata import version
from pathlib import Path

import pyasm
import xdis  # type: ignore[import-not-found, import-untyped, unused-ignore]


def processor_time() -> float:
    """That of this process and of its children."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(work: Callable[[], object], rounds: int) -> tuple[float, float]:
    """The least time that it took on the processors, and on the clock."""
    # It is not to pay, in each collection, for what earlier work has left.
    gc.collect()
    gc.freeze()
    processor, clock = [], []
    for _ in range(rounds):
        processor_start, clock_start = processor_time(), time.perf_counter()
        work()
        clock.append(time.perf_counter() - clock_start)
        processor.append(processor_time() - processor_start)
    return min(processor), min(clock)


def disassemble_with_command(program: Path, folder: Path, threads: int) -> None:
    environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    with tempfile.TemporaryDirectory() as out:
        subprocess.run(
            [program, "dis", folder, "-o", out], check=True, capture_output=True, env=environment
        )


def disassemble_with_module(files: list[Path], threads: int) -> None:
    """Like the command, it writes a file for each file."""
    with tempfile.TemporaryDirectory() as out, ThreadPoolExecutor(threads) as pool:

        def disassemble(number: int, file: Path) -> None:
            Path(out, f"{number}.pyasm").write_bytes(pyasm.disassemble(file.read_bytes()).encode())

        for_each = pool.map if threads > 1 else map
        list(for_each(disassemble, range(len(files)), files))


def walk_with_module(file: Path) -> int:
    return sum(
        len([(instruction.name, instruction.value) for instruction in code.instructions])
        for code in pyasm.Pyc.load(file).walk()
    )


def walk_with_xdis(file: Path) -> int:
    release, _, _, module, implementation, *_ = xdis.load_module(str(file))
    opcodes, pending, count = xdis.get_opcode(release, implementation), [module], 0
    while pending:
        code = pending.pop()
        pending += filter(xdis.iscode, code.co_consts)
        count += len([(it.opname, it.argval) for it in xdis.Bytecode(code, opcodes)])
    return count


def readable_by_xdis(files: list[Path]) -> list[Path]:
    readable = []
    for file in files:
        with suppress(Exception), redirect_stderr(io.StringIO()):
            walk_with_xdis(file)
            readable.append(file)
    return readable


def show(name: str, times: tuple[float, float]) -> None:
    print(f"  {name:12}{times[0]:8.3f} s of processor time{times[1]:8.3f} s on the clock")


def compare_disassembly(
    program: Path, folder: Path, files: list[Path], threads: int, rounds: int
) -> None:
    print(f"Disassembling {len(files)} files, {threads} at a time")
    command = seconds(lambda: disassemble_with_command(program, folder, threads), rounds)
    module = seconds(lambda: disassemble_with_module(files, threads), rounds)
    show("command", command)
    show("module", module)
    print(
        f"  The module takes {module[0] / command[0]:.2f} and {module[1] / command[1]:.2f} times as long"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="a release build of the command")
    parser.add_argument("folder", type=Path, help="such as a compiled standard library")
    parser.add_argument("--rounds", type=int, default=5, help="how often each is timed")
    options = parser.parse_args()
    files, rounds = sorted(options.folder.rglob("*.pyc")), options.rounds

    for threads in sorted({1, os.cpu_count() or 1}):
        compare_disassembly(options.program, options.folder, files, threads, rounds)

    files = readable_by_xdis(files)
    print(f"Walking {sum(map(walk_with_module, files))} instructions in {len(files)} files")
    module = seconds(lambda: sum(map(walk_with_module, files)), rounds)
    rival = seconds(lambda: sum(map(walk_with_xdis, files)), rounds)
    show(f"xdis {version('xdis')}", rival)
    show("module", module)
    print(f"  The module is {rival[0] / module[0]:.1f} times as fast")


if __name__ == "__main__":
    main()

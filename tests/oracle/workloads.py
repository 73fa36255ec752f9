"""Runs the real libraries of fixtures/libraries on each CPU, and compares with CPython 2.7."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from peers import ROOT, library_of, peer

WORKLOADS = ROOT / "fixtures" / "libraries"
MODES = [["--no-cache"], ["--jit-after", "0"], ["--jit-after", "10"]]


def agrees(pyasm: Path, program: Path) -> bool:
    folders = [str(WORKLOADS), str(peer("packages"))]
    expected = subprocess.check_output(
        [peer("cpython27"), "-B", program], env={"PYTHONPATH": os.pathsep.join(folders)}
    )
    paths = [f"--path={folder}" for folder in [*folders, library_of("cpython27")]]
    grants = [f"--allow-read={folder}" for folder in folders]
    for mode in MODES:
        ran = subprocess.run(
            [pyasm, "run", *mode, *paths, *grants, program], stdout=subprocess.PIPE, check=False
        )
        if (ran.returncode, ran.stdout) != (0, expected):
            print(f"differs: {program.name} with {' '.join(mode)}")
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pyasm", type=Path, help="the binary to check")
    pyasm = parser.parse_args().pyasm.resolve()
    verdicts = [agrees(pyasm, program) for program in sorted(WORKLOADS.glob("*/*.py"))]
    print(f"{sum(verdicts)} of {len(verdicts)} workloads print what they should")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

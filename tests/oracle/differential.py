"""Runs seeded random cases on pyasm and on CPython 2.7, and shows where the results differ."""

import argparse
import subprocess
import sys
from pathlib import Path
from random import Random

from cases import TOPICS, Maker
from number_cases import NUMBER_TOPICS
from peers import ROOT, peer
from text_cases import TEXT_TOPICS

RUNNER = ROOT / "fixtures" / "language" / "_differential.py"
DIFFERENCES_SHOWN = 5


def results(command: list[str | Path], cases: list[str]) -> list[str]:
    """One line for each case. After a crash, the rest get the interpreter's last words."""
    run = subprocess.run(
        [*command, RUNNER],
        input="\n".join(cases).encode(),
        env={},
        capture_output=True,
        timeout=120,
        check=False,
    )
    lines = run.stdout.decode("latin-1").split("\n")[:-1]
    ending = f"no result: status {run.returncode}, {run.stderr[-200:]!r}"
    return lines + [ending] * (len(cases) - len(lines))


def agrees(pyasm: Path, topic: Maker, seed: int, count: int) -> bool:
    random = Random(f"{topic.__name__} {seed}")
    cases = [topic(random) for _ in range(count)]
    expected = results([peer("cpython27"), "-B", "-S"], cases)
    actual = results([pyasm, "run"], cases)
    differences = [
        (case, wanted, got)
        for case, wanted, got in zip(cases, expected, actual, strict=True)
        if wanted != got
    ]
    print(f"{topic.__name__:20} {count - len(differences)} of {count} agree")
    differences.sort(key=lambda difference: len(difference[0]))
    for case, wanted, got in differences[:DIFFERENCES_SHOWN]:
        print(f"    {case}\n        CPython: {wanted}\n        pyasm:   {got}")
    return not differences


def main() -> int:
    topics = {topic.__name__: topic for topic in TOPICS + NUMBER_TOPICS + TEXT_TOPICS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pyasm", type=Path)
    parser.add_argument("--topic", action="append", choices=topics, help="default: all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=3000, help="cases for each topic")
    options = parser.parse_args()
    verdicts = [
        agrees(options.pyasm.absolute(), topics[name], options.seed, options.count)
        for name in options.topic or topics
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Runs each example of the opcode reference on the real interpreter of its version.

Usage: reference.py PYASM [--record]. It checks what the examples are said to give, or records it.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from peers import ALL, ROOT, peer, version_of

REFERENCE = ROOT / "src" / "reference" / "reference.txt"
PEER_OF = {version_of(name): name for name in ALL}

# Runs on every peer from 1.2. A line of `=` follows what each example prints or returns.
RUN_EACH = """
import marshal, sys
for path in sys.argv[1:]:
    value = eval(marshal.loads(open(path, 'rb').read()), {'__name__': '__main__'})
    if value is not None: sys.stdout.write(repr(value) + '\\n')
    sys.stdout.write('=\\n')
"""


def assemble_example(pyasm: str, mnemonic: str, version: str, path: Path) -> Path:
    entry = subprocess.check_output([pyasm, "opcodes", mnemonic, "--python", version], text=True)
    program = entry.split("  example  ")[1].split("  gives    ")[0] + ".header b''"
    subprocess.run([pyasm, "asm", "-", "-o", path], input=program, text=True, check=True)
    return path


def results(pyasm: str, version: str, mnemonics: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        paths = [assemble_example(pyasm, name, version, Path(scratch, name)) for name in mnemonics]
        output = subprocess.check_output(
            [peer(PEER_OF[version]), "-c", RUN_EACH, *paths], text=True
        )
    return output.split("\n=\n")[:-1]


def main() -> int:
    rows = [line.split(" : ") for line in REFERENCE.read_text().splitlines()]
    examples = [row for row in rows if len(row) == 5]
    is_recording, wrong = "--record" in sys.argv, 0
    for version in sorted({row[1] for row in examples}):
        own = [row for row in examples if row[1] == version]
        for row, result in zip(
            own, results(sys.argv[1], version, [r[0] for r in own]), strict=True
        ):
            if row[4] != result and not is_recording:
                wrong += 1
                print(f"{row[0]} in {version} gives {result}, not {row[4]}")
            row[4] = result
    if is_recording:
        REFERENCE.write_text("".join(" : ".join(row) + "\n" for row in rows))
    print(f"{len(examples)} examples, {wrong} wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())

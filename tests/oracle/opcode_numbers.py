"""Asks the real interpreters for their opcode numbers and cache sizes, and writes them as Rust.

Usage: opcode_numbers.py [--check]
"""

import json
import subprocess
import sys
import textwrap

from peers import ROOT, WORDCODE, peer, version_of

OUTPUT = ROOT / "src" / "bytecode" / "opcodes" / "recorded.rs"
OPENING = """\
//! The numbers and cache sizes that real interpreters report. `tests/oracle/opcode_numbers.py` writes this file.

use super::differences::{Difference, differences};

pub(super) const RECORDED: &[Difference] = differences! {
"""

# Runs on every peer. Pseudo-instructions and instrumented ones are never in a file.
ASK = """
import json, opcode
sizes = getattr(opcode, '_inline_cache_entries', {})
def caches(name, number):
    return sizes[number] if isinstance(sizes, list) else sizes.get(name, 0)
print(json.dumps({name: (number, caches(name, number)) for name, number in opcode.opmap.items()
                  if number < 256 and not name.startswith('INSTRUMENTED_')}))
"""

# Each mnemonic's number and count of cache entries.
Numbering = dict[str, list[int]]


def numbering(name: str) -> Numbering:
    answer: Numbering = json.loads(subprocess.check_output([peer(name), "-B", "-c", ASK]))
    return answer


def variant(mnemonic: str) -> str:
    return mnemonic.title().replace("_", "")


def version(name: str) -> str:
    spelt = version_of(name).replace(".", "_")
    return spelt.replace("pypy", "PyPy") if name.startswith("pypy") else f"V{spelt}"


def neighbour(name: str) -> str:
    if name.startswith("pypy"):
        return name.replace("pypy", "cpython")
    return f"cpython3{int(name.removeprefix('cpython3')) - 1}"


def wrapped(opening: str, words: list[str], closing: str) -> str:
    margin = " " * 8
    text = textwrap.fill(
        " ".join(words), 116, initial_indent=margin + opening, subsequent_indent=margin + "   "
    )
    return (text or margin + opening).replace("~", " ") + closing


def row(name: str) -> str:
    before, after = numbering(neighbour(name)), numbering(name)
    dropped = [variant(mnemonic) for mnemonic in sorted(before) if mnemonic not in after]
    added = [
        f"{variant(mnemonic)}~{number}" + (f"~caches~{caches}," if caches else ",")
        for mnemonic, (number, caches) in sorted(after.items(), key=lambda item: item[1])
        if before.get(mnemonic) != [number, caches]
    ]
    heading = f"    {version(name)} = {version(neighbour(name))}\n"
    return heading + wrapped("- [", dropped, "]\n") + wrapped("+ [", added, "];\n")


def main() -> int:
    text = OPENING + "".join(row(name) for name in ["pypy35", *WORDCODE]) + "};\n"
    if sys.argv[1:] != ["--check"]:
        OUTPUT.write_text(text)
    elif OUTPUT.read_text() != text:
        print(f"{OUTPUT} differs from what the interpreters report")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

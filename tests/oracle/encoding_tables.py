"""Writes src/semantics/codec/tables: how CPython 2.7's encodings differ from the browsers'.

table.rs, beside that folder, explains the lines.
"""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from textwrap import wrap

from peers import ROOT, peer

FOLDER = ROOT / "src" / "semantics" / "codec" / "tables"
HEADING = "# Written by tests/oracle/encoding_tables.py from what CPython 2.7 does.\n"
WIDTH = 110
CHARACTERS_PER_LINE = 94

Text = tuple[int, ...]
Decoding = dict[int, Text]

JIS_X_0208 = ["copy euc_jp a1a1-fefe 422121", "copy euc_jp a1a1-fefe 402121"]
ISO2022_JP_1 = [*JIS_X_0208, "copy euc_jp 8fa1a1-8ffefe 442121"]
KS_X_1001 = "copy euc_kr a1a1-fefe 432121"

# What each table of each file starts from. A table comes after those that it copies.
EAST_ASIAN = {
    "chinese": {
        "gb18030": ["browser gb18030"],
        "gbk": ["browser gbk"],
        "gb2312": ["browser gbk"],
        "hz": ["copy gb2312 a1a1-fefe 2121"],
        "big5": ["browser big5"],
        "cp950": ["copy big5 0-ffff 0"],
        "big5hkscs": ["browser big5"],
    },
    "korean": {
        "cp949": ["browser euc-kr"],
        "euc_kr": ["browser euc-kr"],
        "johab": [],
        "iso2022_kr": [KS_X_1001],
    },
    "japanese": {
        "cp932": ["browser shift_jis"],
        "shift_jis": ["browser shift_jis"],
        "shift_jis_2004": ["browser shift_jis"],
        "shift_jisx0213": ["copy shift_jis_2004 0-ffff 0"],
        "euc_jp": ["browser euc-jp"],
        "euc_jis_2004": ["browser euc-jp"],
        "euc_jisx0213": ["copy euc_jis_2004 0-ffffff 0"],
        "iso2022_jp": JIS_X_0208,
        "iso2022_jp_1": ISO2022_JP_1,
        "iso2022_jp_ext": ISO2022_JP_1,
        "iso2022_jp_2": [*ISO2022_JP_1, KS_X_1001, "copy gb2312 a1a1-fefe 412121"],
        "iso2022_jp_2004": [
            JIS_X_0208[0],
            "copy euc_jis_2004 a1a1-fefe 512121",
            "copy euc_jis_2004 8fa1a1-8ffefe 502121",
        ],
        "iso2022_jp_3": [
            JIS_X_0208[0],
            "copy euc_jisx0213 a1a1-fefe 4f2121",
            "copy euc_jisx0213 8fa1a1-8ffefe 502121",
        ],
    },
}
# A table of one byte a character starts from whichever of these is nearest.
SINGLE_BYTE_LABELS = [
    *(f"windows-{number}" for number in (874, *range(1250, 1259))),
    *(f"iso-8859-{number}" for number in (*range(2, 9), 10, *range(13, 17))),
    *("ibm866", "koi8-r", "koi8-u", "macintosh", "x-mac-cyrillic"),
]
MULTIBYTE_LABELS = ["gb18030", "gbk", "big5", "euc-kr", "shift_jis", "euc-jp"]


@dataclass
class Encoding:
    decoding: Decoding
    encoding: dict[Text, int]
    leads: list[tuple[int, int]]


def browser_tables() -> dict[str, Decoding]:
    example = ["cargo", "run", "-q", "-p", "pyasm-semantics", "--example", "browser_tables"]
    labels = SINGLE_BYTE_LABELS + MULTIBYTE_LABELS
    tables: dict[str, Decoding] = defaultdict(dict)
    for line in subprocess.check_output([*example, *labels], cwd=ROOT, text=True).splitlines():
        label, code, *points = line.split()
        tables[label][int(code, 16)] = tuple(int(point, 16) for point in points)
    return tables


def runs(numbers: Iterable[int]) -> Iterator[list[int]]:
    """The stretches in which each number is one more than the last."""
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        yield [number for _, number in run]


def span(numbers: list[int]) -> str:
    return f"{numbers[0]:x}" if len(numbers) == 1 else f"{numbers[0]:x}-{numbers[-1]:x}"


def spelled(text: Text) -> str:
    return "+".join(f"{point:x}" for point in text)


def listed(texts: list[Text]) -> Iterator[str]:
    for is_single, group in groupby(texts, lambda text: len(text) == 1):
        part = list(group)
        yield from map(span, runs(text[0] for text in part)) if is_single else map(spelled, part)


def wrapped(keyword: str, words: Iterable[str]) -> list[str]:
    return [f"{keyword} {line}" for line in wrap(" ".join(words), WIDTH, break_on_hyphens=False)]


class Writer:
    """Builds each table as table.rs will, to see what is left to say."""

    def __init__(self) -> None:
        self.browser = browser_tables()
        self.built: dict[str, Decoding] = {}

    def start(self, bases: list[str]) -> Decoding:
        table: Decoding = {}
        for keyword, name, *numbers in map(str.split, bases):
            if keyword == "browser":
                table |= self.browser[name]
                continue
            first, last, start = (int(word, 16) for word in "-".join(numbers).split("-"))
            copied = [entry for entry in self.built[name].items() if first <= entry[0] <= last]
            table |= {code - first + start: text for code, text in copied}
        return table

    def section(self, name: str, bases: list[str], wanted: Encoding) -> str:
        base = self.start(bases)
        kept = groupby(sorted(base), wanted.decoding.__contains__)
        lines = [f"[{name}]", *bases]
        lines += wrapped("drop", (span(list(codes)) for is_kept, codes in kept if not is_kept))

        changed = {
            code: text for code, text in sorted(wanted.decoding.items()) if base.get(code) != text
        }
        for run in runs(changed):
            for start in run[::CHARACTERS_PER_LINE]:
                codes = range(start, min(start + CHARACTERS_PER_LINE, run[-1] + 1))
                lines.append(
                    f"decode {start:x} {' '.join(listed([changed[code] for code in codes]))}"
                )
        table = changed | {
            code: text for code, text in base.items() if wanted.decoding.get(code) == text
        }
        self.built[name] = table

        inverse = {text: code for code, text in reversed(table.items())}
        lacking = sorted(inverse.keys() - wanted.encoding.keys())
        other = [entry for entry in wanted.encoding.items() if inverse.get(entry[0]) != entry[1]]
        lines += wrapped("encode", (f"{word}=" for word in listed(lacking)))
        lines += wrapped("encode", (f"{spelled(text)}={code:x}" for text, code in other))

        for (length, spoiled), group in groupby(range(len(wanted.leads)), wanted.leads.__getitem__):
            if (length, spoiled) != (1, 1):
                lines.append(f"lead {span(list(group))} {length} {spoiled}")
        return "\n".join(["", *lines, ""])

    def single_byte_section(self, name: str, wanted: Encoding) -> str:
        starts = [[], *([f"browser {label}"] for label in SINGLE_BYTE_LABELS)]
        return min((self.section(name, bases, wanted) for bases in starts), key=len)


def main() -> None:
    script = ROOT / "fixtures" / "encodings" / "describe.py"
    answers = json.loads(subprocess.check_output([peer("cpython27"), "-B", script]))
    encodings = {
        name: Encoding(
            {code: tuple(text) for code, text in answer["decoding"]},
            {tuple(text): code for text, code in answer["encoding"]},
            [(length, spoiled) for length, spoiled in answer["leads"]],
        )
        for name, answer in sorted(answers["tables"].items())
    }
    writer = Writer()
    files = {
        file: [writer.section(name, bases, encodings.pop(name)) for name, bases in tables.items()]
        for file, tables in EAST_ASIAN.items()
    }
    files["single_byte"] = [writer.single_byte_section(*entry) for entry in encodings.items()]

    aliases = defaultdict(list)
    for alias, name in sorted(answers["aliases"].items()):
        aliases[name].append(alias)
    files["names"] = [f"{name} {' '.join(others)}\n" for name, others in sorted(aliases.items())]
    for file, parts in files.items():
        (FOLDER / f"{file}.txt").write_text(HEADING + "".join(parts))


if __name__ == "__main__":
    main()

"""Runs random programs whose types, shapes and globals change inside hot loops, on CPython 2.7 and on every CPU."""

import argparse
import itertools
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from peers import ROOT, peer

PRELUDE = (ROOT / "fixtures" / "hostile" / "hot_loops_prelude.py").read_text()
MODES = [
    ["--no-cache"],
    ["--no-jit"],
    ["--jit-after", "0"],
    ["--jit-after", "3"],
    ["--jit-after", "20"],
]
FUNCTIONS = 6

INTS = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "-7",
    "10",
    "63",
    "255",
    "2**31",
    "2**53+1",
    "sys.maxint",
    "-sys.maxint-1",
    "i",
    "i",
]
FLOATS = ["0.0", "-0.0", "0.5", "-2.25", "3.0", "1e200", "i*0.5"]
OTHERS = [
    "None",
    "True",
    "False",
    "5L",
    "2**64",
    "'a'",
    "'xyz'",
    "''",
    "u'q'",
    "u'\\u1234b'",
    "(1, 2)",
    "()",
    "[1, 2, 3]",
]
OBJECTS = ["Point(1)", "Child(2)", "Old(3)", "Packed(4)", "Packed(0)", "Point(0.5, 2)"]

# In these, N is a number, E any expression, O an object, Q one with special methods, S a sequence
# and V a variable.
NUMBER_FORMS = [
    *(
        f"(N {operator} N)"
        for operator in ["+", "-", "*", "/", "//", "%", "&", "|", "^", "+", "-", "*"]
    ),
    *(f"(N {operator} N)" for operator in ["<", "<=", "==", "!=", ">", ">="]),
    *[
        "(N << (N & 71))",
        "(N >> (N & 71))",
        "(N ** 2)",
        "(-N)",
        "(~N)",
        "(N % 7)",
        "(N // 4)",
        "(N & 255)",
    ],
    *[
        "abs(N)",
        "min(N, N)",
        "max(N, N)",
        "int(N)",
        "float(N)",
        "len(S)",
        "ord(chr(N & 255))",
        "math.sqrt(N)",
    ],
    *[
        "(N if E else N)",
        "O.x",
        "O.scale",
        "O.get()",
        "S[N % 3]",
        "S[-1]",
        "VALUE",
        "COUNTER",
        "(not E)",
    ],
    *[
        "sum(N for j in S)",
        "max(N for j in S)",
        "any(E for j in S)",
        "all(j < N for j in S)",
        "RECORD['x']",
        "COUNTS[N]",
    ],
    *[
        "min(N, N, N)",
        "(N ** 3)",
        "round(N)",
        "divmod(N, N)[i & 1]",
        "SHORTS[N]",
        "ARRAYS[i % 3][N % 3]",
        "ARRAYS[0][-1]",
        "len(SHORTS)",
        "abs(N * 1j + N)",
        "((N + 2j) * (N - 1j)).real",
        "MANY[i % 11].scale",
        "len(Q)",
        "(Ordered(N) < Ordered(N))",
        "(1 if NewOrdered(N) >= NewOrdered(N) else 2)",
        "BAGS[i % 3].x",
        "BAGS[i & 1].get()",
        "(Q < N)",
        "(Q == N)",
        "(N in Q)",
        "(not Q)",
        "(1 if Q else 2)",
        "(1 if Q > N else 2)",
        "(1 if N not in Q else 2)",
        "Named(N, E).x",
    ],
]
OBJECT_FORMS = [
    *[
        "Point(E)",
        "Point(E, y=E)",
        "Child(E)",
        "Old(E)",
        "Packed(E)",
        "Point.make(E)",
        "(O + O)",
        "(O + N)",
    ],
    *["(N * O)", "(-O)", "watched(E, E)", "(O if E else O)"],
]
SEQUENCE_FORMS = [
    "(E, E)",
    "(E, E, E)",
    "[E, E, E]",
    "S[1:]",
    "S[:N % 3]",
    "small(S + S)",
    "O.both",
    "'abc'",
    *[
        "tuple(E for j in S if E)",
        "list(twice(E))",
        "sorted(set(j & 3 for j in S))",
        "S[::-1]",
        "S[N % 3::2]",
        "zip(S, S)",
        "range(N & 3)",
        "[E for j in closing(S)]",
        "list(reversed(S))",
    ],
]
ANY_FORMS = [
    *[
        "N",
        "N",
        "O",
        "S",
        "V",
        "(E and E)",
        "(E or E)",
        "(E is None)",
        "(N == E)",
        "(S == 'a')",
        "(N in (1, 2))",
    ],
    *[
        "chosen(E)",
        "chosen(E, E, E)",
        "first(y=E, x=E)",
        "second(E, E)",
        "first(*(E, E))",
        "bind(E)(E)",
        "O.y",
    ],
    *[
        "relay(E, y=E)",
        "relay(y=E, x=E)",
        "gather(E, q=E, a=E, i=E)",
        "gather(E, y=E)",
        "O.get",
        "{N: E}",
        "len({N, 1})",
        "O.put(E)",
        "O.fixed(E)",
        "O[N & 1]",
        "countdown(i & 3, E)",
        "TABLE.get(E)",
        "TABLE[N]",
        "(E in TABLE)",
    ],
    *[
        "isinstance(E, Point)",
        "isinstance(E, Old)",
        "isinstance(E, int)",
        "note(E)",
        "Mortal(E).x",
        "S.upper()",
        "list(S)",
        "str(N)",
        "type(E).__name__",
        "cmp(N, N)",
    ],
    *[
        "(lambda x=E: (x, VALUE))()",
        "RECORD.get('z', E)",
        "('z' in RECORD)",
        "(N in COUNTS)",
        "(E in {1, 'a'})",
        "next(TICKS)",
        "TICKS.send(N & 3)",
        "twice(E).next()",
        "next(walk(S))",
        "hasattr(O, 'z')",
        "getattr(O, 'y')",
        "TABLE.setdefault(N & 7, E)",
        "TABLE.pop(N & 7, E)",
        "getattr(O, 'z', E)",
        "hasattr(E, 'x')",
        "(N in S)",
        "(S == S)",
        "(S < S)",
        "('%s:%d' % (N, i))",
        "bool(E)",
        "divmod(N, N)",
        "'-'.join(S)",
    ],
    *[
        "(Q + N)",
        "(Q + Q)",
        "(Q * Q)",
        "(N - Q)",
        "Q(E)",
        "Named(E, E)",
        "Named(E, E)[N & 1]",
        "MANY[i % 11].get()",
        "MANY[i % 11].z",
        "(N * 0.5j)",
        "(QUEUE and QUEUE.popleft())",
        "items.append",
        "((N, N) < (N, N))",
    ],
]
STATEMENTS = [
    *[
        "a = small(N)",
        "b = small(N)",
        "c = small(N)",
        "a += 1",
        "b ^= i",
        "c -= 0.5",
        "o = O",
        "p = O",
        "s = S",
    ],
    *[
        "x = E",
        "y = E",
        "x, y = y, x",
        "x, y = S",
        "a, b = b, a",
        "O.x = E",
        "O.y = E",
        "o.z = E",
        "O.both = E",
    ],
    *[
        "items[N % 3] = E",
        "O[0] = E",
        "items.append(E); y = items.pop()",
        "VALUE = small(N)",
        "note(E)",
        "E",
    ],
    *[
        "TABLE[N & 3] = E",
        "m = Mortal(E)",
        "y = x; x = Mortal(E) if x is None else x",
        "x = (None, Mortal(E))[i & 1]",
        "m = None; note(COUNTER)",
        "s += 'ab'; s = s[-9:]",
        "del y; y = E",
    ],
    *[
        "RECORD['x'] = N & 7",
        "RECORD['y'] = E",
        "RECORD['z'] = i",
        "RECORD.pop('z', 0)",
        "COUNTS[N & 3] += 1",
        "x = O.get; y = x()",
        "items[:1] = S; del items[3:]; items += [0] * (3 - len(items))",
        "items.extend(twice(E)); del items[:2]",
    ],
    *[
        "SHORTS[N % 3] = N",
        "ARRAYS[i % 3][1] = N",
        "ARRAYS[0][0] = i",
        "x = Q; x += N",
        "x, y = Named(E, E)",
        "QUEUE.append(E)",
        "BAGS[i % 3].x = N & 7",
        "items[1:2] = [E]",
        "y = RECORD.get; x = y('x')",
    ],
]
CHANGES = [
    *[
        "a = E",
        "b = E",
        "c = E",
        "o = E",
        "s = E",
        "chosen = second",
        "chosen = first",
        "Point.scale = E",
    ],
    *[
        "Point.get = second",
        "first.func_code = OTHER_CODE",
        "first.func_defaults = (E,)",
        "o.__class__ = Child",
    ],
    *[
        "o.__dict__",
        "del o.x",
        "Old.get = first",
        "globals()['abs'] = first",
        "globals().pop('abs', 0)",
        "del x",
    ],
    *[
        "o.get = bind(E)",
        "VALUE = E",
        "Child.__bases__ = (Point,)",
        "Point.__nonzero__ = Point.get",
        "peek(1)",
    ],
    *[
        "Old.__len__ = Old.get",
        "globals()['g%d' % i] = i",
        "Point.y = property(Point.get, Point.put)",
    ],
    *[
        "TICKS.gi_frame",
        "TICKS.close()",
        "globals()['TICKS'] = ticks(1)",
        "twice.func_code = walk.func_code",
        "Manager.__exit__ = first",
        "Counts.__getitem__ = first",
        "RECORD.clear()",
    ],
]
LOOPS = [
    "j in range(i & 3)",
    "a in xrange(3, 0, -1)",
    "x in small(S)",
    "y in walk(small(S))",
    "b, x in enumerate(small(S))",
    "y in {N: 1, 2: E}",
    "x in (u'a\\u1234')",
    "x in twice(E)",
    "y in closing(walk(small(S)))",
    "x in (j for j in twice(E) if j)",
    "x in (walk, twice)[i & 1](small(S))",
    "j, x in zip(range(3), TICKS)",
    "x in Q",
    "x in reversed([E, E])",
]
SPECIAL_FORMS = [
    "Specials(N)",
    "OldSpecials(N)",
    "NewSpecials(N)",
    "MadeByNew(N)",
    "NewSpecials(i > 50)",
    "Specials(i & 3)",
]
# How a program takes the items of a function that yields.
CONSUMERS = ["for x in {}: note(x)", "note(len(list({})))", "note(any(x is None for x in {}))"]


class Writer:
    """Writes one program."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.lines: list[str] = []
        self.yields = self.has_closures = False

    def pick(self, forms: list[str]) -> str:
        """A closure turns variables into cells, which cannot be deleted. So only some functions have any."""
        banned = r"del [xy]\b" if self.has_closures else r"lambda|^\w+\(.* for j in"
        return self.random.choice([form for form in forms if not re.search(banned, form)])

    def expand(self, form: str, depth: int) -> str:
        pieces = ("".join(run) for _, run in itertools.groupby(form, str.isalpha))
        return "".join(
            self.expression(piece, depth - 1) if piece in set("NEOQSV") else piece
            for piece in pieces
        )

    def expression(self, kind: str, depth: int) -> str:
        choose = self.random.choice
        if kind == "Q":
            return self.expand(choose(SPECIAL_FORMS), depth)
        if kind == "V" or depth <= 0 or self.random.random() < 0.3:
            leaves = {
                "N": choose([INTS, INTS[:8], FLOATS, "abc", "abc", "abc"]),
                "O": ["o", "p"],
                "S": ["s", "items"],
            }
            leaf = choose(
                leaves.get(kind)
                or choose(["abcopsxy", "abcopsxy", INTS + FLOATS + OTHERS + OBJECTS])
            )
            return f"({leaf})"
        forms = {"N": NUMBER_FORMS, "O": OBJECT_FORMS, "S": SEQUENCE_FORMS, "E": ANY_FORMS}
        return self.expand(self.pick(forms[kind]), depth)

    def add(self, indent: int, form: str) -> None:
        self.lines.append("    " * indent + self.expand(form, self.random.randint(1, 4)))

    def guarded(self, indent: int, form: str) -> None:
        self.add(indent, "try:")
        self.add(indent + 1, form)
        self.add(indent, "except Exception: failed()")

    def block(self, indent: int) -> None:
        for _ in range(self.random.randint(1, 7 if indent < 4 else 3)):
            kind = self.random.random()
            if kind < 0.12:
                self.add(indent, f"if i == {self.random.randint(5, 110)}:")
                self.guarded(indent + 1, self.pick(CHANGES))
            elif kind < 0.24 and indent < 6:
                self.add(
                    indent, self.random.choice(["if E:", "if N < N:", "if i & 1:", "if i > 60:"])
                )
                self.block(indent + 1)
                self.add(indent, "else:")
                self.block(indent + 1)
            elif kind < 0.34 and indent < 5:
                self.add(indent, f"for {self.random.choice(LOOPS)}:")
                self.block(indent + 1)
                self.add(
                    indent + 1, self.random.choice(["pass", "if E: break", "if i & 2: continue"])
                )
            elif kind < 0.38 and indent < 6:
                self.add(
                    indent, self.random.choice(["with Manager(N) as y:", "with Manager(i & 3):"])
                )
                self.block(indent + 1)
            elif kind < 0.41 and indent < 6:
                self.add(indent, "try:")
                self.block(indent + 1)
                self.add(indent, self.random.choice(["finally:", "except (TypeError, KeyError):"]))
                self.guarded(indent + 1, self.pick(STATEMENTS))
            elif kind < 0.47 and self.yields:
                self.add(indent, self.random.choice(["yield E", "y = yield E", "x = (E, (yield))"]))
            elif kind < 0.8:
                self.guarded(indent, self.pick(STATEMENTS))
            else:
                self.add(indent, self.pick(STATEMENTS))

    def program(self) -> str:
        for number in range(FUNCTIONS):
            self.yields, self.has_closures = number % 3 == 2, number % 2 == 1
            self.add(0, f"def loop{number}(a, b, c, o, p, s):")
            self.add(1, "global VALUE, chosen")
            self.add(1, "j = x = y = 0; items = [1, 2.5, 3]")
            self.add(1, "for i in xrange(120):")
            self.add(2, "try:")
            self.block(3)
            self.add(2, "except Exception: failed()")
            self.add(2, "if i % 16 == 0: note((a, b, c, o, p, s))")
            self.add(1, f"{'yield' if self.yields else 'note'}((a, b, c, o, p, s))")
            for arguments in [
                "1, 2, 3, Point(1), Point(2), (1, 2)",
                "5, -3, 1.5, Child(1), Old(2), 'ab'",
            ]:
                form = self.random.choice(CONSUMERS) if self.yields else "{}"
                self.add(0, form.format(f"loop{number}({arguments})"))
            self.add(0, "print '\\n'.join(events); del events[:]")
        return PRELUDE + "\n".join(self.lines) + "\n"


def output(command: list[str | Path]) -> list[bytes]:
    run = subprocess.run(command, env={}, capture_output=True, timeout=300, check=False)
    return [*run.stdout.split(b"\n"), f"status {run.returncode}".encode()]


def agrees(pyasm: Path, program: Path) -> bool:
    # Both run the same bytes, so that lines and offsets can be compared.
    subprocess.run([peer("cpython27"), "-S", "-m", "py_compile", program], check=True)
    compiled = program.with_suffix(".pyc")
    expected = output([peer("cpython27"), "-B", "-S", compiled])
    for mode in MODES:
        pairs = itertools.zip_longest(expected, output([pyasm, "run", *mode, compiled]))
        for line, (wanted, got) in enumerate(pairs, 1):
            if wanted != got:
                print(
                    f"{program.stem} with {' '.join(mode)}, line {line}\n  CPython: {wanted!r}\n  pyasm:   {got!r}"
                )
                return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pyasm", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="the first program's")
    parser.add_argument("--count", type=int, default=25)
    parser.add_argument(
        "--seconds", type=float, default=float("inf"), help="stop early after this long"
    )
    parser.add_argument("--keep", type=Path, help="a folder for the programs that differ")
    options = parser.parse_args()
    deadline, verdicts = time.monotonic() + options.seconds, []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(options.seed, options.seed + options.count):
            program = Path(folder, f"seed{seed}.py")
            program.write_text(Writer(seed).program())
            verdicts.append(agrees(options.pyasm.absolute(), program))
            if options.keep and not verdicts[-1]:
                (options.keep / program.name).write_text(program.read_text())
            if time.monotonic() > deadline:
                break
    print(f"{sum(verdicts)} of {len(verdicts)} programs agree")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

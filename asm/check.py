"""Checks solutions to the exercises of the course. It is Python 2.7, and pyasm runs it:

    pyasm run --fuel 1000000 --path asm/exercises asm/check.py [NUMBER...]

The status is 0 if all pass, and 1 if not. An endless loop runs out of fuel, with status 3.
"""

from __future__ import print_function

import sys
import types

# The file, the builtins that would do the work for it, and calls with the repr of their results.
EXERCISES = [
    ("01_polynomial", [], [
        ("polynomial(2)", "9"),
        ("polynomial(0)", "1"),
        ("polynomial(-3)", "34"),
        ("polynomial(0.5)", "0.75"),
    ]),
    ("02_clock", ["divmod"], [
        ("clock(3725)", "(1, 2, 5)"),
        ("clock(59)", "(0, 0, 59)"),
        ("clock(3600)", "(1, 0, 0)"),
        ("clock(90061)", "(25, 1, 1)"),
    ]),
    ("03_clamp", ["min", "max", "sorted"], [
        ("clamp(12, 0, 10)", "10"),
        ("clamp(-2, 0, 10)", "0"),
        ("clamp(7, 0, 10)", "7"),
        ("clamp('m', 'a', 'f')", "'f'"),
    ]),
    ("04_gcd", [], [
        ("gcd(48, 18)", "6"),
        ("gcd(18, 48)", "6"),
        ("gcd(7, 0)", "7"),
        ("gcd(832040, 514229)", "1"),
    ]),
    ("05_evens", ["filter"], [
        ("evens([1, 2, 3, 4])", "[2, 4]"),
        ("evens([])", "[]"),
        ("evens(iter([8, -2, 5, 0, 8]))", "[8, -2, 0, 8]"),
    ]),
    ("06_longest_first", [], [
        ("longest_first(['a', 'ccc', 'bb'])", "'ccc bb a'"),
        ("longest_first(('zz', 'y', 'aaa', 'xx'))", "'aaa zz xx y'"),
        ("longest_first([])", "''"),
    ]),
    ("07_account", [], [
        ("account(10)(5)", "15"),
        ("map(account(10), [5, 1, -20])", "[15, 16, -4]"),
        ("[deposit(1) for deposit in [account(0), account(100)] * 2]", "[1, 101, 2, 102]"),
    ]),
    ("08_to_int", [], [
        ("to_int(' 42 ', 0)", "42"),
        ("to_int('x', 0)", "0"),
        ("to_int('1.5', 'no')", "'no'"),
        ("to_int(None, 0)", "a TypeError"),
    ]),
    ("09_running_sums", [], [
        ("type(running_sums([]))", "<type 'generator'>"),
        ("list(running_sums([1, 2, 3]))", "[1, 3, 6]"),
        ("list(running_sums([]))", "[]"),
        ("next(running_sums(6 // n for n in [2, 0]))", "3"),
    ]),
    ("10_tally", [], [
        ("Tally().count", "0"),
        ("map(Tally().add, [2, 3])", "[2, 5]"),
        ("[(tally.add(4), tally.count) for tally in [Tally(), Tally()]]", "[(4, 4), (4, 4)]"),
        ("Tally.__name__, Tally.__bases__", "('Tally', (<type 'object'>,))"),
    ]),
]  # fmt: skip


def names_in(code):
    """The globals and attributes that a code object uses, with those of the code inside it."""
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            names |= names_in(constant)
    return names


def outcome(call, variables):
    """The repr of the result or the kind of the exception, and the exception's message."""
    try:
        return repr(eval(call, dict(variables))), ""
    except BaseException as error:
        return "a " + type(error).__name__, " (" + str(error) + ")"


def first_fault(name, banned, cases):
    try:
        variables = vars(__import__(name))
    except BaseException as error:
        return "cannot be imported:\n" + (str(error) or repr(error))
    for value in variables.values():
        if isinstance(value, types.FunctionType):
            for builtin in sorted(names_in(value.__code__).intersection(banned)):
                return "do without " + builtin
    for call, expected in cases:
        got, message = outcome(call, variables)
        if got != expected:
            return call + " gives " + got + message + ", and should give " + expected
    return None


def main(arguments):
    numbers = [str(number + 1) for number in range(len(EXERCISES))]
    chosen = [argument.lstrip("0") for argument in arguments] or numbers
    if not set(chosen) <= set(numbers):
        print("give the numbers of exercises, from 1 to " + numbers[-1], file=sys.stderr)
        return 2
    passed = 0
    for number in chosen:
        name, banned, cases = EXERCISES[int(number) - 1]
        fault = first_fault(name, banned, cases)
        print(name + ": " + (fault or "ok"))
        passed += fault is None
    print(passed, "of", len(chosen), "passed")
    return 0 if passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

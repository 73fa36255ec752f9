"""Makers of random cases about strings, their formatting and their codecs."""

from random import Random

from cases import Maker, integer, maybe, pick, real, several

BYTES = r"a a a b b A B 1 - \x20 \x20 \t \n \r \x0b \x1c \x00 \xe9 \'"
POINTS = r"\u01c5 \u0130 \xdf \u2028 \u0663 \xb2 \u20ac \ud800 \udc00 \U00010400"
METHODS = """capitalize() swapcase() title() lower() upper() isalnum() isalpha() isdigit() islower()
    isspace() istitle() isupper() center(N,S) ljust(N) rjust(N,S) zfill(N) expandtabs(N) count(S)
    count(S,N,N) find(S) find(S,N) rfind(S,N,N) index(S,N) rindex(S) startswith(S) startswith(S,N,N)
    endswith((S,S),N) endswith(S,N,N) join([S,S]) join([S]) join(S) strip() lstrip(S) rstrip(S)
    partition(S)[::2] rpartition(S)[::2] partition(S)[1].__class__ replace(S,S) replace(S,S,N) split() split(None,N) split(S) split(S,N)
    rsplit(None,N) rsplit(S,N) splitlines() splitlines(True) translate(None,S) translate(S)
    __add__(S) __contains__(S) __eq__(S) __lt__(S) __mul__(N) __getitem__(N) __getitem__(S)
    __getitem__(slice(N,N,N))"""
CHANGES = """b[N]=N b[N]=S b[N:N]=S b[N:N:N]=S del(b[N]) del(b[N:N:N]) b+=S b*=N b.append(S) b.extend(S)
    b.insert(N,N) b.pop(N) b.remove(S) b.reverse() b.__init__(S) memoryview(b)[N:N]=S memoryview(b)[N]=S
    b=buffer(b,N,N)[N:N] b=buffer(b)+S b=memoryview(b)[N:N].tolist() b=memoryview(b)==S"""
CODECS = """ascii latin-1 utf-7 utf-8 utf-16 utf-16-be utf-32 utf-32-le unicode_escape raw_unicode_escape
    unicode_internal string_escape cp1252"""
ENCODED = r"""a 0 0 - + +A Ag 2AA \\ \\x \\u00 \\U0001 \\N{ DIGIT\x20ONE} \0 \0\0 \x01 \x80 \xa0 \xbf \xc2
    \xd8 \xdc \xe0 \xed \xf0 \xf4 \xff\xfe \xfe\xff"""


def spelled(random: Random, units: str, most: int) -> str:
    return "'" + several(random, lambda random: pick(random, units), most, "") + "'"


def string(random: Random, most: int = 2) -> str:
    form = pick(random, "{} {} {} u{} u{} bytearray({})")
    return form.format(spelled(random, f"{BYTES} {POINTS}" if form == "u{}" else BYTES, most))


def filled_in(random: Random, pattern: str) -> str:
    """With a number for each N and a short string for each S, and at times something of a wrong type."""

    def value(letter: str) -> str:
        if letter not in "NS":
            return letter
        if random.random() < 0.04:
            return pick(random, "None 97 buffer('a') memoryview('a')" if letter == "S" else "None")
        return string(random) if letter == "S" else str(random.randint(-4, 9))

    return "None".join("".join(map(value, part)) for part in pattern.split("None"))


def string_kinds(random: Random) -> str:
    return f"{string(random, 9)}.{filled_in(random, pick(random, METHODS))}"


def byte_arrays(random: Random) -> str:
    return (
        f"b = bytearray({spelled(random, BYTES, 8)}); {filled_in(random, pick(random, CHANGES))}; b"
    )


def formatted(random: Random) -> str:
    makers: list[Maker] = [
        integer,
        real,
        string,
        lambda random: pick(random, "0 7 None True 1.5-2j 3j"),
    ]
    return random.choice(makers)(random)


def percent_formats(random: Random) -> str:
    parts = ["- + # 0 #0 -0 +# \\x20", "1 8 25", ". .0 .3 .20", "l"]
    directive = "".join(maybe(random, part) for part in parts) + random.choice("diouxXeEfFgGcrs%z")
    return f"{maybe(random, 'u')}'<%{directive}>' % ({formatted(random)},)"


def format_specs(random: Random) -> str:
    parts = ["< > ^ = *^ 0= 0>", "+ - \\x20", "0 0 0 #", "1 8 25", ",", ".0 .3 .20"]
    spec = "".join(maybe(random, part) for part in parts) + pick(
        random, "b c d e E f F g G n o s x X % _ _ _ _"
    )
    return f"{maybe(random, 'u')}'{{:{spec.strip('_')}}}'.format({formatted(random)})"


def format_fields(random: Random) -> str:
    template = maybe(random, "u") + spelled(random, "{ { { } } } {} 0 1 k . real [ ] [0] ! !r :", 7)
    uses = [
        "{}.format([1], 2, k='ab')",
        "list({}._formatter_parser())",
        "list({}._formatter_field_name_split()[1])",
    ]
    return random.choice(uses).format(template)


def codecs(random: Random) -> str:
    codec, errors = pick(random, CODECS), pick(random, "strict strict ignore replace")
    if random.random() < 0.7:
        return f"{spelled(random, ENCODED, 6)}.decode('{codec}', '{errors}')"
    errors = maybe(random, "xmlcharrefreplace backslashreplace") or errors
    return f"u{spelled(random, f'{BYTES} + {POINTS}', 6)}.encode('{codec}', '{errors}')"


TEXT_TOPICS: list[Maker] = [
    string_kinds,
    byte_arrays,
    percent_formats,
    format_specs,
    format_fields,
    codecs,
]

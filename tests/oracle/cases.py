"""Makers of random cases for differential.py. A case is one line of Python 2."""

from collections.abc import Callable
from random import Random

Maker = Callable[[Random], str]

EDGES = [0, 1, 2, 3, 7, 10, 255, 2**31, 2**32, 2**53, 2**62, 2**63, 2**64, 10**19, 2**128]
FLOATS = "0.0 -0.0 0.5 1.0 -1.0 2.5 0.1 1e16 1e22 1e308 5e-324 9007199254740992.0 inf -inf nan"
OPERATORS = ["+", "-", "*", "/", "//", "%", "&", "|", "^", "<", "<=", "==", "!=", ">", ">="]


def pick(random: Random, words: str) -> str:
    return random.choice(words.split())


def maybe(random: Random, words: str) -> str:
    return pick(random, words) if random.random() < 0.4 else ""


def several(random: Random, maker: Maker, most: int, separator: str = ", ") -> str:
    return separator.join(maker(random) for _ in range(random.randint(0, most)))


def integer(random: Random) -> str:
    near_edge = random.choice(EDGES) + random.randint(-2, 2)
    size = near_edge if random.random() < 0.7 else random.getrandbits(random.randint(1, 200))
    return f"{random.choice([size, -size])}{'L' if random.random() < 0.15 else ''}"


def real(random: Random) -> str:
    if random.random() < 0.3:
        return pick(random, FLOATS)
    digits = round(random.uniform(-10, 10), random.choice([0, 1, 3, 17]))
    return (
        f"{digits:.17f}e{random.choice([0, 0, random.randint(-20, 20), random.randint(-320, 305)])}"
    )


def number(random: Random) -> str:
    return random.choice([integer, integer, real])(random)


def small(random: Random) -> str:
    return str(random.randint(-9, 9))


def word(random: Random, letters: str = "abc", most: int = 6) -> str:
    return repr("".join(random.choices(letters, k=random.randint(0, most))))


def data(random: Random) -> str:
    return repr(random.randbytes(random.randint(0, 70)))


def arithmetic(random: Random) -> str:
    """The operands are arguments, so that no compiler folds the operation away."""
    if random.random() < 0.2:
        body = pick(random, "a**b a<<b a>>b round(a,b) pow(a,abs(b),-97) complex(a,b)*complex(b,2)")
        return f"(lambda a, b: {body})({number(random)}, {random.randint(-5, 70)})"
    unary = "-a ~a abs(a) hash(a) int(a) float(a) str(a) float(repr(a)) divmod(a,b) cmp(a,b)"
    body = random.choice([f"a {random.choice(OPERATORS)} b", pick(random, unary + " truediv(a,b)")])
    return f"(lambda a, b: {body})({number(random)}, {number(random)})"


def slicing(random: Random) -> str:
    def bound() -> str:
        return random.choice(["", "None", integer(random), *(small(random) for _ in range(5))])

    kind = pick(random, "list list tuple str unicode bytearray")
    place = f"s[{':'.join(bound() for _ in range(random.randint(2, 3)))}]"
    action = random.choice(
        [place, place, f"del {place}; s", f"{place} = {word(random, 'XY', 3)}; s"]
    )
    return f"s = {kind}({'abcdefgh'[: random.randint(0, 8)]!r}); {action}"


def formatting(random: Random) -> str:
    value, kinds = random.choice(
        [(integer(random), "d x X o e f g"), (real(random), "e E f F g G"), (word(random), "s")]
    )
    size = maybe(random, "1 7 12 30")
    precision = maybe(random, ".0 .1 .3 .12 .20")
    if random.random() < 0.5:
        flags = "".join(random.sample("-+ #0", random.randint(0, 2)))
        return f"{maybe(random, 'u')}'%{flags}{size}{precision}{pick(random, kinds + ' s r')}' % {value}"
    lead = maybe(random, "< > ^ = *< 0= _^") + maybe(random, "+ -") + maybe(random, "0 0 #")
    kind = random.choice(["", pick(random, kinds), pick(random, kinds + " % n b")])
    return f"format({value}, '{lead}{size}{maybe(random, ',')}{precision}{kind}')"


def text_methods(random: Random) -> str:
    subject, part = word(random, "aAb1 \t\n", 12), word(random, "ab ", 2)
    call = random.choice(
        [
            f"{pick(random, 'find rfind count startswith endswith')}({part}, {small(random)}, {small(random)})",
            f"{pick(random, 'split rsplit')}({random.choice([part, 'None'])}, {small(random)})",
            f"{pick(random, 'strip lstrip rstrip partition rpartition')}({part})",
            f"{pick(random, 'center zfill expandtabs splitlines')}({random.randint(0, 15)})",
            f"{pick(random, 'title swapcase capitalize istitle islower isalnum isspace')}()",
            f"replace({part}, {word(random, 'xy', 2)}, {small(random)})",
        ]
    )
    return f"{pick(random, 'str unicode bytearray')}({subject}).{call}"


def key(random: Random) -> str:
    colliding = str(random.randint(-3, 12) * random.choice([1, 8, 32]))
    other = [word(random), integer(random), f"({colliding}, {word(random)})", f"{small(random)}.5"]
    return random.choice([colliding, colliding, random.choice(other)])


def keys(random: Random) -> str:
    return f"[{several(random, key, 14)}]"


def dict_order(random: Random) -> str:
    def step(random: Random) -> str:
        steps = [
            f"d[{key(random)}] = 0",
            f"d.pop({key(random)}, 0)",
            f"d.setdefault({key(random)})",
        ]
        bulk = [f"d.update(dict.fromkeys({keys(random)}))", "d = d.copy()", "d and d.popitem()"]
        return random.choice(steps * 3 + bulk + ["map(d.pop, d.keys()[::2])"])

    return f"d = {{}}; {several(random, step, 25, '; ') or 'pass'}; d.keys()"


def set_order(random: Random) -> str:
    def step(random: Random) -> str:
        method = pick(random, "update difference_update symmetric_difference_update")
        bulk = [
            f"s.{method}({keys(random)})",
            f"s = s {pick(random, '| & - ^')} set({keys(random)})",
        ]
        single = f"s.{pick(random, 'add add discard')}({key(random)})"
        return random.choice([single] * 4 + bulk + ["s and s.pop()", "s = set(s)"])

    return f"s = set({keys(random)}); {several(random, step, 12, '; ') or 'pass'}; s"


def pattern(random: Random, depth: int = 2) -> str:
    def piece(random: Random) -> str:
        if random.random() < 0.12:
            return pick(random, r"^ $ \b \B \Z (?=a) (?!b) (?<=a) (?<![bc])")
        atom = pick(random, r"a b c ab . [ab] [^a] [b-z] \w \W \d \s A")
        if depth and random.random() < 0.35:
            inner = "|".join(pattern(random, depth - 1) for _ in range(random.randint(1, 2)))
            atom = f"({maybe(random, '?:')}{inner})"
        repeat = maybe(random, "* + ? {2} {1,3} {,2}")
        # Inside a lazy repeat, CPython keeps the spans of groups from paths that failed.
        may_be_lazy = repeat and "(" not in atom.replace("(?", "")
        return atom + repeat + (maybe(random, "?") if may_be_lazy else "")

    return piece(random) + several(random, piece, 2, "")


def regular_expressions(random: Random) -> str:
    flags = random.choice([0, 0, 2, 8, 16, 34])
    subject = maybe(random, "u") + word(random, "aaabbcA1 \n", 14)
    call = random.choice(
        [
            f"[m.regs for m in p.finditer({subject})]",
            f"[m and m.groups() for m in [p.match({subject}, {small(random)}, {random.randint(9, 15)})]]",
            f"p.findall({subject})",
            f"p.split({subject})",
            f"p.subn(r'<\\g<0>>', {subject})",
        ]
    )
    return f"p = re.compile(r'{pattern(random)}', {flags}); {call}"


def document(random: Random, depth: int = 3) -> str:
    if depth == 0 or random.random() < 0.3:
        text = "u" + ascii("".join(random.choices('a"\\/\n\x01\xe9\u20ac\U0001f600', k=3)))
        return random.choice([number(random), text, word(random), "None", "True"])
    if random.random() < 0.5:
        return f"[{several(random, lambda r: document(r, depth - 1), 5)}]"
    return f"{{{several(random, lambda r: f'{word(r)}: {document(r, depth - 1)}', 5)}}}"


def documents(random: Random) -> str:
    options = maybe(random, "indent=2 sort_keys=True ensure_ascii=False separators=(',',':')")
    use = random.choice(
        [
            f"json.dumps(x, {options})",
            "json.loads(json.dumps(x))",
            f"json.loads(json.dumps(x)[:{random.randint(0, 40)}])",
            f"pprint.pformat(x, width={random.randint(10, 80)})",
            f"pickle.loads(pickle.dumps(copy.deepcopy(x), {random.randint(0, 2)}))",
        ]
    )
    return f"x = {document(random)}; {use}"


def binary_data(random: Random) -> str:
    base, codec = (
        pick(random, "b16 b32 b64 urlsafe_b64"),
        pick(random, "hex base64 rot13 string_escape"),
    )
    charset = pick(random, "utf-8 utf-16 utf-16-be utf-8-sig latin-1 cp1252 cp437 koi8-r ascii")
    use = random.choice(
        [
            f"y = base64.{base}encode(x); y, base64.{base}decode(y) == x",
            f"y = x.encode('hex').encode('{codec}'); y, y.decode('{codec}')",
            f"x.decode('{charset}', 'replace').encode('{charset}', 'replace')",
            f"hashlib.new('{pick(random, 'md5 sha1 sha224 sha256 sha384 sha512')}', x).hexdigest()",
            f"struct.unpack_from('{pick(random, '< > = @')}{word(random, 'bBhHiIqQx?')[1:]}, x)",
            "hmac.new(x, x).hexdigest(), x.encode('zlib').decode('zlib') == x",
        ]
    )
    return f"x = {data(random)}; {use}"


def random_numbers(random: Random) -> str:
    size = random.choice([2, 10, 1000, 2**70])
    draws = [f"randrange({size})", f"randint(-5, {size})", f"randrange(0, {size}, 3)", "random()"]
    draws += [f"sample(xrange({random.randint(5, 200)}), 5)", "choice('abcdef')", "getrandbits(70)"]
    draws += [
        "uniform(1, 5)",
        "triangular()",
        "expovariate(2)",
        "gauss(0, 1)",
        "betavariate(0.5, 2)",
    ]
    draws += ["normalvariate(0, 1)", "gammavariate(3, 1)", "vonmisesvariate(1, 2)"]
    calls = ", ".join(f"r.{draw}" for draw in random.sample(draws, 3))
    return f"r = random.Random({key(random)}); s = range(9); r.shuffle(s); s, {calls}"


def library_helpers(random: Random) -> str:
    def path() -> str:
        return word(random, "ab..//", 8)

    ratios = [f"Fraction({small(random)}, {random.randint(1, 9)})", small(random)]
    random.shuffle(ratios)
    lines = word(random, "a\n\r", 12)
    return random.choice(
        [
            f"os.path.{pick(random, 'normpath split splitext basename dirname')}({path()})",
            f"os.path.join({path()}, {path()}), os.path.relpath('/' + {path()}, '/' + {path()})",
            f"fnmatch.fnmatch({word(random, 'ab', 3)}, {word(random, 'ab*?[]!', 5)})",
            f"textwrap.wrap({word(random, 'aab -', 40)}, {random.randint(1, 12)})",
            f"collections.Counter({word(random, 'abcde', 20)}) {pick(random, '+ - & |')} collections.Counter('abc')",
            f"collections.OrderedDict.fromkeys({keys(random)})",
            f"heapq.{pick(random, 'nsmallest nlargest')}(4, [{several(random, small, 12)}], key=abs)",
            f"list(StringIO.StringIO({lines}))",
            f" {pick(random, '+ - * < ==')} ".join(f"({ratio})" for ratio in ratios),
        ]
    )


def parsed_times(random: Random) -> str:
    clock = pick(random, "%H:%M:%S %I%p %X %M%%")
    calendar = pick(random, "%Y-%m-%d %d%b%y %A,%B%d %x %Y/%j %Y:%U:%a %Y:%W:%w %m%d %Z %q")
    layout = random.choice([f"{calendar} {clock}", f"{clock}T{calendar}", "%c"])
    text = f"time.strftime('{layout}', time.gmtime({random.randrange(2**31)}))"
    damage = maybe(random, "[1:] [:-1] .upper() .replace('1','3') +'0'")
    return f"import time; time.strptime({text}{damage}, '{layout}')"


TOPICS: list[Maker] = [
    arithmetic,
    slicing,
    formatting,
    text_methods,
    dict_order,
    set_order,
    regular_expressions,
    documents,
    binary_data,
    random_numbers,
    library_helpers,
    parsed_times,
]

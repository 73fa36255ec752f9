"""Makers of random cases for the numeric and binary modules."""

from random import Random

from cases import Maker, data, integer, maybe, number, pick, real, several, small, word

SPECIAL_PARTS = "0.0 -0.0 1.0 -1.0 2.5 -2.5 inf -inf nan"
HYPERBOLIC = "sinh cosh tanh asinh acosh atanh"
ELEMENTARY = f"sin cos tan asin acos atan exp log log10 sqrt {HYPERBOLIC}"


def signed_real(random: Random) -> str:
    """Never a NaN, whose sign depends on the C compiler that built CPython."""
    return real(random).replace("nan", "inf")


def numerals(random: Random) -> str:
    whole = word(random, "0001179abxoLl +-", 6)
    fractional = word(random, "0011559..ee+- jj()", 7)
    fraction = "".join(random.choices("0008f1", k=random.randint(0, 20)))
    exponent = random.choice([0, -1022, -1074, 1023]) + random.randint(-5, 5)
    return random.choice(
        [
            f"{pick(random, 'int long')}({whole}{maybe(random, ',0 ,0 ,2 ,8 ,16 ,36')})",
            f"int('{integer(random)}{maybe(random, 'x L')}'{maybe(random, ',0 ,16 ,11')})",
            f"{pick(random, 'float complex')}({fractional})",
            f"float.fromhex('{pick(random, '0x1 -0 f .')}.{fraction}p{exponent}')",
            f"({real(random)}).{pick(random, 'hex as_integer_ratio is_integer')}()",
            f"{pick(random, 'hex oct bin')}({integer(random)})",
            f"round({real(random)}, {small(random)})",
            f"pow({integer(random)}, {integer(random)}, {integer(random)})",
        ]
    )


def real_functions(random: Random) -> str:
    single = f"{ELEMENTARY} erf erfc gamma lgamma expm1 log1p frexp modf ceil trunc degrees radians"
    call = random.choice(
        [
            *[f"{pick(random, single)}({random.choice([real, real, number])(random)})"] * 4,
            f"{pick(random, 'atan2 copysign fmod hypot pow log')}({real(random)}, {signed_real(random)})",
            f"ldexp({real(random)}, {random.randint(-1200, 1200)})",
            f"fsum([{several(random, real, 8)}])",
            f"{pick(random, 'log log10')}(({integer(random)}) ** 20)",
        ]
    )
    return f"math.{call}"


def complex_functions(random: Random) -> str:
    def parts() -> str:
        return ", ".join(random.choice([real(random), pick(random, SPECIAL_PARTS)]) for _ in "xy")

    operation = pick(
        random, "a+b a*b a/b a**b a**3 a**-2 abs(a) hash(a) a==b str(a) cmath.log(a,b)"
    )
    return random.choice(
        [
            *[f"cmath.{pick(random, ELEMENTARY + ' phase polar')}(complex({parts()}))"] * 6,
            f"cmath.rect({parts()})",
            f"(lambda a, b: {operation})(complex({parts()}), complex({parts()}))",
        ]
    )


def packed_numbers(random: Random) -> str:
    order = maybe(random, "< > = !")
    layout = order + several(
        random, lambda _: maybe(random, "0 2 3") + random.choice("xcbBhHiIlLqQdsp?"), 4, ""
    )
    layout = layout.replace("0p", "p")  # CPython fails to read an empty Pascal string.
    code = random.choice("bBhHiIlLfd")
    place = f"a[{maybe(random, '1 -2 9')}:{maybe(random, '2 -1')}:{maybe(random, '2 -1 -3')}]"
    action = pick(random, "pass a.reverse() a.byteswap() a.insert(-1,7) a.pop(2) a*=2 a.remove(3)")
    return random.choice(
        [
            f"struct.pack('{order}{random.choice('bBhHiIlLqQ')}', {integer(random)})",
            f"struct.pack('{order}{random.choice('fd')}', {signed_real(random)})",
            f"struct.pack('{layout}', *struct.unpack_from('{layout}', {data(random)}))",
            f"struct.unpack_from('{layout}', {data(random)}, {small(random)})",
            f"array.array('{code}', [{integer(random)}])",
            f"a = array.array('{code}', range({random.randint(0, 7)})); "
            + random.choice([action, f"del {place}", f"{place} = a[:2]", f"a = {place}"])
            + "; a.tostring()",
        ]
    )


def coded_bytes(random: Random) -> str:
    text = word(random, "aaaaQf09+/== \t\r\n._:!`\x90\x03", random.choice([8, 8, 200]))
    coder = pick(
        random, "a2b_base64 b2a_base64 a2b_hex b2a_hex a2b_uu b2a_uu a2b_hqx b2a_hqx a2b_qp crc32"
    )
    flags = ", ".join(pick(random, "0 1") for _ in range(3))
    packed = f"zlib.compress({text} * {random.choice([1, 50, 2000])}, {random.randint(1, 9)})"
    return random.choice(
        [
            *[f"binascii.{coder}({text})"] * 3,
            f"binascii.{pick(random, 'rlecode_hqx rledecode_hqx')}({text})",
            f"binascii.b2a_qp({text}, {flags})",
            f"binascii.crc_hqx({data(random)}, {random.getrandbits(16)})",
            f"zlib.{pick(random, 'crc32 adler32')}({data(random)}, {integer(random)})",
            packed,
            f"zlib.decompress({data(random)}, {pick(random, '15 -15 31 47')})",
            (
                f"d = zlib.decompressobj(); len(d.decompress({packed} + 'tail', {random.randint(0, 300)})), "
                "len(d.copy().flush()), d.unused_data"
            ),
        ]
    )


def dates(random: Random) -> str:
    def moment() -> str:
        year = random.choice([1, 1900, 2000, 9999, random.randint(1, 9999)])
        fields = [year, random.choice([1, 2, 3, 12]), random.choice([1, 3, 28, 29, 31])]
        clock = [random.randrange(limit) for limit in (24, 60, 60, 10**6)][: random.randint(0, 4)]
        return random.choice([f"datetime.date{(*fields,)}", f"datetime.datetime{*fields, *clock}"])

    def span() -> str:
        amounts = [small(random), str(random.uniform(-99, 99)), str(random.getrandbits(20))]
        return f"datetime.timedelta({several(random, lambda _: random.choice(amounts), 7)})"

    question = pick(
        random, "isocalendar ctime isoformat toordinal timetuple __hash__ __reduce__ __str__"
    )
    return random.choice(
        [
            f"{moment()}.{question}()",
            f"{moment()} {pick(random, '- < ==')} {moment()}",
            f"{random.choice([moment, span])()} {pick(random, '+ -')} {span()}",
            f"{span()} {pick(random, '* //')} {integer(random)}",
            f"{span()}.{pick(random, '__str__ __hash__ __neg__ total_seconds')}()",
            f"datetime.datetime.utcfromtimestamp({random.uniform(-1e11, 3e11)})",
        ]
    )


NUMBER_TOPICS: list[Maker] = [
    numerals,
    real_functions,
    complex_functions,
    packed_numbers,
    coded_bytes,
    dates,
]

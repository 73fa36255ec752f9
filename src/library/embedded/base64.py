"""The base 16, 32 and 64 encodings of RFC 3548."""

import binascii

__all__ = '''encode decode encodestring decodestring b64encode b64decode b32encode b32decode
    b16encode b16decode standard_b64encode standard_b64decode urlsafe_b64encode
    urlsafe_b64decode'''.split()

MAXLINESIZE = 76
MAXBINSIZE = 57

_BASE32 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'
_INT_DIGITS = '0123456789abcdefghijklmnopqrstuv'


def _exchanged(text, old, new):
    from string import maketrans
    return str(text).translate(maketrans(old, new))


def b64encode(s, altchars=None):
    text = binascii.b2a_base64(s).rstrip('\n')
    return text if altchars is None else _exchanged(text, '+/', altchars[:2])


def b64decode(s, altchars=None):
    try:
        return binascii.a2b_base64(s if altchars is None else _exchanged(s, altchars[:2], '+/'))
    except binascii.Error as problem:
        raise TypeError(problem)


def standard_b64encode(s):
    return b64encode(s)


def standard_b64decode(s):
    return b64decode(s)


def urlsafe_b64encode(s):
    return b64encode(s).replace('+', '-').replace('/', '_')


def urlsafe_b64decode(s):
    return b64decode(s.replace('-', '+').replace('_', '/'))


def b32encode(s):
    blocks = []
    for start in xrange(0, len(s), 5):
        chunk = str(s[start:start + 5])
        bits = int(binascii.hexlify(chunk.ljust(5, '\0')), 16)
        letters = [_BASE32[bits >> (35 - offset) & 31] for offset in range(0, 8 * len(chunk), 5)]
        blocks.append(''.join(letters).ljust(8, '='))
    return ''.join(blocks)


def b32decode(s, casefold=False, map01=None):
    if len(s) % 8:
        raise TypeError('Incorrect padding')
    if map01:
        s = _exchanged(s, '01', 'O' + map01)
    letters = str(s.upper() if casefold else s).rstrip('=')
    if letters.strip(_BASE32):
        raise TypeError('Non-base32 digit found')
    if len(s) - len(letters) not in (0, 1, 3, 4, 6):
        raise TypeError('Incorrect padding')
    digits = _exchanged(letters, _BASE32, _INT_DIGITS).ljust(len(s), '0')
    blocks = ['%010x' % int(digits[start:start + 8], 32) for start in xrange(0, len(s), 8)]
    return binascii.unhexlify(''.join(blocks))[:len(letters) * 5 // 8]


def b16encode(s):
    return binascii.hexlify(s).upper()


def b16decode(s, casefold=False):
    if (s.upper() if casefold else s).strip('0123456789ABCDEF'):
        raise TypeError('Non-base16 digit found')
    return binascii.unhexlify(s)


def encodestring(s):
    """Base 64 in lines of 76 characters."""
    starts = xrange(0, len(s), MAXBINSIZE)
    return ''.join([binascii.b2a_base64(s[start:start + MAXBINSIZE]) for start in starts])


def decodestring(s):
    return binascii.a2b_base64(s)


def encode(input, output):
    output.write(encodestring(input.read()))


def decode(input, output):
    for line in iter(input.readline, ''):
        output.write(decodestring(line))

"""The two laws of G.711, and IMA ADPCM. All work on samples of two bytes."""

from ._samples import bounds, packed, resized, unpacked

_U_LAW_BIAS = 33
_A_LAW_INVERTED_BITS = 0x55

_STEPS = map(int, '''
    7 8 9 10 11 12 13 14 16 17 19 21 23 25 28 31 34 37 41 45 50 55 60 66 73 80 88 97 107 118 130 143 157 173 190 209 230
    253 279 307 337 371 408 449 494 544 598 658 724 796 876 963 1060 1166 1282 1411 1552 1707 1878 2066 2272 2499 2749
    3024 3327 3660 4026 4428 4871 5358 5894 6484 7132 7845 8630 9493 10442 11487 12635 13899 15289 16818 18500 20350
    22385 24623 27086 29794 32767'''.split())


def _words(fragment, width):
    return resized(unpacked(fragment, width), width, 2)


def _from_words(words, width):
    bounds(width)
    return packed(resized(words, 2, width), width)


def _to_u_law(word):
    magnitude = min(abs(word >> 2) + _U_LAW_BIAS, 0x1fff)
    segment = magnitude.bit_length() - 6
    return (segment << 4 | magnitude >> segment + 1 & 15) ^ (0x7f if word < 0 else 0xff)


def _from_u_law(code):
    code ^= 0xff
    magnitude = ((2 * (code & 15) + _U_LAW_BIAS << (code >> 4 & 7)) - _U_LAW_BIAS) * 4
    return -magnitude if code & 0x80 else magnitude


def _to_a_law(word):
    magnitude = (~word if word < 0 else word) >> 3
    segment = max(magnitude.bit_length() - 5, 0)
    return ((word >= 0) << 7 | segment << 4 | magnitude >> max(segment, 1) & 15) ^ _A_LAW_INVERTED_BITS


def _from_a_law(code):
    code ^= _A_LAW_INVERTED_BITS
    segment, middle = code >> 4 & 7, 16 * (code & 15) + 8
    magnitude = middle + 256 << segment - 1 if segment else middle
    return magnitude if code & 0x80 else -magnitude


def lin2ulaw(fragment, width):
    return str(bytearray(map(_to_u_law, _words(fragment, width))))


def ulaw2lin(fragment, width):
    return _from_words(map(_from_u_law, bytearray(fragment)), width)


def lin2alaw(fragment, width):
    return str(bytearray(map(_to_a_law, _words(fragment, width))))


def alaw2lin(fragment, width):
    return _from_words(map(_from_a_law, bytearray(fragment)), width)


def _checked(state):
    """The predicted sample, and the position of the step."""
    if not isinstance(state, (tuple, type(None))):
        raise TypeError('state must be a tuple or None')
    predicted, position = state or (0, 0)
    if not -0x8000 <= predicted < 0x8000 or not 0 <= position < len(_STEPS):
        raise ValueError('bad state')
    return predicted, position


def _advanced((predicted, position), code):
    """A code is a sign and three bits, which stand for the step, its half and its quarter."""
    step, size = _STEPS[position], code & 7
    change = (step >> 3) + sum(step >> shift for shift in (0, 1, 2) if size & 4 >> shift)
    predicted += -change if code & 8 else change
    position += 2 * (size - 3) if size >= 4 else -1
    return max(-0x8000, min(0x7fff, predicted)), max(0, min(len(_STEPS) - 1, position))


def lin2adpcm(fragment, width, state):
    words, state, codes = _words(fragment, width), _checked(state), []
    for word in words:
        predicted, position = state
        code, rest = 8 * (word < predicted), abs(word - predicted)
        for shift in 0, 1, 2:
            if rest >= _STEPS[position] >> shift:
                code, rest = code | 4 >> shift, rest - (_STEPS[position] >> shift)
        codes.append(code)
        state = _advanced(state, code)
    return str(bytearray(high << 4 | low for high, low in zip(codes[::2], codes[1::2]))), state


def adpcm2lin(fragment, width, state):
    bounds(width)
    state, words = _checked(state), []
    for byte in bytearray(fragment):
        for code in divmod(byte, 16):
            state = _advanced(state, code)
            words.append(state[0])
    return _from_words(words, width), state

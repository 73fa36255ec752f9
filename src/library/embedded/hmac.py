"""Keyed digests, as RFC 2104 says."""

import hashlib

digest_size = None


class HMAC(object):
    def __init__(self, key, msg=None, digestmod=None):
        start = digestmod or hashlib.md5
        start = start if callable(start) else start.new
        self.inner, self.outer = start(), start()
        self.digest_size = self.inner.digest_size
        self.blocksize = getattr(self.inner, 'block_size', 64)
        if len(key) > self.blocksize:
            key = start(key).digest()
        padded = bytearray(key).ljust(self.blocksize, '\0')
        self.inner.update(str(bytearray(byte ^ 0x36 for byte in padded)))
        self.outer.update(str(bytearray(byte ^ 0x5c for byte in padded)))
        if msg is not None:
            self.update(msg)

    def update(self, msg):
        self.inner.update(msg)

    def copy(self):
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, inner=self.inner.copy())
        return twin

    def digest(self):
        outer = self.outer.copy()
        outer.update(self.inner.digest())
        return outer.digest()

    def hexdigest(self):
        return self.digest().encode('hex')


new = HMAC


def compare_digest(a, b):
    """Whether two strings are equal, in a time that does not depend on where they differ."""
    differences = [ord(left) ^ ord(right) for left, right in zip(a, b)]
    return sum(differences) == 0 and len(a) == len(b)

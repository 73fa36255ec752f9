"""Keyed digests, as RFC 2104 says."""

import hashlib
from operator import _compare_digest as compare_digest

digest_size = None
trans_36, trans_5C = [str(bytearray(byte ^ mask for byte in range(256))) for mask in 0x36, 0x5c]


class HMAC(object):
    def __init__(self, key, msg=None, digestmod=None):
        start = digestmod or hashlib.md5
        start = start if callable(start) else start.new
        self.digest_cons, self.inner, self.outer = start, start(), start()
        self.digest_size = self.inner.digest_size
        self.blocksize = getattr(self.inner, 'block_size', 64)
        if self.blocksize < 16:
            self.blocksize = 64
        if len(key) > self.blocksize:
            key = start(key).digest()
        padded = key.ljust(self.blocksize, '\0')
        self.inner.update(padded.translate(trans_36))
        self.outer.update(padded.translate(trans_5C))
        if msg is not None:
            self.update(msg)

    def update(self, msg):
        self.inner.update(msg)

    def copy(self):
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, inner=self.inner.copy(), outer=self.outer.copy())
        return twin

    def digest(self):
        outer = self.outer.copy()
        outer.update(self.inner.digest())
        return outer.digest()

    def hexdigest(self):
        return self.digest().encode('hex')


new = HMAC

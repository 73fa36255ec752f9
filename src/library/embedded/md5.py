"""The older name of hashlib.md5."""

from _md5 import new

md5 = new
blocksize = 1
digest_size = 16

"""The older name of hashlib.sha1."""

from _sha import new

sha = new
blocksize = 1
digest_size = digestsize = 20

"""Message digests."""

from _md5 import new as md5
from _sha import new as sha1
from _sha256 import sha224, sha256
from _sha512 import sha384, sha512

algorithms = 'md5', 'sha1', 'sha224', 'sha256', 'sha384', 'sha512'
algorithms_guaranteed = set(algorithms)
algorithms_available = set(algorithms)

__all__ = algorithms + (
    'new', 'algorithms', 'algorithms_guaranteed', 'algorithms_available', 'pbkdf2_hmac')


def new(name, string=''):
    if not isinstance(name, basestring):
        raise TypeError('name must be a string')
    if name.lower() not in algorithms:
        raise ValueError('unsupported hash type ' + name)
    return globals()[name.lower()](string)


def _bytes(data):
    return str(data if isinstance(data, basestring) else buffer(data))


def pbkdf2_hmac(hash_name, password, salt, iterations, dklen=None):
    """Derive a key from a password, as RFC 2898 says."""
    import hmac
    keyed = hmac.new(_bytes(password), None, lambda data='': new(hash_name, data))
    size = keyed.digest_size
    length = size if dklen is None else dklen
    if iterations < 1:
        raise ValueError('iteration value must be greater than 0.')
    if length < 1:
        raise ValueError('key length must be greater than 0.')

    def block(number):
        link = _bytes(salt) + ('%08x' % number).decode('hex')
        mixed = 0
        for _ in xrange(iterations):
            signer = keyed.copy()
            signer.update(link)
            link = signer.digest()
            mixed ^= int(link.encode('hex'), 16)
        return ('%0*x' % (2 * size, mixed)).decode('hex')

    return ''.join(block(index + 1) for index in xrange(-(-length // size)))[:length]

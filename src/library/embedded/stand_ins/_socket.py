"""Lets a real library's `socket`, and so `urllib` and `email`, be imported. It reaches no network."""

import errno as _errno
import struct as _struct

AF_UNSPEC, AF_UNIX, AF_INET, AF_INET6 = 0, 1, 2, 10
SOCK_STREAM, SOCK_DGRAM, SOCK_RAW = 1, 2, 3
SOL_SOCKET, SO_REUSEADDR, SO_ERROR, SO_BROADCAST, SO_KEEPALIVE = 1, 2, 4, 6, 9
IPPROTO_IP, IPPROTO_ICMP, IPPROTO_TCP, IPPROTO_UDP, TCP_NODELAY = 0, 1, 6, 17, 1
SHUT_RD, SHUT_WR, SHUT_RDWR = range(3)
has_ipv6 = False

error = type('error', (IOError,), {'__module__': 'socket'})
herror, gaierror, timeout = [type(_name, (error,), {'__module__': 'socket'})
                             for _name in ('herror', 'gaierror', 'timeout')]
_default_timeout = None


def _refuse(*args, **kwargs):
    raise error(_errno.EPERM, 'Operation not permitted: the sandbox has no network, and no option grants one')


getaddrinfo = gethostbyaddr = gethostbyname = gethostbyname_ex = getnameinfo = getservbyname = _refuse


class socket(object):
    __init__ = _refuse


# The library wraps each of these as it is imported.
for _name in ('accept bind close connect connect_ex fileno getpeername getsockname getsockopt gettimeout listen '
              'sendall setblocking setsockopt settimeout shutdown').split():
    setattr(socket, _name, _refuse)
SocketType = socket


def gethostname():
    return 'sandbox'


def getdefaulttimeout():
    return _default_timeout


def setdefaulttimeout(seconds):
    global _default_timeout
    _default_timeout = seconds if seconds is None else float(seconds)


def htons(number):
    return _struct.unpack('=H', _struct.pack('!H', number & 0xffff))[0]


def htonl(number):
    return _struct.unpack('=I', _struct.pack('!I', number))[0]


ntohs, ntohl = htons, htonl


def inet_ntoa(packed):
    if len(packed) != 4:
        raise error('packed IP wrong length')
    return '%d.%d.%d.%d' % tuple(bytearray(packed))


def inet_aton(text):
    """The last of up to four numbers fills the bytes that are left."""
    try:
        numbers = [int(part, 0) for part in text.split('.')]
        last, room = _struct.pack('!I', numbers.pop()), 4 - len(numbers)
        if room > 0 and not last[:-room].strip('\0'):
            return str(bytearray(numbers)) + last[-room:]
    except (ValueError, _struct.error):
        pass
    raise error('illegal IP address string passed to inet_aton')

"""Lets a real library's `socket`, and so `urllib` and `email`, be imported. It reaches no network."""

import _sandbox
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


def _refuse(action, address):
    if isinstance(address, tuple):
        address = ':'.join('%s' % (part,) for part in address[:2] if part is not None)
    _sandbox.note_refusal(action, address.encode('utf-8') if isinstance(address, unicode) else str(address))
    raise error(_errno.EPERM, 'Operation not permitted: the sandbox has no network, and no option grants one')


def getaddrinfo(host, port, *args):
    _refuse('look up', (host, port))


def gethostbyname(host, *args):
    _refuse('look up', host)


gethostbyaddr = gethostbyname_ex = getnameinfo = getservbyname = gethostbyname


class socket(object):
    """It can be made and set up, so that the refusal comes with an address."""

    def __init__(self, family=AF_INET, type=SOCK_STREAM, proto=0):
        self.family, self.type, self.proto, self.timeout = family, type, proto, _default_timeout
        self._options = {}

    def connect(self, address):
        _refuse('connect to', address)

    connect_ex = connect

    def bind(self, address):
        _refuse('listen on', address)

    def listen(self, backlog):
        _refuse('listen on', 'any port')

    def sendto(self, data, *flags_and_address):
        _refuse('send to', flags_and_address[-1])

    def _unconnected(self, *args):
        raise error(_errno.ENOTCONN, 'Transport endpoint is not connected')

    accept = fileno = getpeername = getsockname = recv = recv_into = recvfrom = recvfrom_into = _unconnected
    send = sendall = shutdown = _unconnected

    def close(self):
        """There is nothing to give up."""

    def gettimeout(self):
        return self.timeout

    def settimeout(self, seconds):
        self.timeout = seconds if seconds is None else float(seconds)

    def setblocking(self, blocks):
        self.timeout = None if blocks else 0.0

    def getsockopt(self, level, option, *size):
        return self._options.get((level, option), 0)

    def setsockopt(self, level, option, value):
        self._options[level, option] = value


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

"""Lets a real library's `tty` and `pty` be imported. The sandbox gives no control of the terminal."""

import errno as _errno

TCSANOW, TCSADRAIN, TCSAFLUSH = range(3)
TCIFLUSH, TCOFLUSH, TCIOFLUSH = range(3)
ISIG, ICANON, ECHO = 1, 2, 8
TIOCGWINSZ = 0x5413


class error(Exception):
    pass


def tcgetattr(*args):
    raise error(_errno.EPERM, 'Operation not permitted: the sandbox gives no control of the terminal')


tcdrain = tcflow = tcflush = tcsendbreak = tcsetattr = tcgetattr

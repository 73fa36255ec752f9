"""Asks for a password. The sandbox gives no control of the terminal, so the typing shows."""

import sys
from posix import environ, isatty


class GetPassWarning(UserWarning):
    pass


def getpass(prompt='Password: ', stream=None):
    stream = stream or sys.stderr
    sys.stdout.flush()
    if isatty(0):
        stream.write('Warning: what you type will be shown.\n')
    stream.write(prompt)
    stream.flush()
    line = sys.stdin.readline()
    if not line:
        raise EOFError
    return line[:-1] if line.endswith('\n') else line


def getuser():
    for variable in 'LOGNAME', 'USER', 'LNAME', 'USERNAME':
        if environ.get(variable):
            return environ[variable]
    raise KeyError('the environment names no user; --allow-env lets the program see it')

"""The instruction set of Python 2.7."""

from _opcode import (EXTENDED_ARG, HAVE_ARGUMENT, cmp_op, hascompare, hasconst, hasfree, hasjabs,
                     hasjrel, haslocal, hasname, opmap)

opname = ['<%d>' % _number for _number in range(256)]
for _name, _number in opmap.items():
    opname[_number] = _name

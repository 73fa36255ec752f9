"""Lists bytecode in CPython's layout."""

import sys
from opcode import *
from types import ClassType, CodeType, FunctionType, InstanceType, MethodType


def _instructions(code):
    """Yield each instruction's offset, opcode, argument and jump target. Either can be None."""
    code = bytearray(code)
    offset = high_bits = 0
    while offset < len(code):
        opcode, argument, target, size = code[offset], None, None, 1
        if opcode >= HAVE_ARGUMENT:
            argument, size = high_bits | code[offset + 2] << 8 | code[offset + 1], 3
            high_bits = long(argument) << 16 if opcode == EXTENDED_ARG else 0
            if opcode in hasjabs or opcode in hasjrel:
                target = argument if opcode in hasjabs else offset + size + argument
        yield offset, opcode, argument, target
        offset += size


def findlabels(code):
    """The offsets that are jumped to."""
    targets = [target for _, _, _, target in _instructions(code) if target is not None]
    return sorted(set(targets), key=targets.index)


def findlinestarts(code):
    """Yield (offset, line) wherever the line changes."""
    table = bytearray(code.co_lnotab)
    offset, line, shown = 0, code.co_firstlineno, None
    for length, lines in zip(table[::2], table[1::2]) + [(1, 0)]:
        if length and line != shown:
            shown = line
            yield offset, line
        offset += length
        line += lines


def _note(opcode, argument, target, constants, names, varnames, cells):
    if opcode in hasjrel:
        return 'to %r' % target
    if opcode in hasconst:
        return repr(constants[argument]) if constants else str(argument)
    tables = (hasname, names), (haslocal, varnames), (hascompare, cmp_op), (hasfree, cells)
    for users, table in tables:
        if opcode in users and table is not None:
            return table[argument] if table else str(argument)


def _list(code, lasti, lines, *tables):
    labels = set(findlabels(code))
    for offset, opcode, argument, target in _instructions(code):
        columns = ['-->' if offset == lasti else '   ', '>>' if offset in labels else '  ',
                   '%4d' % offset, opname[opcode].ljust(15 if lines is None else 20)]
        if lines is not None:
            columns.insert(0, '%3s' % lines.get(offset, ''))
            if offset and offset in lines:
                print
        if argument is not None:
            note = _note(opcode, argument, target, *tables)
            columns += ['%5r' % argument] + ([] if note is None else ['(%s)' % note])
        print ' '.join(columns)


def disassemble(co, lasti=-1):
    _list(co.co_code, lasti, dict(findlinestarts(co)),
          co.co_consts, co.co_names, co.co_varnames, co.co_cellvars + co.co_freevars)


def disassemble_string(code, lasti=-1, varnames=None, names=None, constants=None):
    _list(code, lasti, None, constants, names or (), varnames or (), None)


disco = disassemble


def distb(tb=None):
    """List the code in which an exception was raised."""
    if tb is None:
        tb = getattr(sys, 'last_traceback', None)
        if tb is None:
            raise RuntimeError('no last traceback to disassemble')
        while tb.tb_next:
            tb = tb.tb_next
    disassemble(tb.tb_frame.f_code, tb.tb_lasti)


def dis(x=None):
    """List a module, class, method, function, code object or string of bytecode."""
    if x is None:
        return distb()
    if isinstance(x, InstanceType):
        x = x.__class__
    for inner in 'im_func', 'func_code':
        x = getattr(x, inner, x)
    if hasattr(x, '__dict__'):
        for name, member in sorted(vars(x).items()):
            if isinstance(member, (MethodType, FunctionType, CodeType, ClassType, type)):
                print 'Disassembly of %s:' % name
                dis(member)
                print
    elif hasattr(x, 'co_code'):
        disassemble(x)
    elif isinstance(x, str):
        disassemble_string(x)
    else:
        raise TypeError("don't know how to disassemble %s objects" % type(x).__name__)

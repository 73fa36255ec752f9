"""Evaluates literals safely."""

from _ast import *

_CONSTANTS = {'None': None, 'True': True, 'False': False}


def _is_complex_literal(node):
    return (isinstance(node, BinOp) and isinstance(node.left, Num) and isinstance(node.right, Num)
            and isinstance(node.right.n, complex) and not isinstance(node.left.n, complex))


def _value(node):
    if isinstance(node, (Num, Str)):
        return getattr(node, node._fields[0])
    if isinstance(node, (List, Tuple)):
        return (list if isinstance(node, List) else tuple)(map(_value, node.elts))
    if isinstance(node, Dict):
        return dict(zip(map(_value, node.keys), map(_value, node.values)))
    if isinstance(node, Name) and node.id in _CONSTANTS:
        return _CONSTANTS[node.id]
    if _is_complex_literal(node):
        return node.left.n + node.right.n if isinstance(node.op, Add) else node.left.n - node.right.n
    raise ValueError('malformed string')


def literal_eval(source):
    return _value(compile(source, '<unknown>', 'eval', PyCF_ONLY_AST).body)

"""Makes, walks and changes syntax trees."""

from _ast import *
from _ast import __version__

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


def parse(source, filename='<unknown>', mode='exec'):
    return compile(source, filename, mode, PyCF_ONLY_AST)


def literal_eval(node_or_string):
    """The value of an expression that is made only of literals."""
    tree = parse(node_or_string, mode='eval') if isinstance(node_or_string, basestring) else node_or_string
    return _value(tree.body if isinstance(tree, Expression) else tree)


def iter_fields(node):
    return ((name, getattr(node, name)) for name in node._fields if hasattr(node, name))


def iter_child_nodes(node):
    return (child for _, value in iter_fields(node) for child in (value if isinstance(value, list) else [value])
            if isinstance(child, AST))


def walk(node):
    """Yield all the nodes of a tree, a level at a time."""
    found = [node]
    for each in found:
        found.extend(iter_child_nodes(each))
        yield each


def dump(node, annotate_fields=True, include_attributes=False):
    if not isinstance(node, AST):
        raise TypeError('expected AST, got %r' % type(node).__name__)

    def show(value):
        if isinstance(value, list):
            return '[' + ', '.join(map(show, value)) + ']'
        if not isinstance(value, AST):
            return repr(value)
        shown = [name + '=' + show(each) if annotate_fields else show(each) for name, each in iter_fields(value)]
        text = ', '.join(shown)
        if include_attributes and value._attributes:
            places = [name + '=' + show(getattr(value, name)) for name in value._attributes]
            text = ', '.join(shown + places) if shown else ' ' + ', '.join(places)
        return type(value).__name__ + '(' + text + ')'

    return show(node)


def copy_location(new_node, old_node):
    for name in set(new_node._attributes).intersection(old_node._attributes):
        if hasattr(old_node, name):
            setattr(new_node, name, getattr(old_node, name))
    return new_node


def fix_missing_locations(node):
    """Give each node that lacks a position that of the nearest node around it."""
    pending = [(node, {'lineno': 1, 'col_offset': 0})]
    while pending:
        each, place = pending.pop()
        if each._attributes:
            place = {name: getattr(each, name, inherited) for name, inherited in place.items()}
            vars(each).update(place)
        pending.extend((child, place) for child in reversed(list(iter_child_nodes(each))))
    return node


def increment_lineno(node, n=1):
    for placed in (each for each in walk(node) if 'lineno' in each._attributes):
        placed.lineno = n + getattr(placed, 'lineno', 0)
    return node


def get_docstring(node, clean=True):
    if not isinstance(node, (Module, ClassDef, FunctionDef)):
        raise TypeError("%r can't have docstrings" % type(node).__name__)
    first = node.body and node.body[0]
    if isinstance(first, Expr) and isinstance(first.value, Str):
        return _unindented(first.value.s) if clean else first.value.s


def _unindented(text):
    lines = text.expandtabs().split('\n')
    margin = min([len(line) - len(line.lstrip()) for line in lines[1:] if line.strip()] or [0])
    return '\n'.join([lines[0].lstrip()] + [line[margin:] for line in lines[1:]]).strip('\n')


class NodeVisitor(object):
    """Calls a subclass's `visit_Name` for a `Name`, and so on. Other nodes are only descended into."""

    def visit(self, node):
        return getattr(self, 'visit_' + type(node).__name__, self.generic_visit)(node)

    def generic_visit(self, node):
        for child in iter_child_nodes(node):
            self.visit(child)


class NodeTransformer(NodeVisitor):
    """Puts what a visit returns in the node's place: a node, None to remove it, or several where a list has room."""

    def _replacements(self, item):
        if not isinstance(item, AST):
            return [item]
        result = self.visit(item)
        return [] if result is None else [result] if isinstance(result, AST) else result

    def generic_visit(self, node):
        for name, value in iter_fields(node):
            if isinstance(value, list):
                value[:] = [new for item in value for new in self._replacements(item)]
            elif isinstance(value, AST):
                setattr(node, name, self.visit(value))
                if getattr(node, name) is None:
                    delattr(node, name)
        return node

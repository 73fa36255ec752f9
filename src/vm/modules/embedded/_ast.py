"""The nodes of syntax trees, and a parser for as much as `ast.literal_eval` takes."""

import re as _re

__version__ = '82160'
PyCF_ONLY_AST = 0x400

_NODES = {
    'mod': 'Module body; Interactive body; Expression body; Suite body',
    'stmt': '''FunctionDef name args body decorator_list; ClassDef name bases body decorator_list; Return value;
        Delete targets; Assign targets value; AugAssign target op value; Print dest values nl;
        For target iter body orelse; While test body orelse; If test body orelse; With context_expr optional_vars body;
        Raise type inst tback; TryExcept body handlers orelse; TryFinally body finalbody; Assert test msg;
        Import names; ImportFrom module names level; Exec body globals locals; Global names; Expr value; Pass; Break;
        Continue''',
    'expr': '''BoolOp op values; BinOp left op right; UnaryOp op operand; Lambda args body; IfExp test body orelse;
        Dict keys values; Set elts; ListComp elt generators; SetComp elt generators; DictComp key value generators;
        GeneratorExp elt generators; Yield value; Compare left ops comparators; Call func args keywords starargs kwargs;
        Repr value; Num n; Str s; Attribute value attr ctx; Subscript value slice ctx; Name id ctx; List elts ctx;
        Tuple elts ctx''',
    'expr_context': 'Load; Store; Del; AugLoad; AugStore; Param',
    'slice': 'Ellipsis; Slice lower upper step; ExtSlice dims; Index value',
    'boolop': 'And; Or',
    'operator': 'Add; Sub; Mult; Div; Mod; Pow; LShift; RShift; BitOr; BitXor; BitAnd; FloorDiv',
    'unaryop': 'Invert; Not; UAdd; USub',
    'cmpop': 'Eq; NotEq; Lt; LtE; Gt; GtE; Is; IsNot; In; NotIn',
    'excepthandler': 'ExceptHandler type name body',
    'AST': 'comprehension target iter ifs; arguments args vararg kwarg defaults; keyword arg value; alias name asname',
}

_TOKEN = _re.compile(r'''(?isx) \s+ | \\\r?\n | \#[^\r\n]*
    | (?P<string> [ub]?r? (?P<quote> "{3} | '{3} | " | ' ) (?: \\. | [^\\] )*? (?P=quote) )
    | (?P<number> 0x[\da-f]+l? | 0[bo]\d+l? | (?: \d+\.?\d* | \.\d+ ) (?: e[-+]?\d+ )? [jl]? )
    | (?P<name> \w+ ) | (?P<symbol> . )''')


class AST(object):
    _fields = _attributes = ()

    def __init__(self, *values, **named):
        if values and len(values) != len(self._fields):
            raise TypeError('%s constructor takes either 0 or %d positional arguments'
                            % (type(self).__name__, len(self._fields)))
        vars(self).update(zip(self._fields, values), **named)


def _define_nodes():
    for family, members in _NODES.items():
        place = ('lineno', 'col_offset') if family in ('stmt', 'expr', 'excepthandler') else ()
        base = globals().setdefault(family, type(family, (AST,), {'_attributes': place}))
        for words in map(str.split, members.split(';')):
            globals()[words[0]] = type(words[0], (base,), {'_fields': tuple(words[1:])})


_define_nodes()


class _NotLiteral(NotImplementedError, ValueError):
    def __init__(self):
        ValueError.__init__(self, 'malformed string: syntax trees are made only of literals here')


class _Parser(object):
    """Parses an expression that is known to compile."""

    def __init__(self, source):
        tokens = [(found.lastgroup, found.group()) for found in _TOKEN.finditer(source) if found.lastgroup]
        self.rest = [('symbol', '')] + tokens[::-1]

    def accept(self, symbol):
        return self.rest[-1] == ('symbol', symbol) and self.rest.pop()

    def items(self, closer, parse_item):
        """Give the items up to the closing bracket, and whether there was a comma."""
        items, has_comma = [], False
        while not self.accept(closer):
            if items and not self.accept(','):
                raise _NotLiteral()
            has_comma = bool(items)
            if self.rest[-1] != ('symbol', closer):
                items.append(parse_item())
        return items, has_comma

    def tuple_or_single(self, closer):
        items, has_comma = self.items(closer, self.sum)
        return Tuple(items, Load()) if has_comma or not items else items[0]

    def pair(self):
        key = self.sum()
        if not self.accept(':'):
            raise _NotLiteral()
        return key, self.sum()

    def sum(self):
        node = self.atom()
        while self.rest[-1][1] in ('+', '-'):
            node = BinOp(node, Add() if self.rest.pop()[1] == '+' else Sub(), self.atom())
        return node

    def atom(self):
        kind, text = self.rest.pop()
        if text == '-' and self.rest[-1][0] == 'number':
            return Num(eval('-' + self.rest.pop()[1], {}))
        if kind == 'number':
            return Num(eval(text, {}))
        if kind == 'string':
            while self.rest[-1][0] == 'string':
                text += ' ' + self.rest.pop()[1]
            return Str(eval(text, {}))
        if kind == 'name':
            return Name(str(text), Load())
        if text == '(':
            return self.tuple_or_single(')')
        if text == '[':
            return List(self.items(']', self.sum)[0], Load())
        if text == '{':
            pairs = self.items('}', self.pair)[0]
            return Dict([key for key, _ in pairs], [value for _, value in pairs])
        raise _NotLiteral()


def _parse(source, mode):
    """What `compile` gives for PyCF_ONLY_AST."""
    if mode != 'eval':
        raise _NotLiteral()
    return Expression(_Parser(source).tuple_or_single(''))

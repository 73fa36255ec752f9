"""An XML parser with Expat's interface, for a real library's `xml` package. It opens no external entity."""

import codecs as _codecs
import sys as _sys

from . import _syntax, errors

EXPAT_VERSION = 'expat_2.2.8'
version_info = 2, 2, 8
native_encoding = 'UTF-8'
XML_PARAM_ENTITY_PARSING_NEVER, XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE, XML_PARAM_ENTITY_PARSING_ALWAYS = range(3)

model = _sys.modules['pyexpat.model'] = type(_sys)('pyexpat.model')
vars(model).update(zip(['XML_CTYPE_' + _kind for _kind in 'EMPTY ANY MIXED NAME CHOICE SEQ'.split()], range(1, 7)))
vars(model).update(zip(['XML_CQUANT_' + _kind for _kind in 'NONE OPT REP PLUS'.split()], range(4)))

_CODES = {_name: _code for _code, (_name, _) in errors._NUMBERED.items()}
_PREDEFINED = {'lt': u'<', 'gt': u'>', 'amp': u'&', 'quot': u'"', 'apos': u"'"}
_HANDLERS = '''AttlistDecl CharacterData Comment Default ElementDecl EndCdataSection EndDoctypeDecl EndElement
    EndNamespaceDecl EntityDecl ExternalEntityRef NotStandalone NotationDecl ProcessingInstruction SkippedEntity
    StartCdataSection StartDoctypeDecl StartElement StartNamespaceDecl UnparsedEntityDecl XmlDecl'''.split()

# What a byte that the encoding lacks becomes: a character that XML forbids.
_codecs.register_error('pyexpat', lambda problem: (u'\0', problem.end))


class ExpatError(Exception):
    __module__ = 'xml.parsers.expat'


error = ExpatError


def ErrorString(code):
    return errors._NUMBERED.get(code, (None, None))[1]


def ParserCreate(encoding=None, namespace_separator=None, intern=()):
    if namespace_separator is not None and len(namespace_separator) > 1:
        raise ValueError('namespace_separator must be at most one character, omitted, or None')
    return XMLParserType(encoding, namespace_separator, {} if intern == () else intern)


def _unquoted(text):
    return text and text[1:-1]


def _as_utf8(value):
    if isinstance(value, dict):
        return dict(map(_as_utf8, value.items()))
    if isinstance(value, (list, tuple)):
        return map(_as_utf8, value)
    return value.encode('utf-8') if isinstance(value, unicode) else value


class _Input(object):
    """Decodes a document as it arrives, and tells the line and column of a place in what is still unread."""

    def __init__(self, encoding):
        self.encoding, self.decoder, self.held = encoding, None, ''
        self.text, self.after_return, self.is_cut = u'', False, False
        self.counted, self.line, self.column, self.bytes = 0, 1, 0, 0

    def _choose_decoder(self, start):
        declared = _syntax.declared_encoding(start)
        encoding = {'\xff\xfe': 'utf-16', '\xfe\xff': 'utf-16', '<\0': 'utf-16-le', '\0<': 'utf-16-be',
                    '\xef\xbb': 'utf-8-sig'}.get(start[:2]) or self.encoding or declared and declared.group(1)
        self.decoder = _codecs.getincrementaldecoder(encoding or 'utf-8')('pyexpat')

    def add(self, data, is_final):
        if not self.decoder:
            data = self.held = self.held + data
            if '>' not in data and not is_final:
                return
            self._choose_decoder(data)
        text = self.decoder.decode(data, is_final)
        if text:
            text, self.after_return = text[self.after_return and text[0] == '\n':], text[-1] == '\r'
        text = text.replace('\r\n', '\n').replace('\r', '\n')
        forbidden = _syntax.forbidden(text)
        self.text += text[:forbidden.start()] if forbidden else text
        self.is_cut = bool(forbidden)

    def place(self, position):
        passed = self.text[self.counted:position]
        self.counted = max(self.counted, position)
        self.line += passed.count('\n')
        self.column = len(passed) - 1 - passed.rfind('\n') if '\n' in passed else self.column + len(passed)
        self.bytes += len(passed.encode('utf-8'))
        return self.line, self.column, self.bytes

    def forget(self, end):
        self.place(end)
        self.text, self.counted = self.text[end:], 0


class XMLParserType(object):
    buffer_text = namespace_prefixes = ordered_attributes = specified_attributes = False
    returns_unicode = True
    buffer_size = 8192
    ErrorCode = 0
    DefaultHandlerExpand = None

    CurrentLineNumber = ErrorLineNumber = property(lambda self: self._input.place(self._position)[0])
    CurrentColumnNumber = ErrorColumnNumber = property(lambda self: self._input.place(self._position)[1])
    CurrentByteIndex = ErrorByteIndex = property(lambda self: self._input.place(self._position)[2])

    def __init__(self, encoding, separator, intern):
        self.intern, self._separator, self._base = intern, separator, None
        self._input, self._position, self._next_token = _Input(encoding), 0, _syntax.prolog
        self._entities, self._defaults, self._expanding, self._may_lack_entities = {}, {}, [], False
        self._open, self._buffered, self._is_finished = [], [], False
        self._namespaces = {'xml': u'http://www.w3.org/XML/1998/namespace'}

    def UseForeignDTD(self, flag=True):
        self._may_lack_entities = bool(flag)

    def SetBase(self, base):
        self._base = base

    def GetBase(self):
        return self._base

    def SetParamEntityParsing(self, flag):
        return 1

    def ParseFile(self, file):
        for data in iter(lambda: file.read(1 << 16), ''):
            self.Parse(data)
        return self.Parse('', True)

    def Parse(self, data, isfinal=False):
        if self._is_finished:
            self._fail(errors._NUMBERED[self.ErrorCode][0] if self.ErrorCode else 'FINISHED')
        source = self._input
        source.add(str(buffer(str(data) if isinstance(data, unicode) else data)), isfinal)
        text, position = source.text, 0
        while position < len(text):
            self._position, token = position, self._next_token(text, position)
            if not token:
                break
            _READERS[token.lastgroup](self, token)
            position = token.end()
        self._position = position
        if position < len(text) or source.is_cut:
            self._diagnose(text, isfinal)
        self._flush()
        if isfinal and self._next_token is not _syntax.epilog:
            self._fail('NO_ELEMENTS')
        source.forget(position)
        self._position, self._is_finished = 0, bool(isfinal)
        return 1

    def _diagnose(self, text, is_final):
        """No token starts here: fail, unless more text could make one."""
        start = self._position
        end = _syntax.beginning(text, start).end()
        if end == len(text) and not self._input.is_cut:
            if is_final and text.startswith('<![CDATA[', start):
                self._fail('UNCLOSED_CDATA_SECTION', end)
            return is_final and self._fail('UNCLOSED_TOKEN')
        is_word = _syntax.word(text, start)
        if self._next_token is _syntax.epilog and (is_word or end > start + 1):
            self._fail('JUNK_AFTER_DOC_ELEMENT')
        if self._next_token is not _syntax.content and is_word:
            self._fail('SYNTAX')
        self._fail('INVALID_TOKEN', end)

    def _fail(self, name, position=None):
        if position is not None and not self._expanding:
            self._position = position
        self.ErrorCode, self._is_finished = _CODES[name], True
        line, column, _ = self._input.place(self._position)
        problem = ExpatError('%s: line %d, column %d' % (ErrorString(self.ErrorCode), line, column))
        problem.code, problem.lineno, problem.offset = self.ErrorCode, line, column
        raise problem

    def _emit(self, handler, *values):
        if handler:
            if self._buffered:
                self._flush()
            return handler(*(values if self.returns_unicode else _as_utf8(values)))

    def _report(self, token, handler, *values):
        """Markup that has no handler of its own goes to the default one."""
        if handler:
            return self._emit(handler, *values)
        self._unread(token)

    def _flush(self):
        text, self._buffered = u''.join(self._buffered), []
        if text:
            self._emit(self.CharacterDataHandler, text)

    def _characters(self, text, token):
        if not self.CharacterDataHandler:
            self._unread(token)
        elif self.buffer_text:
            self._buffered.append(text)
        else:
            for line in _syntax.lines(text):
                self._emit(self.CharacterDataHandler, line)

    def _unread(self, token):
        self._emit(self.DefaultHandler or self.DefaultHandlerExpand, token.group())

    _space = _unread

    def _text(self, token):
        text = token.group()
        if ']]>' in text:
            self._fail('INVALID_TOKEN', token.start() + text.index(']]>') + 2)
        self._characters(text, token)

    def _section(self, token):
        self._emit(self.StartCdataSectionHandler)
        self._characters(token.group('section'), token)
        self._emit(self.EndCdataSectionHandler)

    def _comment(self, token):
        self._report(token, self.CommentHandler, token.group('comment'))

    def _instruction(self, token):
        target, data = token.group('target'), token.group('data') or u''
        if target != 'xml':
            return self._report(token, self.ProcessingInstructionHandler, target, data)
        if self.CurrentByteIndex:
            self._fail('JUNK_AFTER_DOC_ELEMENT' if self._next_token is _syntax.epilog else 'MISPLACED_XML_PI')
        declaration = _syntax.declaration(data) or self._fail('XML_DECL', token.end() - len(data) - 2)
        version, encoding, standalone = map(_unquoted, declaration.groups())
        self._report(token, self.XmlDeclHandler, version, encoding, {None: -1, 'no': 0, 'yes': 1}[standalone])

    def _doctype(self, token):
        system, public = map(_unquoted, token.group('system', 'public'))
        has_subset = token.group('opener') == '['
        self._may_lack_entities |= system is not None
        self._emit(self.StartDoctypeDeclHandler, token.group('root'), system, public, int(has_subset))
        if has_subset:
            self._next_token = _syntax.subset
        else:
            self._subset_end(token)

    def _subset_end(self, token):
        self._next_token = _syntax.prolog
        self._emit(self.EndDoctypeDeclHandler)

    def _entity(self, token):
        name, is_parameter = token.group('name'), bool(token.group('percent'))
        value, system, public = map(_unquoted, token.group('value', 'system', 'public'))
        value = value and _syntax.character_references.sub(lambda found: self._character(found.group(1)), value)
        if not is_parameter:
            self._entities.setdefault(name, value)
        source = self._base, system, public, token.group('notation')
        if token.group('notation') and self.UnparsedEntityDeclHandler:
            self._emit(self.UnparsedEntityDeclHandler, name, *source)
        else:
            self._emit(self.EntityDeclHandler, name, int(is_parameter), value, *source)

    def _notation_declaration(self, token):
        system, public = map(_unquoted, token.group('address', 'owner'))
        self._emit(self.NotationDeclHandler, token.group('format'), self._base, system, public)

    def _attribute_list(self, token):
        element = token.group('element')
        for name, kind, presence, value in _syntax.definitions(token.group('definitions')):
            default = self._value(value[1:-1]) if value else None
            if value:
                self._defaults.setdefault(element, []).append((name, default))
            is_required = presence.startswith(('#REQUIRED', '#FIXED'))
            self._emit(self.AttlistDeclHandler, element, name, u''.join(kind.split()), default, int(is_required))

    def _character(self, name):
        """What a numeric or predefined reference stands for; otherwise None."""
        if name[0] != '#':
            return _PREDEFINED.get(name)
        code = int(name[2:], 16) if name[1] == 'x' else int(name[1:])
        if code > 0x10ffff or _syntax.forbidden(unichr(code)):
            self._fail('BAD_CHAR_REF')
        return unichr(code)

    def _expand(self, name, read):
        """Give `read` the text of an entity. One that is external, or may be declared externally, is skipped."""
        if name in self._expanding:
            self._fail('RECURSIVE_ENTITY_REF')
        if name not in self._entities and not self._may_lack_entities:
            self._fail('UNDEFINED_ENTITY')
        self._expanding.append(name)
        result = read(self._entities.get(name) or u'')
        self._expanding.pop()
        return result

    def _reference(self, token):
        name = token.group('reference')
        character = self._character(name)
        if character:
            return self._characters(character, token)
        self._expand(name, self._replacement)
        if name not in self._entities:
            self._report(token, self.SkippedEntityHandler, name, 0)

    def _replacement(self, text):
        position, depth = 0, len(self._open)
        while position < len(text):
            token = _syntax.content(text, position) or self._fail('INVALID_TOKEN')
            if token.lastgroup == 'end_tag' and len(self._open) == depth:
                self._fail('ASYNC_ENTITY')
            _READERS[token.lastgroup](self, token)
            position = token.end()
        if len(self._open) != depth:
            self._fail('ASYNC_ENTITY')

    def _value(self, text):
        return _syntax.value_specials.sub(self._value_piece, text)

    def _value_piece(self, found):
        name = found.group(1)
        if not name:
            return self._fail('INVALID_TOKEN') if found.group() == '&' else u' '
        return self._character(name) or self._expand(name, self._value)

    def _attributes(self, token, element):
        pairs, seen = [], set()
        for found in _syntax.attributes(token.string, *token.span('attributes')):
            name, value = found.groups()
            if name in seen:
                self._fail('DUPLICATE_ATTRIBUTE', found.start())
            seen.add(name)
            pairs.append((name, self._value(value[1:-1])))
        if element in self._defaults and not self.specified_attributes:
            pairs += [pair for pair in self._defaults[element] if pair[0] not in seen]
        return pairs

    def _qualified(self, name, default_applies):
        prefix, _, local = name.rpartition(':')
        uri = self._namespaces.get(prefix or None) if prefix or default_applies else None
        if not uri:
            return self._fail('UNBOUND_PREFIX') if prefix else name
        return self._separator.join([uri, local, prefix] if prefix and self.namespace_prefixes else [uri, local])

    def _declare_namespaces(self, pairs):
        """Give the ordinary attributes, and each prefix that is declared with what it meant before."""
        ordinary, shadowed = [], []
        for name, value in pairs:
            if name == 'xmlns' or name.startswith('xmlns:'):
                prefix = name[6:] or None
                shadowed.append((prefix, self._namespaces.get(prefix)))
                self._namespaces[prefix] = value
                self._emit(self.StartNamespaceDeclHandler, prefix, value or None)
            else:
                ordinary.append((name, value))
        return [(self._qualified(name, False), value) for name, value in ordinary], shadowed

    def _start_tag(self, token):
        written = name = token.group('name')
        pairs = self._attributes(token, written) if token.group('attributes') or self._defaults else ()
        shadowed = ()
        if self._separator is not None:
            if pairs:
                pairs, shadowed = self._declare_namespaces(pairs)
            name = self._qualified(written, True)
        self._open.append((written, name, shadowed))
        self._next_token = _syntax.content
        attributes = [each for pair in pairs for each in pair] if self.ordered_attributes else dict(pairs)
        self._report(token, self.StartElementHandler, name, attributes)
        if token.group('empty'):
            self._position = self._position if self._expanding else token.end()
            self._emit(self.EndElementHandler, name)
            self._close()

    def _end_tag(self, token):
        written, name, _ = self._open[-1]
        if token.group('end_tag') != written:
            self._fail('TAG_MISMATCH', token.start('end_tag'))
        self._report(token, self.EndElementHandler, name)
        self._close()

    def _close(self):
        for prefix, uri in self._open.pop()[2][::-1]:
            self._namespaces[prefix] = uri
            self._emit(self.EndNamespaceDeclHandler, prefix)
        if not self._open:
            self._next_token = _syntax.epilog


for _name in _HANDLERS:
    setattr(XMLParserType, _name + 'Handler', None)
_READERS = {_name[1:]: _method for _name, _method in vars(XMLParserType).items()}

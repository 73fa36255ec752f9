"""The messages of the errors that the parser reports."""

_NUMBERED = {
    2: ('SYNTAX', 'syntax error'),
    3: ('NO_ELEMENTS', 'no element found'),
    4: ('INVALID_TOKEN', 'not well-formed (invalid token)'),
    5: ('UNCLOSED_TOKEN', 'unclosed token'),
    7: ('TAG_MISMATCH', 'mismatched tag'),
    8: ('DUPLICATE_ATTRIBUTE', 'duplicate attribute'),
    9: ('JUNK_AFTER_DOC_ELEMENT', 'junk after document element'),
    11: ('UNDEFINED_ENTITY', 'undefined entity'),
    12: ('RECURSIVE_ENTITY_REF', 'recursive entity reference'),
    13: ('ASYNC_ENTITY', 'asynchronous entity'),
    14: ('BAD_CHAR_REF', 'reference to invalid character number'),
    17: ('MISPLACED_XML_PI', 'XML or text declaration not at start of entity'),
    18: ('UNKNOWN_ENCODING', 'unknown encoding'),
    20: ('UNCLOSED_CDATA_SECTION', 'unclosed CDATA section'),
    27: ('UNBOUND_PREFIX', 'unbound prefix'),
    30: ('XML_DECL', 'XML declaration not well-formed'),
    36: ('FINISHED', 'parsing finished'),
}

globals().update(('XML_ERROR_' + _name, _message) for _name, _message in _NUMBERED.values())

"""JSON text piece by piece, for programs that look at the pieces or spell floats themselves."""

_SCALARS = basestring, int, long, float, type(None)


def chunks(options, value, spell):
    """`spell` gives the text of a value that holds no others."""
    enclosing = set()

    def line_start(level):
        return '' if options.indent is None else '\n' + ' ' * (options.indent * level)

    def of_list(items, level):
        before = '[' + line_start(level + 1)
        for item in items:
            if isinstance(item, _SCALARS):
                yield before + spell(item)
            else:
                yield before
                for chunk in of_value(item, level + 1):
                    yield chunk
            before = options.item_separator + line_start(level + 1)
        yield line_start(level)
        yield ']'

    def of_dict(mapping, level):
        yield '{'
        before = line_start(level + 1)
        pairs = sorted(mapping.items(), key=lambda pair: pair[0]) if options.sort_keys else mapping.iteritems()
        for key, item in pairs:
            if not isinstance(key, _SCALARS):
                if options.skipkeys:
                    continue
                raise TypeError('key %r is not a string' % (key,))
            yield before
            yield spell(key if isinstance(key, basestring) else spell(key))
            yield options.key_separator
            for chunk in of_value(item, level + 1):
                yield chunk
            before = options.item_separator + line_start(level + 1)
        yield line_start(level)
        yield '}'

    def of_value(value, level):
        if isinstance(value, _SCALARS) or isinstance(value, (list, tuple, dict)) and not value:
            yield spell(value)
            return
        if options.check_circular and id(value) in enclosing:
            raise ValueError('Circular reference detected')
        enclosing.add(id(value))
        if isinstance(value, (list, tuple, dict)):
            inner = (of_dict if isinstance(value, dict) else of_list)(value, level)
        else:
            inner = of_value(options.default(value), level)
        for chunk in inner:
            if chunk:
                yield chunk
        enclosing.discard(id(value))

    return of_value(value, 0)

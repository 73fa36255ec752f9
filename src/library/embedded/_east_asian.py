"""The usual Chinese, Japanese and Korean encodings, made from the web's versions of them, which hold more."""

import _codecs
import codecs
import re

from _codec_builder import describe

_SAME = u'', u''
_JIS = (u'\uff5e\u2225\uff0d\uffe0\uffe1\uffe2', u'\u301c\u2016\u2212\xa2\xa3\xac')

# The web's label; the bytes of a character past ASCII; characters of the web's version, and those meant instead.
_ENCODINGS = {
    'gb2312': ('gbk', r'[\xa1-\xa9\xb0-\xf7][\xa1-\xfe]', (u'\xb7\u2014', u'\u30fb\u2015')),
    'gbk': ('gbk', r'[\x81-\xfe][\x40-\xfe]', _SAME),
    'gb18030': ('gb18030', r'[\x81-\xfe](?:[\x40-\xfe]|\d[\x81-\xfe]\d)', _SAME),
    'shift_jis': ('shift_jis', r'[\xa1-\xdf]|[\x81-\x84\x88-\x9f\xe0-\xea][\x40-\xfc]', _JIS),
    'cp932': ('shift_jis', r'[\x80\xa1-\xdf]|[\x81-\x9f\xe0-\xfc][\x40-\xfc]', _SAME),
    'euc_jp': ('euc-jp', r'(?:[\x8e\xa1-\xa8\xb0-\xf4]|\x8f[\xa1-\xfe])[\xa1-\xfe]', _JIS),
    'euc_kr': ('euc-kr', r'[\xa1-\xfe][\xa1-\xfe]', _SAME),
    'cp949': ('euc-kr', r'[\x81-\xfe][\x41-\xfe]', _SAME),
    'big5': ('big5', r'[\xa1-\xf9][\x40-\xfe]', (
        u'\u2027\ufe51\xaf\uff5e\u2295\u2299\uffe5\uffe0\uffe1', u'\u2022\uff64\u203e\u223c\u2641\u2609\xa5\xa2\xa3')),
    'cp950': ('big5', r'[\xa1-\xf9][\x40-\xfe]', _SAME),
}
_ALIASES = {
    'gb2312': 'chinese euccn', 'gbk': 'cp936 ms936 936', 'shift_jis': 'sjis', 'cp932': 'ms932 mskanji 932',
    'euc_jp': 'ujis', 'euc_kr': 'korean ksc5601', 'cp949': 'uhc ms949 949', 'big5': 'big5tw', 'cp950': 'ms950 950',
}
# So many characters are converted at once. If that fails, they are tried singly.
_RUN = 64


class _Codec(object):
    def __init__(self, name):
        self.name = name
        self.label, wide, (web, own) = _ENCODINGS[name]
        self.matchers = [re.compile(r'(?:[\0-\x7f]|%s){1,%d}' % (wide, most)).match for most in (_RUN, 1)]
        self.from_web, self.to_web = dict(zip(map(ord, web), own)), dict(zip(map(ord, own), web))

    def _decode_run(self, data, start):
        for match in self.matchers:
            run = match(data, start)
            text = run and _codecs._web_decode(self.label, run.group())
            if text:
                return text.translate(self.from_web), run.end()
        return None, start

    def _encode_run(self, text, start):
        for run in text[start:start + _RUN], text[start]:
            data = _codecs._web_encode(self.label, run.translate(self.to_web))
            if data and self._decode_run(data, 0) == (run, len(data)):
                return data, start + len(run)
        return None, start

    def _width(self, start):
        """How many bytes a character that starts so should have."""
        if self.name == 'gb18030' and start[1:2].isdigit():
            return 4
        return 3 if self.name == 'euc_jp' and start[0] == '\x8f' else 2

    def decode_part(self, data, errors, final):
        data, pieces, position = str(data), [], 0
        while position < len(data):
            piece, position = self._decode_run(data, position)
            if piece is None:
                rest = data[position:position + 4]
                width = self._width(rest)
                if len(rest) < width and not final:
                    break
                reason = 'incomplete multibyte sequence' if len(rest) < width else 'illegal multibyte sequence'
                problem = UnicodeDecodeError(self.name, data, position, position + len(rest[:width]), reason)
                piece, position = codecs.lookup_error(errors or 'strict')(problem)
            pieces.append(piece)
        return u''.join(pieces), position

    def decode(self, data, errors='strict'):
        return self.decode_part(data, errors, True)

    def encode(self, text, errors='strict'):
        text, pieces, position = unicode(text), [], 0
        while position < len(text):
            piece, position = self._encode_run(text, position)
            if piece is None:
                problem = UnicodeEncodeError(self.name, text, position, position + 1, 'illegal multibyte sequence')
                replacement, position = codecs.lookup_error(errors or 'strict')(problem)
                piece = self.encode(replacement)[0]
            pieces.append(piece)
        return ''.join(pieces), position


def search_function(encoding):
    wanted = encoding.translate(None, '-_')
    for name in _ENCODINGS:
        if wanted == name.replace('_', '') or wanted in _ALIASES.get(name, '').split():
            codec = _Codec(name)
            return describe(name, codec.encode, codec.decode, codec.decode_part)

"""The tokens of XML 1.0, as patterns."""

import re

_PIECES = {
    'S': r'[ \t\n]',
    'NAME': ur'[A-Za-z_:\xc0-\ud7a3][-.\w:\xb7\xc0-\ud7a3]*',
    'QUOTED': r'''(?:"[^"]*"|'[^']*')''',
    'VALUE': r'''(?:"[^"<]*"|'[^'<]*')''',
}
_PIECES['EXTERNAL'] = '(?:SYSTEM|PUBLIC%(S)s+(?P<public>%(QUOTED)s))%(S)s+(?P<system>%(QUOTED)s)' % _PIECES


def _compile(pattern):
    return re.compile(pattern % _PIECES, re.VERBOSE | re.DOTALL)


# A pattern's last group to close is named after the parser's method for that token.
_ANYWHERE = r'''
      <!--(?P<comment>(?:[^-]|-(?!-))*)-->
    | <\?(?P<instruction>(?P<target>%(NAME)s)(?:%(S)s+(?P<data>.*?))??)\?>'''
_START_TAG = r'''
    <(?P<start_tag>(?P<name>%(NAME)s)(?P<attributes>(?:%(S)s+%(NAME)s%(S)s*=%(S)s*%(VALUE)s)*)%(S)s*(?P<empty>/?))> |'''
_SPACE = '(?P<space>%(S)s+) |'

content = _compile(r'(?P<text>[^<&]+) |' + _START_TAG + r'''
      </(?P<end_tag>%(NAME)s)%(S)s*>
    | &(?P<reference>%(NAME)s|\#[0-9]+|\#x[0-9a-fA-F]+);
    | <!\[CDATA\[(?P<section>.*?)\]\]> |''' + _ANYWHERE).match
prolog = _compile(_SPACE + _START_TAG + r'''
    <!DOCTYPE%(S)s+(?P<doctype>(?P<root>%(NAME)s)(?:%(S)s+%(EXTERNAL)s)?%(S)s*(?P<opener>[>[])) |''' + _ANYWHERE).match
subset = _compile(_SPACE + r'''
      <!ENTITY%(S)s+(?P<entity>(?P<percent>%%%(S)s+)?(?P<name>%(NAME)s)%(S)s+
          (?:(?P<value>%(QUOTED)s)|%(EXTERNAL)s(?:%(S)s+NDATA%(S)s+(?P<notation>%(NAME)s))?))%(S)s*>
    | <!ATTLIST%(S)s+(?P<attribute_list>(?P<element>%(NAME)s)(?P<definitions>(?:[^>"']|%(QUOTED)s)*))>
    | <!NOTATION%(S)s+(?P<notation_declaration>(?P<format>%(NAME)s)%(S)s+
          (?:SYSTEM|PUBLIC%(S)s+(?P<owner>%(QUOTED)s))(?:%(S)s+(?P<address>%(QUOTED)s))?)%(S)s*>
    | (?P<unread><!ELEMENT%(S)s(?:[^>"']|%(QUOTED)s)*> | %%%(NAME)s;)
    | (?P<subset_end>\]%(S)s*>) |''' + _ANYWHERE).match
epilog = _compile(_SPACE + _ANYWHERE).match

declaration = _compile(r'''
    version%(S)s*=%(S)s*(%(QUOTED)s) (?:%(S)s+encoding%(S)s*=%(S)s*("[-.\w]+"|'[-.\w]+'))?
    (?:%(S)s+standalone%(S)s*=%(S)s*("yes"|"no"|'yes'|'no'))? %(S)s*\Z''').match
declared_encoding = _compile(r'''<\?xml\s[^>]*?encoding\s*=\s*["']([-.\w]+)['"] ''').match
attributes = _compile(r'(%(NAME)s)%(S)s*=%(S)s*(%(QUOTED)s)').finditer
definitions = _compile(r'''(%(NAME)s)%(S)s+((?:NOTATION%(S)s+)?\([^)]*\)|\w+)%(S)s+
    (\#REQUIRED|\#IMPLIED|\#FIXED%(S)s+|)(%(VALUE)s)?''').findall
value_specials = _compile(r'[\t\n]|&(?:(%(NAME)s|\#[0-9]+|\#x[0-9a-fA-F]+);)?')
character_references = _compile(r'&(\#[0-9]+|\#x[0-9a-fA-F]+);')
forbidden = re.compile(ur'[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]').search
lines = re.compile(r'[^\n]+|\n').findall

# As much of a token as could still turn out right. Where that ends is where the fault is.
beginning = _compile(r'''
      <!--(?:[^-]|-(?!-))*(?:--)? | <!\[CDATA\[.* | <![-[A-Z]*\Z | <![A-Z]+%(S)s(?:[^>"']|%(QUOTED)s)*(?:"[^"]*\Z|'[^']*\Z)?
    | <! | <\?(?:%(NAME)s(?:%(S)s.*|\?)?)? | </(?:%(NAME)s%(S)s*)?
    | <(?:%(NAME)s(?:%(S)s+%(NAME)s%(S)s*=%(S)s*%(VALUE)s)*
        (?:%(S)s+%(NAME)s%(S)s*(?:=%(S)s*(?:"[^"<]*|'[^'<]*)?)?|%(S)s*/?))?
    | [&%%](?:%(NAME)s|\#x[0-9a-fA-F]*|\#[0-9]*)? | \]%(S)s* |''').match
word = _compile(r'''[-.\w:]+(?:%(S)s|[>)\[,|]|\Z)|%(QUOTED)s''').match

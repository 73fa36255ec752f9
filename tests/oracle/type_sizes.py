"""Writes src/vm/object/class/sizes.txt from the layouts of CPython 2.7's built-in types."""

import subprocess

from peers import ROOT, peer

TABLE = ROOT / "src" / "vm" / "object" / "class" / "sizes.txt"
HEADING = """\
# Written by tests/oracle/type_sizes.py from a 64-bit CPython 2.7.
# The name, __basicsize__, __itemsize__, __dictoffset__, __weakrefoffset__, and 1 if it is collected.
"""

# CPython lists some types with their bases only once an attribute has been looked up in them.
QUESTION = """
import _collections, _csv, _functools, _io, _json, _md5, _random, _sha, _sha256, _sha512, _struct
import array, bz2, cPickle, cStringIO, datetime, itertools, operator, pyexpat, thread, time
import unicodedata, zlib

samples = [iter([]), iter(()), reversed([]), iter(xrange(1)), iter({}), {}.itervalues(),
           {}.iteritems(), iter(set()), iter(bytearray()), list.append, [].__len__,
           vars(dict)['fromkeys'], array.array('b'), iter(array.array('b')), zlib.compressobj(),
           zlib.decompressobj(), pyexpat.ParserCreate(), unicodedata.ucd_3_2_0]
for sample in samples:
    dir(type(sample))

HEAP_TYPE, COLLECTED = 1 << 9, 1 << 14
def describe(kind):
    if not kind.__flags__ & HEAP_TYPE:
        print repr(kind).split("'")[1], kind.__basicsize__, kind.__itemsize__, kind.__dictoffset__,
        print kind.__weakrefoffset__, int(kind.__flags__ & COLLECTED != 0)
    for subclass in type.__subclasses__(kind):
        describe(subclass)
describe(object)
"""


def main() -> None:
    answer = subprocess.check_output([peer("cpython27"), "-c", QUESTION], text=True)
    rows = {row for row in answer.splitlines(keepends=True) if not row.startswith("_hashlib.")}
    TABLE.write_text(HEADING + "".join(sorted(rows)))


if __name__ == "__main__":
    main()

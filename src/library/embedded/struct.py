"""Packs values into binary records."""

from _struct import Struct, _clearcache, calcsize, error, pack, pack_into, unpack, unpack_from

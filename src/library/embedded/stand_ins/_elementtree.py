"""Makes a real library's `cElementTree` another name for its `ElementTree`."""

from xml.etree import ElementTree as _original

globals().update((_name, _value) for _name, _value in vars(_original).items() if not _name.startswith('_'))

"""The standard name for each other name of an encoding."""

import _codecs

aliases = dict(_codecs._aliases())

"""The sandbox has no shared libraries to find."""


def find_library(name):
    return None

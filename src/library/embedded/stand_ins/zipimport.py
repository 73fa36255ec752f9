"""Lets `pkg_resources` and `pkgutil` be imported. No module is imported from a zip file."""

_zip_directory_cache = {}


class ZipImportError(ImportError):
    pass


class zipimporter(object):
    def __init__(self, path):
        raise ZipImportError('importing from zip files is not supported: %r' % (path,))

"""A private module of cuda.bindings, from which cuda.core before 1.3 reads the version."""

from softcu.bindings import __version__

__version_tuple__ = tuple(int(number) for number in __version__.split("."))

"""Compresses and restores one chunk. The GIL is released meanwhile, and each thread has its own context."""
from __future__ import annotations

import ctypes
import math
import threading
import weakref
from typing import Any

import numpy

from . import library
from .errors import Error, UsageError
from .settings import Settings


class _Context:
    def __init__(self) -> None:
        self.pointer = library.function("create")()
        if not self.pointer:
            raise MemoryError
        # At exit a daemon thread may still be using it.
        weakref.finalize(self, library.function("destroy"), self.pointer).atexit = False


_threads = threading.local()


def _context() -> int:
    if not hasattr(_threads, "context"):
        _threads.context = _Context()
    return _threads.context.pointer


def _limits_for(array: Any, options: library.Options, settings: Settings, masked: Any) -> library.Limits:
    missing = [*settings.fill, *numpy.unique(masked[numpy.isfinite(masked)])]
    found = library.Limits()
    if len(missing) > library.MOST_MISSING:
        options.error_bound = 0
    else:
        low, high = settings.valid or (-math.inf, math.inf)
        library.call("find_limits", ctypes.byref(options), ctypes.byref(library.Limits(low, high, missing)),
                     array.ctypes.data, array.nbytes, ctypes.byref(found), ctypes.byref(ctypes.c_double()))
    return found


def encode(array: Any, settings: Settings, fill: Any = None, masked: Any = numpy.empty(0), is_typed: bool = True) -> Any:
    """`array` is in C order. `fill` is its element for "no value", and the values in `masked` stay exact too."""
    if array.dtype.hasobject:
        raise UsageError("tensor cannot compress an array of objects")
    name, shape = array.dtype.name, array.shape
    is_float = name in library.FLOATS
    if array.dtype.kind == "c":
        name, shape, fill = f"float{4 * array.itemsize}", shape + (2,), None
    name = {"b": "uint8", "M": "int64", "m": "int64"}.get(array.dtype.kind, name)
    if name not in library.TYPES or not array.dtype.isnative or not is_typed:
        if is_float and settings.error is not None:
            raise UsageError("an error bound needs little-endian floats")
        name, shape, fill = "bytes", (), None

    dimensions = numpy.array(shape, numpy.uint64)
    options = library.Options(settings.level, settings.checksum, library.TYPES.index(name), len(shape), dimensions.ctypes.data)
    if fill is None and is_float and settings.fill:
        fill = settings.fill[0]
    if fill is not None:
        fill = numpy.array(fill, array.dtype)
        options.fill = fill.ctypes.data
    limits = library.Limits()
    if is_float and settings.error is not None:
        options.error_bound = settings.error
        limits = _limits_for(array, options, settings, masked)
    packed = numpy.empty(library.function("bound")(array.nbytes), numpy.uint8)
    size = library.size_from("compress_within", _context(), ctypes.byref(options), ctypes.byref(limits), True,
                             array.ctypes.data, array.nbytes, packed.ctypes.data, packed.size)
    return packed[:size].tobytes()


def decode(packed: Any, expected_bytes: int | None = None) -> Any:
    size = library.size_from("original_size", packed.ctypes.data, packed.nbytes)
    if expected_bytes not in (None, size):
        raise Error(f"damaged tensor stream: it claims {size:,} bytes, and a chunk has {expected_bytes:,}")
    try:
        restored = numpy.empty(size, numpy.uint8)
    except (MemoryError, ValueError):
        raise Error(f"the tensor stream claims {size:,} bytes, which is damage or more than fits in memory") from None
    library.size_from("decompress", _context(), packed.ctypes.data, packed.nbytes, restored.ctypes.data, size)
    return restored

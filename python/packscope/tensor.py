"""The tensor codec, for numcodecs and Zarr."""
from __future__ import annotations

import ctypes
import math
import threading
import weakref
from typing import Any, Sequence

from . import library
from .errors import Error, NotInstalled, UsageError

try:
    import numpy
    from numcodecs import register_codec
    from numcodecs.abc import Codec
    from numcodecs.compat import ensure_contiguous_ndarray, ensure_ndarray, ndarray_copy
except ImportError as missing:
    raise NotInstalled(f"packscope.Tensor needs {missing.name}: install python3-numcodecs, or numcodecs with conda or pip.")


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


def _is_share(error: object) -> bool:
    return str(error).strip().endswith("%")


def _amount_of(error: float | str) -> float:
    if _is_share(error):
        raise UsageError(f"a codec sees one chunk, so it cannot keep {error} of an array's range; "
                         f"packscope.bound(data, {error!r}).tensor() gives one that does")
    try:
        amount = float(error)
    except ValueError:
        amount = math.nan
    if not 0 < amount < math.inf:
        raise UsageError(f"{error!r} is no error bound; give one such as 0.01")
    return amount


class Tensor(Codec):
    """Packscope's codec for arrays of numbers: zarr.array(data, compressor=Tensor(level=2)).

    With `error`, no float ever moves by more than that from the value that was written, however often its chunk is
    written again. NaN, infinities, the values in `fill`, those outside `valid`, outliers and integers come back exactly.
    packscope.bound(data, "0.1%").tensor() gives the codec for a share of an array's range.
    """

    codec_id = "packscope_tensor"

    def __init__(self, level: int = 2, error: float | str | None = None, checksum: bool = True,
                 fill: float | Sequence[float] | None = None, valid: tuple[float, float] | None = None) -> None:
        self.level, self.checksum = level, bool(checksum)
        if level not in (1, 2):
            raise UsageError(f"tensor has levels 1 and 2, not {level!r}")
        if error is not None and level != 2:
            raise UsageError("an error bound needs level 2")
        # Zarr keeps these as JSON, which has neither NumPy's scalars nor NaN and infinities.
        self.error = None if error is None else _amount_of(error)
        fills = [] if fill is None else [float(value) for value in numpy.ravel(fill) if math.isfinite(value)]
        if len(fills) > library.MOST_MISSING:
            raise UsageError(f"fill takes up to {library.MOST_MISSING} values; valid can rule out any number of them")
        self.fill = fills[0] if len(fills) == 1 else fills or None
        if valid is not None:
            self.valid = numpy.nan_to_num(numpy.array(valid, float)).tolist()

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Tensor:
        """An array that was stored within a share of each chunk's range opens, and loses nothing more when it is written."""
        return cls(**{**config, "error": None} if _is_share(config.get("error")) else config)

    def _limits_for(self, array: Any, options: library.Options, masked: Any) -> library.Limits:
        missing = [*([] if self.fill is None else numpy.ravel(self.fill)), *numpy.unique(masked[numpy.isfinite(masked)])]
        found = library.Limits()
        if len(missing) > library.MOST_MISSING:
            options.error_bound = 0
        else:
            low, high = getattr(self, "valid", (-math.inf, math.inf))
            library.call("find_limits", ctypes.byref(options), ctypes.byref(library.Limits(low, high, missing)),
                         array.ctypes.data, array.nbytes, ctypes.byref(found), ctypes.byref(ctypes.c_double()))
        return found

    def encode(self, buf: Any) -> bytes:
        array = ensure_ndarray(buf)
        # The bytes go in the order in which they lie, as with every codec.
        array = numpy.ascontiguousarray(array.T if array.flags.f_contiguous else array)
        if array.dtype.hasobject:
            raise UsageError("tensor cannot compress an array of objects")
        name, shape = array.dtype.name, array.shape
        is_float = name in library.FLOATS
        if array.dtype.kind == "c":
            name, shape = f"float{4 * array.itemsize}", shape + (2,)
        name = {"b": "uint8", "M": "int64", "m": "int64"}.get(array.dtype.kind, name)
        if name not in library.TYPES or not array.dtype.isnative or isinstance(buf, (bytes, bytearray)):
            if is_float and self.error is not None:
                raise UsageError("an error bound needs little-endian floats")
            name, shape = "bytes", ()

        dimensions = numpy.array(shape, numpy.uint64)
        options = library.Options(self.level, self.checksum, library.TYPES.index(name), len(shape), dimensions.ctypes.data)
        fill = None if self.fill is None or not is_float else numpy.array(self.fill, array.dtype)
        if fill is not None:
            options.fill = fill.ctypes.data
        limits = library.Limits()
        if is_float and self.error is not None:
            options.error_bound = self.error
            limits = self._limits_for(array, options, buf.data[buf.mask] if numpy.ma.isMaskedArray(buf) else numpy.empty(0))
        packed = numpy.empty(library.function("bound")(array.nbytes), numpy.uint8)
        size = library.size_from("compress_within", _context(), ctypes.byref(options), ctypes.byref(limits), True,
                                 array.ctypes.data, array.nbytes, packed.ctypes.data, packed.size)
        return packed[:size].tobytes()

    def decode(self, buf: Any, out: Any = None) -> Any:
        packed = ensure_contiguous_ndarray(buf)
        size = library.size_from("original_size", packed.ctypes.data, packed.nbytes)
        try:
            restored = numpy.empty(size, numpy.uint8)
        except (MemoryError, ValueError):
            raise Error(f"the tensor stream claims {size:,} bytes, which is damage or more than fits in memory") from None
        library.size_from("decompress", _context(), packed.ctypes.data, packed.nbytes, restored.ctypes.data, size)
        return ndarray_copy(restored, out)


register_codec(Tensor)

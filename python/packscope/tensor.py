"""The tensor codec, for numcodecs and Zarr."""
from __future__ import annotations

import ctypes
import functools
import math
import threading
import weakref
from typing import Any

from .errors import Error, NotInstalled, UsageError
from .programs import find_library

try:
    import numpy
    from numcodecs import register_codec
    from numcodecs.abc import Codec
    from numcodecs.compat import ensure_contiguous_ndarray, ensure_ndarray, ndarray_copy
except ImportError as missing:
    raise NotInstalled(f"packscope.Tensor needs {missing.name}: install python3-numcodecs, or numcodecs with conda or pip.")

# In the order of packscope_tensor_type.
_TYPES = ["bytes", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float16", "bfloat16", "float32",
          "float64"]


class _Options(ctypes.Structure):
    _fields_ = [("level", ctypes.c_uint32), ("checksum", ctypes.c_uint32), ("type", ctypes.c_uint32),
                ("dimension_count", ctypes.c_uint32), ("dimensions", ctypes.c_void_p), ("fill", ctypes.c_void_p),
                ("error_bound", ctypes.c_double)]


@functools.lru_cache(maxsize=None)
def _library() -> ctypes.CDLL:
    path = find_library()
    pointer, size, status = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
    signatures: dict[str, list[Any]] = {
        "create": [pointer], "destroy": [None, pointer], "bound": [size, size], "status_text": [ctypes.c_char_p, status],
        "compress_with": [status, pointer, pointer, pointer, size, pointer, size, pointer],
        "original_size": [status, pointer, size, pointer], "decompress": [status, pointer, pointer, size, pointer, size, pointer]}
    try:
        library = ctypes.CDLL(str(path))
        for name, (result, *arguments) in signatures.items():
            function = getattr(library, "packscope_tensor_" + name)
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as failure:
        raise NotInstalled(f"{path} cannot be used: {failure}. Install Packscope 0.3 or later.") from None
    return library


def _call(name: str, *arguments: Any) -> int:
    """Returns the size that the function leaves in its last argument."""
    size = ctypes.c_size_t()
    status = getattr(_library(), "packscope_tensor_" + name)(*arguments, ctypes.byref(size))
    if status:
        raise Error(_library().packscope_tensor_status_text(status).decode())
    return size.value


class _Context:
    def __init__(self) -> None:
        self.pointer = _library().packscope_tensor_create()
        if not self.pointer:
            raise MemoryError
        # At exit a daemon thread may still be using it.
        weakref.finalize(self, _library().packscope_tensor_destroy, self.pointer).atexit = False


_threads = threading.local()


def _context() -> int:
    if not hasattr(_threads, "context"):
        _threads.context = _Context()
    return _threads.context.pointer


class Tensor(Codec):
    """Packscope's codec for arrays of numbers: zarr.array(data, compressor=Tensor(level=2)).

    With `error`, such as 0.01 or "0.1%", no float moves by more than that, or than that share of its chunk's range. NaN,
    infinities, `fill` and integers come back exactly.
    """

    codec_id = "packscope_tensor"

    def __init__(self, level: int = 2, error: float | str | None = None, checksum: bool = True,
                 fill: float | None = None) -> None:
        self.level, self.checksum = level, bool(checksum)
        # Zarr keeps these as JSON, which has neither NumPy's scalars nor NaN.
        self.error = error if error is None or isinstance(error, str) else float(error)
        self.fill = float(fill) if fill is not None and math.isfinite(fill) else None
        if level not in (1, 2):
            raise UsageError(f"tensor has levels 1 and 2, not {level!r}")
        if error is not None and level != 2:
            raise UsageError("an error bound needs level 2")
        self._amount()

    def _amount(self) -> tuple[float, bool]:
        """The bound, and whether it is a share of the range."""
        if self.error is None:
            return 0, False
        text = str(self.error).strip()
        is_share = text.endswith("%")
        try:
            amount = float(text.removesuffix("%")) / (100 if is_share else 1)
        except ValueError:
            amount = math.nan
        if not 0 < amount < (1 if is_share else math.inf):
            raise UsageError(f"{self.error!r} is no error bound; give one such as 0.01 or '0.1%'")
        return amount, is_share

    def _bound_for(self, array: Any, fill: Any) -> float:
        amount, is_share = self._amount()
        if not is_share:
            return amount
        # Zarr pads the chunks at an array's edges with zeros unless it is told otherwise, which must not widen the range.
        values = array[numpy.isfinite(array) & (array != 0) & (array != (0 if fill is None else fill))]
        return amount * float(values.max()) - amount * float(values.min()) if values.size else 0

    def encode(self, buf: Any) -> bytes:
        array = ensure_ndarray(buf)
        # The bytes go in the order in which they lie, as with every codec.
        array = numpy.ascontiguousarray(array.T if array.flags.f_contiguous else array)
        if array.dtype.hasobject:
            raise UsageError("tensor cannot compress an array of objects")
        name, shape = array.dtype.name, array.shape
        is_float = name in _TYPES[_TYPES.index("float16"):]
        if array.dtype.kind == "c":
            name, shape = f"float{4 * array.itemsize}", shape + (2,)
        name = {"b": "uint8", "M": "int64", "m": "int64"}.get(array.dtype.kind, name)
        if name not in _TYPES or not array.dtype.isnative or isinstance(buf, (bytes, bytearray)):
            if is_float and self.error is not None:
                raise UsageError("an error bound needs little-endian floats")
            name, shape = "bytes", ()

        dimensions = numpy.array(shape, numpy.uint64)
        options = _Options(self.level, self.checksum, _TYPES.index(name), len(shape), dimensions.ctypes.data)
        fill = None if self.fill is None or not is_float else numpy.array(self.fill, array.dtype)
        if fill is not None:
            options.fill = fill.ctypes.data
        if is_float:
            options.error_bound = self._bound_for(array, fill)
        packed = numpy.empty(_library().packscope_tensor_bound(array.nbytes), numpy.uint8)
        size = _call("compress_with", _context(), ctypes.byref(options), array.ctypes.data, array.nbytes, packed.ctypes.data,
                     packed.size)
        return packed[:size].tobytes()

    def decode(self, buf: Any, out: Any = None) -> Any:
        packed = ensure_contiguous_ndarray(buf)
        size = _call("original_size", packed.ctypes.data, packed.nbytes)
        try:
            restored = numpy.empty(size, numpy.uint8)
        except (MemoryError, ValueError):
            raise Error(f"the tensor stream claims {size:,} bytes, which is damage or more than fits in memory") from None
        _call("decompress", _context(), packed.ctypes.data, packed.nbytes, restored.ctypes.data, size)
        return ndarray_copy(restored, out)


register_codec(Tensor)

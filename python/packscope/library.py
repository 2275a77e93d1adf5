"""The tensor library, as packscope/tensor.h has it."""
from __future__ import annotations

import ctypes
import functools
from typing import Any, Sequence

from .errors import Error, NotInstalled
from .programs import find_library

# In the order of packscope_tensor_type.
TYPES = ["bytes", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float16", "bfloat16", "float32",
         "float64"]
FLOATS = TYPES[TYPES.index("float16"):]
MOST_MISSING = 4


class Options(ctypes.Structure):
    _fields_ = [("level", ctypes.c_uint32), ("checksum", ctypes.c_uint32), ("type", ctypes.c_uint32),
                ("dimension_count", ctypes.c_uint32), ("dimensions", ctypes.c_void_p), ("fill", ctypes.c_void_p),
                ("error_bound", ctypes.c_double)]


class Limits(ctypes.Structure):
    _fields_ = [("low", ctypes.c_double), ("high", ctypes.c_double), ("missing_count", ctypes.c_uint64),
                ("missing", ctypes.c_double * MOST_MISSING)]

    def __init__(self, low: float = 0, high: float = 0, missing: Sequence[float] = ()) -> None:
        super().__init__(low, high, len(missing), tuple(missing))


@functools.lru_cache(maxsize=None)
def function(name: str) -> Any:
    path = find_library()
    pointer, size, status = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
    signatures: dict[str, list[Any]] = {
        "create": [pointer], "destroy": [None, pointer], "bound": [size, size], "status_text": [ctypes.c_char_p, status],
        "find_limits": [status, pointer, pointer, pointer, size, pointer, pointer],
        "compress_within": [status, pointer, pointer, pointer, ctypes.c_int, pointer, size, pointer, size, pointer],
        "round": [status, pointer, pointer, pointer, size, pointer],
        "check": [status, pointer, pointer, pointer, pointer, size, pointer],
        "original_size": [status, pointer, size, pointer], "decompress": [status, pointer, pointer, size, pointer, size, pointer]}
    try:
        found = getattr(ctypes.CDLL(str(path)), "packscope_tensor_" + name)
    except (OSError, AttributeError) as failure:
        raise NotInstalled(f"{path} cannot be used: {failure}. Install the Packscope that this package belongs to.") from None
    found.restype, found.argtypes = signatures[name][0], signatures[name][1:]
    return found


def call(name: str, *arguments: Any) -> None:
    status = function(name)(*arguments)
    if status:
        raise Error(function("status_text")(status).decode())


def size_from(name: str, *arguments: Any) -> int:
    """The size that the function leaves in its last argument."""
    size = ctypes.c_size_t()
    call(name, *arguments, ctypes.byref(size))
    return size.value

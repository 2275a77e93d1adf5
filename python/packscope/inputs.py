"""Hands paths and arrays to the command line."""
from __future__ import annotations

import ctypes
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from .errors import UsageError


@dataclass
class Inputs:
    paths: list[str]
    descriptors: list[int] = field(default_factory=list)
    options: dict[str, object] = field(default_factory=dict)


def _file_in_memory() -> IO[bytes]:
    # conda-forge's Python is built without os.memfd_create.
    descriptor = ctypes.CDLL(None, use_errno=True).memfd_create(b"packscope", 1)  # MFD_CLOEXEC
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return open(descriptor, "wb")


def _array_of(value: Any) -> Any:
    import numpy
    array = numpy.asarray(value)
    if array.dtype.hasobject:
        raise UsageError(f"expected a path, bytes, an array or a dict of arrays, but this {type(value).__name__} holds objects")
    return array


def _write(data: Any, file: IO[bytes]) -> dict[str, object]:
    """Returns the options that read it again."""
    if isinstance(data, (bytes, bytearray)):
        file.write(data)
        return {}
    import numpy
    if isinstance(data, Mapping):
        with ZipFile(file, "w") as archive:
            for name, value in data.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    numpy.save(member, _array_of(value))
    elif (array := _array_of(data)).dtype.name == "bfloat16":  # An .npy has no name for it.
        array.tofile(file)
        return {"type": "bfloat16"}
    else:
        numpy.save(file, array)
    return {"contents": True}


@contextmanager
def inputs_of(data: Any, folder: Path) -> Iterator[Inputs]:
    """An array goes into a file that exists only in memory. A link in `folder` gives it a name."""
    several = data if isinstance(data, (list, tuple)) and data else [data]
    if all(isinstance(each, (str, os.PathLike)) for each in several):
        yield Inputs([os.fsdecode(each) for each in several])
        return
    with _file_in_memory() as file:
        options = _write(data, file)
        file.flush()
        link = folder / ("arrays" if isinstance(data, Mapping) else "array" if options else "bytes")
        link.symlink_to(f"/proc/self/fd/{file.fileno()}")
        yield Inputs([str(link)], [file.fileno()], options)

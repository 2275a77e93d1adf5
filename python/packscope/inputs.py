"""Hands paths and arrays to the command line."""
from __future__ import annotations

import ctypes
import mmap
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, cast
from zipfile import ZipFile

from .columns import BYTES, array_of, bytes_of, named_parts_of


@dataclass
class Inputs:
    paths: list[str]
    descriptors: list[int] = field(default_factory=list)
    options: dict[str, object] = field(default_factory=dict)
    is_from_memory: bool = False


def file_in_memory() -> IO[bytes]:
    # conda-forge's Python is built without os.memfd_create.
    descriptor = ctypes.CDLL(None, use_errno=True).memfd_create(b"packscope", 1)  # MFD_CLOEXEC
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return open(descriptor, "wb")


def _save(array: Any, file: IO[bytes]) -> None:
    import numpy
    if array.dtype.name != "bfloat16":
        # To a real file NumPy writes a strided array one element at a time, and to anything else in blocks.
        return numpy.save(file if array.flags.forc else cast(IO[bytes], SimpleNamespace(write=file.write)), array)
    # NumPy would save it as two nameless bytes.
    numpy.lib.format.write_array_header_1_0(file, {"descr": "bfloat16", "fortran_order": False, "shape": array.shape})
    file.write(array.tobytes())


def _file_mapped_by(data: Any) -> str | None:
    """The NumPy file of which it maps all, as numpy.load(mmap_mode="r") does. That may be larger than memory."""
    if not isinstance(getattr(data, "base", None), mmap.mmap) or getattr(data, "mode", "c") == "c" or not data.filename:
        return None
    import numpy
    try:
        stored = numpy.lib.format.open_memmap(data.filename, "r")
    except (OSError, ValueError):
        return None
    if any(getattr(stored, name) != getattr(data, name) for name in ("offset", "dtype", "shape", "strides")):
        return None
    # Another file may have taken its name since.
    start, inode = data.ctypes.data - data.offset % mmap.ALLOCATIONGRANULARITY, os.stat(data.filename).st_ino
    maps = Path("/proc/self/maps").read_bytes().splitlines()
    return data.filename if any(line.startswith(b"%x-" % start) and int(line.split()[4]) == inode for line in maps) else None


def _write(data: Any, file: IO[bytes]) -> str:
    """Returns a name for it."""
    if isinstance(data, (bytes, bytearray)):
        file.write(data)
        return "bytes"
    if (parts := named_parts_of(data)) is None:
        _save(array_of(data), file)
        return "array"
    uses: Counter[str] = Counter()
    with ZipFile(file, "w") as archive:
        for name, value in parts:
            uses[name] += 1
            with archive.open(name + (f" ({uses[name]})" if uses[name] > 1 else "") + ".npy", "w", force_zip64=True) as member:
                _save(array_of(value, name), member)
    return "arrays"


def _write_messages(messages: Sequence[Any], folder: Path) -> None:
    """A file for each, since a container's headers would count as what short messages take now."""
    folder.mkdir()
    for number, message in enumerate(messages):
        (folder / str(number).zfill(len(str(len(messages) - 1)))).write_bytes(bytes_of(message))


@contextmanager
def inputs_of(data: Any, folder: Path) -> Iterator[Inputs]:
    """An array goes into a file that exists only in memory. A link in `folder` gives it a name."""
    several = data if isinstance(data, (list, tuple)) and data else [data]
    if all(isinstance(each, (str, os.PathLike)) for each in several):
        yield Inputs([os.fsdecode(each) for each in several])
        return
    if several is data and all(isinstance(each, (str, *BYTES)) for each in data):
        _write_messages(data, folder / "messages")
        yield Inputs([str(folder / "messages")], is_from_memory=True, options={"type": "bytes"})
        return
    if mapped := _file_mapped_by(data):
        (folder / "array").symlink_to(mapped)
        yield Inputs([str(folder / "array")], options={"contents": True}, is_from_memory=True)
        return
    with file_in_memory() as file:
        link = folder / _write(data, file)
        file.flush()
        link.symlink_to(f"/proc/self/fd/{file.fileno()}")
        # An array is opened whatever its type= says.
        yield Inputs([str(link)], [file.fileno()], {"contents": link.name != "bytes"}, is_from_memory=True)

"""Hands arrays over with their attributes, as a zipped Zarr store, so that what they declare counts."""
from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import ZipFile

from .columns import array_of
from .inputs import file_in_memory

CHUNK_BYTES = 64 << 20


def has_attributes(value: Any) -> bool:
    """As the arrays of xarray, h5py and Zarr do."""
    return hasattr(value, "attrs") and hasattr(value, "dtype")


def _declared_by(name: str, value: Any) -> dict[str, Any]:
    import numpy
    if not has_attributes(value):
        return {}
    declared = {key: numpy.ravel(each) for key, each in value.attrs.items()}
    for key in "fill_value", "fillvalue":
        if getattr(value, key, None) is not None:
            declared["missing_value"] = numpy.array([*declared.get("missing_value", ()), getattr(value, key)])
    is_scale = b"DIMENSION_SCALE" in list(declared.get("CLASS", ()))
    if is_scale or getattr(value, "name", None) in list(getattr(value, "coords", ())):
        declared["coordinates"] = numpy.array([f"/{name}"])
    # As texts, since JSON has no NaN.
    return {str(key): [each.decode(errors="replace") if isinstance(each, bytes) else str(each) for each in values.tolist()]
            for key, values in declared.items()}


def _write(parts: list[tuple[str, Any]], file: IO[bytes]) -> None:
    with ZipFile(file, "w") as archive:
        archive.writestr(".zgroup", '{"zarr_format": 2}')
        for name, value in parts:
            array = array_of(value, name).ravel()
            size = max(1, min(array.size, CHUNK_BYTES // array.itemsize))
            dtype = array.dtype.name if array.dtype.name == "bfloat16" else array.dtype.str
            archive.writestr(f"{name}/.zattrs", json.dumps(_declared_by(name, value)))
            archive.writestr(f"{name}/.zarray", json.dumps(dict(
                zarr_format=2, shape=[array.size], chunks=[size], dtype=dtype, order="C", compressor=None, fill_value=None)))
            for start in range(0, array.size, size):
                archive.writestr(f"{name}/{start // size}", array[start:start + size].tobytes().ljust(size * array.itemsize))
    file.flush()


@contextmanager
def store_of(parts: list[tuple[str, Any]]) -> Iterator[Path]:
    with TemporaryDirectory() as folder, file_in_memory() as file:
        _write(parts, file)
        link = Path(folder, "arrays")
        link.symlink_to(f"/proc/{os.getpid()}/fd/{file.fileno()}")
        yield link

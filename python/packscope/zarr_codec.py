"""The tensor codec for Zarr's format 3."""
from __future__ import annotations

import asyncio
import math
from dataclasses import dataclass
from typing import Any

from .errors import Error, NotInstalled, UsageError
from .settings import ErrorBound, Markers, Settings

try:
    import numpy
    from zarr.abc.codec import ArrayBytesCodec
    from zarr.registry import register_codec

    from . import chunks
except ImportError:
    raise NotInstalled("packscope.TensorCodec needs Zarr 3. With Zarr 2, give packscope.Tensor as the compressor.") from None

NAME = "packscope.tensor"


def _numpy_type(dtype: Any) -> Any:
    """Zarr has types of its own from 3.1 on."""
    return dtype.to_native_dtype() if hasattr(dtype, "to_native_dtype") else numpy.dtype(dtype)


@dataclass(frozen=True)
class TensorCodec(ArrayBytesCodec):
    """zarr.create_array(…, serializer=TensorCodec(), compressors=None). It takes what Tensor takes.

    The array tells it the type, the shape and the fill value.
    """

    is_fixed_size = False
    settings: Settings

    def __init__(self, level: int = 2, error: ErrorBound = None, checksum: bool = True, fill: Markers = None,
                 valid: tuple[float, float] | None = None) -> None:
        object.__setattr__(self, "settings", Settings.of(level, error, checksum, fill, valid))

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> TensorCodec:
        try:
            return cls(**data.get("configuration", {}))
        except TypeError as cause:
            raise Error(f"the settings of {NAME} are wrong, or need a newer Packscope: {cause}") from None

    def to_dict(self) -> dict[str, Any]:
        settings = self.settings.as_json()
        return {"name": NAME, "configuration": {key: value for key, value in settings.items() if value is not None}}

    def evolve_from_array_spec(self, array_spec: Any) -> TensorCodec:
        if _numpy_type(array_spec.dtype).hasobject:
            raise UsageError("tensor takes elements of one size, and so no texts of any length")
        return self

    def compute_encoded_size(self, input_byte_length: int, chunk_spec: Any) -> int:
        raise NotImplementedError

    def _encode_sync(self, chunk_array: Any, chunk_spec: Any) -> Any:
        array = chunk_array.as_numpy_array()
        array = numpy.asarray(array, _numpy_type(chunk_spec.dtype).newbyteorder("<"), order="C")
        return chunk_spec.prototype.buffer.from_bytes(chunks.encode(array, self.settings, chunk_spec.fill_value))

    def _decode_sync(self, chunk_bytes: Any, chunk_spec: Any) -> Any:
        dtype = _numpy_type(chunk_spec.dtype)
        restored = chunks.decode(numpy.ascontiguousarray(chunk_bytes.as_numpy_array()),
                                 math.prod(chunk_spec.shape) * dtype.itemsize)
        array = restored.view(dtype.newbyteorder("<")).reshape(chunk_spec.shape).astype(dtype, copy=False)
        return chunk_spec.prototype.nd_buffer.from_numpy_array(array)

    async def _encode_single(self, chunk_array: Any, chunk_spec: Any) -> Any:
        return await asyncio.to_thread(self._encode_sync, chunk_array, chunk_spec)

    async def _decode_single(self, chunk_bytes: Any, chunk_spec: Any) -> Any:
        return await asyncio.to_thread(self._decode_sync, chunk_bytes, chunk_spec)


register_codec(NAME, TensorCodec)

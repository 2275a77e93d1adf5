"""The tensor codec for numcodecs, and so for Zarr's format 2."""
from __future__ import annotations

from typing import Any

from .errors import NotInstalled
from .settings import ErrorBound, Markers, Settings, is_share

try:
    import numpy
    from numcodecs import register_codec
    from numcodecs.abc import Codec
    from numcodecs.compat import ensure_contiguous_ndarray, ensure_ndarray, ndarray_copy

    from . import chunks
except ImportError as missing:
    raise NotInstalled(f"packscope.Tensor needs {missing.name}: install python3-numcodecs, or numcodecs with conda or pip.")


class Tensor(Codec):
    """Packscope's codec for arrays of numbers: zarr.array(data, compressor=Tensor(level=2)).

    With `error`, no float ever moves by more than that from the value that was written, however often its chunk is
    written again. NaN, infinities, the values in `fill`, those outside `valid`, outliers and integers come back exactly.
    For a share of an array's range, give error=packscope.bound(data, "0.1%").
    """

    codec_id = "packscope_tensor"

    def __init__(self, level: int = 2, error: ErrorBound = None, checksum: bool = True, fill: Markers = None,
                 valid: tuple[float, float] | None = None) -> None:
        self._settings = Settings.of(level, error, checksum, fill, valid)
        self.__dict__.update(self._settings.as_json())  # numcodecs takes these for its configuration.

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Tensor:
        """An array that was stored within a share of each chunk's range opens, and loses nothing more when it is written."""
        return cls(**{**config, "error": None} if is_share(config.get("error")) else config)

    def encode(self, buf: Any) -> bytes:
        array = ensure_ndarray(buf)
        # The bytes go in the order in which they lie, as with every codec.
        array = numpy.ascontiguousarray(array.T if array.flags.f_contiguous else array)
        masked = buf.data[buf.mask] if numpy.ma.isMaskedArray(buf) else numpy.empty(0)
        return chunks.encode(array, self._settings, masked=masked, is_typed=not isinstance(buf, (bytes, bytearray)))

    def decode(self, buf: Any, out: Any = None) -> Any:
        return ndarray_copy(chunks.decode(ensure_contiguous_ndarray(buf)), out)


register_codec(Tensor)

"""A plan's spec, as the settings that netCDF4 and Zarr take."""
from __future__ import annotations

from typing import Any

from .errors import UsageError
from .hdf5_filter import hdf5
from .settings import ErrorBound

_USUAL_LEVELS = {"memcpy": 0, "zlib": 6, "zstd": 3, "lz4": 0, "bzip2": 9, "xz": 6, "blosc": 5, "tensor": 1}
_BLOSC_SHUFFLES = ["none", "byte", "bit"]


def keeps_bound(spec: str) -> bool:
    """Whether the codec does so itself. Before any other, the values are rounded."""
    return spec.lower().replace(" ", "").split(":")[:2] == ["tensor", "2"]


class Coding:
    def __init__(self, name: str, spec: str, element_bytes: int, error: ErrorBound = None) -> None:
        self._name, self._spec, self._element_bytes, self._error = name, spec, element_bytes, error
        *steps, rest = spec.lower().replace(" ", "").split("+")
        codec, *words = rest.split(":")
        self._codec = "zlib" if codec == "libdeflate" else codec
        self._is_shuffled = any(step.startswith("shuffle") for step in steps) and element_bytes > 1
        self._settings = dict(word.split("=", 1) for word in words if "=" in word)
        levels = [word for word in words if "=" not in word]
        if any(step != "round" and not step.startswith("shuffle") for step in steps):
            raise self._refusal("its steps are round+ and shuffle+")
        if self._codec not in _USUAL_LEVELS or "," in spec or not all(level.lstrip("-").isdigit() for level in levels):
            raise self._refusal(f"it takes one codec of {', '.join(_USUAL_LEVELS)}, such as shuffle+zlib:4")
        if self._codec == "tensor" and self._is_shuffled:
            raise self._refusal("tensor has to see the numbers as they are")
        self._level = int(levels[0]) if levels else _USUAL_LEVELS[self._codec]
        if self._settings.setdefault("shuffle", "byte") not in _BLOSC_SHUFFLES:
            raise self._refusal("Blosc's shuffle is none, byte or bit")

    def _refusal(self, cause: str) -> UsageError:
        return UsageError(f"xarray cannot write '{self._name}' as '{self._spec}': {cause}")

    def for_netcdf(self) -> dict[str, Any]:
        if self._codec == "tensor":
            return hdf5(self._level, self._error)
        if self._codec != "zlib" and (self._codec != "memcpy" or self._is_shuffled):
            raise self._refusal("only zlib is in every netCDF4; use packscope.apply")
        return {"zlib": self._codec == "zlib", "complevel": min(self._level, 9), "shuffle": self._is_shuffled}

    def _steps(self) -> list[dict[str, Any]]:
        """As numcodecs configures them."""
        steps: list[dict[str, Any]] = [{"id": "shuffle", "elementsize": self._element_bytes}] if self._is_shuffled else []
        if self._codec == "memcpy":
            return steps
        level, settings = self._level, self._settings
        compressors: dict[str, dict[str, Any]] = {
            "zlib": {"id": "gzip" if settings.get("format") == "gzip" else "zlib", "level": min(level, 9)},
            "zstd": {"id": "zstd", "level": level},
            "lz4": {"id": "lz4", "acceleration": int(settings.get("acceleration", 1))},
            "bzip2": {"id": "bz2", "level": level},
            "xz": {"id": "lzma", "preset": level},
            "blosc": {"id": "blosc", "cname": settings.get("inner", "blosclz"), "clevel": level,
                      "shuffle": _BLOSC_SHUFFLES.index(settings["shuffle"])}}
        return [*steps, compressors[self._codec]]

    def _in_format_3(self, step: dict[str, Any], with_filters: bool) -> dict[str, Any]:
        name = step.pop("id").replace("zlib", "gzip")
        if name == "blosc":
            step.update(shuffle=["noshuffle", "shuffle", "bitshuffle"][step["shuffle"]], typesize=self._element_bytes)
        if name in ("gzip", "zstd", "blosc"):
            return {"name": name, "configuration": step}
        if not with_filters:
            raise self._refusal(f"Zarr's format 3 has no {name}; give zarr_format=2 both to packscope.encoding and to to_zarr")
        return {"name": f"numcodecs.{name}", "configuration": step}

    def for_zarr(self, zarr_format: int | None, with_filters: bool) -> dict[str, Any]:
        import numcodecs
        import zarr
        is_old = zarr.__version__.startswith("2.")
        is_format_3 = (zarr_format or (2 if is_old else zarr.config.get("default_zarr_format"))) == 3
        if self._codec == "tensor" and is_format_3:
            from .zarr_codec import TensorCodec
            return {"serializer": TensorCodec(self._level, self._error), "compressors": None}
        if self._codec == "tensor":
            from .tensor import Tensor
            return {"filters": None, "compressor" if is_old else "compressors": Tensor(self._level, self._error)}
        if is_format_3:
            return {"compressors": [self._in_format_3(step, with_filters) for step in self._steps()] or None}
        codecs = [numcodecs.get_codec(step) for step in self._steps()]
        compressor = None if self._codec == "memcpy" else codecs.pop()
        return {"filters": codecs or None, "compressor" if is_old else "compressors": compressor}

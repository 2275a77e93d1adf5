"""The tensor codec as a filter of HDF5."""
from __future__ import annotations

import ctypes
import importlib.machinery
import importlib.util
import math
import struct
import sys
import warnings
from types import ModuleType
from typing import Any

from .errors import NotInstalled
from .programs import find_library
from .settings import ErrorBound, Markers, Settings

FILTER_ID = 47811

# The packages that use HDF5, and a module of each that links it. Their wheels bring an HDF5 each.
_USERS = {"h5py": "h5z", "netCDF4": "_netCDF4", "tables": "hdf5extension"}


def hdf5(level: int = 2, error: ErrorBound = None, fill: Markers = None,
         valid: tuple[float, float] | None = None) -> dict[str, Any]:
    """For h5py, as in file.create_dataset(…, **packscope.hdf5()), and for xarray's encoding with h5netcdf.

    It takes what Tensor takes. The dataset tells the filter the type, the shape of a chunk and the fill value.
    """
    settings = Settings.of(level, error, True, fill, valid)
    limits = [*(settings.valid or (-math.inf, math.inf)), *settings.fill] if settings.valid or settings.fill else []
    words = struct.pack(f"<IdI{len(limits)}d", settings.level, settings.error or 0, len(limits), *limits)
    find_library()  # This says what is missing, and h5py would not.
    return {"compression": FILTER_ID, "compression_opts": struct.unpack(f"<{len(words) // 4}I", words)}


def hdf5_plugin_path() -> str:
    """The folder that HDF5_PLUGIN_PATH has to name for programs such as ncdump."""
    return str(find_library().parent)


def _register_with(package: ModuleType) -> None:
    try:
        # A library's symbols include those of the libraries that it links.
        register = ctypes.PyDLL(getattr(package, _USERS[package.__name__]).__file__).H5Zregister
        filter_class = ctypes.CDLL(str(find_library())).H5PLget_plugin_info
    except NotInstalled:
        return
    except (AttributeError, KeyError, OSError) as cause:  # It is still good for all other files.
        return warnings.warn(f"{package.__name__} gets no filter for tensor: {cause}")
    filter_class.restype = ctypes.c_void_p
    register(ctypes.c_void_p(filter_class()))


class _ImportWatcher:
    """Setting HDF5_PLUGIN_PATH would be simpler, but would hide the plug-ins that HDF5 and netCDF4 find without it."""

    def __init__(self) -> None:
        self._sought: set[str] = set()

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in _USERS or name in self._sought:
            return None
        self._sought.add(name)
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._sought.remove(name)
        if spec and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            execute = spec.loader.exec_module

            def execute_and_register(module: ModuleType) -> None:
                execute(module)
                _register_with(sys.modules[name])

            setattr(spec.loader, "exec_module", execute_and_register)
        return spec


def register_filter_on_import() -> None:
    """With the packages that are imported already, and with those that will be."""
    for name in _USERS:
        if sys.modules.get(name):
            _register_with(sys.modules[name])
    sys.meta_path.insert(0, _ImportWatcher())

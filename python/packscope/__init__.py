"""Packscope from Python: measure codecs on arrays and files, and compress with the tensor codec."""
import importlib
from typing import TYPE_CHECKING, Any

from .bounds import Bound, bound, bounds
from .commands import apply, bench, evidence, explain, inspect, recipe, recommend, repeat
from .errors import Error, NotInstalled, UsageError
from .hdf5_filter import hdf5, hdf5_plugin_path, register_filter_on_import
from .plans import encoding, rounded
from .results import Plan, Recommendation, Rows, Run

if TYPE_CHECKING:
    from .tensor import Tensor
    from .zarr_codec import TensorCodec  # noqa: F401. In __all__, it would fail 'import *' under Zarr 2.

__all__ = ["Bound", "Error", "NotInstalled", "Plan", "Recommendation", "Rows", "Run", "Tensor", "UsageError",
           "apply", "bench", "bound", "bounds", "encoding", "evidence", "explain", "hdf5", "hdf5_plugin_path", "inspect",
           "recipe", "recommend", "repeat", "rounded"]

register_filter_on_import()


def __getattr__(name: str) -> Any:
    # Only the codecs need numcodecs and Zarr.
    modules = {"Tensor": ".tensor", "TensorCodec": ".zarr_codec"}
    if name not in modules:
        raise AttributeError(f"module 'packscope' has no attribute {name!r}")
    return getattr(importlib.import_module(modules[name], __name__), name)

"""Packscope from Python: measure codecs on arrays and files, and compress with the tensor codec."""
from typing import TYPE_CHECKING, Any

from .bounds import Bound, bound, bounds
from .commands import bench, evidence, explain, inspect, recipe, recommend, repeat
from .errors import Error, NotInstalled, UsageError
from .results import Recommendation, Rows, Run

if TYPE_CHECKING:
    from .tensor import Tensor

__all__ = ["Bound", "Error", "NotInstalled", "Recommendation", "Rows", "Run", "Tensor", "UsageError", "bench", "bound",
           "bounds", "evidence", "explain", "inspect", "recipe", "recommend", "repeat"]


def __getattr__(name: str) -> Any:
    # Only the codec needs NumPy and numcodecs.
    if name != "Tensor":
        raise AttributeError(f"module 'packscope' has no attribute {name!r}")
    from .tensor import Tensor
    return Tensor

"""Packscope from Python: measure codecs on arrays and files, and compress with the tensor codec."""
from typing import TYPE_CHECKING, Any

from .bounds import Bound, bound, bounds
from .commands import apply, bench, evidence, explain, inspect, recipe, recommend, repeat
from .errors import Error, NotInstalled, UsageError
from .plans import encoding, rounded
from .results import Plan, Recommendation, Rows, Run

if TYPE_CHECKING:
    from .tensor import Tensor

__all__ = ["Bound", "Error", "NotInstalled", "Plan", "Recommendation", "Rows", "Run", "Tensor", "UsageError", "apply", "bench",
           "bound", "bounds", "encoding", "evidence", "explain", "inspect", "recipe", "recommend", "repeat", "rounded"]


def __getattr__(name: str) -> Any:
    # Only the codec needs NumPy and numcodecs.
    if name != "Tensor":
        raise AttributeError(f"module 'packscope' has no attribute {name!r}")
    from .tensor import Tensor
    return Tensor

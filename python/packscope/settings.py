"""What people may ask of the tensor codec, in Zarr and in HDF5 alike."""
from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from typing import Any, Sequence, Union

from .bounds import Bound
from .errors import UsageError
from .library import MOST_MISSING

ErrorBound = Union[float, str, Bound, None]
Markers = Union[float, Sequence[float], None]
_ALL_FLOATS = (-sys.float_info.max, sys.float_info.max)


def is_share(error: object) -> bool:
    return str(error).strip().endswith("%")


def _amount_of(error: float | str) -> float:
    if is_share(error):
        raise UsageError(f"a codec sees one chunk, so it cannot keep {error} of an array's range; "
                         f"error=packscope.bound(data, {error!r}) can")
    try:
        amount = float(error)
    except ValueError:
        amount = math.nan
    if not 0 < amount < math.inf:
        raise UsageError(f"{error!r} is no error bound; give one such as 0.01")
    return amount


@dataclass(frozen=True)
class Settings:
    """Zarr keeps these as JSON, which has neither NumPy's scalars nor NaN and infinities."""

    level: int
    error: float | None
    checksum: bool
    fill: tuple[float, ...]
    valid: tuple[float, float] | None

    @staticmethod
    def of(level: int, error: ErrorBound, checksum: bool, fill: Markers, valid: Sequence[float] | None) -> Settings:
        import numpy
        markers = [] if fill is None else [float(value) for value in numpy.ravel(fill)]
        low, high = _ALL_FLOATS if valid is None else numpy.nan_to_num(numpy.array(valid, float)).tolist()
        if isinstance(error, Bound):
            if error.amount:
                markers += [marker for marker in error.missing if marker not in markers]
                low, high = max(low, error.low), min(high, error.high)
            error = error.amount or None
        if level not in (1, 2):
            raise UsageError(f"tensor has levels 1 and 2, not {level!r}")
        if error is not None and level != 2:
            raise UsageError("an error bound needs level 2")
        markers = [marker for marker in markers if math.isfinite(marker)]
        if len(markers) > MOST_MISSING:
            raise UsageError(f"fill takes up to {MOST_MISSING} values; valid can rule out any number of them")
        return Settings(int(level), None if error is None else _amount_of(error), bool(checksum), tuple(markers),
                        None if (low, high) == _ALL_FLOATS else (low, high))

    def as_json(self) -> dict[str, Any]:
        return {"level": self.level, "checksum": self.checksum, "error": self.error,
                "fill": self.fill[0] if len(self.fill) == 1 else list(self.fill) or None,
                **({"valid": list(self.valid)} if self.valid else {})}

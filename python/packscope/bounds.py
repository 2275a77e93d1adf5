"""What an error bound lets each array do, for programs that write lossy files."""
from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import library
from .columns import named_parts_of
from .commands import inspect
from .errors import Error, UsageError
from .stores import has_attributes, store_of

if TYPE_CHECKING:
    from .tensor import Tensor


def _native(values: Any) -> Any:
    import numpy
    array = numpy.asarray(values)
    return numpy.asarray(array, array.dtype.newbyteorder("="), order="C")


@dataclass(frozen=True)
class Bound:
    """Values from `low` to `high`, but for those in `missing`, may move by `amount`. All others stay as they are."""

    amount: float = 0
    low: float = 0
    high: float = 0
    missing: tuple[float, ...] = ()

    def _arguments_for(self, array: Any) -> tuple[Any, Any]:
        if array.dtype.name not in library.FLOATS:
            raise UsageError(f"a bound is for floats, not for {array.dtype.name}")
        options = library.Options(type=library.TYPES.index(array.dtype.name), error_bound=self.amount)
        return ctypes.byref(options), ctypes.byref(library.Limits(self.low, self.high, self.missing))

    def round(self, values: Any) -> Any:
        """Any part of the array as round+ leaves it, in its own type and byte order."""
        import numpy
        if not self.amount:
            return values
        array = _native(values)
        rounded = numpy.empty_like(array)
        library.call("round", *self._arguments_for(array), array.ctypes.data, array.nbytes, rounded.ctypes.data)
        rounded = rounded.astype(numpy.asarray(values).dtype, copy=False)
        if not numpy.ma.isMaskedArray(values):
            return rounded
        kept = values.copy()
        numpy.copyto(kept.data, rounded, where=~numpy.ma.getmaskarray(values))
        return kept

    def check(self, original: Any, restored: Any) -> None:
        """Raises Error unless each value came back within the bound, and all else as it was."""
        import numpy
        was, now = _native(original), _native(restored)
        if (was.dtype, was.shape) != (now.dtype, now.shape):
            raise Error(f"{was.dtype} of the shape {was.shape} came back as {now.dtype} of {now.shape}")
        exact = numpy.ma.getmaskarray(original) if self.amount else ...
        if not (numpy.array_equal(was, now) if was.dtype.hasobject else was[exact].tobytes() == now[exact].tobytes()):
            raise Error("values that have to stay exact did not")
        index = ctypes.c_size_t()
        if self.amount and library.function("check")(*self._arguments_for(was), was.ctypes.data, now.ctypes.data, was.nbytes,
                                                     ctypes.byref(index)):
            raise Error(f"{was.flat[index.value]} came back as {now.flat[index.value]}, which the bound of {self.amount:g} "
                        "does not allow")

    def tensor(self, checksum: bool = True) -> Tensor:
        """The codec that keeps this bound."""
        from .tensor import Tensor
        return Tensor(error=self, checksum=checksum)


def bounds(data: Any, error: float | str, **options: object) -> dict[str, Bound]:
    """A Bound for each item of a file, a store or a dict of arrays: bounds("climate.nc", "0.1%,pr=1e-8")["T"].amount."""
    parts = named_parts_of(data) or [("array", data)]
    if any(has_attributes(value) for _, value in parts):
        with store_of(parts) as store:
            return bounds(store, error, **options)
    found = {}
    for row in inspect(data, error=error, **options):
        # The CSV guards a name that a spreadsheet would run.
        name = row["item"][1:] if row["item"][:2] in ("'=", "'+", "'-", "'@") else row["item"]
        found[name] = Bound() if not row["absolute_bound"] else Bound(
            float(row["absolute_bound"]), float(row["movable_from"]), float(row["movable_to"]),
            tuple(map(float, row["unmovable"].split())))
    return found


def bound(array: Any, error: float | str, **options: object) -> Bound:
    """The Bound of one array: bound(array, "0.1%").tensor()."""
    found = bounds(array, error, **options)
    if len(found) > 1:
        raise UsageError(f"this holds {len(found)} items; packscope.bounds has a bound for each")
    return next(iter(found.values()), Bound())

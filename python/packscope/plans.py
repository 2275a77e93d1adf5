"""Gives a plan of `recommend --plan` to xarray's to_netcdf and to_zarr."""
from __future__ import annotations

import json
import os
import re
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .bounds import Bound, bounds
from .errors import UsageError
from .plan_codecs import Coding, keeps_bound
from .results import Plan
from .settings import ErrorBound, is_share

BOUND_ATTRIBUTE = "packscope_error_bound"

# How xarray turns values into stored numbers. An encoding that is passed to it replaces these too.
_CONVENTIONS = ("dtype", "scale_factor", "add_offset", "_FillValue", "missing_value", "_Unsigned", "units", "calendar",
                "char_dim_name", "_Encoding")


@dataclass(frozen=True)
class _Item:
    spec: str
    chunk: str
    error: str  # Empty if it stays exact.
    type: str


class _GroupOfPlan:
    def __init__(self, given: Plan | str | os.PathLike[str], group: str, dataset: Any) -> None:
        try:
            plan = json.loads(given.json if isinstance(given, Plan) else Path(given).read_text("utf-8-sig"))
            if plan["format"] != 1:
                raise ValueError("it needs a newer Packscope")
            self.is_for_zarr = plan.get("for", "").strip().lower() == "zarr"
            self.with_filters = plan.get("with_filters", False)
            named = {entry["name"].lstrip("/"): {**plan.get("other_items", {}), **entry} for entry in plan["items"]}
        except (OSError, ValueError, TypeError, AttributeError, KeyError) as cause:
            raise UsageError(f"{given!s:.200} is no plan of 'recommend --plan': {cause!r}") from None
        self.items: dict[str, _Item] = {}
        for path_in_file, entry in named.items():
            folder, _, name = path_in_file.rpartition("/")
            if folder != group.strip("/") or (dataset is not None and name not in dataset.variables):
                continue
            spec, chunk, error, kind = (str(entry.get(key) or "").strip() for key in ("spec", "chunk", "error", "type"))
            if "=" in error:
                raise UsageError(f"give '{name}' an error of its own in the plan")
            self.items[name] = _Item(spec, chunk, "" if re.fullmatch(r"exact|none|[0.]*\s*%?", error.lower()) else error, kind)
        if named and not self.items:
            raise UsageError(f"none of the plan's items, such as '{next(iter(named))}', is a variable of this dataset and group")


def _sides_of(name: str, item: _Item, variable: Any) -> tuple[int, ...]:
    if not re.fullmatch(r"[\d\sx×*,()\[\]]+", item.chunk.lower()):
        raise UsageError(f"the plan gives '{name}' no shape of a chunk; 'recommend --plan' fills that in")
    sides = tuple(map(int, re.findall(r"\d+", item.chunk)))
    if variable is None:
        return sides
    # They go with the last dimensions. xarray drops a chunk that is longer than its variable.
    sides = ((1,) * variable.ndim + sides)[len(sides):]
    return tuple(max(1, min(side, length)) for side, length in zip(sides, variable.shape))


def _bound_of(name: str, item: _Item, variable: Any) -> Bound:
    stored = variable.encoding
    is_scaled = stored.get("scale_factor", 1) != 1 or stored.get("add_offset", 0) != 0
    if variable.dtype.kind != "f" or is_scaled or variable.dtype.name != str(stored.get("dtype", variable.dtype)):
        raise UsageError(f"a bound is for stored floats, and xarray has made other values of '{name}'; "
                         "open it with decode_cf=False, or use packscope.apply")
    declared = variable.copy(deep=False)
    declared.attrs.update({key: stored[key] for key in ("_FillValue", "missing_value") if stored.get(key) is not None})
    return bounds({"values": declared}, f"values={item.error}")["values"]


def encoding(plan: Plan | str | os.PathLike[str], dataset: Any = None, *, group: str = "",
             zarr_format: int | None = None) -> dict[str, dict[str, Any]]:
    """For dataset.to_netcdf(path, encoding=…) or to_zarr, whichever the plan is for.

    With `dataset`, variables stay packed and masked as they were read. `zarr_format` is the one that to_zarr will write.
    """
    import numpy
    read = _GroupOfPlan(plan, group, dataset)
    found: dict[str, dict[str, Any]] = {}
    for name, item in read.items.items():
        variable = None if dataset is None else dataset.variables[name]
        is_number = re.fullmatch(r"(u?int|float|complex)\d+|bool", item.type)
        # What is left out keeps the encoding that it was read with. xarray gives texts other types and shapes.
        if item.spec == "stored" or not (is_number if variable is None else variable.dtype.kind in "biufcmM"):
            continue
        kept = {} if variable is None else {key: variable.encoding[key] for key in _CONVENTIONS if key in variable.encoding}
        error: ErrorBound = None
        if item.error and keeps_bound(item.spec):
            error = _bound_of(name, item, variable) if variable is not None else None if is_share(item.error) else item.error
            if error is None:
                warnings.warn(f"'{name}' stays exact, and so takes more than the plan says; its bound of {item.error} needs the "
                              "values, as in packscope.encoding(plan, dataset)", stacklevel=2)
        elif item.error and (variable is None or BOUND_ATTRIBUTE not in variable.attrs):
            warnings.warn(f"'{name}' stays exact, and so takes more than the plan says; for its bound of {item.error}, write "
                          "packscope.rounded(plan, dataset), and give that to packscope.encoding too", stacklevel=2)
        if variable is None and "int" in item.type:
            warnings.warn(f"if xarray has unpacked or masked '{name}', it will write floats in place of {item.type}; "
                          "packscope.encoding(plan, dataset) keeps the packing", stacklevel=2)
        stored_type = numpy.dtype(item.type if variable is None else kept.get("dtype", variable.dtype))
        coding = Coding(name, item.spec, stored_type.itemsize, error)
        sides = _sides_of(name, item, variable)
        if read.is_for_zarr:
            found[name] = {**kept, "chunks": sides, **coding.for_zarr(zarr_format, read.with_filters)}
        else:
            checksum = variable is not None and bool(variable.encoding.get("fletcher32"))
            found[name] = {**kept, "chunksizes": sides, "fletcher32": checksum, **coding.for_netcdf()}
    return found


def rounded(plan: Plan | str | os.PathLike[str], dataset: Any, *, group: str = "") -> Any:
    """A copy of an xarray dataset in which the plan's bounded variables are rounded as `apply` does it, and say so.

    One whose codec keeps the bound only gets the attribute.
    """
    result = dataset.copy()
    for name, item in _GroupOfPlan(plan, group, dataset).items.items():
        if not item.error:
            continue
        variable = dataset.variables[name].compute()
        bound = _bound_of(name, item, variable)
        if bound.amount:
            result[name] = variable.copy(data=variable.values if keeps_bound(item.spec) else bound.round(variable.values))
            result[name].attrs[BOUND_ATTRIBUTE] = float(variable.attrs.get(BOUND_ATTRIBUTE, 0)) + bound.amount
    return result

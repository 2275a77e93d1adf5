"""Takes what holds several arrays apart, so that each keeps its own type and none is padded."""
from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .errors import UsageError

BYTES = (bytes, bytearray, memoryview)


def bytes_of(text: Any) -> bytes:
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else bytes(text)


def _are_texts(values: Iterable[Any]) -> bool:
    return all(isinstance(each, (str, *BYTES)) for each in values)


def array_of(value: Any, name: str = "") -> Any:
    """Masked floats become NaN, which no error bound moves. Texts of varying length are joined."""
    import numpy
    if isinstance(value, (list, tuple)) and value and _are_texts(value):
        return numpy.frombuffer(b"".join(map(bytes_of, value)), "V1")
    if hasattr(value, "ncattrs"):  # netCDF4 masks a variable only when it is read in this way.
        value = value[...]
    if isinstance(value, numpy.ma.MaskedArray) and (value.dtype.kind in "fc" or value.dtype.name == "bfloat16"):
        value = value.filled(numpy.nan)
    array = numpy.asarray(value)
    if not array.dtype.hasobject:
        return array
    if not _are_texts(array.flat):
        what = f"'{name}'" if name else f"this {type(value).__name__}"
        raise UsageError(f"expected a path, bytes, arrays or a table, but {what} holds objects")
    return numpy.frombuffer(b"".join(map(bytes_of, array.flat)), "V1")


def _parts_of_column(name: str, column: Any) -> Iterator[tuple[str, Any]]:
    """As pandas holds it. NumPy would turn its own types into objects or doubles."""
    import numpy
    import pandas
    kind, values = column.dtype, column.array
    plain = getattr(kind, "numpy_dtype", None)
    if isinstance(kind, pandas.CategoricalDtype):
        yield name, values.codes
        yield from _parts_of_column(f"{name}/categories", values.categories)
    elif hasattr(values, "asi8") and not isinstance(kind, numpy.dtype):  # Times with a zone, and periods.
        yield name, values.asi8
    elif plain is not None and plain.kind in "biuf":
        yield name, values.to_numpy(plain, na_value=numpy.nan if plain.kind == "f" else 0)
        if plain.kind != "f" and values.isna().any():
            yield f"{name}/missing", values.isna()
    else:
        array = numpy.asarray(values)
        yield name, array[~pandas.isna(array)] if array.dtype.hasobject else array


def _parts_of_table(table: Any) -> Iterator[tuple[str, Any]]:
    import pandas
    if not isinstance(table.index, pandas.RangeIndex):
        for level, name in enumerate(table.index.names):
            yield from _parts_of_column("index" if name is None else str(name), table.index.get_level_values(level))
    for name, column in table.items():
        yield from _parts_of_column(str(name), column)


def _is_column(value: Any) -> bool:
    return hasattr(value, "to_frame") and hasattr(value, "array")


def named_parts_of(data: Any) -> list[tuple[str, Any]] | None:
    """Of a dict, a table, or a list of arrays. None for what is one array."""
    if hasattr(data, "columns") and hasattr(data, "to_pandas"):  # Arrow's and Polars' tables.
        data = data.to_pandas()
    if hasattr(data, "columns") and hasattr(data, "index"):
        return list(_parts_of_table(data))
    if _is_column(data) and getattr(data.dtype, "hasobject", True):
        return list(_parts_of_column("array", data))
    if isinstance(data, (list, tuple)) and any(getattr(each, "ndim", 0) or isinstance(each, BYTES) for each in data):
        data = {str(i).zfill(len(str(len(data) - 1))): [each] if isinstance(each, str) else each for i, each in enumerate(data)}
    if not isinstance(data, Mapping):
        return None
    return [part for name, value in data.items()
            for part in (_parts_of_column(str(name), value) if _is_column(value) else [(str(name), value)])]

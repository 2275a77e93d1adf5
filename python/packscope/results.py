"""Rows of results, and how a notebook shows them."""
from __future__ import annotations

import base64
import csv
import html
import io
import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any, Dict, Iterable, List

from . import programs
from .errors import Error

Row = Dict[str, Any]

# These may look like numbers.
_TEXT_COLUMNS = {"dataset", "item", "shape", "spec", "codec", "library_version", "note", "cutting", "link", "bus", "machine",
                 "far_machine", "unit", "role", "missing_values", "unmovable", "error_item", "error_unit",
                 "chunk", "finding", "detail", "worst_slice_position"}
_LIST_COLUMNS = {"histogram": int, "spectrum_before": float, "spectrum_after": float, "spectrum_error": float}


def _value_of(column: str, cell: str) -> Any:
    if column in _TEXT_COLUMNS:
        return cell
    if column in _LIST_COLUMNS:
        return [_LIST_COLUMNS[column](word) for word in cell.split()]
    for number in int, float:
        try:
            return number(cell)
        except ValueError:
            pass
    return {"": None, "true": True, "false": False}.get(cell, cell)


def parse_rows(text: str) -> list[Row]:
    return [{column: _value_of(column, cell) for column, cell in row.items()} for row in csv.DictReader(io.StringIO(text))]


def _text_of(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return html.escape("" if value is None else str(value))


class Rows(List[Row]):
    """A dict for each row of a command's CSV. pandas.DataFrame takes it as it is."""

    def _table(self, columns: Iterable[str], bars: str = "") -> str:
        shown = [column for column in columns if any(row.get(column) not in (None, "") for row in self)]
        longest = max((row.get(bars) or 0 for row in self), default=0)

        def cell(row: Row, column: str) -> str:
            if column != bars or not longest:
                return f"<td>{_text_of(row.get(column))}</td>"
            share = (row[bars] or 0) / longest
            bar = f"min-width:12em;background:linear-gradient(to right,#2563eb55 {share:.1%},transparent 0)"
            return f'<td style="{bar}">{_text_of(row[bars])}</td>'

        lines = ["".join(f"<th>{html.escape(column)}</th>" for column in shown)]
        lines += ["".join(cell(row, column) for column in shown) for row in self]
        return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"

    def _repr_html_(self) -> str:
        return self._table(column for column in (self[0] if self else []) if column not in _LIST_COLUMNS)


class _Saved(Rows):
    """Rows, with the saved run behind them. `text` is what the command line prints."""

    def __init__(self, rows: Iterable[Row] = (), saved: bytes = b"", text: str = "") -> None:
        super().__init__(rows)
        self.text = text
        self._saved = saved

    def save(self, path: str | os.PathLike[str], **options: object) -> None:
        """Writes the run as .json, a chart as .png, .svg or .pdf, or a report as .html. Options are those of `plot`."""
        path = Path(path).absolute()
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            run = Path(folder, "run.json")
            run.write_bytes(self._saved)
            if path.suffix.lower() == ".json":
                run.replace(path)
                return
            finished = programs.run("packscope", ["plot", str(run), "-o", str(path), *programs.flags_of(options)])
        if finished.returncode:
            raise programs.failure_of(finished)


class Run(_Saved):
    """What bench() measured. `text` is what the command line prints, with the winners."""

    @cached_property
    def _chart(self) -> bytes | str:
        """A PNG, or why there is none."""
        with tempfile.TemporaryDirectory() as folder:
            try:
                self.save(Path(folder, "chart.png"))
            except Error as failure:
                return str(failure)
            return Path(folder, "chart.png").read_bytes()

    def _repr_png_(self) -> bytes | None:
        return self._chart if isinstance(self._chart, bytes) else None

    def _repr_html_(self) -> str:
        if isinstance(self._chart, bytes):
            source = "data:image/png;base64," + base64.b64encode(self._chart).decode()
            chart = f'<img alt="Ratio against speed" style="max-width:min(100%,60em)" src="{source}">'
        else:
            chart = f"<p>No chart: {html.escape(self._chart)}</p>"
        return chart + self._table(["dataset", "spec", "error_bound", "cutting", "contexts", "ratio", "compress_mb_s",
                                    "decompress_mb_s", "delay_seconds", "status", "note"], bars="ratio")


class Recommendation(_Saved):
    """What recommend() found: the finalists, best first. Printing it gives the command line's answer."""

    def save(self, path: str | os.PathLike[str], **options: object) -> None:
        """Writes the search as .json, its advice as .png, .svg or .pdf, or a report as .html. Options are those of `plot`."""
        if Path(path).suffix.lower() not in (".html", ".htm"):
            options.setdefault("view", "advice")
        super().save(path, **options)

    @property
    def best(self) -> Row:
        return self[0]

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        columns = ["spec", "error_bound", "chunk_bytes", "ratio", "promised_bytes", "cost", "too_close_to_call"]
        return (self._table(columns, bars="cost")
                + f'<pre style="white-space:pre-wrap">{html.escape(self.text)}</pre>')


class Plan(Rows):
    """How each array of a file is to be stored, for apply() and encoding(). Printing it gives the command line's answer."""

    def __init__(self, rows: Iterable[Row] = (), json: str = "", text: str = "") -> None:
        super().__init__(rows)
        self.json = json
        self.text = text

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file that people can edit."""
        path = Path(path).absolute()
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            Path(folder, "plan.json").write_text(self.json, "utf-8")
            Path(folder, "plan.json").replace(path)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return f'<pre style="white-space:pre-wrap">{html.escape(self.text)}</pre>'

"""packscope-cli's commands as functions.

`data` is a path, a list of paths, a dataset's name, bytes, anything that NumPy makes an array of, or a dict of arrays. Other
keywords are the command's options: time="30s", each=True, chunk=(17, 16, 16), error=["1%", "0.1%"].
"""
from __future__ import annotations

import tempfile
import warnings
from pathlib import Path
from typing import Any, Sequence

from . import programs
from .errors import UsageError
from .inputs import inputs_of
from .results import Recommendation, Row, Rows, Run, parse_rows


def _measure(command: str, data: Any, options: dict[str, object]) -> tuple[list[Row], str, bytes]:
    """Returns the rows, what the command printed for people, and the saved run of a bench."""
    with tempfile.TemporaryDirectory() as folder, inputs_of(data, Path(folder)) as inputs:
        table, saved = Path(folder, "rows.csv"), Path(folder, "run.json")
        if inputs.is_from_memory and options.get("on"):
            raise UsageError("with on= the data never travels, so it has to be a path on that machine")
        options = {**inputs.options, **options, "csv": table, "json": command == "bench" and saved}
        if command == "inspect":
            options.pop("contents", None)
        finished = programs.run("packscope-cli", [command, *programs.flags_of(options), "--", *inputs.paths], inputs.descriptors)
        rows = parse_rows(table.read_text("utf-8")) if table.exists() else []
        run = saved.read_bytes() if saved.exists() else b""
    finished.stderr = finished.stderr.replace(f"{folder}/", "")
    # A codec that fails is a result, and its row says why.
    if finished.returncode and not (finished.returncode == 1 and any(row.get("status") in ("failed", "timeout") for row in rows)):
        raise programs.failure_of(finished)
    for message in programs.messages_of(finished):
        warnings.warn(message.removeprefix("warning: "), stacklevel=3)
    return rows, finished.stdout.rstrip(), run


def bench(data: Any, codecs: str | Sequence[str] | None = None, **options: object) -> Run:
    """Measures ratio and speed: bench(array, codecs=["zstd:1..9", "tensor:2"])."""
    rows, _, saved = _measure("bench", data, {"codecs": codecs, **options})
    return Run(rows, saved)


def recommend(data: Any, goal: str | None = None, **options: object) -> Recommendation:
    """Searches for the best configuration. `goal` is "transfer", "download" or "storage": recommend(array, link="10gbe")."""
    rows, text, _ = _measure("recommend", data, {"for": goal, **options})
    return Recommendation(rows, text)


def inspect(data: Any, **options: object) -> Rows:
    """Lists the arrays, tensors, columns and members in a file."""
    return Rows(_measure("inspect", data, options)[0])


def recipe(spec: str, target: str = "python", **options: object) -> str:
    """The lines that apply a configuration. Raises Error, naming the nearest, if the target cannot do the same."""
    finished = programs.run("packscope-cli", ["recipe", *programs.flags_of({"for": target, **options}), "--", spec])
    if finished.returncode:
        raise programs.failure_of(finished)
    return finished.stdout

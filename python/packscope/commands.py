"""packscope-cli's commands as functions.

`data` is a path, a list of paths, a dataset's name, bytes, anything that NumPy makes an array of, or a dict of arrays. Other
keywords are the command's options: time="30s", each=True, chunk=(17, 16, 16), error=["1%", "0.1%"].
"""
from __future__ import annotations

import os
import tempfile
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Mapping, Sequence

from . import programs
from .errors import UsageError
from .inputs import inputs_of
from .results import Plan, Recommendation, Row, Rows, Run, parse_rows


def _run(command: str, arguments: Sequence[str], descriptors: Sequence[int], folder: str) -> tuple[list[Row], str, bytes]:
    """Returns the rows, what the command printed for people, and the run that it saved."""
    table, saved = Path(folder, "rows.csv"), Path(folder, "run.json")
    is_plan = any(argument.startswith("--plan=") for argument in arguments)
    outputs = programs.flags_of({"csv": table, "json": command in ("bench", "repeat", "recommend") and not is_plan and saved})
    finished = programs.run("packscope-cli", [command, *outputs, *arguments], descriptors)
    rows = parse_rows(table.read_text("utf-8")) if table.exists() else []
    finished.stderr = finished.stderr.replace(f"{folder}/", "")
    # A codec that fails is a result, and its row says why. So is one that --within left no time for.
    results = ["failed", "timeout", *["cancelled" for argument in arguments if argument.startswith("--within=")]]
    if finished.returncode and not (finished.returncode == 1 and any(row.get("status") in results for row in rows)):
        raise programs.failure_of(finished)
    for message in programs.messages_of(finished):
        warnings.warn(message.removeprefix("warning: "), stacklevel=3 if command in ("repeat", "apply") else 4)
    return rows, finished.stdout.rstrip(), saved.read_bytes() if saved.exists() else b""


def _measure(command: str, data: Any, options: dict[str, object]) -> tuple[list[Row], str, bytes]:
    with tempfile.TemporaryDirectory() as folder, inputs_of(data, Path(folder)) as inputs:
        if inputs.is_from_memory and options.get("on"):
            raise UsageError("with on= the data never travels, so it has to be a path on that machine")
        options = {**inputs.options, **options, "csv": None, "json": None}
        if command == "inspect":
            options.pop("contents", None)
        return _run(command, [*programs.flags_of(options), "--", *inputs.paths], inputs.descriptors, folder)


def bench(data: Any, codecs: str | Sequence[str] | None = None, **options: object) -> Run:
    """Measures ratio and speed: bench(array, codecs=["zstd:1..9", "tensor:2"]). Without `codecs`, the data decides."""
    rows, text, saved = _measure("bench", data, {"codecs": codecs, **options})
    return Run(rows, saved, text)


def repeat(run: Run | str | os.PathLike[str], inputs: Mapping[str, Any] | None = None, **options: object) -> Run:
    """Measures a run again. `inputs` has the data that is not where it was: repeat(run, {"array": array})."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as opened:
        if isinstance(run, Run):
            run.save(Path(folder, "earlier.json"))
            run = Path(folder, "earlier.json")
        arguments, descriptors = programs.flags_of(options), []
        for name, data in (inputs or {}).items():
            given = opened.enter_context(inputs_of(data, Path(tempfile.mkdtemp(dir=folder))))
            if len(given.paths) != 1:
                raise UsageError(f"the input {name} is one file or folder, not a list of them")
            arguments.append(f"--input={name}={given.paths[0]}")
            descriptors += given.descriptors
        rows, text, saved = _run("repeat", [*arguments, "--", os.fsdecode(run)], descriptors, folder)
    return Run(rows, saved, text)


def recommend(data: Any, goal: str | None = None, **options: Any) -> Recommendation | Plan:
    """Searches for the best configuration. `goal` is "transfer", "download" or "storage": recommend(array, link="10gbe").

    For a NetCDF, HDF5 or Zarr file, read_shape=, with_filters= or plan= (True, or a path to save it to) ask for a Plan.
    """
    if not any(options.get(name) for name in ("plan", "read_shape", "with_filters")):
        rows, text, saved = _measure("recommend", data, {"for": goal, **options})
        return Recommendation(rows, saved, text)
    with tempfile.TemporaryDirectory() as folder:
        own = Path(folder, "plan.json")
        path = own if options.get("plan") in (None, False, True) else Path(options["plan"])
        rows, text, _ = _measure("recommend", data, {"for": goal, **options, "plan": path})
        return Plan(rows, path.read_text("utf-8"), text.replace(str(own), own.name))


def apply(source: str | os.PathLike[str], output: str | os.PathLike[str], plan: Plan | str | os.PathLike[str] | None = None,
          **options: object) -> Rows:
    """Writes a NetCDF, HDF5 or Zarr file, or a folder of them, anew, and checks every value. With no plan it searches first."""
    if not isinstance(source, (str, os.PathLike)):
        raise UsageError("apply takes the path of a file, a store or a folder; packscope.encoding is for what xarray holds")
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(plan, Plan):
            plan.save(Path(folder, "plan.json"))
            plan = Path(folder, "plan.json")
        flags = programs.flags_of({**options, "output": os.fsdecode(output), "plan": plan and os.fsdecode(plan), "csv": None})
        return Rows(_run("apply", [*flags, "--", os.fsdecode(source)], (), folder)[0])


def evidence(data: Any, codecs: str | Sequence[str] | None = None, **options: object) -> Rows:
    """What a bound does to each array of floats: evidence(array, error="0.1%"), or size="10x" to find the bound.

    With neither, it tries the bound that the bits suggest. The data stays as it is.
    """
    return Rows(_measure("evidence", data, {"codecs": codecs, **options})[0])


def inspect(data: Any, **options: object) -> Rows:
    """Lists the arrays, tensors, columns and members in a file."""
    return Rows(_measure("inspect", data, options)[0])


def explain(data: Any, **options: object) -> Rows:
    """Says why the data compresses as it does: a row for each finding on each item, the largest saving first."""
    return Rows(_measure("explain", data, options)[0])


def recipe(spec: str, target: str = "python", **options: object) -> str:
    """The lines that apply a configuration. Raises Error, naming the nearest, if the target cannot do the same."""
    finished = programs.run("packscope-cli", ["recipe", *programs.flags_of({"for": target, **options}), "--", spec])
    if finished.returncode:
        raise programs.failure_of(finished)
    return finished.stdout

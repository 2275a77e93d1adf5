"""Finds Packscope's programs and library, and runs the programs."""
from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Sequence

from .errors import Error, NotInstalled, UsageError

_REMEDY = "Install Packscope's .deb or conda package, or run './run build' in its checkout and put build/bin on the PATH."


def find_program(name: str) -> Path:
    """A program beside packscope-cli, so that all parts are of one installation."""
    # A notebook's kernel often runs without its environment on the PATH.
    cli = shutil.which("packscope-cli") or shutil.which("packscope-cli", path=os.path.dirname(sys.executable))
    if not cli:
        raise NotInstalled(f"packscope-cli is not on the PATH. {_REMEDY}")
    program = Path(cli).resolve().with_name(name)
    if not program.exists():
        raise NotInstalled(f"{program} is missing, as in a build without Qt. {_REMEDY}")
    return program


def find_library() -> Path:
    """The tensor library, which is its HDF5 filter too. pip puts it into the package."""
    library = Path(__file__).with_name("lib") / "libpackscope_hdf5.so"
    if not library.exists():
        library = find_program("packscope-cli").parents[1] / "lib/packscope/hdf5" / library.name
    if not library.exists():
        raise NotInstalled(f"{library} is missing. {_REMEDY}")
    return library


def run(name: str, arguments: Sequence[str], descriptors: Sequence[int] = ()) -> subprocess.CompletedProcess[str]:
    """On Ctrl-C this kills the program, and its workers die with it."""
    return subprocess.run([find_program(name), *arguments], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                          errors="replace", pass_fds=descriptors)


def messages_of(finished: subprocess.CompletedProcess[str]) -> list[str]:
    """Errors and warnings with their indented details, without the notes on progress."""
    return re.findall(r"^packscope: (.*(?:\n  .*)*)", finished.stderr, re.MULTILINE)


def failure_of(finished: subprocess.CompletedProcess[str]) -> Error:
    cause = "\n".join(messages_of(finished)) or f"{finished.args[0]} ended with status {finished.returncode}. {finished.stderr}"
    return UsageError(cause) if finished.returncode == 2 else Error(cause)


def region_of(index: object) -> str:
    """An index as it is written between NumPy's brackets."""
    if isinstance(index, tuple):
        return ",".join(map(region_of, index))
    if not isinstance(index, slice):
        return "..." if index is Ellipsis else str(index)
    ends = [index.start, index.stop, *([] if index.step in (None, 1) else [index.step])]
    return ":".join("" if end is None else str(end) for end in ends)


def shape_of(value: object) -> object:
    return "x".join(map(str, value)) if isinstance(value, tuple) else value


def flags_of(options: dict[str, object]) -> list[str]:
    """time=5 is --time=5s, True is a flag, a list repeats its option, and a tuple of numbers is a shape or a region."""
    flags = []
    for name, value in options.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if name in ("chunk", "read_shape"):
            value = [shape_of(each) for each in (value if isinstance(value, list) else [value])]
        if value is not None and name == "region":
            value = [region_of(index) for index in (value if isinstance(value, list) else [value])]
        if isinstance(value, (int, float)) and name in ("time", "within", "timeout", "latency", "message_cost", "socket_cost"):
            value = f"{value}s"
        for each in value if isinstance(value, (list, tuple)) else [value]:
            if each is not None and each is not False:
                flags.append(flag if each is True else f"{flag}={each}")
    return flags

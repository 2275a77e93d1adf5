"""Makes the examples that are not traces: python3 examples.py ROOT OUT

ROOT is where Debian's r-cran-janeaustenr, ferret-datasets and python3-skimage are installed or unpacked.
"""
import shutil
import struct
import sys
import zlib
from pathlib import Path
from typing import Iterator

import netCDF4
import numpy

NOVELS = (b"PRIDE AND PREJUDICE", b"EMMA", b"PERSUASION")


def books_in(database: bytes) -> Iterator[list[bytes]]:
    """R keeps each book as its length and a zlib stream, in which each line follows its flags and its length."""
    while database:
        stream = zlib.decompressobj()
        vector = stream.decompress(database[4:])
        database = stream.unused_data
        at = 14 if vector[5] == 2 else 18 + struct.unpack_from(">i", vector, 14)[0]
        count, = struct.unpack_from(">i", vector, at + 4)
        at += 8
        lines = []
        for _ in range(count):
            length = max(struct.unpack_from(">i", vector, at + 4)[0], 0)
            lines.append(vector[at + 8:at + 8 + length])
            at += 8 + length
        yield lines


root, out = map(Path, sys.argv[1:])

database = (root / "usr/lib/R/site-library/janeaustenr/data/Rdata.rdb").read_bytes()
by_title = {lines[0].upper().strip(): lines for lines in books_in(database)}
(out / "novels").write_bytes(b"".join(line + b"\n" for title in NOVELS for line in by_title[title]))

with netCDF4.Dataset(root / "usr/share/ferret-vis/data/monthly_navy_winds.cdf") as winds, open(out / "wind-field", "wb") as file:
    numpy.save(file, winds["UWND"][:48, ::-1].filled(numpy.nan).astype("<f4"))

shutil.copyfile(root / "usr/lib/python3/dist-packages/skimage/data/ihc.png", out / "micrograph")

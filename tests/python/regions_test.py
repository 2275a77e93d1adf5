import json
import random
import tempfile
import unittest
import warnings
from pathlib import Path

import h5py
import numpy
import packscope
import zarr

VALUES = numpy.random.default_rng(1).integers(0, 1000, (5, 12, 30, 9)).astype("int16")


def random_index(chance):
    """One that selects something, as NumPy takes it."""
    def side(length):
        start = chance.randrange(length)
        stop = chance.randint(start + 1, length)
        return chance.choice([start, start - length, slice(start, stop), slice(start - length, None), slice(None, stop + 3)])
    sides = [side(length) for length in VALUES.shape]
    cut = chance.randint(1, len(sides))
    return chance.choice([(*sides,), (*sides[:cut],), (..., *sides[-cut:]), (sides[0], ..., sides[-1])])


class Regions(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        warnings.simplefilter("ignore")

    def hash_of(self, data, **options):
        packscope.bench(data, "memcpy", time=0, **options).save(self.folder / "run.json")
        return json.loads((self.folder / "run.json").read_text("utf-8"))["datasets"][0]["xxh3"]

    def test_a_box_has_the_bytes_that_numpy_gives(self):
        numpy.save(self.folder / "big-endian.npy", VALUES.astype(">i2"))
        numpy.save(self.folder / "fortran.npy", numpy.asfortranarray(VALUES))
        numpy.savez_compressed(self.folder / "packed.npz", VALUES)
        with h5py.File(self.folder / "chunks.h5", "w") as file:
            file.create_dataset("a", data=VALUES, chunks=(2, 5, 7, 4), compression="gzip")
        zarr.array(VALUES, chunks=(3, 4, 11, 9), store=str(self.folder / "store.zarr"))
        chance = random.Random(1)
        for path in sorted(self.folder.iterdir()):
            for index in [random_index(chance) for _ in range(5)]:
                with self.subTest(path=path.name, index=index):
                    wanted = VALUES[index].tobytes("F" if path.stem == "fortran" else "C")
                    self.assertEqual(self.hash_of(path, region=index), self.hash_of(wanted))

    def test_each_further_region_lies_within_the_one_before(self):
        self.assertEqual(self.hash_of(VALUES, region=[numpy.s_[1:4, 2:], "-2:,...,3:5"]),
                         self.hash_of(VALUES[1:4, 2:][-2:, ..., 3:5].tobytes()))
        self.assertEqual(self.hash_of(VALUES, region=0), self.hash_of(VALUES[0].tobytes()))
        self.assertEqual(self.hash_of(VALUES.tobytes(), region="1kB:2001B"), self.hash_of(VALUES.tobytes()[1000:2001]))

    def test_a_wrong_one_raises_its_cause(self):
        with self.assertRaisesRegex(packscope.UsageError, "has a step"):
            packscope.bench(VALUES, region=numpy.s_[::2])
        with self.assertRaisesRegex(packscope.Error, "lies outside"):
            packscope.inspect(VALUES, region=numpy.s_[:, 12])


if __name__ == "__main__":
    unittest.main()

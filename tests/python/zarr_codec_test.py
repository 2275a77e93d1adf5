"""The tensor codec in Zarr's format 3."""
import json
import pickle
import shutil
import tempfile
import unittest
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import packscope
import xarray
import zarr

FIELD = (280 + 20 * numpy.sin(numpy.arange(9 * 61 * 70).reshape(9, 61, 70) / 50)).astype("float32")
SAMPLES = Path(__file__).parents[1] / "samples"
IS_ZARR_3 = not zarr.__version__.startswith("2.")


def stored(values, settings=None, store=None, **options):
    array = zarr.create_array({} if store is None else store, shape=values.shape, dtype=values.dtype, compressors=None,
                              serializer=packscope.TensorCodec(**settings or {}), **options)
    array[...] = values
    return array


class Samples(unittest.TestCase):
    def test_they_open(self):
        for codec in ["Tensor", *["TensorCodec"] * IS_ZARR_3]:
            getattr(packscope, codec)  # Only an installed package has the entry points.
        for name in ["tensor-zarr-2.zarr", *["tensor-zarr-3.zarr"] * IS_ZARR_3]:
            group = zarr.open_group(str(SAMPLES / name), mode="r")
            self.assertEqual(len(group["coded"]), 3)
            for key, coded in group["coded"].arrays():
                self.assertEqual(coded[:].tobytes(), group["plain"][key][:].tobytes(), key)


@unittest.skipIf(IS_ZARR_3, "it needs Zarr 2")
class WithZarr2(unittest.TestCase):
    def test_it_says_what_to_use(self):
        self.assertRaisesRegex(packscope.NotInstalled, "packscope.Tensor", getattr, packscope, "TensorCodec")


@unittest.skipUnless(IS_ZARR_3, "it needs Zarr 3")
class TensorCodec(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        warnings.simplefilter("ignore")

    def test_every_type_comes_back_in_chunks_shards_and_any_order(self):
        layouts = [{}, {"shards": (4, 64, 64)}, {"config": {"order": "F"}},
                   {"filters": [zarr.codecs.TransposeCodec(order=(2, 0, 1))]}]
        newer_kinds = [] if zarr.__version__.startswith("3.0.") else ["M8[s]", "U3", "i2,f8"]
        for kind in "f2", "f4", ">f4", "f8", "c8", "i1", ">i2", "u8", "?", *newer_kinds:
            values = FIELD[:5].astype("i8").astype(kind) if kind[0] == "M" else FIELD[:5].astype(kind)
            for layout in layouts:
                numpy.testing.assert_array_equal(stored(values, chunks=(2, 32, 32), **layout)[...], values, kind)
        self.assertEqual(stored(numpy.array(1.5), {"level": 1})[...], 1.5)

    def test_it_is_told_the_type_and_the_shape(self):
        for kind in "<f4", ">f4":
            stored(FIELD.astype(kind), store=(store := {}), chunks=FIELD.shape, fill_value=numpy.nan)
            self.assertEqual(store["c/0/0/0"].to_bytes(), packscope.Tensor().encode(FIELD))

    def test_a_bound_holds_through_appends_and_spares_the_fill_value(self):
        rows = FIELD.reshape(-1, 70)[:60].copy()
        rows[:, :3] = 281.01, numpy.nan, -999
        array = stored(rows[:1], {"error": packscope.bound(rows, "0.1%")}, chunks=(30, 70), shards=(60, 70), fill_value=281.01)
        for row in rows[1:]:
            array.append(row[None])
        numpy.testing.assert_array_equal(array[:, :3], rows[:, :3])
        self.assertTrue(0.03 < abs(array[:] - rows)[:, 3:].max() <= 0.04)

    def test_its_metadata_makes_it_again(self):
        settings = {"level": 2, "checksum": True, "error": 0.5, "fill": [1, 2], "valid": [0, 400]}
        codec = stored(FIELD, settings, self.folder).serializer
        self.assertEqual(json.loads((self.folder / "zarr.json").read_text())["codecs"],
                         [{"name": "packscope.tensor", "configuration": settings}])
        self.assertEqual({codec, zarr.open_array(self.folder).serializer, pickle.loads(pickle.dumps(codec))}, {codec})
        self.assertRaisesRegex(packscope.Error, "newer", codec.from_dict, {"configuration": {"order": 1}})

    def test_xarray_writes_and_appends_with_it(self):
        dataset = xarray.Dataset({"T": (("t", "y", "x"), FIELD)})
        dataset.to_zarr(self.folder, encoding={"T": {"serializer": packscope.TensorCodec(error=0.04), "compressors": None}})
        dataset.to_zarr(self.folder, append_dim="t")
        xarray.open_zarr(self.folder, chunks=None).to_zarr(copy := {})
        self.assertTrue(0.03 < abs(zarr.open_array(copy, path="T")[:] - numpy.concatenate([FIELD] * 2)).max() <= 0.04)

    def test_threads_share_one(self):
        array = stored(numpy.zeros((16, *FIELD.shape), "f4"), chunks=(1, 3, 61, 70))
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda i: array.__setitem__(i, FIELD + i), range(16)))
            for i, values in enumerate(pool.map(array.__getitem__, range(16))):
                numpy.testing.assert_array_equal(values, FIELD + i)

    def test_damage_and_texts_are_refused(self):
        array = stored(FIELD, store=self.folder, chunks=FIELD.shape)
        chunk = self.folder / "c/0/0/0"
        for wrong in chunk.read_bytes()[:-1] + b"x", packscope.Tensor().encode(FIELD[1:]):
            chunk.write_bytes(wrong)
            self.assertRaisesRegex(packscope.Error, "damaged", array.__getitem__, ...)
        self.assertRaises(ValueError, stored, numpy.array(["a"], "T"))


if __name__ == "__main__":
    unittest.main()

"""A plan from `recommend`, as xarray carries it out beside `apply`."""
import importlib.util
import json
import shutil
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy
import packscope
import xarray
import zarr

FIELD = (numpy.sin(numpy.arange(24 * 60 * 70).reshape(24, 60, 70) / 50) * 20 + 280
         + numpy.random.default_rng(1).normal(0, 0.1, (24, 60, 70))).astype("float32")
FORMATS = [{}] if zarr.__version__.startswith("2.") else [{"zarr_format": 2}, {"zarr_format": 3}]


def bytes_in(path):
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def example():
    gaps = numpy.where(FIELD > 299, numpy.nan, FIELD)
    dataset = xarray.Dataset({"field": (("t", "y", "x"), gaps, {"units": "K"}), "packed": (("t", "y", "x"), gaps)},
                             {"x": numpy.arange(70.0)})
    dataset["field"].encoding = {"_FillValue": -999.0}
    dataset["packed"].encoding = {"dtype": "int16", "scale_factor": 0.01, "add_offset": 280.0, "_FillValue": -32767}
    return dataset


class Plans(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.plan = self.folder / "plan.json"
        warnings.simplefilter("ignore")

    def write_plan(self, target="zarr", **item):
        item = {"name": "field", "type": "float32", "spec": "zstd:3", "chunk": "24x16x16", **item}
        self.plan.write_text(json.dumps({"format": 1, "for": target, "items": [item]}))
        return self.plan

    def assert_is_as_apply_writes_it(self, source, kind, write, **zarr_format):
        ours, theirs = (self.folder / f"{name}{zarr_format.get('zarr_format')}{source.suffix}" for name in ("ours", "theirs"))
        engine = {"engine": "zarr"} if kind == "zarr" else {}
        packscope.recommend(source, "storage", format=kind, read_shape=[(24, 1, 1), "maps"], error="0.1%", plan=self.plan, time=2)
        rows = packscope.apply(source, ours, self.plan)
        dataset = packscope.rounded(self.plan, xarray.open_dataset(source, **engine))
        with warnings.catch_warnings():
            warnings.filterwarnings("error", ".*packscope")
            encoding = packscope.encoding(self.plan, dataset, **zarr_format)
        write(dataset, theirs, encoding=encoding, **zarr_format)
        made, wanted = (xarray.open_dataset(path, **engine) for path in (theirs, ours))
        xarray.testing.assert_identical(made, wanted)
        self.assertAlmostEqual(made["field"].attrs["packscope_error_bound"], rows[0]["error_bound"])
        self.assertEqual(made["packed"].encoding["dtype"], "int16")
        self.assertEqual("x".join(map(str, made["field"].encoding["preferred_chunks"].values()))
                         if kind == "zarr" else "x".join(map(str, made["field"].encoding["chunksizes"])), rows[0]["chunk"])
        # Zarr 3.0 shuffles nothing in format 3, as it keeps the size of a number from Blosc.
        if zarr_format.get("zarr_format") != 3 or not zarr.__version__.startswith("3.0."):
            self.assertAlmostEqual(bytes_in(theirs) / bytes_in(ours), 1, delta=0.1)

    def test_to_zarr_writes_what_apply_does(self):
        for number, zarr_format in enumerate(FORMATS):
            example().to_zarr(source := self.folder / f"{number}.zarr", **zarr_format)
            self.assert_is_as_apply_writes_it(source, "zarr", xarray.Dataset.to_zarr, **zarr_format)

    @unittest.skipUnless(importlib.util.find_spec("netCDF4"), "it needs netCDF4")
    def test_to_netcdf_writes_what_apply_does(self):
        example().to_netcdf(source := self.folder / "source.nc")
        self.assert_is_as_apply_writes_it(source, "netcdf", xarray.Dataset.to_netcdf)

    def test_the_plan_alone_is_enough(self):
        for spec, steps in [("shuffle+zlib:4", ["shuffle", "zlib"]), ("lz4", ["lz4"]), ("xz", ["lzma"]), ("memcpy", []),
                            ("blosc:5:inner=zstd:shuffle=bit", ["blosc"])]:
            store = self.folder / "out.zarr"
            encoding = packscope.encoding(self.write_plan(spec=spec), **FORMATS[0])
            example().to_zarr(store, mode="w", encoding=encoding, **FORMATS[0])
            written = json.loads((store / "field/.zarray").read_text())
            self.assertEqual([step["id"] for step in [*(written["filters"] or []), written["compressor"]] if step], steps)
            self.assertEqual(written["chunks"], [24, 16, 16])
            xarray.testing.assert_identical(xarray.open_zarr(store, chunks=None)["field"], example()["field"])

    def test_what_would_differ_from_the_plan_is_said(self):
        with self.assertWarnsRegex(UserWarning, "'field' stays exact.*packscope.rounded"):
            packscope.encoding(self.write_plan(error="0.1%"), example())
        with self.assertWarnsRegex(UserWarning, "floats in place of int16"):
            packscope.encoding(self.write_plan(name="packed", type="int16"))
        for item, words in [(dict(target="netcdf"), "only zlib"), (dict(spec=""), "one codec"), (dict(chunk=""), "no shape"),
                            (dict(name="group/field"), "'group/field'")]:
            with self.assertRaisesRegex(packscope.UsageError, words):
                packscope.encoding(self.write_plan(**item))
        self.assertEqual(list(packscope.encoding(self.plan, group="group")), ["field"])
        with self.assertRaisesRegex(packscope.UsageError, "zarr_format=2"):
            packscope.encoding(self.write_plan(spec="shuffle+zstd:3"), zarr_format=3)
        with self.assertRaisesRegex(packscope.UsageError, "other values of 'packed'"):
            packscope.rounded(self.write_plan(name="packed", error="0.1"), example())
        with self.assertRaisesRegex(packscope.UsageError, "is no plan"):
            packscope.encoding(__file__)

    def test_rounding_leaves_the_dataset_as_it_was(self):
        dataset = example()
        rounded = packscope.rounded(self.write_plan(error=0.01), dataset)
        xarray.testing.assert_identical(dataset, example())
        self.assertTrue(0 < abs(rounded["field"] - dataset["field"]).max() <= 0.01)

    def test_a_plan_needs_no_file_and_apply_replaces_nothing_unasked(self):
        example().to_zarr(source := self.folder / "source.zarr")
        plan = packscope.recommend(source, read_shape="series", time=1)
        self.assertIn("packscope-cli apply", str(plan))
        rows = packscope.apply(source, self.folder / "out.zarr", plan)
        self.assertEqual([row["written_bytes"] for row in rows], [row["promised_bytes"] for row in plan])
        self.assertEqual("x".join(map(str, packscope.encoding(plan)["field"]["chunks"])), rows[0]["chunk"])
        with self.assertRaisesRegex(packscope.Error, "exists already"):
            packscope.apply(source, self.folder / "out.zarr", codecs="zstd:1")
        with self.assertRaisesRegex(packscope.UsageError, "path"):
            packscope.apply(example(), self.folder / "other.zarr")


if __name__ == "__main__":
    unittest.main()

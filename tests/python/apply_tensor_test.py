"""What `apply` and plans write with the tensor codec, as other libraries read it and write to it."""
import importlib.util
import json
import shutil
import tempfile
import unittest
import warnings
from pathlib import Path

import h5py
import numpy
import packscope
import xarray
import zarr

FIELD = (280 + 20 * numpy.sin(numpy.arange(12 * 60 * 70).reshape(12, 60, 70) / 50)
         + numpy.random.default_rng(1).normal(0, 0.01, (12, 60, 70))).astype("float32")
FILL = numpy.float32(281.01)
GAPS = numpy.where(FIELD > 299, FILL, FIELD)
ARRAYS = {"floats": GAPS, "big": GAPS.astype(">f8"), "counts": FIELD.astype(">i2"), "complex": FIELD[:2] * 1j,
          "mask": FIELD > 280}
if zarr.__version__.startswith("3.0."):  # It cannot read its own complex fill values in format 2.
    del ARRAYS["complex"]
SAMPLES = Path(__file__).parents[1] / "samples"
IS_ZARR_3 = not zarr.__version__.startswith("2.")
FORMATS = [{"zarr_format": 2}, {"zarr_format": 3}] if IS_ZARR_3 else [{}]
CODECS = [getattr(packscope, name) for name in ["Tensor", *["TensorCodec"] * IS_ZARR_3]]  # In place of the entry points.


class ApplyTensor(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        warnings.simplefilter("ignore")

    def sources(self):
        """Each with the way to open it."""
        with h5py.File(path := self.folder / "old.h5", "w") as file:
            for name, values in ARRAYS.items():
                file.create_dataset(name, data=values, chunks=(2, 32, 32), fletcher32=name == "big",
                                    fillvalue=FILL if values.dtype.kind == "f" else None)
        yield path, lambda path: h5py.File(path, "r+", rdcc_nbytes=0)
        for number, zarr_format in enumerate(FORMATS):
            zarr.open_group(path := str(self.folder / f"old{number}.zarr"), mode="w", **zarr_format)
            for name, values in ARRAYS.items():
                fill = FILL if values.dtype.kind == "f" else values.dtype.type(0)
                options = {"store": f"{path}/{name}", "shape": values.shape, "dtype": values.dtype, "fill_value": fill}
                array = zarr.create_array(**options, chunks=(2, 32, 32), shards=(2, 64, 96)) if number else zarr.create(
                    **options, chunks=(2, 32, 32), **zarr_format)
                array[...] = values
            yield Path(path), lambda path: zarr.open_group(str(path), mode="r+")

    def apply(self, source, **options):
        output = source.with_name("new-" + source.name)
        rows = packscope.apply(source, output, force=True, **options)
        for row in rows:
            self.assertAlmostEqual(row["written_bytes"], row["promised_bytes"], delta=0.03 * row["written_bytes"] + 4000)
        return output, {row["item"]: row for row in rows}

    def test_every_type_comes_back_and_can_be_written_to(self):
        for source, open_it in self.sources():
            for spec in "tensor", "tensor:2":
                output, rows = self.apply(source, codecs=spec, with_filters=True)
                for name, values in ARRAYS.items():
                    self.assertEqual(rows[name]["spec"], spec)
                    array = open_it(output)[name]
                    array[0, 0] = values[0, 0]
                    numpy.testing.assert_array_equal(array[...], values, f"{name} of {source}")
                del array

    def test_its_own_bound_holds_when_parts_are_written_again(self):
        for source, open_it in self.sources():
            output, rows = self.apply(source, codecs="tensor:2", error="0.1%", with_filters=True)
            self.assertEqual(rows["big"]["spec"], "round+tensor:2" if source.name == "old0.zarr" else "tensor:2")
            self.assertEqual(rows["floats"]["spec"], "tensor:2")
            for name in "floats", "big":
                array, bound = open_it(output)[name], rows[name]["error_bound"]
                self.assertAlmostEqual(abs(array[...] - ARRAYS[name]).max(), rows[name]["max_error"], 4)
                for row in range(0, 60, 6):
                    array[:, row] = ARRAYS[name][:, row]
                self.assertTrue(bound / 2 < abs(array[...] - ARRAYS[name]).max() <= array.attrs["packscope_error_bound"])
                numpy.testing.assert_array_equal(array[...] == FILL, GAPS == FILL)

    def test_the_search_takes_it_only_with_filters_and_says_what_it_would_gain(self):
        for source, _ in self.sources():
            plan = packscope.recommend(source, "storage", plan=True, time=2)
            self.assertRegex(str(plan), r"With plug-ins .* [1-9]\d% ")
            self.assertEqual(self.apply(source, with_filters=True, time=2)[1]["floats"]["spec"], "tensor:2")
            self.assertRaisesRegex(packscope.UsageError, "--with-filters", self.apply, source, codecs="tensor:2")
        self.assertRaisesRegex(packscope.UsageError, "as they are", self.apply, source, codecs="shuffle+tensor",
                               with_filters=True)

    def test_our_readers_open_the_samples(self):
        for name in "tensor-filter-1.h5", "tensor-zarr-2.zarr", *["tensor-zarr-3.zarr"] * IS_ZARR_3:
            packscope.apply(SAMPLES / name, output := self.folder / name)
            plain = h5py.File(output) if name.endswith(".h5") else zarr.open_group(str(output), mode="r")
            self.assertEqual([any("tensor" in row["stored_as"] for row in packscope.inspect(path))
                              for path in (SAMPLES / name, output)], [True, False])
            for key in plain["plain"]:
                self.assertEqual(plain["coded"][key][:].tobytes(), plain["plain"][key][:].tobytes(), key)

    @unittest.skipUnless(importlib.util.find_spec("netCDF4"), "it needs netCDF4")
    def test_netcdf_becomes_netcdf_4_and_zarr(self):
        dataset = xarray.Dataset({"T": (("t", "y", "x"), numpy.where(FIELD > 299, numpy.nan, FIELD))})
        for kind in "NETCDF3_CLASSIC", "NETCDF4":
            dataset.to_netcdf(source := self.folder / "old.nc", format=kind, encoding={"T": {"_FillValue": FILL}})
            for name, engine in ("new.nc", "netcdf4"), ("new.zarr", "zarr"):
                packscope.apply(source, self.folder / name, codecs="tensor:2", error=0.05, with_filters=True, force=True)
                with xarray.open_dataset(self.folder / name, engine=engine) as written:
                    xarray.testing.assert_allclose(written, dataset, rtol=0, atol=0.05)
                    self.assertGreater(abs(written - dataset)["T"].max(), 0.04)

    def test_what_was_never_written_reads_as_before(self):
        with h5py.File(source := self.folder / "old.h5", "w") as file:
            for name, fill in ("zeros", None), ("filled", FILL):
                file.create_dataset(name, FIELD.shape, "f4", chunks=(2, 32, 32), fillvalue=fill)[3:5, :40] = FIELD[3:5, :40]
            wanted = {name: file[name][:] for name in file}
        for name, open_it in ("new.h5", h5py.File), ("new.zarr", zarr.open):
            packscope.apply(source, self.folder / name, codecs="tensor:2", error=0.05, with_filters=True)
            for key, values in wanted.items():
                written = open_it(str(self.folder / name), mode="r")[key][:]
                numpy.testing.assert_allclose(written, values, rtol=0, atol=0.05)
                numpy.testing.assert_array_equal(written[:, 40:], values[:, 40:])

    def test_xarray_carries_out_a_plan(self):
        dataset = xarray.Dataset({"T": (("t", "y", "x"), FIELD)})
        item = {"name": "T", "type": "float32", "spec": "tensor:2", "chunk": "6x60x70", "error": "0.1%"}
        (plan := self.folder / "plan.json").write_text(json.dumps({"format": 1, "for": "zarr", "items": [item]}))
        for zarr_format in FORMATS:
            for written in dataset, packscope.rounded(plan, dataset):
                written.to_zarr(store := {}, encoding=packscope.encoding(plan, written, **zarr_format), **zarr_format)
                self.assertTrue(0.039 < abs(xarray.open_zarr(store, chunks=None) - dataset)["T"].max() < 0.0401)
        plan.write_text(json.dumps({"format": 1, "for": "netcdf", "items": [{**item, "error": "0.5"}]}))
        self.assertLessEqual(packscope.hdf5(error=0.5).items(), packscope.encoding(plan)["T"].items())
        plan.write_text(json.dumps({"format": 1, "for": "netcdf", "items": [item]}))
        with self.assertWarnsRegex(UserWarning, "stays exact"):
            self.assertLessEqual(packscope.hdf5().items(), packscope.encoding(plan)["T"].items())


if __name__ == "__main__":
    unittest.main()

"""What `apply` makes of NetCDF files as Zarr, as xarray sees it."""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
import warnings
from pathlib import Path

import h5py
import netCDF4
import numpy
import packscope
import xarray
import zarr

FIELD = (numpy.sin(numpy.arange(12 * 60 * 70).reshape(12, 60, 70) / 50) * 20 + 280).astype("float32")

# The same words from any version of xarray and Zarr.
DESCRIBE = """
import hashlib, sys, xarray
dataset = xarray.open_zarr(sys.argv[1], group=sys.argv[2] or None, chunks=None, mask_and_scale=False, decode_times=False)
print(sorted(dataset.attrs.items()))
for name, variable in sorted(dataset.variables.items()):
    fill = variable.attrs.pop("_FillValue", None)
    print(name, variable.dims, sorted(variable.attrs.items()), getattr(fill, "item", lambda: fill)(),
          hashlib.md5(repr(variable.values.tolist()).encode()).hexdigest())
"""


def groups_of(group):
    return [group.path.strip("/"), *(name for inner in group.groups.values() for name in groups_of(inner))]


class NetCdfToZarr(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.old, self.new = self.folder / "old.nc", self.folder / "new.zarr"
        warnings.simplefilter("ignore")

    def create(self, kind="NETCDF4"):
        file = netCDF4.Dataset(self.old, "w", format=kind)
        for name, length in ("time", None), ("y", 60), ("x", 70), ("letters", 80):
            file.createDimension(name, length)
        return file

    def assert_arrives(self, **options):
        packscope.apply(self.old, self.new, force=True, **options)
        with netCDF4.Dataset(self.old) as file:
            groups = groups_of(file)
        for group in groups:
            for decodes in True, False:
                with xarray.open_dataset(self.old, group=group, decode_cf=decodes) as old:
                    new = xarray.open_zarr(self.new, group=group, chunks=None, decode_cf=decodes, consolidated=True)
                    xarray.testing.assert_identical(new, old)
                    for name, variable in old.variables.items():
                        # Some versions of xarray pad NetCDF's texts to one length.
                        unpadded = [object] if variable.dtype.kind == "U" else []
                        self.assertIn(new[name].dtype, [variable.dtype.newbyteorder("="), *unpadded], name)
            if newer := os.environ.get("NEWER_PYTHON"):
                self.assertEqual(*(subprocess.check_output([python, "-Wignore", "-c", DESCRIBE, self.new, group], text=True)
                                   for python in (newer, sys.executable)))

    def assert_is_refused(self, words):
        with self.assertRaisesRegex(packscope.Error, words):
            packscope.apply(self.old, self.new)
        self.assertEqual(list(self.folder.iterdir()), [self.old])

    def test_each_format_arrives(self):
        for kind in "NETCDF3_CLASSIC", "NETCDF3_64BIT_DATA", "NETCDF4_CLASSIC", "NETCDF4":
            with self.subTest(kind):
                with self.create(kind) as file:
                    file.setncatts(dict(title="été \"a\"\n", empty="", tenth=numpy.float32(0.1), nan=numpy.nan,
                                        list=numpy.array([-1, 2], "i1")))
                    time = file.createVariable("time", "f8", ["time"])
                    time[:], time.units = numpy.arange(12), "days since 2000-01-01"
                    file.createVariable("x", "f4", ["x"])[:] = numpy.arange(70)
                    file.createVariable("height", "f4", ["y", "x"])[:] = FIELD[0]
                    field = file.createVariable("field", "f4", ["time", "y", "x"], fill_value=-999.9, zlib=True)
                    field[:], field.coordinates = numpy.ma.masked_greater(FIELD, 299), "height"
                    packed = file.createVariable("packed", "i2", ["time", "y", "x"], fill_value=-32767)
                    packed.setncatts(dict(scale_factor=0.01, add_offset=280.0))
                    packed[:] = numpy.ma.masked_greater(FIELD, 299)
                    file.createVariable("zeros", "i4", ["y", "x"])[:] = 0
                    file.createVariable("names", "S1", ["y", "letters"])[:] = numpy.array([["ab"]] * 60, "S80").view("S1")
                    file.createVariable("scalar", "i4")[...] = 5
                    file.createVariable("projection", "S1").name_of_it = "none"
                self.assert_arrives(time=1)

    def test_groups_texts_and_dimensions_arrive(self):
        with self.create() as file:
            file.setncattr_string("words", ["a", "é"])
            file.huge = numpy.uint64(2**64 - 1)
            inner = file.createGroup("a/b")
            inner.title = "inner"
            inner.createDimension("x", 3000)
            inner.createVariable("texts", str, ["x"])[:] = numpy.array(["é", "", "long" * 9] * 1000, object)
            inner.createVariable("numbers", "i8", ["x"])[:] = numpy.arange(3000) << 40
            file["a"].createVariable("big", ">f8", ["y", "x"], endian="big")[:] = FIELD[0]
            file["a"].createVariable("square", "u1", ["x", "x"])[:] = 1
            file["a"].createVariable("word", str)[0] = "one"
            file["a"].createVariable("no_records", "f4", ["time", "x"])
        self.assert_arrives(codecs="zstd:1")

    def test_a_variable_may_be_named_like_a_dimension(self):
        with self.create() as file:
            file.createVariable("y", "f4", ["y", "x"])[:] = FIELD[0]
            file.createVariable("x", "f4", ["time", "y", "x"])[:] = FIELD
        packscope.apply(self.old, self.new, codecs="zstd:1")
        arrays = zarr.open(str(self.new)).arrays()
        self.assertEqual({name: (array.attrs.asdict(), array[...].tobytes()) for name, array in arrays},
                         {"y": ({"_ARRAY_DIMENSIONS": ["y", "x"]}, FIELD[0].tobytes()),
                          "x": ({"_ARRAY_DIMENSIONS": ["time", "y", "x"]}, FIELD.tobytes())})

    def test_what_was_never_written_reads_as_before(self):
        with self.create() as file:
            file.createVariable("time", "i4", ["time"])[:] = numpy.arange(12)
            for name, fill in ("plain", None), ("filled", -1):
                options = dict(fill_value=fill, chunksizes=(2, 30, 35))
                file.createVariable(f"short_{name}", "f4", ["time", "y", "x"], **options)[:5] = FIELD[:5]
                file.createVariable(f"holes_{name}", "f4", ["time", "y", "x"], **options)[11, :9] = 1
                file.createVariable(f"blank_{name}", "i2", ["y", "x"], fill_value=fill)
            file.createVariable("texts", str, ["time"])[3] = "three"
        for spec in "shuffle+zlib:4", "zstd:1", "lz4", "xz:0", "bzip2:1", "blosc:5:inner=zstd":
            with self.subTest(spec):
                packscope.apply(self.old, self.new, force=True, codecs=spec, chunk=(3, 25, 25))
                with xarray.open_dataset(self.old) as old:
                    xarray.testing.assert_identical(xarray.open_zarr(self.new, chunks=None), old)
        self.assert_arrives(time=1)

    def test_a_bound_holds_and_is_recorded(self):
        with self.create() as file:
            file.createVariable("field", "f4", ["time", "y", "x"], fill_value=-999.9)[:] = numpy.ma.masked_greater(FIELD, 299)
        packscope.apply(self.old, self.new, error=0.01, time=1)
        field = xarray.open_zarr(self.new, chunks=None)["field"]
        self.assertEqual(field.attrs, {"packscope_error_bound": 0.01})
        numpy.testing.assert_array_equal(field.isnull(), FIELD > 299)
        self.assertTrue(0 < abs(field - FIELD).max() <= 0.01)

    def test_plain_hdf5_gets_names_for_its_dimensions(self):
        with h5py.File(self.old, "w") as file:
            file.update(field=FIELD, flags=FIELD[0] > 280, complex=FIELD[0] * 1j, words=numpy.array([b"ab", b"c"]))
        packscope.apply(self.old, self.new, time=1)
        new = xarray.open_zarr(self.new, chunks=None)
        self.assertEqual(new["field"].dims[1:], new["flags"].dims)
        with h5py.File(self.old) as file:
            for name, old in file.items():
                self.assertEqual((new[name].dtype, new[name].values.tobytes()), (old.dtype, old[...].tobytes()))

    def test_what_zarr_cannot_hold_is_refused_by_name(self):
        with self.create() as file:
            file.createVariable("ragged", file.createVLType("i4", "row"), ["x"])
        self.assert_is_refused("'ragged'.*varying length")
        with self.create() as file:
            file.createEnumType("u1", "cloud", {"clear": 0})
        self.assert_is_refused("type 'cloud'")
        for name, value, words in [("link", h5py.SoftLink("/"), "link 'link'"), (".zattrs", 1, "name '.zattrs'"),
                                   ("table", numpy.ones(3, "i2,f8"), "'table'.*compound")]:
            with h5py.File(self.old, "w") as file:
                file.update({"field": FIELD, name: value})
            self.assert_is_refused(words)
        with h5py.File(self.old, "w") as file:
            file.create_dataset("sparse", (1 << 20, 1 << 20), "i4", chunks=(64, 64))[0, 0] = 1
        self.assert_is_refused("'sparse'.*never written")


if __name__ == "__main__":
    unittest.main()

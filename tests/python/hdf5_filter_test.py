"""The tensor codec as HDF5's filter, through h5py, netCDF4 and HDF5's programs."""
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import numpy
import packscope

FIELD = (280 + 20 * numpy.sin(numpy.arange(9 * 61 * 70).reshape(9, 61, 70) / 50)).astype("float32")
SAMPLE = Path(__file__).parents[1] / "samples/tensor-filter-1.h5"
HAS_NETCDF = importlib.util.find_spec("netCDF4") and shutil.which("nccopy")


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.path = self.folder / "a.h5"

    def stored(self, values, settings=None, **options):
        """Opened anew, so that nothing comes from HDF5's cache."""
        with h5py.File(path := tempfile.mktemp(dir=self.folder), "w") as file:
            file.create_dataset("a", data=values, **packscope.hdf5(**settings or {}), **options)
        file = h5py.File(path, "r+", rdcc_nbytes=0)
        self.addCleanup(file.close)
        return file["a"]

    def call(self, *command, **environment):
        finished = subprocess.run(command, cwd=self.folder, env={**os.environ, **environment}, capture_output=True, text=True)
        self.assertEqual(finished.returncode, 0, finished.stdout + finished.stderr)
        return finished.stdout


class ThroughH5py(InFolder):
    def test_every_type_comes_back(self):
        kinds = "f2", "f4", ">f4", ">f8", "g", "c8", ">c16", "i1", ">i2", "u4", ">u8", "?", "S3", "i2,f8", "f4,f4,f4", "f4,>f4"
        for kind in kinds:
            for settings, options in [({}, {}), ({"level": 1}, {}), ({}, {"shuffle": True, "fletcher32": True})]:
                values = FIELD[:2].astype(kind)
                stored = self.stored(values, settings, chunks=(1, 32, 64), **options)
                numpy.testing.assert_array_equal(stored[:], values, kind)
                self.assertEqual(stored.id.get_chunk_info(0).filter_mask, 0, kind)
        texts = numpy.array(["a", "", "long" * 9] * 50, h5py.string_dtype())
        self.assertEqual(list(self.stored(texts, {"error": 1}).asstr()), list(texts))

    def test_it_is_told_the_type_the_order_and_the_shape(self):
        rows = numpy.random.default_rng(1).integers(0, 9999, 300, "i4") + numpy.arange(20, dtype="i4")[:, None]
        wanted = len(packscope.Tensor().encode(rows))
        for kind, options in ("<i4", {}), (">i4", {}), ("<i4", {"shuffle": True}):
            self.assertEqual(self.stored(rows.astype(kind), chunks=rows.shape, **options).id.get_storage_size(), wanted)

    def test_a_bound_holds_and_spares_what_has_to_stay_exact(self):
        values = FIELD.copy()
        values[0, :5], values[1, :5], values[2, :5], values[3, :5] = numpy.nan, -999, 281.01, 250.01
        exact = self.stored(values, chunks=(4, 32, 32)).id.get_storage_size()
        for kind, options in ("<f4", {}), (">f4", {}), (">f8", {"shuffle": True}), ("<f4", {"fletcher32": True}):
            stored = self.stored(values.astype(kind), {"error": 0.04, "valid": (255, 400)}, chunks=(4, 32, 32),
                                 fillvalue=values[2, 0, 0], **options)
            numpy.testing.assert_allclose(stored[:], values, rtol=0, atol=0.04)
            numpy.testing.assert_array_equal(stored[:4, :5], values[:4, :5])
            self.assertLess(stored.id.get_storage_size(), exact / 1.5)

    def test_only_floats_move(self):
        for values in FIELD.astype("i4"), FIELD * (1 + 1j), FIELD.astype("f4,f4"):
            self.assertEqual(self.stored(values, {"error": 5})[:].tobytes(), values.tobytes())
        packed = [self.stored(FIELD, settings, scaleoffset=2)[:] for settings in ({}, {"error": 5})]
        numpy.testing.assert_array_equal(*packed)

    def test_a_bound_holds_however_often_a_chunk_is_written(self):
        rows = FIELD.reshape(-1, 70)[:100]
        for padding in None, 250, -9999, numpy.nan:
            stored = self.stored(rows[:1], {"error": packscope.bound(rows, "0.1%")}, chunks=(100, 70), maxshape=(None, 70),
                                 fillvalue=padding)
            for count, row in enumerate(rows[1:], 2):
                stored.resize(count, axis=0)
                stored[-1] = row
            self.assertTrue(0.03 < abs(stored[:] - rows).max() <= 0.04)

    def test_any_damage_is_refused(self):
        stored = self.stored(FIELD[0, :4], chunks=(4, 70))
        chunk = stored.id.read_direct_chunk((0, 0))[1]
        shorter = packscope.Tensor().encode(FIELD[0, :3])
        # These versions drop what a filter says.
        cause = "filter returned failure" if (1, 14) <= h5py.version.hdf5_version_tuple < (2, 2) else "tensor stream"
        for wrong in [shorter, chunk[:-1], *(chunk[:i] + bytes([chunk[i] ^ 1]) + chunk[i + 1:] for i in range(len(chunk)))]:
            stored.id.write_direct_chunk((0, 0), wrong)
            self.assertRaisesRegex(OSError, cause, stored.__getitem__, ...)

    def test_wrong_parameters_are_named(self):
        with h5py.File(self.path, "w") as file:
            for values, cause in ((3,), "levels 1 and 2"), ((2, 1), "two parameters"), ((1, 0, 2**30), "level 2"):
                self.assertRaisesRegex(Exception, cause, file.create_dataset, "a", data=FIELD,
                                       **{**packscope.hdf5(), "compression_opts": values})
        self.assertRaisesRegex(packscope.UsageError, "packscope.bound", packscope.hdf5, error="1%")

    def test_threads_write_and_read(self):
        with ThreadPoolExecutor(4) as pool:
            for i, values in enumerate(pool.map(lambda i: self.stored(FIELD + i)[:], range(16))):
                numpy.testing.assert_array_equal(values, FIELD + i)

    def test_importing_the_package_is_enough_in_either_order(self):
        name = self.stored(FIELD).file.filename
        for imports in "h5py, packscope", "packscope, h5py":
            self.assertEqual(self.call(sys.executable, "-c", f"import {imports}; print(h5py.File({name!r})['a'][0, 0, 0])",
                                       HDF5_USE_FILE_LOCKING="FALSE"), "280.0\n")

    def test_the_sample_opens(self):
        with h5py.File(SAMPLE) as file:
            self.assertEqual(len(file["coded"]), 7)
            for name, coded in file["coded"].items():
                self.assertEqual(coded[:].tobytes(), file["plain"][name][:].tobytes(), name)


@unittest.skipUnless(HAS_NETCDF and shutil.which("h5repack"), "it needs netCDF4, nccopy and h5repack")
class ThroughPrograms(InFolder):
    def setUp(self):
        super().setUp()
        self.netCDF4 = importlib.import_module("netCDF4")
        self.values = numpy.where(FIELD > 299, numpy.float32(281.01), FIELD)
        with self.netCDF4.Dataset(self.folder / "old.nc", "w") as file:
            sides = [file.createDimension(name, side) for name, side in zip("tyx", FIELD.shape)]
            for name, options in ("plain", {}), ("shuffled", {"zlib": True}), ("summed", {"fletcher32": True}):
                file.createVariable(name, "f4", sides, fill_value=281.01, chunksizes=(3, 61, 70), **options)[:] = self.values

    def call(self, *command):
        return super().call(*command, HDF5_PLUGIN_PATH=packscope.hdf5_plugin_path())

    def errors_in(self, name):
        with self.netCDF4.Dataset(self.folder / name) as file, h5py.File(self.folder / name) as raw:
            for variable in file.variables:
                numpy.testing.assert_array_equal(file[variable][:].mask, FIELD > 299)
                self.assertIsNotNone(raw[variable].id.get_create_plist().get_filter_by_id(47811))
            return {name: abs(variable[:] - self.values).max() for name, variable in file.variables.items()}

    def test_nccopy_writes_within_a_bound_and_copies_to_other_chunks(self):
        # It leaves a deflated variable as it is, and tells no filter the fill value.
        self.call("nccopy", "-d0", "old.nc", "plain.nc")
        self.call("nccopy", "-F", "*,47811,2,0.04d,3,-1e30d,1e30d,281.01d", "plain.nc", "new.nc")
        self.call("nccopy", "-c", "t/9,y/20,x/20", "new.nc", "newer.nc")
        for name in "new.nc", "newer.nc":
            errors = self.errors_in(name)
            self.assertTrue(0.03 < errors["plain"] <= 0.04 and max(errors.values()) <= 0.04, errors)

    def test_h5repack_writes_what_the_dumps_read(self):
        self.call("h5repack", "-f", "plain,shuffled,summed:UD=47811,0,1,2", "old.nc", "new.nc")
        self.assertEqual(set(self.errors_in("new.nc").values()), {0})
        for dump in ["ncdump", "-n", "file"], ["h5dump", "-A", "0", "-d", "plain"]:
            self.assertEqual(*(self.call(*dump, name).splitlines()[1:] for name in ("old.nc", "new.nc")))


if __name__ == "__main__":
    unittest.main()

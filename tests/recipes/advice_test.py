"""Asks for advice on a file, runs the recipe that it names, and holds the result against the promise."""

import csv
import datetime
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

from recipes_test import cli, run_python

z, y, x = np.mgrid[:9, :50, :70]
FIELD = (280 + 20 * np.sin(x / 9) * np.cos(y / 7) + z + np.random.default_rng(1).normal(0, 0.05, x.shape)).round(2).astype("f4")
MARKED = np.where(x < 9, np.float32(-9999), FIELD)
BOUND = np.ptp(FIELD) / 1000 * (1 + 1e-6)


def size_of(path):
    return sum(file.stat().st_size for file in [Path(path), *Path(path).rglob("*")] if file.is_file())


class Advice(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def need(self, module):
        if not importlib.util.find_spec(module):
            self.skipTest(f"{sys.executable} has no {module}")
        return importlib.import_module(module)

    def write(self, recipe, given):
        if Path("out").is_dir():
            shutil.rmtree("out")
        self.assertEqual(recipe.returncode, 0, recipe.stderr)
        Path("recipe.py").write_text(recipe.stdout)
        run_python(given, "out")

    def follow(self, given, options):
        """Writes `out`, and returns the winner's row."""
        advice = cli("recommend", given, "--for", "storage", "--format", self.format, "--cpu-price", "0", "--time", "2s",
                     "--csv", "advice.csv", *options.split())
        self.assertEqual(advice.returncode, 0, advice.stderr)
        with open("advice.csv") as rows:
            best = next(csv.DictReader(rows))
        command = re.search("packscope-cli (recipe .*)", advice.stdout)
        self.assertTrue(command, advice.stdout)
        self.write(cli(*shlex.split(command[1])), given)
        self.assertEqual(cli("bench", "out", "-c", "memcpy", "--time", "0").returncode, 0)
        promise = int(best["promised_bytes"])
        self.assertIn(f"writes {promise:,} bytes", advice.stdout)
        self.assertAlmostEqual(size_of("out") / promise, 1, delta=0.03)
        self.assertAlmostEqual(float(best["saving_pct"]), 100 - 100 * promise / size_of(given), delta=0.01)
        return best

    def assertWithinBound(self, values):
        self.assertTrue(np.array_equal(values == -9999, MARKED == -9999))
        self.assertTrue(0 < np.abs(values - MARKED).max() <= BOUND)


class Hdf5(Advice):
    format = "hdf5"

    def test_an_npy_in_any_order(self):
        h5py = self.need("h5py")
        np.save("in.npy", np.asfortranarray(FIELD.astype(">f4")))
        self.follow("in.npy", "-c shuffle+zlib:4")
        with h5py.File("out") as file:
            self.assertTrue(np.array_equal(file["data"], FIELD))

    def test_zfp_gets_numbers_in_its_own_byte_order(self):
        h5py, plugins = self.need("h5py"), self.need("hdf5plugin")
        if not h5py.h5z.filter_avail(plugins.ZFP_ID):
            self.skipTest("hdf5plugin has no zfp")
        np.save("in.npy", FIELD.astype(">f4"))
        recipe = cli("recipe", "zfp", "--for", "h5py", "--chunk", "50x70", "--error", "0.1%")
        self.write(recipe, "in.npy")
        with h5py.File("out") as file:
            self.assertTrue(0 < np.abs(file["data"] - FIELD).max() <= BOUND)
        os.remove("out")
        np.save("in.npy", np.where(x == 9, np.float32(-9999.123), FIELD))
        self.assertRaises(self.need("packscope").Error, self.write, recipe, "in.npy")
        self.assertEqual(sorted(os.listdir()), ["in.npy", "recipe.py"])


class WholeFiles(Advice):
    """The recipes hand them to apply."""

    def setUp(self):
        super().setUp()
        self.h5py = self.need("h5py")
        if not shutil.which("ncgen"):
            self.skipTest("there is no ncgen")
        Path("in.cdl").write_text(f"""netcdf in {{
            dimensions: time = UNLIMITED; y = 50; x = 70; n = 2000;
            variables: double n(n); float T(time, y, x); T:missing_value = -9999.f; :title = "A field";
            data: n = {", ".join(str(i * 0.1801) for i in range(2000))}; T = {", ".join(map(str, MARKED.ravel()))};
            }}""")
        subprocess.run(["ncgen", "-k", "nc3", "-o", "in.nc", "in.cdl"], check=True)

    def start(self, recipe, *arguments, program=sys.executable):
        Path("recipe").write_text(cli("recipe", *recipe.split()).stdout)
        return subprocess.run([program, "recipe", *arguments], capture_output=True, text=True)

    def dump(self, path, *options):
        return subprocess.check_output(["ncdump", "-n", "file", *options, path], text=True)

    def test_netcdf_through_the_shell_with_a_shape_for_one_variable(self):
        Path("out").write_text("earlier")
        done = self.start("shuffle+zlib:4 --for netcdf --chunk 3x10x70", "in.nc", "out", "T", program="sh")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(self.dump("out"), self.dump("in.nc"))
        with self.h5py.File("out") as file:
            self.assertEqual((file["T"].chunks, file["T"].shuffle, file["T"].compression_opts), ((3, 10, 70), True, 4))
            self.assertEqual((file["n"].chunks, file["n"].compression), ((2000,), "gzip"))

    def test_hdf5_with_its_bound_and_its_chunks(self):
        with self.h5py.File("in.h5", "w") as file:
            file.create_dataset("inner/T", data=MARKED, fillvalue=-9999)
        for chunk, shape in ("whole", FIELD.shape), ("14000", (1, 50, 70)), ("25x35", (1, 25, 35)):
            done = self.start(f"round+lzf --for h5py --error 0.1% --chunk {chunk}", "in.h5", "out.h5")
            self.assertEqual(done.returncode, 0, done.stderr)
            with self.h5py.File("out.h5") as file:
                self.assertEqual((file["inner/T"].chunks, file["inner/T"].compression), (shape, "lzf"))
                self.assertWithinBound(file["inner/T"][...])

    def test_into_zarr_and_from_it_without_replacing_anything(self):
        for given, out, spec in ("in.nc", "first", "zlib"), ("first", "second", "shuffle+zstd:3"):
            done = self.start(spec + " --for zarr", given, out)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertTrue(np.array_equal(self.need("zarr").open(out, mode="r")["T"][...], MARKED))
        for out in "first", "first/new", "second", "in.nc":
            self.assertIn("OUT has to be new", self.start("zstd --for zarr", "first", out).stderr)

    def test_what_apply_does_not_write_is_refused_with_the_way_out(self):
        done = self.start("delta1+zlib --for zarr", "in.nc", "out")
        self.assertEqual((done.returncode, os.path.exists("out")), (1, False))
        self.assertIn("but not with delta1+zlib:6: let it choose another codec", done.stderr)


class Parquet(Advice):
    format = "parquet"

    def setUp(self):
        super().setUp()
        self.pa, self.pq = self.need("pyarrow"), self.need("pyarrow.parquet")

    def test_encodings_row_groups_and_metadata_stay(self):
        if "not installed" in cli("inspect", self.made()).stderr:
            self.skipTest("this build has no reader for Parquet")
        for options in "-c zstd:3", "-c zlib:6 --chunk 4KiB":
            self.follow("in.parquet", options)
        with self.pq.ParquetFile("in.parquet") as old, self.pq.ParquetFile("out") as new:
            self.assertTrue(new.read().equals(old.read(), check_metadata=True))
            self.assertEqual((new.schema, new.metadata.metadata), (old.schema, old.metadata.metadata))
            self.assertEqual(new.metadata.num_row_groups, 4)
            was, now = (file.metadata.row_group(0).column(0) for file in (old, new))
            self.assertEqual((now.encodings, now.is_stats_set, now.bloom_filter_length),
                             (was.encodings, False, was.bloom_filter_length))

    def made(self):
        count = FIELD.size
        table = self.pa.table({"time": [i * 1000 + i % 7 for i in range(count)], "t": FIELD.ravel().tolist(),
                               "tags": [[f"tag {i % 90}"] * (i % 3) or None for i in range(count)]})
        self.pq.write_table(table.replace_schema_metadata({"origin": "made up"}), "in.parquet", row_group_size=8000,
                            compression="none", use_dictionary=False, column_encoding={"time": "DELTA_BINARY_PACKED"},
                            write_page_index=True, write_statistics=["t"], bloom_filter_options={"time": {"ndv": 8000}})
        return "in.parquet"

    def test_int96_timestamps_keep_their_years_and_their_nanoseconds(self):
        for unit, value in ("us", datetime.datetime(9999, 12, 31)), ("ns", 1_700_000_000_123_456_789):
            table = self.pa.table({"at": self.pa.array([value, None], self.pa.timestamp(unit))})
            self.pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
            self.write(cli("recipe", "zstd", "--for", "parquet"), "in.parquet")
            with self.pq.ParquetFile("out", coerce_int96_timestamp_unit=unit) as file:
                self.assertEqual((file.read(), file.schema[0].physical_type), (table, "INT96"))


if __name__ == "__main__":
    unittest.main()

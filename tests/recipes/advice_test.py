"""Asks for advice on whole files, runs the recipe that it names, and holds the result against the promise."""

import csv
import datetime
import importlib.util
import json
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

    def describe(self, path):
        """All but the chunks and the compression."""
        h5py = self.need("h5py")

        def plain(value):
            if isinstance(value, h5py.Reference):
                return file[value].name
            if isinstance(value, (np.ndarray, np.void)) and value.dtype.hasobject:
                return [plain(part) for part in value]
            return (value.dtype, value.tobytes()) if hasattr(value, "tobytes") else repr(value)

        def members(node):
            found = [[(key, plain(node.attrs[key])) for key in node.attrs]]
            if isinstance(node, h5py.Dataset):
                return found + [node.shape, node.maxshape, node.dtype, node.fletcher32, plain(node[()]),
                                node.dtype.hasobject or repr(node.fillvalue)]
            for name in node if isinstance(node, h5py.Group) else ():
                link = node.get(name, getlink=True)
                found.append((name, members(node[name]) if isinstance(link, h5py.HardLink) else link.path))
            return found
        with h5py.File(path) as file:
            return file.userblock_size, members(file)

    def test_a_whole_file_arrives(self):
        h5py = self.need("h5py")
        with h5py.File("in.h5", "w", userblock_size=512, track_order=True) as file:
            field = file.create_dataset("z/field", data=FIELD, chunks=(4, 32, 32), maxshape=(None, 50, 70), compression="gzip",
                                        compression_opts=0, fletcher32=True, fillvalue=-1)
            file["big"] = FIELD.astype(">f8")
            file["x"] = np.arange(70.0)
            file["x"].make_scale()
            field.dims[2].attach_scale(file["x"])
            field.attrs.update(units="K", fixed=np.bytes_("abc"), nothing=h5py.Empty("f4"), **{f"n{i}": i for i in range(12)})
            file["names"] = np.array(["a", "bé"] * 600, h5py.string_dtype())
            file["scalar"] = 7
            file["pair"] = np.dtype([("a", "i2"), ("b", "f4")])
            file.create_dataset("pairs", (3,), file["pair"])[1] = (1, 2)
            file["pointers"] = np.array([field.ref, file["z"].ref], h5py.ref_dtype)
            file["again"], file["soft"], file["far"] = field, h5py.SoftLink("/nowhere"), h5py.ExternalLink("other.h5", "/a")
        for options in "-c shuffle+zlib:4", "-c zlib:1 --chunk 2x16x64", "-c shuffle+lzf --chunk 8KiB":
            with self.subTest(options):
                self.follow("in.h5", options)
                self.assertEqual(self.describe("out"), self.describe("in.h5"))
        with h5py.File("out") as file:
            self.assertEqual(file["again"], file["z/field"])

    def test_chunks_that_were_never_written_stay_so(self):
        h5py = self.need("h5py")
        with h5py.File("in.h5", "w") as file:
            file.create_dataset("t", (300, 50, 70), "f4", chunks=(1, 50, 70))[100:109] = FIELD
        self.write(cli("recipe", "shuffle+zlib:4", "--for", "h5py"), "in.h5")
        self.assertEqual(self.describe("out"), self.describe("in.h5"))
        with h5py.File("out") as file:
            self.assertEqual(file["t"].id.get_num_chunks(), 9)

    def test_the_promise_is_of_all_the_input_and_not_of_a_sample(self):
        with self.need("h5py").File("in.h5", "w") as file:
            file.create_dataset("t", data=np.concatenate([FIELD[:2], np.zeros((30, 50, 70), "f4"), FIELD]), chunks=(1, 50, 70))
        self.follow("in.h5", "-c shuffle+zlib:4 --sample 40kB")

    def test_letters_and_truth_values_are_shuffled_by_their_size(self):
        with self.need("h5py").File("in.h5", "w") as file:
            file["t"], file["letters"], file["warm"] = FIELD, np.frombuffer(b"a longer name" * 4000, "S1"), FIELD > 285
        self.follow("in.h5", "-c shuffle+zlib:4")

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


class NetCdf(Advice):
    format = "netcdf"

    def make(self, kind, variables="", data=""):
        if not shutil.which("ncgen"):
            self.skipTest("there is no ncgen")
        self.need("h5py")
        Path("in.cdl").write_text(f"""netcdf in {{
            dimensions: time = UNLIMITED; y = 50; x = 70; letters = 4; n = 2000;
            variables:
              double time(time); double n(n); char label(letters); int crs; crs:name = "grid";
              float T(time, y, x); T:missing_value = -9999.f; T:units = "K";
              {variables}
              :title = "A field";
            data:
              time = 0, 1, 2, 3, 4, 5, 6, 7, 8; label = "abcd"; n = {", ".join(str(i * 0.1801) for i in range(2000))};
              T = {", ".join(map(str, MARKED.ravel()))};
              {data}
            }}""")
        subprocess.run(["ncgen", "-k", kind, "-o", "in.nc", "in.cdl"], check=True)

    def dump(self, path, *options):
        return subprocess.run(["ncdump", "-n", "file", *options, path], capture_output=True, text=True, check=True).stdout

    def test_format_4_with_groups_and_strings(self):
        self.make("nc4", 'T:_ChunkSizes = 2, 32, 70; T:_DeflateLevel = 1; T:_Fletcher32 = "true"; string name(letters);',
                  'name = "a", "bc", "", "d"; group: inner { variables: short y(x); string :note = "x"; data: y = 1, 2; }')
        self.follow("in.nc", "-c zlib:9 --chunk 9x50x70")
        self.write(cli("recipe", "shuffle+zlib:4", "--for", "netcdf"), "in.nc")
        self.assertEqual(self.dump("out"), self.dump("in.nc"))
        self.assertRegex(self.dump("out", "-hs"), r'T:_ChunkSizes = 2, 32, 70 ;\s+T:_Fletcher32 = "true" ;\s+T:_Shuffle')

    def test_format_3_through_the_shell(self):
        self.make("nc3")
        self.follow("in.nc", "-c shuffle+zlib:4")
        self.assertEqual(self.dump("out"), self.dump("in.nc"))
        self.assertNotIn("T:_NoFill", self.dump("out", "-hs"))
        Path("recipe.sh").write_text(cli("recipe", "zlib", "--for", "netcdf", "--chunk", "3x10x70").stdout)
        path = {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        subprocess.run(["sh", "recipe.sh", "in.nc", "out", "T"], check=True, env={**os.environ, **path})
        self.assertRegex(self.dump("out", "-hs"), r"(?s)n:_ChunkSizes = 2000 ;.*T:_ChunkSizes = 3, 10, 70 ;")

    def test_into_zarr(self):
        self.format = "zarr"
        self.make("nc4", "T:_ChunkSizes = 2, 32, 32; T:_FillValue = 1e20f; string name(letters);", 'name = "a", "bc", "", "d";')
        self.follow("in.nc", "-c shuffle+zstd:3")
        store = self.need("zarr").open("out", mode="r")
        self.assertEqual((sorted(store), dict(store.attrs)), (["T", "crs", "label", "n", "name", "time"], {"title": "A field"}))
        self.assertEqual(dict(store["T"].attrs), {"missing_value": -9999, "units": "K", "_ARRAY_DIMENSIONS": ["time", "y", "x"]})
        self.assertEqual((store["T"].fill_value, store["T"].chunks), (np.float32(1e20), (2, 32, 32)))
        self.assertTrue(np.array_equal(store["T"][...], MARKED))
        self.assertEqual((list(store["name"][:]), store["label"][:].tobytes()), (["a", "bc", "", "d"], b"abcd"))

    def test_a_variable_that_ends_early_is_as_long_in_zarr_as_in_netcdf(self):
        self.make("nc4", "float early(time, y, x);", f"early = {', '.join(map(str, FIELD.ravel()))};")
        with self.need("h5py").File("in.nc", "r+") as file:
            file["early"].resize(2, axis=0)
        self.write(cli("recipe", "zlib", "--for", "zarr"), "in.nc")
        early = self.need("zarr").open("out", mode="r")["early"]
        self.assertTrue(np.array_equal(early[...], np.concatenate([FIELD[:2], np.full_like(FIELD[2:], early.fill_value)])))
        self.assertGreater(early.fill_value, 9e36)

    def test_an_absolute_bound_is_of_the_scaled_values(self):
        self.make("nc4", "T:scale_factor = 8.f;")
        self.assertRegex(cli("inspect", "in.nc", "--error", "0.4").stdout, "0.05 × 8 K")
        self.write(cli("recipe", "round+zlib", "--for", "netcdf", "--error", "0.4"), "in.nc")
        with self.need("h5py").File("out") as file:
            self.assertTrue(0 < 8 * np.abs(file["T"][...] - MARKED).max() <= 0.4)

    def test_a_bound_rounds_and_spares_missing_values_and_coordinates(self):
        self.make("nc4", "T:_ChunkSizes = 2, 32, 32;")
        self.assertEqual(self.follow("in.nc", "-c zlib:4,shuffle+zlib:4 --error 0.1%,time=0")["spec"].split("+")[0], "round")
        self.assertEqual(self.dump("out", "-c"), self.dump("in.nc", "-c"))
        with self.need("h5py").File("out") as file:
            self.assertWithinBound(file["T"][...])


class Zarr(Advice):
    format = "zarr"

    def make(self, version, **options):
        zarr = self.need("zarr")
        is_old = zarr.__version__.startswith("2.")
        if is_old and version == 3:
            self.skipTest("this Zarr has no format 3")
        root = zarr.open_group("in.zarr", mode="w", **{} if is_old else {"zarr_format": version})
        root.attrs["title"] = "A field"
        inner = root.create_group("inner")
        create = inner.create_dataset if is_old else inner.create_array
        create("T", shape=MARKED.shape, dtype="f4", chunks=(4, 32, 32), fill_value=-9999, **options)[...] = MARKED
        inner["T"].attrs["units"] = "K"
        create("counts", shape=(80, 50, 70), dtype="i2", chunks=(9, 50, 70), fill_value=0)[:9] = FIELD * 8
        create("names", shape=(2,), dtype=str)[:] = ["a", "bé"]
        create("scalar", shape=(), dtype="i4")[...] = 7
        zarr.consolidate_metadata("in.zarr")
        return zarr

    def assertSameStore(self, zarr, lossy=False):
        def metadata(store):
            def plain(entry):
                changing = ("compressor", "filters", "codecs", "chunks", "chunk_grid")
                return {key: plain(entry[key]) for key in entry if key not in changing} if isinstance(entry, dict) else entry
            files = [*Path(store).rglob(".z*"), *Path(store).rglob("zarr.json")]
            return {file.relative_to(store): plain(json.loads(file.read_text())) for file in files}
        self.assertEqual(metadata("out"), metadata("in.zarr"))
        old, new = (zarr.open_consolidated(store, mode="r")["inner"] for store in ("in.zarr", "out"))
        for name in ["counts", "names", "scalar"] + ["T"] * (not lossy):
            self.assertTrue(np.array_equal(old[name][...], new[name][...]), name)
        if lossy:
            self.assertWithinBound(new["T"][...])

    def test_format_2(self):
        zarr = self.make(2)
        for options in "-c shuffle+xz:1", "-c tensor:2 --chunk 9x50x35":
            with self.subTest(options):
                self.follow("in.zarr", options)
                self.assertSameStore(zarr)

    def test_format_3_keeps_its_shards(self):
        zarr = self.make(3, shards=(8, 64, 64))
        self.assertEqual(self.follow("in.zarr", "-c shuffle+zlib:9,tensor:2")["spec"], "shuffle+zlib:9")
        self.assertSameStore(zarr)
        self.assertEqual(zarr.open("out")["inner/T"].shards, (8, 64, 64))

    def test_a_bound(self):
        zarr = self.make(2)
        for specs in "shuffle+zlib:4", "tensor:2:rewritable=on":
            with self.subTest(specs):
                self.assertEqual(self.follow("in.zarr", f"-c {specs} --error 0.1%")["error_bound"], "0.1%")
                self.assertSameStore(zarr, lossy=True)

    def test_a_shuffle_that_netcdf_wrote_is_undone(self):
        Path("in.zarr").mkdir()
        Path("in.zarr/0").write_bytes(FIELD.reshape(-1, 1).view("u1").T.tobytes())
        Path("in.zarr/.zarray").write_text(json.dumps(dict(
            zarr_format=2, shape=[FIELD.size], chunks=[FIELD.size], dtype="<f4", fill_value=None, order="C", compressor=None,
            filters=[{"id": "shuffle", "elementsize": 0}])))
        self.follow("in.zarr", "-c zlib:4")
        self.assertTrue(np.array_equal(self.need("zarr").open("out", mode="r")[...], FIELD.ravel()))

    def test_it_replaces_nothing(self):
        self.make(2)
        Path("recipe.py").write_text(cli("recipe", "zstd", "--for", "zarr").stdout)
        before = size_of("in.zarr")
        for out in "in.zarr", "in.zarr/new", "recipe.py":
            self.assertRaisesRegex(SystemExit, "OUT has to be new", run_python, "in.zarr", out)
        self.assertEqual(size_of("in.zarr"), before)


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

"""What `apply` makes of Zarr stores, as Zarr 2 or 3 sees it."""
import json
import resource
import shutil
import subprocess
import tempfile
import unittest
import warnings
from pathlib import Path

import numcodecs
import numpy
import packscope
import zarr

FIELD = (numpy.sin(numpy.arange(12 * 60 * 70).reshape(12, 60, 70) / 50) * 20 + 280).astype("float32")
IS_ZARR_3 = not zarr.__version__.startswith("2.")
IS_ZARR_3_0 = zarr.__version__.startswith("3.0.")
FORMAT_2 = {"zarr_format": 2} if IS_ZARR_3 else {}


def contents(node):
    """All that has to arrive."""
    found = {"": repr(sorted(node.attrs.items()))}
    if hasattr(node, "shape"):
        values = numpy.asarray(node[...])
        names = getattr(getattr(node, "metadata", None), "dimension_names", None)
        return found, node.shape, node.dtype, repr(node.fill_value), names, (
            values.tolist() if values.dtype.kind in "OT" else values.tobytes())
    return {**found, **{name: contents(node[name]) for name in node}}


def metadata_of(folder):
    return json.loads(next(path for path in [folder / "zarr.json", folder / ".zarray"] if path.exists()).read_text())


class Stores(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.old, self.new = self.folder / "old.zarr", self.folder / "new.zarr"
        warnings.simplefilter("ignore")

    def add(self, name, values, **options):
        array = zarr.open_array(str(self.old), path=name, mode="a", shape=values.shape, dtype=values.dtype, **options)
        array[...] = values
        return array

    def assert_arrives(self, **options):
        rows = packscope.apply(self.old, self.new, force=True, **options)
        self.assertEqual(contents(zarr.open(str(self.new), mode="r")), contents(zarr.open(str(self.old), mode="r")))
        written = sum(path.stat().st_size for path in self.new.rglob("*") if path.is_file())
        self.assertEqual(sum(row["written_bytes"] for row in rows), written)
        self.assertAlmostEqual(sum(row["promised_bytes"] for row in rows) / written, 1, delta=0.03)
        return {row["item"]: row for row in rows}


class Format2(Stores):
    def setUp(self):
        super().setUp()
        self.root = zarr.open_group(str(self.old), mode="w", **FORMAT_2)

    def add(self, name, values, **options):
        return super().add(name, values, **FORMAT_2, **options)

    def test_groups_attributes_types_and_fill_values_arrive(self):
        self.root.attrs.update(title="été", nan=float("nan"), huge=2**70, nested={"list": [1, 2.5, None]})
        self.root.create_group("empty").attrs["a"] = 1
        self.add("deep/er/field", FIELD, chunks=(5, 32, 32), fill_value=numpy.nan).attrs["units"] = "K"
        self.add("big", FIELD.astype(">f8"), chunks=(5, 32, 32), fill_value=-1, order="F", dimension_separator="/")
        if not IS_ZARR_3_0:  # It cannot read its own complex fill values in format 2.
            self.add("complex", FIELD[0] * (1 + 2j), chunks=(32, 32), fill_value=1j)
        self.add("delta", FIELD.astype("int32").ravel(), filters=[numcodecs.Delta("int32")], compressor=numcodecs.Zlib(1))
        self.add("times", numpy.arange(3000).astype("datetime64[s]"), chunks=700)
        self.add("records", numpy.ones(900, [("a", "<i2"), ("b", ">f8")]), chunks=400, fill_value=None)
        self.add("words", numpy.array(["été", "b"] * 900), chunks=500, fill_value="?")
        self.add("flags", FIELD > 280)
        self.add("scalar", numpy.array(5.0))
        self.add("none", numpy.zeros((0, 3)), chunks=(1, 3))
        texts = dict(dtype=str if IS_ZARR_3 else object, filters=[numcodecs.VLenUTF8()])
        zarr.open_array(str(self.old), path="texts", mode="a", shape=3000, **texts, **FORMAT_2)[:] = numpy.array(["é", ""] * 1500)
        self.assert_arrives(time=1)
        self.assertEqual(self.assert_arrives(codecs="shuffle+zlib:4", chunk=(7, 50))["big"]["chunk"], "1x7x50")

    def test_each_codec_opens(self):
        self.add("field", FIELD, compressor=None)
        for spec, name in [("zlib:1", "zlib"), ("zlib:1:format=gzip", "gzip"), ("shuffle+zstd:3", "zstd"), ("lz4", "lz4"),
                           ("shuffle+bzip2:1", "bz2"), ("xz:0", "lzma"), ("blosc:5:inner=zstd:shuffle=bit", "blosc")]:
            with self.subTest(spec):
                self.assert_arrives(codecs=spec, chunk=(5, 32, 32))
                self.assertEqual(metadata_of(self.new / "field")["compressor"]["id"], name)
                zarr.open_array(str(self.new / "field"), mode="r+")[0] = 1

    def test_what_was_never_written_stays_so(self):
        array = zarr.open_array(str(self.old), path="sparse", mode="a", shape=(400, 400), chunks=(100, 100), dtype="i4",
                                fill_value=7, **FORMAT_2)
        array[120:130, 120:130] = 1
        self.assert_arrives(codecs="zstd:1", chunk=(150, 150))
        self.assertEqual(len(list((self.new / "sparse").glob("[0-9]*"))), 4)

    def test_checksums_and_other_files_stay_and_consolidated_metadata_follows(self):
        self.add("field", FIELD, filters=[numcodecs.Zlib(1)], compressor=numcodecs.CRC32())
        zarr.consolidate_metadata(str(self.old))
        (self.old / "README").write_text("kept")
        self.assert_arrives(codecs="zstd:1", chunk=(5, 32, 32))
        self.assertEqual(metadata_of(self.new / "field")["compressor"]["id"], "crc32")
        self.assertEqual((self.new / "README").read_text(), "kept")
        self.assertEqual(contents(zarr.open_consolidated(str(self.new), mode="r")), contents(zarr.open(str(self.old), mode="r")))

    def test_bounds_hold_and_add_up(self):
        self.add("field", FIELD)
        zarr.consolidate_metadata(str(self.old))
        packscope.apply(self.old, self.new, error=0.01, time=1)
        packscope.apply(self.new, self.folder / "again.zarr", error=0.25, time=1)
        for name, bound in ("new.zarr", 0.01), ("again.zarr", 0.26):
            array = zarr.open_consolidated(str(self.folder / name), mode="r")["field"]
            self.assertAlmostEqual(array.attrs["packscope_error_bound"], bound)
            self.assertTrue(0 < abs(array[...] - FIELD).max() <= bound)

    def test_a_plug_in_is_left_behind(self):
        numcodecs.register_codec(packscope.Tensor)
        self.add("large", FIELD, compressor=packscope.Tensor())
        self.add("small", FIELD[0, :3], compressor=packscope.Tensor())
        self.assert_arrives(time=1)
        self.assertNotIn("tensor", str([metadata_of(self.new / name) for name in ("large", "small")]))

    def test_a_zipped_store_and_a_bare_array(self):
        self.add("field", FIELD)
        packscope.apply(shutil.make_archive(str(self.folder / "zipped"), "zip", self.old), self.new, codecs="zstd:1")
        self.assertEqual(contents(zarr.open(str(self.new), mode="r")), contents(zarr.open(str(self.old), mode="r")))
        self.old = self.old / "field"
        self.assert_arrives(codecs="zstd:1")

    def test_an_unknown_codec_is_refused_by_name(self):
        self.add("odd", FIELD)
        (self.old / "odd/.zarray").write_text(json.dumps({**metadata_of(self.old / "odd"), "compressor": {"id": "pcodec"}}))
        with self.assertRaisesRegex(packscope.Error, "'odd'.*pcodec"):
            packscope.apply(self.old, self.new)
        self.assertEqual(list(self.folder.iterdir()), [self.old])

    def test_a_full_disk_leaves_nothing(self):
        self.add("field", FIELD)
        room = 16 << 20  # The limit counts for shared memory too.
        (self.old / "log").write_bytes(bytes(room + 1))
        finished = subprocess.run(["packscope-cli", "apply", self.old, "-o", self.new, "-c", "zstd:1"], capture_output=True,
                                  text=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        self.assertEqual(finished.returncode, 1)
        self.assertIn("cannot write 'log' in the output", finished.stderr)
        self.assertEqual(list(self.folder.iterdir()), [self.old])


@unittest.skipUnless(IS_ZARR_3, "it needs Zarr 3")
class Format3(Stores):
    def setUp(self):
        super().setUp()
        self.root = zarr.open_group(str(self.old), mode="w")

    def add(self, name, values, **options):
        self.root.create_array(name, shape=values.shape, dtype=values.dtype, **options)[...] = values

    def test_groups_attributes_types_and_fill_values_arrive(self):
        self.root.attrs["title"] = "été"
        self.add("deep/er/field", FIELD, chunks=(5, 32, 32), fill_value=numpy.nan, dimension_names=["t", "y", None],
                 attributes={"units": "K"})
        self.add("big", FIELD, chunks=(5, 32, 32), fill_value=-1, serializer=zarr.codecs.BytesCodec(endian="big"),
                 filters=[zarr.codecs.TransposeCodec(order=(2, 0, 1))], chunk_key_encoding={"name": "v2"})
        self.add("complex", FIELD[0] * (1 + 2j), chunks=(32, 32), fill_value=1j)
        if not IS_ZARR_3_0:  # It has no times in format 3.
            self.add("times", numpy.arange(3000).astype("datetime64[s]"), chunks=(700,))
        self.add("texts", numpy.array(["é", ""] * 1500, "T"))
        self.add("scalar", numpy.array(5.0))
        zarr.consolidate_metadata(str(self.old))
        self.assert_arrives(time=1)
        for spec, name in ("zlib:1", "gzip"), ("zstd:1", "zstd"), ("blosc:5:inner=zstd", "blosc"):
            self.assert_arrives(codecs=spec, chunk=(7, 50))
            self.assertEqual([codec["name"] for codec in metadata_of(self.new / "big")["codecs"]], ["bytes", name])

    def test_codecs_beyond_the_specification_need_asking_for(self):
        self.add("field", FIELD)
        self.add("small", FIELD[0, :3], compressors=[{"name": "numcodecs.zlib", "configuration": {"level": 1}}])
        with self.assertRaisesRegex(packscope.UsageError, "with-filters"):
            packscope.apply(self.old, self.new, codecs="shuffle+zstd:1")
        self.assert_arrives(time=1)
        self.assertNotIn("numcodecs", str([metadata_of(self.new / name) for name in ("field", "small")]))
        for spec in "shuffle+zstd:1", "lz4", "xz:0":
            self.assert_arrives(codecs=spec, with_filters=True)

    def test_shards_and_checksums_stay(self):
        for place in "start", "end":
            array = self.root.create_array(place, shape=FIELD.shape, dtype="f4", chunks=(2, 16, 16), fill_value=3,
                                           shards={"shape": (4, 32, 64), "index_location": place},
                                           compressors=[zarr.codecs.GzipCodec(), zarr.codecs.Crc32cCodec()])
            array[:7, :40] = FIELD[:7, :40]
        for chunk in (4, 16, 32), (3, 25, 25):
            self.assert_arrives(codecs="zstd:1", chunk=chunk)
            array = zarr.open_array(str(self.new / "start"), mode="r")
            self.assertEqual(array.chunks, chunk)
            self.assertGreater(numpy.prod(array.shards), 2 * numpy.prod(chunk))
            self.assertIsInstance(array.compressors[-1], zarr.codecs.Crc32cCodec)

    def test_a_bound_is_recorded_in_consolidated_metadata_too(self):
        self.add("group/field", FIELD)
        zarr.consolidate_metadata(str(self.old))
        packscope.apply(self.old, self.new, error=0.01, time=1)
        array = zarr.open_consolidated(str(self.new), mode="r")["group/field"]
        self.assertEqual(array.attrs["packscope_error_bound"], 0.01)
        self.assertTrue(0 < abs(array[...] - FIELD).max() <= 0.01)


if __name__ == "__main__":
    unittest.main()

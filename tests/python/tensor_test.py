import pickle
import unittest
from concurrent.futures import ThreadPoolExecutor

import numcodecs
import numpy
import packscope
import zarr

FIELD = (280 + 20 * numpy.sin(numpy.arange(9 * 61 * 70).reshape(9, 61, 70) / 50)).astype("float32")
FORMAT = {} if zarr.__version__.startswith("2") else {"zarr_format": 2}


class Tensor(unittest.TestCase):
    def test_every_kind_of_array_comes_back(self):
        kinds = [FIELD.astype(kind) for kind in ("f2", "f8", ">f4", "c8", "c16", "i2", "u8", "?", "S3", "g")]
        kinds += [FIELD, FIELD.T, numpy.arange(999).astype("M8[s]"), numpy.zeros(0), numpy.array(1.5), numpy.zeros(99, "i2,f8")]
        for level in 1, 2:
            codec = packscope.Tensor(level=level)
            for array in kinds:
                self.assertEqual(bytes(codec.decode(codec.encode(array))), array.tobytes("A"), array.dtype)
            self.assertEqual(bytes(codec.decode(codec.encode(b"some bytes"))), b"some bytes")

    def test_level_2_is_told_the_shape_in_either_order(self):
        codec = packscope.Tensor(level=2)
        noise = numpy.random.default_rng(1).integers(0, 9999, 300, "int32")
        rows = numpy.tile(noise, (20, 1)) + numpy.arange(20, dtype="int32")[:, None]
        self.assertLess(len(codec.encode(rows)), len(codec.encode(rows.ravel())) / 4)
        self.assertEqual(codec.encode(rows.T), codec.encode(rows))

    def test_zarr_stores_with_it(self):
        for order in "CF":
            stored = zarr.array(FIELD, compressor=packscope.Tensor(level=2), chunks=(4, 32, 32), order=order, **FORMAT)
            numpy.testing.assert_array_equal(stored[:], FIELD)

    def test_a_bound_holds_in_the_padded_chunks_too(self):
        data = FIELD.copy()
        data[0, :5] = numpy.nan
        data[1, :5] = -999
        for codec in packscope.Tensor(error=0.04, fill=-999), packscope.bound(data, "0.1%").tensor():
            restored = zarr.array(data, compressor=codec, chunks=(4, 32, 32), **FORMAT)[:]
            numpy.testing.assert_allclose(restored, data, rtol=0, atol=0.04)
            numpy.testing.assert_array_equal(restored[:2, :5], data[:2, :5])
            self.assertLess(len(codec.encode(data)), len(packscope.Tensor().encode(data)) / 1.5)

    def test_a_bound_holds_through_appends_whatever_the_padding(self):
        rows = FIELD.reshape(-1, 70)[:100]
        for padding in 0, 250, -9999, numpy.nan:
            stored = zarr.create((0, 70), chunks=(100, 70), dtype="f4", fill_value=padding,
                                 compressor=packscope.Tensor(error=0.04), **FORMAT)
            for row in rows:
                stored.append(row[None])
            numpy.testing.assert_allclose(stored[:], rows, rtol=0, atol=0.04)

    def test_an_array_stored_within_a_share_opens_and_loses_no_more(self):
        codec = numcodecs.get_codec({"id": "packscope_tensor", "level": 2, "checksum": True, "error": "0.1%", "fill": None})
        self.assertEqual(bytes(codec.decode(codec.encode(FIELD))), FIELD.tobytes())

    def test_masked_values_stay_exact(self):
        data = numpy.ma.masked_equal(numpy.where(FIELD > 295, numpy.float32(281.3), FIELD), numpy.float32(281.3))
        codec, bound = packscope.Tensor(error=1), packscope.bound(data, "2%")
        self.assertLess(bound.amount, 0.71)
        for restored in codec.decode(codec.encode(data)).view("f4").reshape(data.shape), bound.round(data).data:
            numpy.testing.assert_array_equal(restored[data.mask], data.data[data.mask])
            self.assertGreater(abs(restored - data).max(), 0.3)

    def test_a_bound_goes_by_the_attributes_of_an_array(self):
        stored = zarr.array(FIELD.astype(">f4"), fill_value=281, **FORMAT)
        stored.attrs.update(missing_value=[270.5, 290], valid_min=265)
        flags = zarr.array(FIELD, **FORMAT)
        flags.attrs["flag_values"] = [1, 2]
        found = packscope.bounds({"T": stored, "quality": flags, "plain": FIELD}, "0.1%")
        self.assertEqual([round(found[name].amount, 3) for name in ("T", "quality", "plain")], [0.035, 0, 0.04])
        self.assertEqual((found["T"].low, found["T"].missing), (265, (270.5, 281, 290)))
        self.assertEqual(packscope.bound(stored, "0.1%"), found["T"])

    def test_a_bound_rounds_and_checks_any_part_in_any_byte_order(self):
        data = numpy.where(FIELD > 299, -999.9, FIELD).astype(">f4")
        found = packscope.bounds({"T": data, "lon": FIELD, "count": FIELD.astype("i4")}, "0.1%")
        self.assertEqual([round(bound.amount, 3) for bound in map(found.get, ["T", "lon", "count"])], [0.039, 0, 0])
        rounded = found["T"].round(data[2:, ::2])
        self.assertEqual(rounded.dtype, data.dtype)
        numpy.testing.assert_array_equal(rounded, numpy.where(data < 0, data, numpy.floor(data * 16 + 0.5) / 16)[2:, ::2])
        found["T"].check(data[2:, ::2], rounded)
        moved = numpy.maximum(data, -999.89).astype(">f4")
        self.assertRaisesRegex(packscope.Error, "does not allow", found["T"].check, data, moved)
        self.assertRaisesRegex(packscope.Error, "exact", found["lon"].check, FIELD, FIELD + numpy.float32(0.001))

    def test_it_is_made_again_from_its_configuration(self):
        codec = packscope.Tensor(error=numpy.float32(0.5), checksum=False)
        self.assertEqual(numcodecs.get_codec(codec.get_config()), codec)
        self.assertEqual(pickle.loads(pickle.dumps(codec)), codec)

    def test_threads_share_one(self):
        codec = packscope.Tensor()
        with ThreadPoolExecutor(4) as pool:
            restored = pool.map(lambda i: codec.decode(codec.encode(FIELD + i), out=numpy.empty_like(FIELD)), range(40))
            for i, array in enumerate(restored):
                numpy.testing.assert_array_equal(array, FIELD + i)

    def test_damage_and_wrong_options_are_refused(self):
        packed = bytearray(packscope.Tensor().encode(FIELD))
        packed[99] ^= 4
        self.assertRaisesRegex(packscope.Error, "damaged", packscope.Tensor().decode, packed)
        self.assertRaisesRegex(packscope.Error, "damage", packscope.Tensor().decode, b"\2" + b"\xff" * 8 + b"\x7f\0")
        for options in {"level": 3}, {"level": 1, "error": 1}, {"error": "0.1%"}, {"error": "little"}, {"error": -1}:
            self.assertRaises(packscope.UsageError, packscope.Tensor, **options)
        self.assertRaisesRegex(packscope.UsageError, "little-endian", packscope.Tensor(error=1).encode, FIELD.astype(">f4"))


if __name__ == "__main__":
    unittest.main()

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
        for error in 0.04, "0.1%":
            codec = packscope.Tensor(error=error, fill=-999)
            restored = zarr.array(data, compressor=codec, chunks=(4, 32, 32), **FORMAT)[:]
            numpy.testing.assert_allclose(restored, data, rtol=0, atol=0.04)
            numpy.testing.assert_array_equal(restored[:2, :5], data[:2, :5])
            self.assertLess(len(codec.encode(data)), len(packscope.Tensor().encode(data)) / 2)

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
        for options in {"level": 3}, {"level": 1, "error": 1}, {"error": "200%"}, {"error": "little"}, {"error": -1}:
            self.assertRaises(packscope.UsageError, packscope.Tensor, **options)
        self.assertRaisesRegex(packscope.UsageError, "little-endian", packscope.Tensor(error=1).encode, FIELD.astype(">f4"))


if __name__ == "__main__":
    unittest.main()

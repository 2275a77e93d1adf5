"""Holds `evidence` against NumPy. round+ within 0.125 rounds to quarters, which NumPy can do too."""
import tempfile
import unittest
import warnings
from pathlib import Path

import numpy
import packscope

RANDOM = numpy.random.default_rng(1)
Z, Y, X = numpy.ogrid[:6, :40, :64]
SMOOTH = 280 + 20 * numpy.sin(X / 9 + Z) * numpy.cos(Y / 7)
FIELD = SMOOTH + RANDOM.normal(0, 0.02, SMOOTH.shape)
FIELD[4] = 280 + (FIELD[4] - 280) / 50


def rounded(values):
    return numpy.round(values * 4) / 4


def within_an_eighth(data, **options):
    return packscope.evidence(data, "round+lz4", error=0.125, **options)


def variances_of(segments):
    length = segments.shape[-1]
    window = numpy.hanning(length + 1)[:-1]
    waves = numpy.fft.rfft((segments - segments.mean(-1, keepdims=True)) * window)[..., 1:]
    variances = (2 * abs(waves) ** 2 / length / (window ** 2).sum()).reshape(-1, length // 2).mean(0)
    variances[-1] /= 2 - length % 2
    return variances


class Evidence(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("ignore")

    def check_errors(self, row, values):
        errors = (rounded(values) - values)[numpy.isfinite(values)]
        self.assertEqual((row["values"], row["is_sample"]), (errors.size, False))
        numpy.testing.assert_allclose([row["bias"], row["rms_error"], row["max_error"]],
                                      [errors.mean(), numpy.sqrt((errors ** 2).mean()), abs(errors).max()], rtol=1e-9)
        self.assertEqual(row["histogram"], list(numpy.histogram(errors, 41, (-0.125, 0.125))[0]))

    def test_the_figures_are_numpys_however_the_array_is_stored_and_cut(self):
        errors = rounded(FIELD) - FIELD
        with tempfile.TemporaryDirectory() as folder:
            numpy.save(fortran := Path(folder, "fortran.npy"), numpy.asfortranarray(FIELD.astype(">f8")))
            for data, options in (FIELD, {}), (FIELD, {"chunk": (4, 16, 24)}), (FIELD, {"chunk": "4KiB"}):
                with self.subTest(options):
                    [row] = within_an_eighth(data, **options)
                    self.check_errors(row, FIELD)
                    for name, values in ("before", FIELD), ("after", FIELD + errors), ("error", errors):
                        numpy.testing.assert_allclose(row["spectrum_" + name], variances_of(values), rtol=1e-5)
                    self.assertEqual((row["worst_slice"], row["worst_slice_position"]), (4, "[4, :, :]"))
                    self.assertAlmostEqual(row["worst_slice_share"], numpy.sqrt((errors[4] ** 2).mean()) / FIELD[4].std(), 4)
            self.check_errors(within_an_eighth(fortran)[0], FIELD)
            FIELD.tofile(plain := Path(folder, "plain"))
            self.check_errors(within_an_eighth(plain, type="float64")[0], FIELD)
            [row] = within_an_eighth(plain, type="float64", sample="40KiB")
            self.assertTrue(row["is_sample"] and abs(row["rms_error"] - 0.25 / 12 ** 0.5) < 0.005)

    def test_missing_values_and_markers_stay_out(self):
        holes = FIELD.copy()
        holes[:, :, 32] = numpy.nan
        holes[2] = numpy.nan
        holes[1, 5, 40] = numpy.inf
        marked = holes.copy()
        marked[0, :, 50], holes[0, :, 50] = -9999, numpy.nan
        [row] = within_an_eighth(marked)
        self.check_errors(row, numpy.where(numpy.isinf(holes), numpy.nan, holes))
        self.assertEqual(row["segment_length"], 32)
        numpy.testing.assert_allclose(row["spectrum_before"], variances_of(holes[[0, 1, 3, 4, 5], :, :32]), rtol=1e-5)

    def test_each_array_has_a_row_and_a_sample_says_so(self):
        rows = packscope.evidence({"t": FIELD, "u": FIELD[0], "lat": FIELD[0, 0], "ids": numpy.arange(99)}, error="1%,u=0")
        self.assertEqual([(row["item"], row["max_error"] > 0) for row in rows], [("t", True), ("u", False)])
        [row] = within_an_eighth(FIELD, sample="40KiB")
        self.assertTrue(row["is_sample"] and 0 < row["values"] < FIELD.size)

    def test_the_suggestion_follows_the_noise_and_noise_alone_gets_none(self):
        smooth = 280 + 20 * numpy.sin(numpy.arange(200_000) / 90_000).reshape(400, 500)
        for noise in 0.002, 0.05:
            [row] = packscope.evidence((smooth + RANDOM.normal(0, noise, smooth.shape)).astype("f4"))
            self.assertEqual(row["absolute_bound"], row["suggested_bound"])
            self.assertTrue(noise / 4 < row["suggested_bound"] < noise * 4, row["suggested_bound"])
        [row] = packscope.evidence(RANDOM.normal(size=(200, 200)))
        self.assertEqual((row["suggested_bound"], row["error_bound"]), (None, "0.1%"))

    def test_the_bound_that_is_found_just_reaches_the_size(self):
        def size_within(bound):
            return next(row["compressed_bytes"] for row in packscope.bench(FIELD, "tensor:2", error=bound, time=0)
                        if row["error_bound"])

        found = packscope.evidence(FIELD, "tensor:2", size="6kB")[0]["error_bound"]
        self.assertLessEqual(size_within(found), 6000)
        self.assertGreater(size_within(f"{float(found[:-1]) * 0.9}%"), 6000)
        self.assertGreaterEqual(packscope.evidence(FIELD, size="12x")[0]["ratio"], 12)
        with self.assertWarnsRegex(UserWarning, "No bound is needed"):
            self.assertEqual(packscope.evidence(FIELD, "tensor:2", size="1MB"), [])
        self.assertRaisesRegex(packscope.Error, "out of reach", packscope.evidence, FIELD, "round+lz4", size="10B")

    def test_what_cannot_be_done_is_named(self):
        self.assertRaisesRegex(packscope.Error, "no floats", packscope.evidence, numpy.arange(999))
        self.assertRaisesRegex(packscope.UsageError, "lz4 takes no bound", packscope.evidence, FIELD, "lz4")
        self.assertRaisesRegex(packscope.UsageError, "ratio above 1", packscope.evidence, FIELD, size="0.5")
        self.assertRaisesRegex(packscope.UsageError, "matches no item", packscope.evidence, FIELD, error="1%,t=1")


if __name__ == "__main__":
    unittest.main()

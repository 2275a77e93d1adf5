import gzip
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import warnings
import zlib
from pathlib import Path
from unittest import mock

import numpy
import pandas
import packscope

FIELD = numpy.sin(numpy.arange(8 * 60 * 70).reshape(8, 60, 70) / 50).astype("float32")


def by_spec(rows):
    return {(row["spec"], row["error_bound"]): row for row in rows}


def has_window():
    return Path(shutil.which("packscope-cli")).with_name("packscope").exists()


def workers_in_session(session):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            name, state = (process / "stat").read_text().rsplit(")", 1)
            if "packscope-" in name and state.split()[0] != "Z" and int(state.split()[3]) == session:
                found.append(name)
        except OSError:
            pass
    return found


class Commands(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        warnings.simplefilter("ignore")

    def test_explain_gives_a_row_for_each_finding(self):
        halves = FIELD.astype("float16").astype("float32")
        rows = packscope.explain({"1": halves, "2": halves})
        self.assertEqual([(row["item"], row["finding"], row["saving_bytes"], row["rests_on_sample"]) for row in rows],
                         [("2", "duplicate", halves.nbytes, False), ("1", "narrower-type", halves.nbytes // 2, False)])
        self.assertEqual(packscope.explain(numpy.zeros(999))[0]["finding"], "constant")

    def test_an_array_gives_the_rows_of_its_file_with_numbers_as_numbers(self):
        numpy.save(self.folder / "field.npy", FIELD)
        options = dict(codecs=["zstd:1..2", "tensor:2"], error="0.1%", chunk=(4, 30, 35), time=0)
        rows, of_file = by_spec(packscope.bench(FIELD, **options)), by_spec(packscope.bench(self.folder / "field.npy", **options))
        self.assertEqual({key: row["compressed_bytes"] for key, row in rows.items()},
                         {key: row["compressed_bytes"] for key, row in of_file.items()})
        row = rows["tensor:2", "0.1%"]
        self.assertEqual((row["dataset"], row["cutting"], row["level"]), ("array", "4x30x35", 2))
        self.assertLess(row["max_error"], 0.002)
        self.assertIs(row["pareto"], True)
        self.assertIsNone(rows["zstd:1", None]["max_error"])

    def test_without_codecs_the_data_chooses_them(self):
        run = packscope.bench(FIELD, time=0)
        self.assertIn(("shuffle+zstd:1", None), by_spec(run))
        self.assertIn("Smallest: ", run.text)
        messages = [b'{"id": %d, "level": "info"}' % number for number in range(300)]
        self.assertIn(("stream+zstd:3", None), by_spec(packscope.bench(messages, time=0)))

    def test_batches_give_the_ratio_against_the_delay(self):
        log = b"".join(b"%d GET /page/%d 200\n" % (line, line % 7) for line in range(500))
        run = packscope.bench(log, "zstd:1", batch=[1, 100], lines_per_second=2.5, time=0)
        rows = {row["cutting"]: row for row in run if row["spec"] == "zstd:1"}
        self.assertGreater(rows["100 lines"]["ratio"], rows["lines"]["ratio"])
        self.assertGreaterEqual(rows["100 lines"]["delay_seconds"], 39.6)
        self.assertIn("delay_seconds", run._repr_html_())
        if has_window():
            run.save(self.folder / "batches.svg", view="batches")
            self.assertIn("2.5 lines a second", (self.folder / "batches.svg").read_text("utf-8"))

    def test_a_run_is_repeated_from_its_file_or_with_its_array(self):
        def sizes(rows):
            return {key: row["compressed_bytes"] for key, row in by_spec(rows).items()}
        run = packscope.bench(FIELD, "tensor:2", error="1%", chunk=(4, 30, 35), time=0)
        self.assertEqual(sizes(packscope.repeat(run, {"array": FIELD})), sizes(run))
        with self.assertRaisesRegex(packscope.Error, "array=PATH"):
            packscope.repeat(run)
        with self.assertWarnsRegex(UserWarning, "have changed"):
            packscope.repeat(run, {"array": FIELD + 1})
        run = packscope.bench("lm-serving", "lz4", time=0)
        run.save(self.folder / "run.json")
        self.assertEqual(sizes(packscope.repeat(self.folder / "run.json")), sizes(run))

    def test_other_kinds_of_data(self):
        text = b"a line that comes again\n" * 999
        row = packscope.bench(text, "zlib:6", time=0)[0]
        self.assertAlmostEqual(row["compressed_bytes"], len(zlib.compress(text, 6)), delta=10)
        for array in FIELD.T, FIELD[::2, 3:], FIELD.astype(">f8"), FIELD.tolist():
            self.assertEqual(packscope.bench(array, "lz4", time=0)[0]["original_bytes"], numpy.asarray(array).nbytes)
        several = {"a": FIELD, "b": numpy.arange(9)}
        self.assertEqual([(row["item"], row["shape"]) for row in packscope.inspect(several)], [("a", "8x60x70"), ("b", "9")])
        self.assertEqual({row["dataset"] for row in packscope.bench(several, "lz4", each=True, time=0)}, {"arrays/a", "arrays/b"})

    def test_a_table_keeps_the_type_of_each_column(self):
        table = pandas.DataFrame({"n": numpy.arange(3, dtype="int8"), "x": numpy.float32(1), "text": ["a", None, "long"],
                                  "some": pandas.array([1, None, 3], "Int16"), "kind": pandas.Categorical(["u", "vw", "u"])})
        self.assertEqual([(row["item"], row["type"], row["bytes"]) for row in packscope.inspect(table)],
                         [("kind", "int8", 3), ("kind/categories", "bytes", 3), ("n", "int8", 3), ("some", "int16", 6),
                          ("some/missing", "bool", 3), ("text", "bytes", 5), ("x", "float32", 12)])
        self.assertEqual(len(packscope.inspect(table[["n", "n"]])), 2)

    def test_a_list_is_its_messages(self):
        messages = [b"a\0", gzip.compress(b"b" * 999), b"c" * 500]
        row = packscope.bench(messages, "zlib:6", time=0)[0]
        self.assertEqual((row["original_bytes"], row["container_bytes"]), (sum(map(len, messages)), 0))
        self.assertEqual(row["compressed_bytes"], sum(packscope.bench(each, "zlib:6", type="bytes", time=0)[0]["compressed_bytes"]
                                                      for each in messages))
        self.assertEqual([(row["type"], row["shape"]) for row in packscope.inspect([FIELD, numpy.zeros((2, 3), "int8")])],
                         [("float32", "8x60x70"), ("int8", "2x3")])

    def test_masked_floats_stay_out_of_the_range(self):
        masked = numpy.ma.masked_equal(numpy.where(FIELD > 0.5, 5, FIELD), 5)
        self.assertLess(by_spec(packscope.bench(masked, "tensor:2", error="1%", time=0))["tensor:2", "1%"]["max_error"], 0.0151)

    def test_an_array_touches_no_disk(self):
        large = numpy.tile(FIELD, 40)
        sizes = []
        real_run = subprocess.run

        def run(*arguments, **options):
            finished = real_run(*arguments, **options)
            sizes.extend(file.lstat().st_size for file in self.folder.rglob("*"))
            return finished

        # The command line could not even make a temporary file.
        with mock.patch("tempfile.tempdir", str(self.folder)), mock.patch("subprocess.run", run), \
                mock.patch.dict(os.environ, TMPDIR=str(self.folder / "absent")):
            for data in large, {"large": large}:
                self.assertEqual(packscope.bench(data, "lz4", time=0)[0]["original_bytes"], large.nbytes)
        self.assertLess(max(sizes), 50_000)

    def test_a_mapped_file_is_not_copied_unless_the_array_differs_from_it(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "field.npy")
            numpy.save(path, numpy.arange(6000.0).reshape(60, 100))
            mapped = numpy.load(path, mmap_mode="r")
            with mock.patch("packscope.inputs.file_in_memory", side_effect=AssertionError):
                self.assertEqual(packscope.inspect(mapped)[0]["shape"], "60x100")
            self.assertEqual(packscope.inspect(mapped[::2, ::5])[0]["shape"], "30x20")
            path.unlink()
            numpy.save(path, numpy.zeros((60, 100)))
            self.assertEqual(packscope.inspect(mapped, error="1%")[0]["most"], 5999)

    def test_errors_are_exceptions_with_their_cause(self):
        self.assertRaisesRegex(packscope.UsageError, "zstf", packscope.bench, FIELD, "zstf")
        self.assertRaisesRegex(packscope.UsageError, "colour", packscope.bench, FIELD, colour=3)
        self.assertRaisesRegex(packscope.UsageError, "objects", packscope.bench, object())
        self.assertRaisesRegex(packscope.Error, "bytes is empty", packscope.bench, b"")
        self.assertRaisesRegex(packscope.Error, "--absent", packscope.bench, ["cnn-training", "--absent"], "lz4", time=0)
        with mock.patch.dict(os.environ, PATH=""), mock.patch("sys.executable", str(self.folder / "python")):
            self.assertRaisesRegex(packscope.NotInstalled, "not on the PATH. Install", packscope.bench, FIELD)

    def test_a_codec_that_fails_is_a_row(self):
        with self.assertWarns(UserWarning):
            rows = packscope.bench(numpy.tile(FIELD, 40), "xz:9", timeout="1ms", time=0)
        self.assertEqual(rows[0]["status"], "timeout")

    def test_within_gives_an_estimate_with_its_interval(self):
        noise = numpy.random.default_rng(1).integers(0, 16, 30_000_000, "u1")
        rows = packscope.bench(noise, "xz:9", within="3s", time=0)
        self.assertEqual(rows[0]["status"], "estimated")
        self.assertLess(abs(rows[0]["ratio"] / 1.9 - 1), rows[0]["ratio_interval_pct"] / 100)

    def test_a_row_that_within_leaves_no_time_for_is_a_row(self):
        with self.assertWarnsRegex(UserWarning, "not measured"):
            self.assertEqual(packscope.bench(FIELD, "xz:9", within="1ms")[0]["status"], "cancelled")

    def test_recommend_puts_the_best_first(self):
        found = packscope.recommend(FIELD, link="100mbe", codecs=["lz4", "tensor:2"], time="1s")
        self.assertEqual(found.best["spec"], "tensor:2")
        self.assertIn("none", [row["spec"] for row in found])
        self.assertIn("tensor", str(found))
        self.assertIn("tensor:2", found._repr_html_())
        with tempfile.TemporaryDirectory() as folder:
            found.save(Path(folder, "search.json"))
            self.assertIn('"link":"100mbe"', Path(folder, "search.json").read_text())

    def test_recommend_takes_a_goal_and_prices(self):
        found = packscope.recommend(FIELD, "storage", codecs=["lz4", "tensor:2"], format="zarr", months=6, cpu_price=0, time=1)
        self.assertEqual(found.best["spec"], "tensor:2")
        self.assertAlmostEqual(found.best["cost"], 6 * 20 * found.best["promised_bytes"] / found.best["input_bytes"], places=2)
        with self.assertRaisesRegex(packscope.Error, "Nothing that was tried meets"):
            packscope.recommend(FIELD, "storage", codecs="lz4", require=["ratio>=1000"], time=1)

    def test_an_array_stays_on_this_machine(self):
        with self.assertRaisesRegex(packscope.UsageError, "never travels"):
            packscope.bench(FIELD, on="far")

    def test_a_notebook_gets_the_chart_and_names_as_text(self):
        path = self.folder / "<b>7.bin"
        path.write_bytes(FIELD.tobytes())
        run = packscope.bench(path, "lz4", time=0)
        self.assertIn("<td>&lt;b&gt;7.bin</td>", run._repr_html_())
        run.save(self.folder / "run.json")
        self.assertIn('"lz4"', (self.folder / "run.json").read_text())
        if not has_window():
            self.assertIn("without Qt", run._repr_html_())
            return
        self.assertTrue(packscope.bench(FIELD, "lz4", time=0)._repr_png_().startswith(b"\x89PNG"))
        self.assertIn("data:image/png", run._repr_html_())

    def test_a_run_saves_a_report(self):
        run = packscope.bench({"<b>": FIELD}, ["lz4", "tensor:2"], time=0)
        path = self.folder / "report.html"
        if not has_window():
            self.assertRaisesRegex(packscope.NotInstalled, "without Qt", run.save, path)
            return
        run.save(path, title="A <b> field", link="10gbe")
        self.assertEqual(list(self.folder.iterdir()), [path])
        for part in "<h1>A &lt;b&gt; field</h1>", "tensor 2", "Best on 10 GbE":
            self.assertTrue(part in path.read_text("utf-8"), part)
        self.assertRaisesRegex(packscope.UsageError, "--dpi is for PNG", run.save, path, dpi=300)

    def test_a_recipe_runs_and_the_nearest_is_an_error(self):
        (self.folder / "in").write_bytes(FIELD.tobytes())
        subprocess.run([sys.executable, "-c", packscope.recipe("zlib:9"), "in", "out"], cwd=self.folder, check=True)
        self.assertEqual((self.folder / "out").read_bytes(), zlib.compress(FIELD.tobytes(), 9))
        self.assertRegex(packscope.recipe("zstd:5", "zarr", chunk=(4, 30, 35)), r"\[4, ?30, ?35\]")
        with self.assertRaisesRegex(packscope.Error, r"for shuffle\+zstd:9.\n  h5py has no bitshuffle"):
            packscope.recipe("bitshuffle+zstd:9", "h5py")
        self.assertRaisesRegex(packscope.UsageError, "cobol", packscope.recipe, "zstd", "cobol")

    def test_ctrl_c_stops_the_workers(self):
        code = "import os, packscope; packscope.bench(os.urandom(30_000_000), 'brotli:11')"
        child = subprocess.Popen([sys.executable, "-c", code], start_new_session=True, stderr=subprocess.PIPE, text=True)
        while child.poll() is None and not any("work" in name for name in workers_in_session(child.pid)):
            time.sleep(0.02)
        child.send_signal(signal.SIGINT)
        self.assertIn("KeyboardInterrupt", child.communicate()[1])
        for _ in range(500):
            if not workers_in_session(child.pid):
                break
            time.sleep(0.02)
        self.assertEqual(workers_in_session(child.pid), [])


if __name__ == "__main__":
    unittest.main()

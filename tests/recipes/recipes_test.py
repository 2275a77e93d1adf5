"""Runs recipes with the real tools, and holds what they write against the size that bench measures."""

import csv
import functools
import importlib.util
import io
import os
import random
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path
from unittest import mock

import numpy as np

NEAREST = 3
FOLDER = tempfile.TemporaryDirectory()
FIELD = "field.npy"
TARGETS = ["shell", "c", "python", "h5py", "netcdf", "zarr", "parquet"]


def setUpModule():
    os.chdir(FOLDER.name)
    z, y, x = np.mgrid[:8, :64, :96]
    field = (280 + 20 * np.sin(x / 9) * np.cos(y / 7) + z + np.random.default_rng(1).normal(0, 0.05, x.shape)).astype("f4")
    np.save(FIELD, field)
    field.tofile("field.f32")
    (field * 8).astype("i2").tofile("counts.i16")
    draw = random.Random(1)
    words = ["".join(draw.choices("etaoinshrdlu", k=draw.randint(2, 9))) for _ in range(400)]
    lines = (f'{{"id": {i}, "level": "info", "text": "{" ".join(draw.choices(words, k=12))}"}}\n' for i in range(700))
    Path("log").write_text("".join(lines))


def cli(*arguments):
    return subprocess.run(["packscope-cli", *arguments], capture_output=True, text=True)


def table(*arguments):
    return list(csv.DictReader(io.StringIO(cli(*arguments, "--csv", "-").stdout)))


@functools.cache
def codecs():
    return [row["codec"] for row in table("codecs") if row["available"] == "true"]


@functools.cache
def measured(data, specs, options):
    contents = ["--contents"] if data.endswith(".npy") else []
    rows = table("bench", data, *contents, "-c", ",".join(specs), *options.split(), "--time", "0")
    lossy = "--error" in options
    return {row["spec"]: int(row["compressed_bytes"]) for row in rows if row["ratio"] and bool(row["error_bound"]) == lossy}


def run_python(*arguments):
    """In this process, so that the libraries load once."""
    with mock.patch.object(sys, "argv", ["recipe.py", *arguments]):
        runpy.run_path("recipe.py")


class Recipes(unittest.TestCase):
    """A subclass's `apply` runs the code on the data, and returns how many bytes it stored."""

    overhead = 0  # Bytes of the format's own.
    share = 0.01

    def need(self, *modules):
        for module in modules:
            if not importlib.util.find_spec(module):
                self.skipTest(f"{sys.executable} has no {module}")

    def run_script(self, code, *arguments):
        Path("recipe.sh").write_text(code)
        done = subprocess.run(["sh", "-e", "recipe.sh", *arguments], capture_output=True, text=True)
        if "not found" in done.stderr or "undefined filter" in done.stderr:
            self.skipTest(done.stderr.strip())
        report = f"Wrote {os.path.getsize('out')} bytes to out, from {os.path.getsize(arguments[0])}.\n" if arguments else ""
        self.assertEqual((done.returncode, done.stderr), (0, report), code)

    def run_module(self, code, *arguments):
        self.need(*re.findall(r"^ *import (\w+)", code.split("\ndef ")[0], re.M))
        Path("recipe.py").write_text(code)
        run_python(*arguments)

    def check_tensor_against_a_base(self):
        floats = Path("field.f32").read_bytes()
        words = memoryview(floats).cast("I")
        Path("dictionary").write_bytes(b"".join(((word + 77) % 2**32).to_bytes(4, "little") for word in words))
        recipe = cli("recipe", "prev+tensor:2", "--for", self.target, "--base", "earlier", "--type", "float32")
        self.assertIn("against" if self.target == "c" else "--base", recipe.stdout)
        self.assertLess(self.apply(recipe.stdout, "field.f32"), len(floats) / 50)

    def check(self, data, specs, options="", share=None, status=0, bench_data=None):
        known = tuple(spec for spec in specs.split() if spec.split("+")[-1].split(":")[0] in codecs())
        for spec in specs.split():
            with self.subTest(spec=spec, options=options):
                if spec not in known:
                    self.skipTest("this build lacks the codec")
                recipe = cli("recipe", spec, "--for", self.target, *options.split())
                self.assertEqual(recipe.returncode, status, recipe.stderr)
                self.bound = 0.01 if "0.01" in options else np.ptp(np.load(FIELD)) / 1000 if "0.1%" in options else 0
                size = self.apply(recipe.stdout, data)
                ours = measured(bench_data or data, known, options)[spec]
                self.assertAlmostEqual(size, ours, delta=self.overhead + ours * (share or self.share))

    def assertRestores(self, values):
        self.assertLessEqual(np.abs(values.ravel() - np.load(FIELD).ravel().astype("f8")).max(), self.bound * (1 + 1e-6))


class Shell(Recipes):
    target, overhead = "shell", 100

    def apply(self, code, data):
        self.run_script(code, data, "out", "dictionary")
        undo = re.search(r"^# To restore: (.*)", code, re.M)
        if undo:
            names = {"IN": "back", "OUT": "out", "DICTIONARY": "dictionary", "BASE": "dictionary"}
            self.run_script(re.sub(r"\b(IN|OUT|DICTIONARY|BASE)\b", lambda name: names[name[0]], undo[1]))
            self.assertEqual(Path("back").read_bytes(), Path(data).read_bytes())
        return os.path.getsize("out")

    def test_tensor_takes_a_base(self):
        self.check_tensor_against_a_base()

    def test_programs(self):
        self.check("log", "zstd:-5 zstd:20 zstd:5:window=12:strategy=fast:checksum=on zstd:3:long=on libdeflate:12 igzip:1 "
                   "zopfli lz4hc:9 xz:1:extreme=on:window=12:lp=2:checksum=off brotli:4:window=12 bzip2:1 tensor memcpy")
        self.check("log", "zlib:1 zlib:9 lz4 lz4:acceleration=9", share=0.04)
        self.check("counts.i16", "aec aec:block=5:predict=off delta+xz:1 tensor:2", "--type int16")

    def test_chunks(self):
        self.check("log", "zstd:3 bzip2 xz:1 libdeflate igzip", "--chunk 16KiB")
        self.check("log", "zlib lz4 lz4hc tensor", "--batch 200", share=0.04)

    def test_a_bound(self):
        self.run_script(cli("recipe", "tensor:2", "--error", "0.1%").stdout, FIELD, "out")
        self.run_script("packscope-tensor -d < out > back.npy")
        self.bound = np.ptp(np.load(FIELD)) / 1000
        self.assertRestores(np.load("back.npy"))
        self.assertLess(os.path.getsize("out"), os.path.getsize(FIELD) / 5)

    def test_one_process_takes_many_chunks(self):
        Path("counting").mkdir()
        Path("counting/zstd").write_text(f'#!/bin/sh\necho >> "{os.getcwd()}/starts"\nexec {shutil.which("zstd")} "$@"\n')
        os.chmod("counting/zstd", 0o755)
        with mock.patch.dict(os.environ, PATH=f"{os.getcwd()}/counting:{os.environ['PATH']}"):
            self.run_script(cli("recipe", "zstd", "--records", "lines").stdout, "log", "out")
        self.assertEqual(Path("starts").read_text(), "\n")

    def test_damage_is_noticed(self):
        for spec, program in ("zstd", "zstd"), ("lz4", "lz4"), ("tensor", "packscope-tensor"):
            Path("noise").write_bytes(random.Random(1).randbytes(5000))
            self.run_script(cli("recipe", spec).stdout, "noise", "out")
            damaged = bytearray(Path("out").read_bytes())
            damaged[2500] ^= 1
            self.assertNotEqual(subprocess.run([program, "-d"], input=damaged, capture_output=True).returncode, 0, spec)


class Programs:
    """What C and Python can both do."""

    def stored(self, code):
        out = Path("out").read_bytes()
        if "follows its length" not in code:
            return len(out)
        at = messages = 0
        while at < len(out):
            at += 4 + int.from_bytes(out[at:at + 4], "little")
            messages += 1
        self.assertEqual(at, len(out))
        return at - 4 * messages

    def test_parameters(self):
        self.check("log", "zstd:5:window=12:strategy=fast:checksum=on zlib:3:window=10:strategy=filtered:format=raw:memory=2 "
                   "lz4:acceleration=9 lz4hc:4 xz:1:window=12:lp=2:bcj=x86:delta=2 brotli:4:window=12:mode=text bzip2:1 snappy")

    def test_filters(self):
        self.check("field.f32", "shuffle+zstd:1 bitshuffle+lz4 delta+zlib:1 shuffle36+lz4 bytedelta12+zlib:1 "
                   "blosc:3:inner=zstd:shuffle=bit", "--type float32 --chunk 50000")

    def test_the_difference_from_the_message_before_is_only_near(self):
        self.check("field.f32", "prev+shuffle4+zstd:1", "--chunk 24KiB", status=NEAREST, share=0.15)

    def test_the_nearest_for_a_base_takes_the_base(self):
        Path("dictionary").write_bytes(Path("field.f32").read_bytes()[:-8] + bytes(8))
        recipe = cli("recipe", "prev+zstd:1", "--for", self.target, "--base", "earlier", "--chunk", "64KiB")
        self.assertEqual(recipe.returncode, NEAREST)
        self.assertLess(self.apply(recipe.stdout, "field.f32"), 200)

    def test_streams(self):
        self.check("log", "zstd:3 stream+zstd:3 stream+zlib:6 stream+lz4 stream+lz4hc:4", "--records lines")

    def test_dictionaries(self):
        # The saved dictionary has seen every message, and the measured ones have not.
        for spec in ["dict4KiB+zstd:3", "dict4KiB+zlib:6", "dict4KiB+lz4", "dict4KiB+lz4hc:4"]:
            self.assertEqual(cli("bench", "log", "--batch", "2", "-c", spec, "--time", "0",
                                 "--save-dictionary", "dictionary").returncode, 0)
            self.check("log", spec, "--batch 2", share=0.15)


class C(Programs, Recipes):
    target, overhead = "c", 16

    def apply(self, code, data):
        if not shutil.which("cc"):
            self.skipTest("there is no cc")
        Path("recipe.c").write_text(code)
        libraries = shlex.split(re.search(r"-o recipe(.*?)&&", code)[1])
        built = subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", "recipe.c", "-o", "recipe", *libraries,
                                *os.environ.get("RECIPE_CFLAGS", "").split()], capture_output=True, text=True)
        if re.search(r"\.h: No such file", built.stderr):
            self.skipTest(built.stderr)
        self.assertEqual(built.returncode, 0, built.stderr)
        subprocess.run(["./recipe", data, "out", *["dictionary"] * bool(re.search("OUT (DICTIONARY|BASE)", code))], check=True)
        return self.stored(code)

    def test_tensor_takes_a_base(self):
        self.check_tensor_against_a_base()

    def test_other_libraries(self):
        self.check("log", "libdeflate:12:format=raw igzip:1 zopfli:split=off zlib-ng:2 lzf")
        self.check("counts.i16", "aec:block=5 blosc2:3:coder=zstd:bytedelta=on:block=14", "--type int16")

    def test_arrays(self):
        options = "--type float32 --chunk 4x64x96"
        self.check("field.f32", "zfp:planes=on tensor:2", options, bench_data=FIELD)
        self.check("field.f32", "zfp:planes=on tensor:2 tensor:2:rewritable=on round+shuffle+zstd:1", options + " --error 0.1%",
                   bench_data=FIELD)


class Python(Programs, Recipes):
    target, overhead = "python", 32

    def apply(self, code, data):
        self.run_module(code, data, "out", "dictionary")
        return self.stored(code)

    def test_arrays(self):
        self.check(FIELD, "tensor:2 shuffle4+zlib:1", "--chunk 20x50")
        self.check(FIELD, "zfp:planes=on tensor:2:rewritable=on round+shuffle4+zlib:1", "--error 0.1% --chunk 8x64x96")
        self.check(FIELD, "zfp", "--chunk 1x64x96")


class H5py(Recipes):
    target, overhead = "h5py", 200

    def apply(self, code, data):
        self.need("h5py")
        import h5py
        plugin = re.search(r"hdf5plugin\.(\w+)\(", code)
        if plugin:
            self.need("hdf5plugin")
            import hdf5plugin
            if not hasattr(hdf5plugin, plugin[1]) or not h5py.h5z.filter_avail(getattr(hdf5plugin, plugin[1]).filter_id):
                self.skipTest(f"hdf5plugin has no {plugin[1]}")
        self.run_module(code, data, "out.h5")
        with h5py.File("out.h5") as file:
            self.assertRestores(file["data"][...])
            return file["data"].id.get_storage_size()

    def test_filters(self):
        self.check(FIELD, "zlib:1 shuffle+zlib:4 shuffle4+lzf shuffle+zstd:7 shuffle+lz4 bzip2:1 blosc:3:inner=lz4 "
                   "zfp:planes=on tensor tensor:2 memcpy", "--chunk 4x32x48")

    def test_bounds(self):
        self.check(FIELD, "round+shuffle+zlib:4 zfp:planes=on tensor:2:rewritable=on round+tensor",
                   "--error 0.01 --chunk 8x64x96")

    def test_lossy_filters_are_only_near(self):
        self.check(FIELD, "sz3:planes=on", "--error 0.01 --chunk 8x64x96", status=NEAREST, share=0.03)
        self.check(FIELD, "sperr", "--error 0.01 --chunk 1x64x96", status=NEAREST, share=0.03)
        self.bound = 0  # Eight planes are too few for its filter.
        self.apply(cli("recipe", "sperr", "--for", "h5py", "--error", "0.01").stdout, FIELD)

    def test_szip_is_only_near(self):
        self.check(FIELD, "shuffle+aec", status=NEAREST, share=0.1)


class NetCdf(Recipes):
    target, overhead = "netcdf", 200

    def apply(self, code, data):
        self.need("h5py", "netCDF4")
        import h5py
        import netCDF4
        self.run_module(code, data, "out.nc")
        with netCDF4.Dataset("out.nc") as file:
            self.assertRestores(file["data"][...])
        with h5py.File("out.nc") as file:
            return file["data"].id.get_storage_size()

    def test_deflate(self):
        self.check(FIELD, "zlib:1 shuffle+zlib:4 memcpy", "--chunk 4x32x48")
        self.check(FIELD, "round+shuffle+zlib:4", "--error 0.01 --chunk 8x64x96")

    def test_tensor(self):
        self.check(FIELD, "tensor:2:rewritable=on", "--error 0.01 --chunk 8x64x96")


class Zarr(Recipes):
    target, overhead = "zarr", 200

    def apply(self, code, data):
        shutil.rmtree("out.zarr", ignore_errors=True)
        if "ZFPY" in code and not hasattr(importlib.import_module("numcodecs"), "ZFPY"):
            self.skipTest("numcodecs has no zfp")
        self.run_module(code, data, "out.zarr")
        import zarr
        self.assertRestores(zarr.open("out.zarr", mode="r")[...])
        return sum(path.stat().st_size for path in Path("out.zarr").rglob("[0-9]*") if path.is_file())

    def test_codecs(self):
        self.check(FIELD, "zstd:7 shuffle+zstd:1 shuffle2+zlib:4 zlib:4:format=gzip delta1+zlib:1 shuffle+lz4 xz:1 bzip2:1 "
                   "blosc:3:inner=lz4:shuffle=bit zfp:planes=on tensor:2 memcpy", "--chunk 4x32x48")

    def test_bounds(self):
        self.check(FIELD, "round+shuffle+zstd:1 zfp:planes=on tensor:2:rewritable=on", "--error 0.1% --chunk 4x32x48")


class Parquet(Recipes):
    target, overhead = "parquet", 400

    def apply(self, code, data):
        self.need("pyarrow")
        import pyarrow as pa
        import pyarrow.parquet as pq
        schema = pa.schema([pa.field("t", "float32", nullable=False)])
        pq.write_table(pa.table([np.fromfile(data, "f4")], schema=schema), "in.parquet")
        self.run_module(code, "in.parquet", "out.parquet")
        with pq.ParquetFile("out.parquet") as file:
            self.assertRestores(np.array(file.read()["t"].to_pylist()))
            return file.metadata.row_group(0).column(0).total_compressed_size

    def test_codecs(self):
        self.check("field.f32", "zstd:7 shuffle+zstd:1 shuffle4+zlib:4 shuffle+snappy shuffle+lz4 shuffle+lz4hc:9 "
                   "brotli:4 memcpy", "--type float32 --chunk 64KiB")


class AsHandedOut(unittest.TestCase):
    """By the command in the opening comment, with nothing of Packscope on any search path."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=os.getcwd()))
        shutil.copy(FIELD, self.folder)
        shutil.copy("field.f32", self.folder)

    def start(self, code, given, python=sys.executable):
        command = re.search(r"Run: (.*? IN\S* OUT)", code)[1]
        (self.folder / re.search(r"recipe\.\w+", command)[0]).write_text(code)
        command = re.sub(r" IN\S* OUT$", f" {given} out", command).replace("python3 ", shlex.quote(str(python)) + " ", 1)
        path = [folder for folder in os.get_exec_path() if Path(folder) != Path(os.environ["BUILD"], "bin")]
        return subprocess.run(command, shell=True, cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, "PATH": os.pathsep.join(path), "PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": "1"})

    def check_all_of(self, program):
        for target, spec in [("shell", "tensor:2"), ("c", "tensor:2"), ("python", "tensor:2:rewritable=on"),
                             ("h5py", "round+zlib:1"), ("zarr", "round+zlib:1")]:
            with self.subTest(target=target):
                code = subprocess.check_output([program, "recipe", spec, "--for", target, "--type", "float32", "--error", "0.1%"],
                                               text=True)
                given, out = "field.f32" if target == "c" else FIELD, self.folder / "out"
                done = self.start(code, given)
                self.assertEqual(done.returncode, 0, done.stderr)
                size = sum(file.stat().st_size for file in [out, *out.rglob("*")] if file.is_file())
                self.assertEqual(done.stderr, f"Wrote {size} bytes to out, from {os.path.getsize(given)}.\n")
                (shutil.rmtree if out.is_dir() else os.remove)(out)

    def test_from_the_build_tree(self):
        self.check_all_of("packscope-cli")

    def test_from_an_installation_that_was_moved(self):
        subprocess.run([os.environ["CMAKE"], "--install", os.environ["BUILD"], "--prefix", self.folder / "first"], check=True,
                       stdout=subprocess.DEVNULL)
        program = (self.folder / "first").rename(self.folder / "it's moved") / "bin/packscope-cli"
        self.check_all_of(program)
        code = subprocess.check_output([program, "recipe", "tensor", "--for", "zarr"], text=True)
        self.assertNotIn(os.environ["PYTHONPATH"], code)

    def test_debians_python_steps_in_and_each_names_what_it_lacks(self):
        if sys.executable != "/usr/bin/python3":
            self.skipTest("Debian's Python lacks the modules")
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.folder / "bare"], check=True)
        bare = self.folder / "bare/bin/python3"
        code = cli("recipe", "round+zlib", "--for", "h5py", "--error", "0.1%").stdout
        self.assertRegex(self.start(code, FIELD, bare).stderr, "has no module h5py.\nTrying /usr/bin/python3.\nWrote ")
        elsewhere = self.start(code.replace("import packscope", "import not_installed"), FIELD, bare)
        self.assertEqual(elsewhere.returncode, 1)
        self.assertIn("\n/usr/bin/python3 has no module not_installed.\n", elsewhere.stderr)


class Command(unittest.TestCase):
    def test_every_codec_has_a_recipe_or_a_nearest_that_is_marked(self):
        # Listing the codecs takes most of a call, so each gets one target in turn.
        for number, codec in enumerate(codecs()):
            with self.subTest(codec=codec):
                recipe = cli("recipe", codec, "--for", TARGETS[number % len(TARGETS)])
                self.assertIn(recipe.returncode, (0, NEAREST), recipe.stderr)
                self.assertEqual("NOT THE SAME" in recipe.stdout, recipe.returncode == NEAREST)
                self.assertEqual(bool(recipe.stderr), recipe.returncode == NEAREST)

    def test_no_recipe_writes_over_its_input_or_leaves_half_a_file(self):
        for target in TARGETS:
            with self.subTest(target=target), tempfile.TemporaryDirectory() as folder:
                Path(folder, "recipe").write_text(cli("recipe", "zlib", "--for", target).stdout)
                shutil.copy(FIELD, Path(folder, "in"))
                os.link(Path(folder, "in"), Path(folder, "same"))
                start = {"shell": ["sh", "recipe"], "c": ["./program"]}.get(target, [sys.executable, "recipe"])
                if target == "c":
                    subprocess.run(["cc", "-xc", "recipe", "-o", "program", "-lz"], cwd=folder, check=True)
                before = sorted(os.listdir(folder))
                refused = subprocess.run([*start, "in", "same"], cwd=folder, capture_output=True, text=True)
                self.assertRegex(refused.stderr, "OUT is one of the input files|OUT has to be new|no module pyarrow")
                full = subprocess.run(["sh", "-c", 'trap "" XFSZ; ulimit -f 20; exec "$@" in out', "sh", *start], cwd=folder,
                                      capture_output=True)
                self.assertNotIn(0, (refused.returncode, full.returncode))
                self.assertEqual(sorted(os.listdir(folder)), before)
                self.assertEqual(Path(folder, "in").read_bytes(), Path(FIELD).read_bytes())

    def test_the_nearest_is_the_recipe_of_what_it_names(self):
        for asked, options, nearest in [("shuffle4+zstd:3", "--for shell", "zstd:3"),
                                        ("bitshuffle+zstd:9:window=20", "--for h5py", "shuffle+zstd:9"),
                                        ("shuffle4+zlib:4", "--for netcdf --type float64", "shuffle+zlib:4"),
                                        ("zlib:4:format=gzip", "--for h5py", "zlib:4"),
                                        ("dict+zstd:3", "--for parquet", "zstd:3"),
                                        ("tensor:2", "--for zarr --error 0.5", "tensor:2:rewritable=on"),
                                        ("tensor:2", "--for h5py --error 0.5", "tensor:2:rewritable=on"),
                                        ("shuffle+tensor:2", "--for h5py", "tensor:2")]:
            with self.subTest(asked=asked):
                near, same = (cli("recipe", spec, *options.split()) for spec in (asked, nearest))
                self.assertEqual((near.returncode, same.returncode), (NEAREST, 0))
                self.assertIn(f"for {nearest}", near.stderr)
                self.assertEqual(*(re.sub(r"(?m)^#.*\n", "", recipe.stdout) for recipe in (near, same)))

    def test_the_names_in_a_bound_stay_text(self):
        np.save("a'$(b)\".npy", np.load(FIELD))
        Path("recipe.py").write_text(cli("recipe", "round+zlib", "--for", "python", "--error", "1%,a'$(b)\"*=0").stdout)
        run_python("a'$(b)\".npy", "out")
        self.assertEqual(zlib.decompress(Path("out").read_bytes()), np.load(FIELD).tobytes())

    def test_a_wrong_call_names_its_cause_and_prints_no_code(self):
        for arguments, cause in [("zstd:1..3", "names 3"), ("round+zstd", "needs --error"), ("zstd --error 1", "round+zstd"),
                                 ("zstd --for rust", "unknown target"), ("dict+xz", "no dictionary")]:
            recipe = cli("recipe", *arguments.split())
            self.assertEqual((recipe.returncode, recipe.stdout), (2, ""))
            self.assertIn(cause, recipe.stderr)

    def test_a_plug_in_has_its_recipes_beside_it(self):
        shutil.copy(os.environ["EXAMPLE_PLUGIN"], "runs.so")

        def recipe(spec):
            return cli("recipe", spec, "--plugin", "runs.so")
        self.assertEqual(recipe("runs").returncode, NEAREST)
        Path("runs.recipes").write_text("[shell]\nneeds: runs\ncall: runs -n {{shortest}}\n")
        self.assertEqual(recipe("runs").returncode, 0)
        self.assertIn("shortest=7", recipe("runs:shortest=7").stderr)
        Path("runs.recipes").write_text("[shell]\ntakes: shortest\ncall: runs -n {{shortest}}\n")
        self.assertIn("runs -n 7 -c", recipe("runs:shortest=7").stdout)
        Path("runs.recipes").write_text("[shell]\ncall: {{shortest\n")
        self.assertIn("runs.recipes, line 2", recipe("runs").stderr)


if __name__ == "__main__":
    unittest.main()

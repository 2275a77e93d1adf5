"""Uses the Python package and the tensor library as another project would."""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).parents[2]
BUILD = Path(shutil.which("packscope-cli")).parents[1]
CMAKE = os.environ.get("CMAKE_COMMAND", "cmake")
LIBRARY = "cmake", "codecs/filters", "codecs/include", "codecs/tensor", "CMakeLists.txt"
ELSEWHERE = os.pathsep.join(folder for folder in os.get_exec_path() if not Path(folder, "packscope-cli").exists())
WRITING = """import h5py, numpy, packscope, zarr
values = numpy.arange(5000.0)
with h5py.File("a.h5", "w") as file:
    file.create_dataset("a", data=values, **packscope.hdf5(error=0.5))
if zarr.__version__.startswith("2."):
    zarr.array(values, store="a.zarr", compressor=packscope.Tensor(), overwrite=True)
else:
    zarr.create_array("a.zarr", data=values, serializer=packscope.TensorCodec(), compressors=None, overwrite=True)
"""
READING = """import zarr
assert zarr.open("a.zarr")[4999] == 4999
import h5py
assert h5py.File("a.h5")["a"][4999] == 4999  # Zarr has imported the package.
"""
PROGRAM = """#include <packscope/tensor.h>
#include <stdio.h>
int main(void) { return puts(packscope_tensor_status_text(PACKSCOPE_TENSOR_OK)) < 0; }
"""


class Outside(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def call(self, *command, **environment):
        finished = subprocess.run(command, cwd=self.folder, env={**os.environ, **environment}, capture_output=True, text=True)
        self.assertEqual(finished.returncode, 0, finished.stdout + finished.stderr)
        return finished.stdout

    def repository_of(self, *parts):
        for part in parts:
            (shutil.copytree if (SOURCE / part).is_dir() else shutil.copy)(SOURCE / part, self.folder / "repository" / part)
        git = ["git", "-C", "repository", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        for command in ["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]:
            self.call(*git, *command)
        return (self.folder / "repository").as_uri()

    def configure(self, lines, *flags):
        (self.folder / "program.c").write_text(PROGRAM)
        (self.folder / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.25)
            project(Program C)
            {lines}
            add_executable(program program.c)
            target_link_libraries(program PRIVATE packscope::tensor)""")
        self.call(CMAKE, "-B", "build", "-G", "Ninja", *flags)

    def pip(self, *arguments):
        return [sys.executable, "-m", "pip", *arguments, "--no-index", "--no-build-isolation", "--no-cache-dir"]

    def test_a_wheel_from_git_needs_nothing_else_of_packscope(self):
        # Without optimisation, and for one instruction set, it compiles in a fraction of the time.
        self.call(*self.pip("wheel", f"git+{self.repository_of('python', *LIBRARY)}#subdirectory=python"), PATH=ELSEWHERE,
                  CMAKE_BUILD_TYPE="Debug", CXXFLAGS="-DHWY_COMPILE_ONLY_STATIC")
        [wheel] = self.folder.glob("packscope-*-py3-none-linux_*.whl")
        self.call(*self.pip("install", "--target", "site", wheel))
        self.assertTrue((self.folder / "site/packscope/py.typed").exists())
        self.assertNotRegex(self.call("ldd", "site/packscope/lib/libpackscope_hdf5.so"), "hwy|hdf5|stdc")
        for python in filter(None, [sys.executable, os.environ.get("NEWER_PYTHON")]):
            for code in WRITING, READING:
                self.call(python, "-c", code, PYTHONPATH="site", PATH=ELSEWHERE)

    def test_without_a_compiler_pip_takes_the_installed_library_or_says_what_to_install(self):
        install = self.pip("install", "--target", "site", f"git+{self.repository_of('python', *LIBRARY)}#subdirectory=python")
        self.assertRaisesRegex(AssertionError, "apt install .*libhwy-dev", self.call, *install, PATH=ELSEWHERE, CC="false")
        self.call(*install, CC="false")
        self.call(sys.executable, "-c", WRITING, PYTHONPATH="site", PATH=ELSEWHERE)

    def test_find_package_gives_the_library(self):
        self.call(CMAKE, "--install", BUILD / "codecs/tensor", "--prefix", self.folder / "prefix")
        self.configure("find_package(Packscope 0.3 REQUIRED)", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        self.call(CMAKE, "--build", "build")
        self.assertEqual(self.call("build/program"), "no error\n")

    def test_fetch_content_needs_nothing_but_the_library(self):
        url = self.repository_of(*LIBRARY)
        self.configure(f"""include(FetchContent)
            FetchContent_Declare(packscope GIT_REPOSITORY {url} GIT_TAG main)
            FetchContent_MakeAvailable(packscope)""")
        self.assertIn("libpackscope_tensor.so", self.call("ninja", "-C", "build", "-t", "commands", "program"))
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.folder / "build/CMakeCache.txt").read_text())


if __name__ == "__main__":
    unittest.main()

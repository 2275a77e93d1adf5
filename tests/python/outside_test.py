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

    def test_pip_installs_from_git_and_numcodecs_finds_the_codec(self):
        self.call(sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-cache-dir", "--target",
                  "site", f"git+{self.repository_of('python')}#subdirectory=python")
        self.assertTrue((self.folder / "site/packscope/py.typed").exists())
        code = "import numcodecs; c = numcodecs.get_codec({'id': 'packscope_tensor'}); print(bytes(c.decode(c.encode(b'abc'))))"
        self.assertEqual(self.call(sys.executable, "-c", code, PYTHONPATH="site"), "b'abc'\n")

    def test_find_package_gives_the_library(self):
        self.call(CMAKE, "--install", BUILD / "codecs/tensor", "--prefix", self.folder / "prefix")
        self.configure("find_package(Packscope 0.3 REQUIRED)", f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")
        self.call(CMAKE, "--build", "build")
        self.assertEqual(self.call("build/program"), "no error\n")

    def test_fetch_content_needs_nothing_but_the_library(self):
        url = self.repository_of("cmake", "codecs/filters", "codecs/include", "codecs/tensor", "CMakeLists.txt")
        self.configure(f"""include(FetchContent)
            FetchContent_Declare(packscope GIT_REPOSITORY {url} GIT_TAG main)
            FetchContent_MakeAvailable(packscope)""")
        self.assertIn("libpackscope_tensor.so", self.call("ninja", "-C", "build", "-t", "commands", "program"))
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", (self.folder / "build/CMakeCache.txt").read_text())


if __name__ == "__main__":
    unittest.main()

"""Builds the tensor library, which is also its HDF5 filter, into the package."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist
from setuptools.errors import CompileError

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:
    from wheel.bdist_wheel import bdist_wheel

HERE = Path(__file__).resolve().parent
SOURCE = HERE / "native" if (HERE / "native").exists() else HERE.parent  # An sdist has its own copy.
FOLDERS = ["cmake", "codecs/filters", "codecs/include", "codecs/tensor"]
LIBRARY = Path("lib/packscope/hdf5/libpackscope_hdf5.so")
NEEDS = """The tensor library could not be built. It needs a C++20 compiler, CMake 3.25, Highway, xxHash and zstd:
  sudo apt install g++ cmake make pkg-config libhwy-dev libxxhash-dev libzstd-dev
  conda install -c conda-forge cxx-compiler c-compiler cmake make pkg-config libhwy xxhash zstd zstd-static"""


def built_library(folder: str) -> Path:
    environment = {"CMAKE_BUILD_TYPE": "Release", "CMAKE_BUILD_PARALLEL_LEVEL": str(len(os.sched_getaffinity(0))),
                   "CMAKE_PREFIX_PATH": os.environ.get("CONDA_PREFIX", ""), **os.environ}
    try:
        for arguments in (["-S", str(SOURCE), "-B", folder, "-DPACKSCOPE_TENSOR_ONLY=ON", "-DCMAKE_MODULE_LINKER_FLAGS_INIT=-s"],
                          ["--build", folder, "--target", "packscope_hdf5_plugin"]):
            subprocess.run(["cmake", *arguments], env=environment, check=True)
        return folder / LIBRARY
    except (OSError, subprocess.CalledProcessError):
        # Whoever has installed Packscope needs no compiler.
        program = shutil.which("packscope-cli")
        if program and (installed := Path(program).resolve().parents[1] / LIBRARY).exists():
            return installed
        raise CompileError(NEEDS) from None


class WithLibrary(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        target = Path(self.build_lib, "packscope/lib")
        target.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(built_library(folder), target)


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


class SdistWithLibrary(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        for folder in FOLDERS:
            shutil.copytree(SOURCE / folder, Path(base_dir, "native", folder))
        shutil.copy(SOURCE / "CMakeLists.txt", Path(base_dir, "native"))


setup(distclass=WithLibrary, cmdclass={"build_py": BuildWithLibrary, "bdist_wheel": WheelForAnyPython, "sdist": SdistWithLibrary})

"""Builds the wheel's native parts with CMake. The rest is declared in pyproject.toml."""

import os
import re
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

BUILD = "build-wheel"


class CMakeBuild(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Extension) -> None:
        prefix = Path(self.get_ext_fullpath(extension.name)).parent.parent
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
        options = [
            "-DCMAKE_UNITY_BUILD=ON",
            "-DGRAMLEARN_PYTHON=ON",
            f"-DPython_EXECUTABLE={sys.executable}",
        ]
        for arguments in (
            ["-S", ".", "-B", BUILD, *options],
            ["--build", BUILD, "--parallel", jobs, "--target", "gramlearn", "gramlearn_python"],
            ["--install", BUILD, "--component", "wheel", "--strip", "--prefix", str(prefix)],
        ):
            subprocess.run(["cmake", *arguments], check=True)


setup(
    version=re.findall(r"project\(gramlearn VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("gramlearn._core", sources=[])],
    cmdclass={"build_ext": CMakeBuild},
    options={"build": {"build_base": f"{BUILD}/setuptools"}},
)

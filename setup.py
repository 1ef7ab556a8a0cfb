"""Builds the wheel with CMake. ORRERY_BUILD_DIR may name a finished build to take it from instead."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def cmake(*arguments: str | Path) -> None:
    subprocess.run(["cmake", *arguments], check=True)


def compile_all() -> Path:
    build = ROOT / "build" / f"wheel-{sys.implementation.cache_tag}"
    cmake("-S", ROOT, "-B", build, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_INSTALL_LIBDIR=lib",
          "-DORRERY_TESTS=OFF", "-DORRERY_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}")
    cmake("--build", build, "-j", str(len(os.sched_getaffinity(0))))
    return build


class BuildWithCMake(build_ext):
    def run(self) -> None:
        build = os.environ.get("ORRERY_BUILD_DIR") or compile_all()
        extension = Path(self.get_ext_fullpath("orrery._native"))
        package = extension.parent
        cmake("--install", build, "--component", "python", "--prefix", package)
        if not extension.exists():
            sys.exit(f"{build} holds no build for this version of Python")
        with tempfile.TemporaryDirectory() as prefix:
            cmake("--install", build, "--prefix", prefix)
            # A wheel holds no links, so each library goes in once, under the name that programs ask for.
            libraries = [file for file in Path(prefix).glob("lib*/*.so.*") if file.is_symlink()]
            for file in [*libraries, Path(prefix, "bin", "orrery")]:
                (package / file.parent.name).mkdir(exist_ok=True)
                shutil.copy(file, package / file.parent.name)
            shutil.copytree(Path(prefix, "share", "orrery", "scenarios"), package / "scenarios", dirs_exist_ok=True)


setup(
    version=re.findall(r"project\(orrery VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("orrery._native", [])],
    cmdclass={"build_ext": BuildWithCMake},
)

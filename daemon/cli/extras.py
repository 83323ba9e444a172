"""The packages that set-up installs itself: llama.cpp, which is slow to build, and the large reader of pictures."""

import os
import shlex
import subprocess
import sys
from importlib.metadata import requires
from pathlib import Path

import click

from daemon.documents.reading import reads_pictures
from daemon.errors import MynahError
from daemon.system import board

OFFER = "Read photos and scanned PDFs too? That takes 270 MB more"
PIP_INSTALL = [sys.executable, "-m", "pip", "install"]
# Only the libraries that are loaded, and no OpenMP, whose threads spin on after each call.
CMAKE_ARGS = [
    "-DLLAVA_BUILD=OFF",
    "-DLLAMA_BUILD_TOOLS=OFF",
    f"-DCMAKE_PROJECT_llama.cpp_INCLUDE={Path(__file__).with_name('llama_build.cmake')}",
    "-DGGML_OPENMP=OFF",
]
# Built by Debian 12's compiler, llama.cpp's code for Intel's AMX dies of an illegal instruction.
WITHOUT_AMX = ["-DCMAKE_C_FLAGS=-mno-amx-int8", "-DCMAKE_CXX_FLAGS=-mno-amx-int8"]
JOB_MB = 700  # the compiler takes 500 for the largest file on x86, and the rest is a margin
SPARE_MB = 1000  # for the box, which talks meanwhile and may not swap


def has_llama_cpp() -> bool:
    """Tried in another process, since a power cut may have left half of it."""
    return subprocess.run([sys.executable, "-c", "import llama_cpp"], capture_output=True).returncode == 0


def build_llama_cpp() -> None:
    click.echo("Compiling llama.cpp, which takes ten minutes or more")
    (package,) = (need for need in requires("mynah-voice") or [] if need.startswith("llama-cpp-python"))
    has_amx = "amx_int8" in board.read("proc/cpuinfo")
    variables = {
        "CMAKE_ARGS": shlex.join(CMAKE_ARGS + WITHOUT_AMX * has_amx),
        "CMAKE_BUILD_PARALLEL_LEVEL": os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(_jobs()),
    }
    for options in (["--ignore-installed", "--no-deps"], []):  # itself, over any half of it; then what it needs
        if not _pip_install(*options, package, **variables):
            raise MynahError("pip could not build llama.cpp. To do without it, run: mynah set model.llm=none")


def _jobs() -> int:
    """As many compilers as fit in the free memory, and at most one a core. Ninja would start two more than that."""
    amounts = dict(line.split()[:2] for line in board.read("proc/meminfo").splitlines())
    free_mb = int(amounts.get("MemAvailable:", 0)) // 1024
    return max(1, min(len(os.sched_getaffinity(0)), (free_mb - SPARE_MB) // JOB_MB))


def _pip_install(*arguments: str, **variables: str) -> bool:
    """pip inherits set-up's locks, since it goes on if set-up is killed."""
    return subprocess.run([*PIP_INSTALL, *arguments], env=os.environ | variables, close_fds=False).returncode == 0


def offer_pictures(wanted: bool | None) -> None:
    """With None it asks, if anyone is there to answer."""
    if reads_pictures():
        click.echo("pictures: the reader is installed")
    elif wanted or (wanted is None and sys.stdin.isatty() and sys.stdout.isatty() and click.confirm(OFFER)):
        if not _pip_install(*packages_for_pictures()):
            raise MynahError("pip could not install the reader of pictures. It is Mynah's extra named pictures.")
        click.echo("pictures: the reader is installed")
    else:
        click.echo("pictures: photos and scans are not read. To add that, run: mynah setup --pictures")


def packages_for_pictures() -> list[str]:
    """Not the extra by its name, for which pip would look for Mynah itself in an index."""
    needs = (need.partition(";") for need in requires("mynah-voice") or [])
    return [package.strip() for package, _, marker in needs if "pictures" in marker]

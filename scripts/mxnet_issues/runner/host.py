"""Facts about this machine: its CPU, and whether it meets what a page needs."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from packaging.version import Version

from mxnet_issues.environments.installer import uv
from mxnet_issues.environments.pythons import InstallError
from mxnet_issues.runner.quota import cpu_quota

#: Where a recorded trial looks for programs, after its own environment.
SYSTEM_PATH = "/usr/bin:/bin"
_INSTRUCTION_SETS = ("amx_tile", "avx512_bf16", "avx512_vnni", "avx512f", "avx2", "avx", "sse4_2")


def cores() -> list[int]:
    """The cores that trials may use. In a container, its quota of CPU time limits them."""
    if sys.platform != "linux":
        return list(range(os.cpu_count() or 1))
    return sorted(os.sched_getaffinity(0))[: cpu_quota()]


@cache
def _cpu_facts() -> dict[str, str]:
    try:
        first = Path("/proc/cpuinfo").read_text(encoding="utf-8").partition("\n\n")[0]
    except OSError:
        return {}
    pairs = (line.partition(":") for line in first.splitlines())
    return {name.strip(): value.strip() for name, _, value in pairs}


def _cpu_flags() -> list[str]:
    return _cpu_facts().get("flags", "").split()


def cpu_name() -> str:
    return _cpu_facts().get("model name") or platform.processor() or platform.machine()


def cpu_kind() -> str:
    """The CPU's vendor and widest instruction set, by which oneDNN picks its code."""
    widest = next((name for name in _INSTRUCTION_SETS if name in _cpu_flags()), platform.machine())
    return f"{_cpu_facts().get('vendor_id', '')} {widest}".strip()


def system_name() -> str:
    parts = (platform.system(), platform.machine(), *platform.libc_ver())
    return " ".join(part for part in parts if part)


def succeeds(*command: str) -> bool:
    """Whether the command starts, and exits with status 0 within a minute."""
    try:
        ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return False
    return ended.returncode == 0


def _has_library(name: str) -> bool:
    # In a child: loading a library runs its code, and cannot be undone.
    return succeeds(
        sys.executable, "-I", "-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1])", name
    )


def _lacks_header(name: str) -> bool:
    """Without a compiler nothing is found, but a repro could not show that either."""
    preprocess = ("g++", "-E", "-x", "c++", os.devnull)
    return succeeds(*preprocess) and not succeeds(*preprocess, "-include", name)


def _has_r_package(name: str) -> bool:
    return succeeds("Rscript", "-e", f"library('{name}')")


def _has_artifact(name: str) -> bool:
    """Whether Maven has already downloaded a jar of `group/artifact`. No network is used."""
    group, _, artifact = name.partition("/")
    folder = Path.home().joinpath(".m2", "repository", *group.split("."), artifact)
    return any(folder.glob("*/*.jar"))


def _index_answers() -> bool:
    """Asked without uv's own configuration, which a trial does not get either."""
    options = ("--no-cache", "--no-config", "--python", sys.executable)
    try:
        uv("pip", "compile", *options, "-", stdin="pip")
    except InstallError:
        return False
    return True


def _has_glibc(least: str) -> bool:
    name, version = platform.libc_ver()
    return name == "glibc" and Version(version) >= Version(least)


_PROBES: dict[str, Callable[[str], bool]] = {
    "gpu": lambda _: succeeds("nvidia-smi", "-L"),
    "windows": lambda _: sys.platform == "win32",
    "macos": lambda _: sys.platform == "darwin",
    "index": lambda _: _index_answers(),
    "no-library": lambda name: not _has_library(name),
    "no-header": _lacks_header,
    "r-package": _has_r_package,
    "no-r-package": lambda name: _has_r_package("base") and not _has_r_package(name),
    "maven": _has_artifact,
    "glibc": _has_glibc,
    # ARM's kernel calls them features.
    "cpu-flag": lambda name: name in (_cpu_flags() or _cpu_facts().get("Features", "").split()),
    "no-cpu-flag": lambda name: bool(_cpu_flags()) and name not in _cpu_flags(),
}


@cache
def _meets(need: str, path: str | None) -> bool:
    kind, _, name = need.partition(":")
    if kind in ("program", "no-program"):
        return (shutil.which(name, path=path) is not None) == (kind == "program")
    return _PROBES[kind](name)


def unmet_needs(needs: Iterable[str], path: str | None = SYSTEM_PATH) -> list[str]:
    """The needs this machine does not meet. Programs are sought on `path`, or on PATH if None."""
    return [need for need in needs if not _meets(need, path)]

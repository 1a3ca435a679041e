"""Measures whole processes by the operating system's own accounting."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    #: Of the process and all the children that it waited for.
    cpu_seconds: float
    megabytes: float


class Row(NamedTuple):
    what: str
    measured: str
    against: str
    outcome: str
    target: str
    met: bool


def tool(catalog: Path, *arguments: object) -> list[str]:
    program = Path(sys.executable).with_name("mxnet-issues")
    return [str(program), "--catalog", str(catalog), *map(str, arguments)]


def cost(
    command: Sequence[str], env: Mapping[str, str] | None = None, allowed: Sequence[int] = (0,)
) -> Cost:
    with tempfile.TemporaryFile() as log, tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=log, stderr=log, env=env, cwd=folder)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in allowed:
            log.seek(0)
            raise RuntimeError(f"{command} failed:\n{log.read().decode()}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def total(costs: Sequence[Cost]) -> Cost:
    seconds, cpu_seconds, megabytes = zip(*costs, strict=True)
    return Cost(sum(seconds), sum(cpu_seconds), max(megabytes))


def in_turn(rounds: int, *contenders: Callable[[], Cost]) -> list[Cost]:
    """Each contender's median, taken in alternation so that drift touches all alike."""
    costs = [[contender() for contender in contenders] for _ in range(rounds)]
    return [Cost(*map(median, zip(*own, strict=True))) for own in zip(*costs, strict=True)]


def at_most(what: str, measured: float, against: float, unit: str, limit: float) -> Row:
    ratio = measured / against
    figures = (f"{measured:.4g} {unit}", f"{against:.4g} {unit}")
    return Row(what, *figures, f"{ratio:.2f} times", f"at most {limit}", ratio <= limit)


def faster(what: str, measured: float, against: float, unit: str, least: float) -> Row:
    ratio = against / measured
    figures = (f"{measured:.4g} {unit}", f"{against:.4g} {unit}")
    return Row(what, *figures, f"{ratio:.2f} times faster", f"at least {least}", ratio >= least)

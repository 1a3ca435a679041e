"""Finds and ends every process of a trial, even one that left its process group."""

import os
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress

import psutil

#: Set to the trial's folder, and inherited by all that the trial starts.
MARK = "KNOWN_ISSUES_TRIAL"


class Family:
    """The leader, its session and descendants, and whatever is marked with or works in `folder`."""

    def __init__(self, folder: str, strangers: Iterable[int] = ()) -> None:
        self._folder = folder
        self._strangers = set(strangers)
        self._members: dict[int, psutil.Process] = {}
        self.leader: int | None = None

    def members(self) -> list[psutil.Process]:
        for pid in set(psutil.pids()) - self._strangers - self._members.keys():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if self._is_member(process):
                    self._members[pid] = process
        return list(self._members.values())

    def _is_member(self, process: psutil.Process) -> bool:
        if process.pid == self.leader or process.ppid() in self._members:
            return True
        if sys.platform != "win32" and os.getsid(process.pid) == self.leader:
            return True
        return self._holds(process.environ().get(MARK, "")) or self._holds(process.cwd())

    def _holds(self, path: str) -> bool:
        return f"{path}{os.sep}".startswith(f"{self._folder}{os.sep}")

    def resident_bytes(self) -> int:
        total = 0
        for process in self.members():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        """Kill until none is left, since a member may fork while the others die."""
        killed: set[int] = set()
        while fresh := [process for process in self.members() if process.pid not in killed]:
            if sys.platform != "win32" and self.leader:
                with suppress(OSError):
                    os.killpg(self.leader, signal.SIGKILL)
            for process in fresh:
                killed.add(process.pid)
                with suppress(psutil.Error):
                    process.kill()

"""Defines %%isolated, which runs a cell in a fresh process of this kernel's Python.

A crash or a hang then ends that process, and not the kernel.
"""

import os
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress


def isolated(line: str, cell: str) -> None:
    seconds = int(line or 60)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        with tempfile.NamedTemporaryFile(suffix=".py", dir=folder, delete=False) as script:
            script.write(cell.encode())
        command = [sys.executable, "-u", script.name]
        process = subprocess.Popen(
            command, stdout=log, stderr=log, cwd=folder, start_new_session=True
        )
        try:
            ending = f"exit status {process.wait(seconds)}"
        except subprocess.TimeoutExpired:
            ending = f"stopped after {seconds} s"
        finally:
            with suppress(AttributeError, OSError):
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.wait()
        log.seek(0)
        print(log.read(100000).decode(errors="replace") + f"[{ending}]")

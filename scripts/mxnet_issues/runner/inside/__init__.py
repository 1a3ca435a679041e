"""Scripts that run inside an MXNet environment, on Python 3.6 and newer."""

from pathlib import Path


def inside_script(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")

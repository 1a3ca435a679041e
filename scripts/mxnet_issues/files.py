"""Writes that either happen whole or not at all, and locks between processes."""

import hashlib
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

from mxnet_issues import locations
from mxnet_issues.errors import UserError


def digest(*parts: object) -> str:
    """A short, stable name for JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def lock(subject: Path | str) -> BaseFileLock:
    """A lock on a file or a name. It lives in the cache, so the source tree stays clean."""
    folder = locations.cache() / "locks"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):  # `check` must work in a container with a read-only home.
        folder = Path(tempfile.gettempdir(), f"mxnet-known-issues-locks-{digest(str(folder))}")
        folder.mkdir(exist_ok=True)
    name = str(subject.resolve()) if isinstance(subject, Path) else subject
    return FileLock(folder / digest(name))


def write_whole(path: Path, text: str) -> None:
    """Replace a file in one step. The caller holds its lock, which makes the draft's name safe."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("w", encoding="utf-8", newline="\n") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise UserError(
            f"Cannot write {path}: {error.strerror}. The file is as it was. "
            "Make room or mend the permissions, then run the command again."
        ) from error


def write_if_changed(path: Path, data: bytes) -> None:
    """For generated files: an untouched one keeps its time, which incremental builds go by."""
    if not (path.is_file() and path.read_bytes() == data):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)

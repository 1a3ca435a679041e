"""Makes output the same from run to run and machine to machine, and of a size to commit."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, islice

from mxnet_issues.text import fold, printable

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:[.,]\d+)?", "yyyy-mm-dd hh:mm:ss"),
        (r"\b\d\d:\d\d:\d\d(?:[.,]\d+)?\b", "hh:mm:ss"),
        # An offset into a library follows a plus sign, and is the same in every run.
        (r"(?<![+\w])0x[0-9a-fA-F]{6,}", "0x..."),
        (r"(?<=<tmp>/)(tmp|pip-[a-z-]{1,30}-|\.tmp)\w+", r"\1..."),
        (r"(?<=://)[^/\s@]{1,500}@", ""),
        (
            r"https?://[^\s/]{1,200}(?:/[^\s/]{1,200}){0,6}?/(simple/|packages/[0-9a-f]{2}/|simple$)",
            r"<index>/\1",
        ),
        # The folders in which the wheels were compiled.
        (r"/(?:home/\w+/(?:[\w.-]+/){0,5}?(?:mxnet-build|mxnet|deps)|work/mxnet)/", ""),
    )
]
_FRAME_WIDTH = 220
_LINE_WIDTH = 2000
_HEAD, _TAIL = 60, 90


def normalise(output: str, aliases: Mapping[str, str], keep: Sequence[str] = ()) -> str:
    """Of a long output, the middle is left out, except for lines that hold a phrase to `keep`."""
    text = printable(output)
    for original in sorted(aliases, key=len, reverse=True):
        text = text.replace(original, aliases[original])
    lines = [line.rstrip() for line in text.strip("\n").split("\n")]
    if len(lines) > _HEAD + _TAIL + 1:
        lines = [line for line, _ in groupby(lines)]
    if len(lines) > _HEAD + _TAIL + 1:
        middle = lines[_HEAD:-_TAIL]
        phrases = [*map(fold, keep)]
        telling = (line for line in dict.fromkeys(middle) if any(p in fold(line) for p in phrases))
        kept = [*islice(telling, _HEAD)]
        left_out = f"[{len(middle) - len(kept)} lines left out]"
        lines = [*lines[:_HEAD], left_out, *kept, *lines[-_TAIL:]]
    return "\n".join(map(_normalise_line, lines)).strip("\n")


def _normalise_line(line: str) -> str:
    line = line[: 2 * _LINE_WIDTH]
    for pattern, replacement in _REWRITES:
        line = pattern.sub(replacement, line)
    width = _FRAME_WIDTH if "[bt]" in line[:20] else _LINE_WIDTH
    return line if len(line) <= width else f"{line[: width - 3]}..."

"""How fast the command searches."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.catalogs import long_paste
from benchmarks.measure import Cost, Row, at_most, cost, in_turn, tool
from mxnet_issues.catalog import Catalog


def search_cost(root: Path, paste: Path) -> Cost:
    script = 'paste=$1; shift; exec "$@" < "$paste"'
    return cost(["sh", "-c", script, "sh", str(paste), *tool(root, "search")], allowed=(0, 1))


def write_paste(catalog: Catalog, scratch: Path, lines: int) -> Path:
    path = scratch / f"paste-{lines}.txt"
    path.write_text(long_paste(catalog, lines), encoding="utf-8")
    return path


def measure(catalog: Catalog, scratch: Path) -> Iterator[Row]:
    short, megabyte, five = (write_paste(catalog, scratch, n) for n in (100, 16_000, 80_000))
    search_cost(catalog.root, short)
    ours, idle = in_turn(
        21, lambda: search_cost(catalog.root, short), lambda: cost([sys.executable, "-c", "pass"])
    )
    what = "`search` for 100 lines, whole process, against `python -c pass`"
    yield at_most(what, ours.seconds * 1000, idle.seconds * 1000, "ms", 15)
    large, small = in_turn(
        3, lambda: search_cost(catalog.root, five), lambda: search_cost(catalog.root, megabyte)
    )
    yield at_most("`search` for 5 MB, against 1 MB", large.seconds, small.seconds, "s", 5.5)

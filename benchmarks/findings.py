"""Whether the sweep is quiet: each recorded finding must show again, alone in a new Python."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row
from mxnet_issues.catalog import Catalog
from mxnet_issues.runner.pool import run_all
from mxnet_issues.runner.trial import Runner
from mxnet_issues.sweep.engine import LARGE_NUMBERS
from mxnet_issues.sweep.recording import build_interpreter, children_for
from mxnet_issues.sweep.results import Finding, Sweep

BUILD = "mxnet-1.9.1"
#: A fault of unwritten memory may hide in a new process, so a second try fills that memory.
PERTURBATIONS = (0, LARGE_NUMBERS)


def measure(catalog: Catalog, scratch: Path) -> Iterator[Row]:
    sweep = Sweep(catalog)
    findings = [finding for build_id, finding in sweep.findings() if build_id == BUILD]
    interpreter = build_interpreter(sweep, BUILD)
    shown: list[bool] = []
    with Runner() as runner:

        def shows(finding: Finding) -> bool:
            check = finding.check
            children = children_for(sweep, runner, interpreter, [sweep.operator(check.operator)])
            if any(children.alone(check, each).outcome.is_finding for each in PERTURBATIONS):
                return True
            print(f"Did not show: {check.operator} {check.case} {check.name}", file=sys.stderr)
            return False

        run_all(runner, shows, findings, shown.append)
    what = f"Findings on {BUILD} that show again, each alone in a new Python"
    yield Row(what, str(sum(shown)), f"of {len(shown)}", "", "all", all(shown))

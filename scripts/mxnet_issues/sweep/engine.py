"""Runs the checks of some operators on one MXNet, and confirms each finding alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mxnet_issues.errors import UserError
from mxnet_issues.sweep.children import Children, needs_onednn_off
from mxnet_issues.sweep.records import Check, Outcome, Record, Report, Subject, agree, record_from

Reports = dict[Check, Report]
#: The value of MALLOC_PERTURB_ that fills new memory with large numbers.
LARGE_NUMBERS = 0xB8
#: One for each further try of a check that contradicts its record. A fault that reads unwritten
#: memory may show with only some contents: as they come, large numbers, zeros, or huge ones.
_PERTURBATIONS = (0, LARGE_NUMBERS, 0xFF, 0x80, 0)
_UNCONFIRMED = Report(Outcome.UNCONFIRMED, detail="it failed before, and passed alone")


@dataclass(frozen=True)
class Run:
    """All that one sweep of one MXNet saw."""

    records: dict[str, Record]
    reports: Reports
    #: The build's public operators, each with all of its names.
    names: list[list[str]]


def sweep(
    children: Children, operators: Sequence[str], recorded: Mapping[Check, Outcome] | None = None
) -> Run:
    """Run every check of the operators.

    `recorded` are earlier outcomes, which are looked for again before they are given up.
    """
    first = children.plan_and_run(operators)
    checks = [Check(*each) for each in first.notes["checks"]]
    reports = _examine(children, [c for c in checks if not needs_onednn_off(c)], first.reports)
    reports |= _examine(children, [c for c in checks if needs_onednn_off(c)], {})
    for check, before in (recorded or {}).items():
        if check in reports:
            reports[check] = _reconciled(children, check, before, reports[check])
    by_operator: dict[str, Reports] = {name: {} for name in operators}
    for check, report in reports.items():
        by_operator[check.operator][check] = report
    records = {}
    for name, about in first.notes["operators"].items():
        subject = Subject(name, dict(about["cases"]), tuple(about["names"]), tuple(about["layers"]))
        records[name] = record_from(subject, by_operator[name])
    return Run(records, reports, first.notes["names"])


def examine(children: Children, checks: Sequence[Check]) -> Reports:
    """Run just these checks, none of which may need oneDNN off."""
    return _examine(children, checks, {})


def _examine(children: Children, checks: Sequence[Check], begun: Reports) -> Reports:
    """A batch shows that a finding is not due to a fork, and a fork that it is not due to a batch.

    Where the two do not agree, a newly started Python decides. A crash vouches for crashes in its
    `_families`, which run only in forks, and go to a new Python if they fail otherwise.
    """
    reports = _in_batches(children, checks, begun)
    doubtful = [each for each in checks if each not in reports or reports[each].outcome.is_finding]
    forked = children.forked(doubtful).reports if doubtful else {}
    crashed: set[tuple[str, ...]] = set()
    for check in sorted(doubtful, key=lambda each: each not in reports):
        seen, again = reports.get(check), forked.get(check)
        if again is None or again.outcome is Outcome.HANG:
            is_settled = False
        elif seen:
            is_settled = again.outcome is seen.outcome
        elif again.outcome is Outcome.CRASH:
            is_settled = not crashed.isdisjoint(_families(check))
        else:
            is_settled = not again.outcome.is_finding
        if again and is_settled:
            reports[check] = again
        else:
            reports[check] = _confirm(children, check) if seen else children.alone(check)
        if reports[check].outcome is Outcome.CRASH:
            crashed.update(_families(check))
    return reports


def _in_batches(children: Children, checks: Sequence[Check], begun: Reports) -> Reports:
    """Start again after each death, and leave out the checks that would probably die alike."""
    reports, latest, waiting = dict(begun), begun, list(checks)
    while True:
        for check, report in latest.items():
            if report.outcome is Outcome.CRASH:
                kin = set(_families(check))
                waiting = [each for each in waiting if kin.isdisjoint(_families(each))]
        waiting = [each for each in waiting if each not in latest]
        if not waiting:
            return reports
        latest = children.batch(waiting).reports
        if not latest:
            raise UserError(f"The sweep's process ended before it began {waiting[0].operator}.")
        reports |= latest


def _families(check: Check) -> list[tuple[str, ...]]:
    """The other checks of its case, and the same check of the operator's other cases."""
    return [(check.operator, check.case), (check.operator, check.oracle, check.path)]


def _confirm(children: Children, check: Check) -> Report:
    report = children.alone(check)
    return _UNCONFIRMED if report.outcome is Outcome.PASSED else report


def _reconciled(children: Children, check: Check, before: Outcome, report: Report) -> Report:
    """A recorded outcome stands if it comes back alone, but never against a confirmed finding.

    Any finding agrees with any other, since chance decides between a wrong value, a crash and a
    hang. A recorded finding that passes in every try reads `unconfirmed`.
    """
    if before is Outcome.UNCONFIRMED and agree(before, report.outcome):
        # It did fail once, and would otherwise turn into a finding in some later run, by chance.
        again = children.alone(check, LARGE_NUMBERS)
        return again if again.outcome.is_finding else report
    if report.outcome.is_finding or agree(before, report.outcome):
        return report
    for perturbation in _PERTURBATIONS:
        # Changed memory only brings back a known finding. It must not be the source of a new one.
        again = children.alone(check, perturbation if before.is_finding else 0)
        if again.outcome.is_finding or agree(before, again.outcome):
            return again
    return _UNCONFIRMED if before.is_finding and again.outcome is Outcome.PASSED else again

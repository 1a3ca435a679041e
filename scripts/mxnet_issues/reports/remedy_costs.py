"""What a remedy brings on, if it is a setting or another build: read off the other pages' runs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from mxnet_issues.catalog import Issue
from mxnet_issues.model.builds import Build, newest_release
from mxnet_issues.model.page import Kind, Page
from mxnet_issues.model.targets import Target
from mxnet_issues.model.verdict import Verdict
from mxnet_issues.reports.symptom import failing_forms
from mxnet_issues.text import counted

_SETTING = re.compile(r"\b([A-Z][A-Z0-9]*_[A-Z0-9_]+)=([\w.:/=-]*\w)")
_MOST_NAMED = 3
_MOVING = "moving to"


@dataclass(frozen=True)
class BroughtOn:
    """Another page whose symptom a remedy brings on."""

    page: Page
    #: The builds that are free of it, or of some of its forms, until the remedy is applied.
    spared: tuple[str, ...]


@dataclass(frozen=True)
class Cost:
    """What one step of a remedy does to the other pages."""

    #: In words: "MXNET_MKLDNN_ENABLED=0 on mxnet-1.9.1", or "moving to mxnet-1.9.1".
    step: str
    #: The builds on which the step was compared with doing nothing. None was, if it is empty.
    origins: tuple[str, ...] = ()
    brings_on: tuple[BroughtOn, ...] = ()
    #: Pages that were compared, and pages that could not be for lack of a verdict.
    compared: int = 0
    unknown: int = 0
    #: The one-line remedy prescribes it. Otherwise the page offers it as another way.
    is_main: bool = True


@dataclass(frozen=True)
class _Effect:
    """What one step does to one page."""

    page: Page
    spared: tuple[str, ...]
    is_known: bool


def may_have_costs(page: Page) -> bool:
    """Whether the remedy names a setting or a build. If not, no other page need be read."""
    return bool(page.remedy_builds or _settings(page.remedy + page.prose("Workaround")))


def remedy_costs(issue: Issue, others: Sequence[Issue], builds: Mapping[str, Build]) -> list[Cost]:
    """A cost for each setting and each build that the page offers as a remedy."""
    return Remedies(others, builds).costs(issue)


class Remedies:
    """The costs of many pages' remedies. A step that several share is compared only once."""

    def __init__(self, entries: Iterable[Issue], builds: Mapping[str, Build]) -> None:
        self._builds = builds
        self._issues = [each for each in entries if each.page.kind not in (Kind.USAGE, Kind.GUIDE)]
        self._issues.sort(key=lambda each: each.page.rank)
        self._effects: dict[tuple[tuple[str, ...], str], list[_Effect]] = {}

    def costs(self, issue: Issue) -> list[Cost]:
        """A cost for each setting and each build that the page offers as a remedy."""
        if not may_have_costs(issue.page):
            return []
        return [*self._of_settings(issue), *self._of_builds(issue)]

    def _of_settings(self, issue: Issue) -> Iterator[Cost]:
        prescribed = _settings(issue.page.remedy)
        mentioned = _settings(issue.page.prose("Workaround"))
        not_shared = dict(prescribed)
        for build in self._builds.values():
            for variant in build.shared_variants:
                target = Target(build, variant)
                is_main = variant.env.items() <= prescribed.items()
                cures = issue.verdict(build.id).shows_symptom and issue.verdict(target.id).is_clear
                if is_main or (cures and variant.env.items() <= mentioned.items()):
                    step = " ".join(f"{name}={value}" for name, value in variant.env.items())
                    effects = self._on_others(issue, (build.id,), target.id)
                    yield _cost(f"{step} on {build.id}", (build.id,), effects, is_main)
                    for name in variant.env:
                        not_shared.pop(name, None)
        for name, value in not_shared.items():
            yield from self._of_own_variants(issue, name, value)

    def _of_own_variants(self, issue: Issue, name: str, value: str) -> Iterator[Cost]:
        """For a setting that only some pages try, each in a variant of its own."""
        by_build: dict[str, list[_Effect]] = {}
        for other, target in self._settings_tried:
            if other.page.id != issue.page.id and target.env == {name: value}:
                effect = _effect(other, (target.build.id,), target.id)
                by_build.setdefault(target.build.id, []).append(effect)
        if not by_build:
            yield Cost(f"{name}={value}")
        for build_id, effects in by_build.items():
            cost = _cost(f"{name}={value} on {build_id}", (build_id,), effects, is_main=True)
            run_there = self._on_others(issue, (), build_id)
            yield replace(cost, unknown=len(run_there) - cost.compared)

    def _of_builds(self, issue: Issue) -> Iterator[Cost]:
        affected = dict.fromkeys(each.build.id for each in issue.affected if each.keeps_wheel)
        affects_other_wheels = not all(each.keeps_wheel for each in issue.affected)
        for build_id in issue.page.remedy_builds:
            step = f"{_MOVING} {build_id}"
            if origins := tuple(name for name in affected if name != build_id):
                effects = self._on_others(issue, origins, build_id)
                yield _cost(step, origins, effects, is_main=True)
            elif affects_other_wheels:
                yield Cost(step)

    @cached_property
    def _settings_tried(self) -> list[tuple[Issue, Target]]:
        """Each target that is a setting, on a build that its page also runs on without it."""
        tried = []
        for issue in self._issues:
            for target in issue.targets.values():
                if target.is_setting and target.build.id in issue.targets:
                    tried.append((issue, target))
        return tried

    def _on_others(self, issue: Issue, origins: tuple[str, ...], target_id: str) -> list[_Effect]:
        step = (origins, target_id)
        if step not in self._effects:
            run_there = [each for each in self._issues if target_id in each.targets]
            self._effects[step] = [_effect(each, origins, target_id) for each in run_there]
        return [each for each in self._effects[step] if each.page.id != issue.page.id]


def _settings(text: str) -> dict[str, str]:
    return dict(_SETTING.findall(text))


def _effect(issue: Issue, origins: tuple[str, ...], target_id: str) -> _Effect:
    after = issue.verdict(target_id)
    if not after.shows_symptom:
        return _Effect(issue.page, spared=(), is_known=after.is_clear)
    spared = tuple(name for name in origins if _is_spared(issue, name, target_id))
    is_known_before = all(issue.verdict(name).is_decided for name in origins)
    return _Effect(issue.page, spared, is_known=bool(spared) or is_known_before)


def _cost(step: str, origins: tuple[str, ...], effects: Sequence[_Effect], is_main: bool) -> Cost:
    brings_on = tuple(BroughtOn(each.page, each.spared) for each in effects if each.spared)
    compared = sum(each.is_known for each in effects)
    return Cost(step, origins, brings_on, compared, len(effects) - compared, is_main)


def _is_spared(other: Issue, build_id: str, target_id: str) -> bool:
    if not other.verdict(build_id).shows_symptom:
        return other.verdict(build_id) is Verdict.UNAFFECTED
    # A later release may fail in more forms only because it has more of them.
    is_later = other.targets[target_id].build.parsed > other.targets[build_id].build.parsed
    return not is_later and failing_forms(other, target_id) > failing_forms(other, build_id)


def brought_on(costs: Iterable[Cost], build_id: str | None = None) -> dict[str, list[Page]]:
    """By step, what the one-line remedy brings on: on one build, if that was compared."""
    main = [cost for cost in costs if cost.is_main]
    is_compared = any(build_id in cost.origins for cost in main)
    steps = {}
    for cost in main:
        pages = [each.page for each in cost.brings_on if build_id in each.spared or not is_compared]
        if pages:
            is_move = is_compared and len(cost.origins) > 1
            steps[f"{cost.step} from {build_id}" if is_move else cost.step] = pages
    return steps


def in_brief(
    costs: Sequence[Cost], builds: Mapping[str, Build], build_id: str | None = None
) -> list[str]:
    """A line for each step, with the worst titles. Without a build, for the newest affected."""
    origins = []
    for cost in costs:
        if cost.is_main:
            origins += [builds[name] for name in cost.origins]
    if build_id is None and origins:
        steps = brought_on(costs, newest_release(origins).id) or brought_on(costs)
    else:
        steps = brought_on(costs, build_id)
    lines = []
    for step, pages in steps.items():
        titles = [page.title for page in pages[:_MOST_NAMED]]
        if len(pages) > _MOST_NAMED:
            titles.append(f"and {len(pages) - _MOST_NAMED} more")
        lines.append(f"{step}: {'; '.join(titles)}")
    return lines


def scope(cost: Cost) -> str:
    """A sentence on what the comparison rests on."""
    if not cost.origins and cost.step.startswith(_MOVING):
        reason = "The other pages were not run on the affected wheel"
        return f"{reason}, so what {cost.step} brings on is unknown."
    if not cost.origins:
        return f"The other pages were not run with {cost.step}, so what it brings on is unknown."
    unknown = f", and {cost.unknown} more had no verdict" if cost.unknown else ""
    found = "" if cost.brings_on else " None of them started to fail."
    pages = counted(cost.compared, "other page")
    return f"For {cost.step}, {pages} could be compared{unknown}.{found}"

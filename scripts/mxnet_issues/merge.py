"""Brings evidence that was recorded elsewhere, such as by one CI job a build, into a catalog."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mxnet_issues.catalog import Catalog
from mxnet_issues.errors import UserError
from mxnet_issues.evidence import Evidence
from mxnet_issues.observation import Record
from mxnet_issues.page import Page
from mxnet_issues.targets import evidence_key
from mxnet_issues.verdict import Result


class Difference(NamedTuple):
    page: Page
    target_id: str
    before: Result
    after: Result


def merge(catalog: Catalog, folders: Sequence[Path]) -> list[Difference]:
    """A shard gives only what it changed, so one that is missing or partial erases nothing."""
    for folder in folders:
        if not any(folder.glob("*.json")):
            raise UserError(f"{folder} holds no evidence. Give a copy of catalog/evidence.")
    shards = [Evidence([folder]) for folder in folders]
    issues = catalog.entries()

    # All is read before anything is written: a damaged shard must not leave half a merge.
    news: dict[str, dict[str, Record]] = {}
    for issue in issues:
        page, known = issue.page, catalog.evidence.layers(issue.page.id)
        for shard in shards:
            for name, record in shard.layers(page.id)[0].items():
                current = name in issue.targets and record.key == evidence_key(
                    page, issue.targets[name]
                )
                if current and all(record != layer.get(name) for layer in known):
                    news.setdefault(page.id, {})[name] = record
    runs = [
        (name, run)
        for name in catalog.builds
        for shard in shards
        if (run := shard.full_run(name))
        and run != (last := catalog.evidence.full_run(name))
        and (last is None or run.date >= last.date)
    ]

    differences = []
    for issue in (issue for issue in issues if issue.page.id in news):
        catalog.record(issue.page, news[issue.page.id])
        for name, after in catalog.issue(issue.page).results.items():
            before = issue.results[name]
            if (before.verdict, before.workaround) != (after.verdict, after.workaround):
                differences.append(Difference(issue.page, name, before, after))
    for name, run in runs:
        catalog.evidence.record_full_run(name, run)
    return differences

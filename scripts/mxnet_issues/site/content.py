"""The catalog as one build of the site sees it, loaded once."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from sphinx.environment import BuildEnvironment

from mxnet_issues.catalog import Catalog, Issue
from mxnet_issues.catalog.evidence import FullRun
from mxnet_issues.model.page import Kind
from mxnet_issues.reports.remedy_costs import Cost, Remedies
from mxnet_issues.reports.standing import Position, position
from mxnet_issues.reports.summary import status
from mxnet_issues.search.index import build_index
from mxnet_issues.search.records import Index
from mxnet_issues.site.operators import Operators


@dataclass(frozen=True)
class Content:
    catalog: Catalog
    #: Issues and guides by Sphinx's document name.
    documents: dict[str, Issue]
    #: Issues without the guides, worst first.
    issues: list[Issue]
    by_id: dict[str, Issue]
    statuses: dict[str, str]
    runs: dict[str, FullRun]
    #: By id, the pages that either name this one as related or are named by it.
    look_alikes: dict[str, list[str]]
    remedy_costs: dict[str, list[Cost]] = field(default_factory=dict)

    @cached_property
    def operators(self) -> Operators:
        return Operators(self.catalog, self.issues)

    @cached_property
    def index(self) -> Index:
        """What search knows."""
        return build_index([*self.documents.values()], self.catalog.builds)

    @cached_property
    def positions(self) -> dict[str, dict[str, Position]]:
        """By an issue's id and then by build. Every view reads these, so that all agree."""
        builds = self.catalog.builds
        return {i.page.id: {name: position(i, name) for name in builds} for i in self.issues}

    @property
    def guides(self) -> list[Issue]:
        return [entry for entry in self.documents.values() if entry.page.kind is Kind.GUIDE]

    @property
    def install_guide(self) -> Issue | None:
        return self.by_id.get("get-mxnet-running")


# Not kept on the environment itself, which Sphinx pickles.
_LOADED: WeakKeyDictionary[BuildEnvironment, Content] = WeakKeyDictionary()


def content(env: BuildEnvironment) -> Content:
    if env not in _LOADED:
        _LOADED[env] = _load(Path(env.config.known_issues_catalog or env.srcdir / "catalog"))
    return _LOADED[env]


def _load(root: Path) -> Content:
    catalog = Catalog(root)
    entries = catalog.entries()
    by_id = {entry.page.id: entry for entry in entries}
    look_alikes = {name: [*entry.page.related] for name, entry in by_id.items()}
    for name, entry in by_id.items():
        for other in entry.page.related:
            look_alikes.get(other, []).append(name)
    issues = (entry for entry in entries if entry.page.kind is not Kind.GUIDE)
    remedies = Remedies(entries, catalog.builds)
    return Content(
        catalog=catalog,
        documents={entry.page.address: entry for entry in entries},
        issues=sorted(issues, key=lambda issue: issue.page.rank),
        by_id=by_id,
        statuses={name: status(entry, catalog.builds) for name, entry in by_id.items()},
        runs={name: run for name in catalog.builds if (run := catalog.evidence.full_run(name))},
        look_alikes={name: [*dict.fromkeys(others)] for name, others in look_alikes.items()},
        remedy_costs={name: remedies.costs(entry) for name, entry in by_id.items()},
    )

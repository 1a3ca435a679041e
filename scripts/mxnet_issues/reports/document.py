"""The JSON that `list --json`, `show --json` and the site's catalog.json share."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from mxnet_issues.catalog import Catalog, Issue
from mxnet_issues.model.builds import Build
from mxnet_issues.model.page import Kind, Signature
from mxnet_issues.model.targets import Target
from mxnet_issues.model.verdict import Result
from mxnet_issues.reports.remedy_costs import Cost, Remedies, may_have_costs
from mxnet_issues.reports.summary import status

FORMAT = 1
Json = dict[str, Any]


def catalog_document(catalog: Catalog, entries: Sequence[Issue]) -> Json:
    """The builds, and the given issues and guides, as JSON."""
    remedies = Remedies(entries, catalog.builds)
    documents = [_issue(catalog, entry, remedies) for entry in entries]
    return {
        "format": FORMAT,
        "builds": [_build(catalog, build) for build in catalog.builds.values()],
        "issues": [each for each in documents if each["kind"] != Kind.GUIDE],
        "guides": [each for each in documents if each["kind"] == Kind.GUIDE],
    }


def issue_document(catalog: Catalog, issue: Issue) -> Json:
    """One page with its results, as JSON."""
    others = catalog.load()[0] if may_have_costs(issue.page) else []
    return _issue(catalog, issue, Remedies(others, catalog.builds))


def _issue(catalog: Catalog, issue: Issue, remedies: Remedies) -> Json:
    page = issue.page
    return {
        "id": page.id,
        "title": page.title,
        "kind": page.kind,
        "reach": page.reach,
        "documented": page.documented,
        "url": f"{page.address}.html",
        "status": status(issue, catalog.builds),
        "upstream": list(page.upstream),
        "fix": list(page.fix),
        "apis": list(page.apis),
        "signatures": [_signature(signature) for signature in page.signatures],
        "hints": list(page.hints),
        "related": list(page.related),
        "next": list(page.next),
        "needs": list(page.needs),
        "symptom": page.prose("Symptom"),
        "cause": page.prose("Cause"),
        "remedy": page.remedy,
        "remedy_costs": [_cost(each) for each in remedies.costs(issue)],
        "repro": page.repro.code,
        "workaround": page.workaround.code if page.workaround else None,
        "variants": [_variant(target) for target in issue.targets.values() if target.variant],
        "results": {name: result_document(result) for name, result in issue.results.items()},
    }


def result_document(result: Result) -> Json:
    return {
        "verdict": result.verdict,
        "workaround": result.workaround,
        "output": result.output,
        "ending": result.observation.ending if result.observation else None,
        "reason": result.reason,
        "trials": result.trials,
        "hits": result.hits,
        "affected_cpus": list(result.affected_cpus),
    }


def _cost(cost: Cost) -> Json:
    return {
        "step": cost.step,
        "main": cost.is_main,
        "from": list(cost.origins),
        "brings_on": [{"id": each.page.id, "from": list(each.spared)} for each in cost.brings_on],
        "compared": cost.compared,
        "unknown": cost.unknown,
    }


def _build(catalog: Catalog, build: Build) -> Json:
    run = catalog.evidence.full_run(build.id)
    return {
        "id": build.id,
        "package": build.package,
        "version": build.version,
        "python": build.recipe.python,
        "pins": list(build.recipe.pins),
        "last_full_run": asdict(run) if run else None,
    }


def _variant(target: Target) -> Json:
    assert target.variant
    return {
        "id": target.id,
        "build": target.build.id,
        "title": target.variant.title,
        "python": target.recipe.python,
        "pins": list(target.recipe.pins),
        "env": dict(target.env),
        "workaround": target.variant.is_workaround,
    }


def _signature(signature: Signature) -> Json:
    return {
        "phrases": list(signature.phrases),
        "assertion": signature.assertion,
        "reported": signature.reported,
        "generic": signature.generic,
        "signal": signature.signal,
        "timeout": signature.timeout,
    }

"""Builds the search index from pages and their recorded output."""

import re
from collections.abc import Iterable, Mapping, Sequence

from mxnet_issues.catalog import Issue
from mxnet_issues.model.builds import Build
from mxnet_issues.model.output import own_words
from mxnet_issues.model.page import Kind, Page, Signature
from mxnet_issues.model.signals import CRASHES
from mxnet_issues.reports.remedy_costs import Remedies, in_brief
from mxnet_issues.reports.summary import status
from mxnet_issues.reports.symptom import symptom_line
from mxnet_issues.search.paste import pattern, without_noise
from mxnet_issues.search.records import Entry, Index, IndexedSignature, Link
from mxnet_issues.search.rules import LIMITS
from mxnet_issues.search.vocabulary import prominence, vocabulary
from mxnet_issues.text import fold

CRASH_GUIDE = "narrow-down-a-crash"
_WORDLESS_CRASH = re.compile(
    rf"\W*(?:fatal error\W*)?(?:{CRASHES['SIGSEGV']})[\W\d]*", re.IGNORECASE
)


def build_index(entries: Sequence[Issue], builds: Mapping[str, Build]) -> Index:
    """All that search knows. Guides come last, and are found by their names and words alone."""
    guides = [each.page for each in entries if each.page.kind is Kind.GUIDE]
    issues = [each for each in entries if each.page.kind is not Kind.GUIDE]
    remedies = Remedies(issues, builds)
    return {
        "entries": [*(_entry(each, remedies, builds) for each in issues), *map(_worded, guides)],
        "crash_guide": next((_link(page) for page in guides if page.id == CRASH_GUIDE), None),
        "releases": sorted({build.release for build in builds.values()}),
    }


def _link(page: Page) -> Link:
    return {"id": page.id, "title": page.title, "url": f"{page.address}.html"}


def _worded(page: Page) -> Entry:
    """An entry with what a page says of itself, and nothing of its symptom."""
    names, words, prose = vocabulary(page)
    return {
        **_link(page),
        "kind": page.kind,
        "remedy": page.remedy,
        "brings_on": [],
        "status": "A guide",
        "signatures": [],
        "hints": [],
        "signals": [],
        "is_warning": False,
        "messages": "",
        "clear": [],
        "threads": [thread.lower() for thread in (*page.upstream, *page.fix)],
        "names": names,
        "words": words,
        "prose": prose,
        "prominence": prominence(page),
    }


def _entry(issue: Issue, remedies: Remedies, builds: Mapping[str, Build]) -> Entry:
    page = issue.page
    signatures = [
        _signature(each)
        for each in page.signatures
        # A bare segmentation fault never identifies one defect, whatever a page claims.
        if not all(map(_WORDLESS_CRASH.fullmatch, each.phrases))
    ]
    phrases = [phrase for signature in signatures for phrase in signature["phrases"]]
    signals = sorted({each.signal for each in page.signatures if each.signal})
    seen = [symptom_line(issue, target) for target in issue.affected]
    # A crash has no words of its own to be told by.
    hints = page.hints or (page.apis if signals else ())
    return {
        **_worded(page),
        "brings_on": in_brief(remedies.costs(issue), builds),
        "status": status(issue, builds),
        "signatures": signatures,
        "hints": [hint for hint in dict.fromkeys(map(fold, hints)) if hint],
        "signals": signals,
        "is_warning": bool(seen) and all(map(pattern("warning").search, seen)),
        "messages": " ".join(_longest([*phrases, *_error_lines(issue, phrases)])),
        "clear": _clear_releases(issue, builds),
    }


def _signature(signature: Signature) -> IndexedSignature:
    phrases = sorted(signature.phrases, key=lambda phrase: len(fold(phrase)), reverse=True)
    leading = phrases[0].lower()
    exact = [f"- ?{digit}" for digit in re.findall(r"(?<!\w)-([0-9])", leading)]
    if quoted_name := re.search(r"([a-z0-9_]+)['\"]$", leading):
        exact.append(rf"{quoted_name[1]}(?![a-z0-9_]|[.-][a-z])")
    # Folded, `from 'gluoncv` is also in any import from it, and `'{'` is any other character.
    if opened_name := re.search(r" ['\"]([a-z0-9_]+)[a-z0-9_.]*$", leading):
        exact.append(rf"[^ a-z0-9_>]{opened_name[1]}(?![a-z0-9_])")
    if "'{'" in leading:
        exact.append(r"\{")
    return {
        "phrases": [*map(fold, phrases)],
        "generic": signature.generic,
        "needs_hint": signature.needs_hint,
        "exact": exact,
    }


def _error_lines(issue: Issue, phrases: Sequence[str]) -> Iterable[str]:
    for output in sorted({issue.results[target.id].output for target in issue.affected}):
        for line in own_words(output, issue.page.repro.code):
            if line.startswith(("raise ", "assert ", "[bt]", "File ")):
                continue
            if pattern("exception").search(line) or any(each in fold(line) for each in phrases):
                yield fold(without_noise(line[: 2 * LIMITS["line"]]))


def _longest(texts: Iterable[str]) -> list[str]:
    """The texts, less any that another one holds."""
    kept: list[str] = []
    for text in sorted(set(texts), key=lambda text: (-len(text), text)):
        if not any(text in longer for longer in kept):
            kept.append(text)
    return kept


def _clear_releases(issue: Issue, builds: Mapping[str, Build]) -> list[str]:
    doubtful = {build.release for build in builds.values() if not issue.verdict(build.id).is_clear}
    doubtful |= {target.build.release for target in issue.affected}
    doubtful |= {build.release for build in builds.values() if issue.conditions(build.id)}
    return sorted({build.release for build in builds.values()} - doubtful)

"""What `check` prints, in words or as JSON."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rich.console import Console
from rich.text import Text

from mxnet_issues import terminal
from mxnet_issues.catalog import Catalog
from mxnet_issues.commands.check_listing import (
    NEXT_STEPS,
    print_compactly,
    print_environment,
    split,
)
from mxnet_issues.commands.check_repair import health_document, print_health
from mxnet_issues.doctor.diagnosis import diagnose, error_line, headline
from mxnet_issues.doctor.doubts import Findings
from mxnet_issues.doctor.health import Health
from mxnet_issues.doctor.own_environment import Description
from mxnet_issues.model.observation import Observation
from mxnet_issues.model.page import Page
from mxnet_issues.model.verdict import Result, Verdict
from mxnet_issues.reports.document import result_document
from mxnet_issues.reports.remedy_costs import Cost, Remedies, brought_on, in_brief, may_have_costs
from mxnet_issues.search.cache import load_index
from mxnet_issues.search.records import Index, Match
from mxnet_issues.text import counted

_LINES_SHOWN = 12


@dataclass
class Report:
    """The results of one `check`."""

    catalog: Catalog
    description: Description
    findings: Findings
    accepted: set[str]
    #: Why the check cannot pass even if it found nothing.
    undecided: Sequence[str]
    #: The results were read from the evidence, and not run.
    recorded: bool
    health: Health = field(default_factory=Health)

    def document(self) -> dict[str, Any]:
        """What `check --json` prints."""
        environment = {
            **self.description.facts,
            "import_error": _in_full(self.description.import_failure),
            "compute_error": _in_full(self.description.compute_failure),
        }
        results = {page.id: self._finding_document(page, result) for page, result in self.findings}
        found = {"environment": environment, "results": results, "undecided": list(self.undecided)}
        return found | {"only_confirmed": self._only_confirmed} | health_document(self.health)

    @property
    def _only_confirmed(self) -> int:
        return sum(result.only_confirmed for _, result in self.findings)

    def _finding_document(self, page: Page, result: Result) -> dict[str, Any]:
        costs = self._costs(page) if result.verdict.shows_symptom else []
        page_ids = []
        for pages in brought_on(costs, self.description.facts["wheel"]).values():
            page_ids += [each.id for each in pages]
        return {
            **result_document(result),
            "title": page.title,
            "kind": page.kind,
            "reach": page.reach,
            "documented": page.documented,
            "remedy": page.remedy,
            "brings_on": list(dict.fromkeys(page_ids)),
            "matches": self._other_causes(page, result),
            "accepted": page.id in self.accepted,
            "only_confirmed": result.only_confirmed,
        }

    @property
    def new(self) -> Findings:
        """The issues that affect the environment, and are not accepted."""
        return [each for each in self._affecting if each[0].id not in self.accepted]

    @property
    def _affecting(self) -> Findings:
        return [(page, result) for page, result in self.findings if result.verdict.shows_symptom]

    def print(self, out: Console, *, verbose: bool = False) -> None:
        """Print the results. Unless `verbose`, accepted issues are only counted."""
        self._print_results(out, verbose)
        print_health(out, self.health)

    def _print_results(self, out: Console, verbose: bool) -> None:
        if not (verbose or self.new or self.undecided):
            self._print_pass(out)
            return
        print_environment(out, self.description)
        if self.description.failure:
            self._print_failure(out, self.description.failure)
            return
        listed = self._affecting if verbose else self.new
        in_full, rest = (listed, []) if verbose else split(listed)
        for page, result in in_full:
            self._print_finding(out, page, result)
        print_compactly(out, rest)
        self._print_inconclusive(out)
        self._print_summary(out)
        if rest:
            out.print(NEXT_STEPS)

    def _print_pass(self, out: Console) -> None:
        facts = self.description.facts
        where = f"{facts['wheel'] or 'MXNet ' + str(facts['mxnet'])} with Python {facts['python']}"
        if self.recorded:
            where = f"{facts['wheel']}, going by its recorded results"
        what = "new issue" if self._affecting else "issue"
        out.print(terminal.plain(f"No {what} found on {where}. {self._tally()}"))
        self._print_mended(out)

    def _print_mended(self, out: Console) -> None:
        clear = [page.id for page, result in self.findings if result.verdict.is_clear]
        if mended := [name for name in clear if name in self.accepted]:
            out.print(f"Accepted, but no longer affecting this environment: {', '.join(mended)}.")

    def _tally(self) -> str:
        tally = Counter(result.verdict for _, result in self.findings)
        verdicts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in Verdict if tally[verdict])
        text = f"{counted(len(self.findings), 'page')}: {verdicts or 'none'}."
        if confirmed := self._only_confirmed:
            text += f" The quick lane only confirmed {confirmed}; --fresh runs all in full."
        accepted = len(self._affecting) - len(self.new)
        return f"{text} {counted(accepted, 'issue')} accepted." if accepted else text

    def _print_failure(self, out: Console, failure: Observation) -> None:
        heading = f"\n`{self.description.failed_step}` {failure.ending}, so nothing else was run:"
        out.print(terminal.plain(heading, "bold"))
        lines = [line for line in failure.output.splitlines() if "[bt]" not in line]
        out.print(terminal.plain("\n".join(lines[-_LINES_SHOWN:])))
        for page, result in self.findings:
            self._print_finding(out, page, result)
        if not self.findings:
            out.print("\nNo page describes this failure.")

    def _print_finding(self, out: Console, page: Page, result: Result) -> None:
        notes = [page.kind, *page.labels]
        if page.id in self.accepted:
            notes.append("accepted")
        if result.reason:
            notes.append(result.reason)
        if result.verdict is Verdict.INTERMITTENT:
            notes.append(f"{result.hits} of {result.trials} trials")
        title = terminal.plain(page.title, "bold")
        label = terminal.verdict_text(result.verdict)
        out.print(Text.assemble("\n", label, terminal.plain(f" ({', '.join(notes)}): "), title))
        # A page's remedy is for one failure on any Python. The repair is for all, on this one.
        is_superseded = self.description.failure and self.health.repair.all_commands
        if result.verdict.shows_symptom and not is_superseded:
            out.print(terminal.plain(f"  Remedy: {page.remedy}"))
            wheel = self.description.facts["wheel"]
            if steps := in_brief(self._costs(page), self.catalog.builds, wheel):
                out.print(terminal.plain("\n    ".join(["  This remedy brings on:", *steps])))
        if result.workaround:
            where = "on record" if self.recorded else "here"
            out.print(f"  The workaround {result.workaround} {where}.")
        out.print(f"  mxnet-issues show {page.id}", style="dim")

    def _print_inconclusive(self, out: Console) -> None:
        """Pages that failed in the same way are shown together, under their error."""
        by_error: dict[str, list[tuple[Page, Result]]] = {}
        for page, result in self.findings:
            if result.verdict is Verdict.INCONCLUSIVE and result.observation:
                by_error.setdefault(error_line(result.observation), []).append((page, result))
        for error, failed in by_error.items():
            label = terminal.verdict_text(Verdict.INCONCLUSIVE)
            names = ", ".join(page.id for page, _ in failed)
            out.print(Text.assemble("\n", label, f": {names}"))
            out.print(terminal.plain(f"  Failed in another way: {error}"))
            causes = self._other_causes(*failed[0])
            for each in causes:
                out.print(terminal.plain(f"  {headline(each)}"))
                out.print(terminal.plain(f"    {each['remedy']}", "dim"))
            if not causes:
                out.print("  No page describes this failure.")

    def _print_summary(self, out: Console) -> None:
        out.print(f"\n{self._tally()}")
        self._print_mended(out)
        if self.recorded:
            out.print("These are the build's recorded results, with its pinned Python and NumPy.")
        if self.undecided:
            reasons = set()
            for _, result in self.findings:
                if result.verdict is Verdict.NOT_RUN and result.reason:
                    reasons.add(result.reason)
            for reason in sorted(reasons):
                out.print(terminal.plain(f"Not run: {reason}"))
            out.print(" ".join(self.undecided), style="bold")

    def _other_causes(self, page: Page, result: Result) -> list[Match]:
        if result.verdict is not Verdict.INCONCLUSIVE or result.observation is None:
            return []
        return [each for each in diagnose(result.observation, self._index) if each["id"] != page.id]

    def _costs(self, page: Page) -> list[Cost]:
        if not may_have_costs(page):
            return []
        return self._remedies.costs(self.catalog.issue(page))

    @cached_property
    def _remedies(self) -> Remedies:
        return Remedies(self.catalog.load()[0], self.catalog.builds)

    @cached_property
    def _index(self) -> Index:
        return load_index(self.catalog.root)


def _in_full(failure: Observation | None) -> str | None:
    return f"{failure.output}\n{failure.ending}" if failure else None

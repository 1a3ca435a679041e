"""`show`: one page in the terminal, or what it printed on one build."""

from argparse import Namespace

from rich.console import Console
from rich.markdown import Markdown
from rich.syntax import Syntax
from rich.text import Text

from mxnet_issues import terminal
from mxnet_issues.catalog import Catalog, Issue
from mxnet_issues.document import issue_document
from mxnet_issues.errors import UserError, suggestion
from mxnet_issues.page import Cell, Kind, thread_url
from mxnet_issues.summary import describe_targets, status
from mxnet_issues.text import printable


def run(arguments: Namespace) -> int:
    catalog = Catalog(arguments.catalog)
    issue = catalog.issue(catalog.page(arguments.id))
    if arguments.json:
        terminal.print_json(issue_document(catalog, issue))
    elif arguments.build:
        _show_output(terminal.console(), issue, arguments.build)
    else:
        _show_page(terminal.console(), catalog, issue)
    return 0


def _show_output(out: Console, issue: Issue, name: str) -> None:
    if name not in issue.results:
        raise UserError(f"{issue.page.id} does not run on {name}.{suggestion(name, issue.results)}")
    result = issue.results[name]
    reason = terminal.plain(f" ({result.reason})" if result.reason else "")
    out.print(Text.assemble(f"{name}: ", terminal.verdict_text(result.verdict), reason))
    for cell, seen in (
        ("repro", result.observation),
        ("workaround", result.workaround_observation),
    ):
        if seen:
            out.print(terminal.plain(f"\nThe {cell}: {seen.ending}", "bold"))
            out.print(terminal.plain(seen.output or "(no output)"))


def _show_page(out: Console, catalog: Catalog, issue: Issue) -> None:
    page = issue.page
    out.print(terminal.plain(page.title, "bold"))
    out.print(terminal.plain(f"{page.kind}: {status(issue, catalog.builds)}", "cyan"))
    out.print(terminal.plain(f"Remedy: {page.remedy}"))
    for heading, section in page.sections.items():
        out.print(terminal.plain(f"\n{heading}", "bold underline"))
        if section.prose:
            prose = Markdown(printable(section.prose), code_theme="ansi_dark", hyperlinks=False)
            out.print(prose, soft_wrap=False, width=min(out.width, 100))
        if heading == "Symptom" and issue.affected:
            _show_error(out, issue)
        elif heading == "Workaround" and page.workaround:
            _show_code(out, page.workaround)
        elif heading == "Affected versions":
            _show_results(out, catalog, issue)
    if page.kind is Kind.GUIDE:
        out.print(terminal.plain("\nThe guide's code", "bold underline"))
    _show_code(out, page.repro)
    for label, threads in (("Reported in", page.upstream), ("Fix", page.fix)):
        if threads:
            out.print(terminal.plain(f"\n{label}", "bold underline"))
            out.print("\n".join(map(thread_url, threads)))


def _show_code(out: Console, cell: Cell) -> None:
    code = printable(cell.code)
    text = Syntax(code, "python", theme="ansi_dark").highlight(code)
    text.rstrip()
    out.print()
    out.print(text)


def _show_error(out: Console, issue: Issue) -> None:
    name = issue.affected[-1].id
    lines = [line for line in issue.results[name].output.splitlines() if "[bt]" not in line]
    out.print(terminal.plain(f"\nRecorded on {name}:", "dim"))
    out.print(terminal.plain("\n".join(f"  {line}" for line in lines[-8:])))


def _show_results(out: Console, catalog: Catalog, issue: Issue) -> None:
    groups: dict[tuple[str, str], list[str]] = {}
    for name, result in issue.results.items():
        note = f"workaround {result.workaround}" if result.workaround else result.reason or ""
        groups.setdefault((result.verdict, issue.page.inconclusive.get(name, note)), []).append(
            name
        )
    for (_, note), names in sorted(groups.items()):
        where = describe_targets(names, catalog.builds)
        verdict = terminal.verdict_text(issue.verdict(names[0]))
        out.print(verdict + terminal.plain(f": {where}" + (f" ({note})" if note else "")))

"""The real site in real Chromium, opened from disk."""

import gzip
import json
import random

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import logs
import pastes
import unlisted
from benchmarks.questions import questions
from mxnet_issues.errors import UserError
from mxnet_issues.explain.cache import loader
from mxnet_issues.search.engine import search
from mxnet_issues.search.paste import decode
from mxnet_issues.sweep.mistakes.collection import Collection
from mxnet_issues.sweep.results import Sweep
from support import MARKUP, command

pytestmark = pytest.mark.browser
PAGES = [
    "index.html",
    f"catalog/{pastes.BATCHNORM}.html",
    "catalog/mkl-ilp64-batch-dot.html",
    "catalog/guides/get-mxnet-running.html",
    "builds/mxnet-1.9.1.html",
    "docs/reference.html",
    *(f"docs/browse/{name}.html" for name in ("catalog", "builds", "upgrade", "apis", "overview")),
    "docs/browse/operators.html?text=pool",
    "operators/Pooling.html",
]
# One template writes all the rows of a list, and axe takes long over hundreds of them.
SHORTEN_LISTS = """document.querySelectorAll("article :is(dl, ul, tbody) > :nth-child(n + 61)")
    .forEach((row) => row.remove())"""


def test_from_the_paste_to_the_page_by_keyboard(visit):
    page = visit("index.html")
    page.locator("textarea").focus()
    page.keyboard.insert_text(pastes.SURE[1][0])
    first = page.locator("[data-issue]").first
    expect(first).to_have_attribute("data-issue", pastes.BATCHNORM)
    expect(first).to_contain_text("Affects 1.8.0")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_contain_text("BatchNorm")
    expect(page.locator(".run:visible")).to_have_count(0)
    page.locator('[data-target="mxnet-1.9.1"]').press("Enter")
    expect(page.locator(".run:visible")).to_contain_text("Check failed: !is_view")
    expect(page.locator("#reproduce button.copybtn")).to_have_count(1)


def test_chromium_and_the_command_agree_on_every_case(visit, entries, index, sample):
    seeded = random.Random(1)
    errors = [output for _, output in pastes.recorded_errors(entries)]
    from_catalog = [
        *errors,
        *(pastes.mangled(output, seeded) for output in errors),
        *(output[-seeded.randint(20, 90) : -seeded.randint(1, 19)] for output in errors),
        *("\n".join(seeded.sample(errors, 3)) for _ in range(50)),
        *sorted(
            {result.output for issue in entries for result in issue.results.values()} - {*errors}
        ),
        *(" ".join(issue.page.title.split()[1:4]) for issue in entries),
    ]
    cases = [
        *sample(from_catalog, 600),
        *(text for text, _ in [*pastes.SURE, *logs.SURE, *logs.FOREIGN]),
        *logs.OTHERS,
        *(each.text for each in questions("tuned")),
        *([*data] for data in logs.STORED.values()),
        *([*pastes.NO_MODULE.encode(name)] for name in ("utf-16", "utf-16-be", "utf-8-sig")),
        [*seeded.randbytes(500)],
        [0] * 100,
    ]

    def in_python(case):
        try:
            return search(case if isinstance(case, str) else decode(bytes(case)), index)
        except UserError as error:
            return {"refusal": str(error)}

    script = """(cases) => {
        const { index, rules } = knownIssuesSearch;
        const search = createSearchEngine(index, rules, knownIssuesVocabulary);
        const input = (each) => (Array.isArray(each) ? new Uint8Array(each) : each);
        return JSON.stringify(JSON.parse(cases).map((each) => search(input(each))));
    }"""
    answers = json.loads(visit("search.html").evaluate(script, json.dumps(cases)))
    for case, answer in zip(cases, answers, strict=True):
        assert answer == in_python(case), case


def test_the_browser_unpacks_the_same_index(visit, index):
    script = """() => JSON.stringify(knownIssuesSearch.index.entries.map(
        (entry, at) => ({ ...entry, ...knownIssuesVocabulary[at] })))"""
    assert json.loads(visit("search.html").evaluate(script)) == index["entries"]


def test_only_a_question_loads_the_index_of_words(visit):
    page = visit("index.html")
    page.fill("textarea", pastes.NO_MODULE)
    expect(page.locator("#answer-status")).to_contain_text("matches")
    expect(page.locator("script[src$='search-words.js']")).to_have_count(0)
    page.fill("textarea", "selu gradient")
    first = page.locator("[data-issue]").first
    expect(first).to_have_attribute("data-issue", "selu-gradient-negative-inputs")


def test_chromium_and_the_command_explain_alike(visit, entries, catalog, sample):
    seeded = random.Random(1)
    records = Collection(Sweep(catalog)).records.values()
    mistakes = [each for by_build in records for r in by_build.values() for each in r.mistakes]
    errors = seeded.sample([output for _, output in pastes.recorded_errors(entries)], 250)
    from_catalog = [
        *map(unlisted.replayed, seeded.sample(mistakes, 250)),
        *(each.error for each in seeded.sample(mistakes, 100)),
        *errors,
        *(pastes.mangled(output, seeded) for output in errors[:100]),
    ]
    cases = [
        *(case[0] for case in (*unlisted.LOCATED, *unlisted.MOVED, *unlisted.NAMES)),
        *unlisted.FOREIGN,
        *unlisted.CUT_OFF,
        *unlisted.ODD,
        *sample(from_catalog, 250),
    ]
    script = """async (cases) => {
        const { index, rules } = knownIssuesSearch;
        const search = createSearchEngine(index, rules, knownIssuesVocabulary);
        const excerptOf = (text) => search(text, { withExcerpt: true }).excerpt;
        const excerpts = JSON.parse(cases).map(excerptOf);
        return JSON.stringify(await Promise.all(excerpts.map(knownIssuesExplainer.explain)));
    }"""
    answers = json.loads(visit("search.html").evaluate(script, json.dumps(cases)))
    load = loader(None)
    for case, answer in zip(cases, answers, strict=True):
        assert answer == unlisted.explained(case, load), case
    assert sum(bool(each["located"]) for each in answers) > len(cases) // 2


def test_an_error_without_a_page_is_explained_and_only_then_are_the_indexes_loaded(visit):
    page = visit("index.html")
    loaded = page.locator("script[src*='/explain-']")
    page.fill("textarea", pastes.NO_MODULE)
    expect(page.locator("#answer-status")).to_contain_text("matches")
    expect(loaded).to_have_count(0)
    page.fill("textarea", unlisted.UNSQUEEZE)
    expect(page.locator("[data-explained=name]")).to_contain_text("expand_dims")
    expect(page.locator("script[src$='explain-mistakes.js']")).to_have_count(0)
    page.fill("textarea", unlisted.TRUTH)
    expect(page.locator("[data-explained=located]")).to_contain_text("asscalar")
    expect(page.locator("[data-issue]")).to_have_count(0)
    page.fill("textarea", unlisted.DOT.replace("(7 vs.", "(<img src=x onerror=hacked=1> vs."))
    card = page.locator("[data-explained=located]")
    expect(card).to_contain_text("transpose_b=True")
    expect(card).to_contain_text("they were <img")
    expect(page.locator("#answer img, [data-explained=name], .confidence.match")).to_have_count(0)
    assert card.locator("a").last.get_attribute("href").endswith("dot-inl.h#L1241")
    assert Axe().run(page, context="#answer").violations_count == 0
    card.locator("a").first.click()
    expect(page.locator("h1")).to_have_text("dot")


def test_an_index_that_does_not_load_is_reported_and_asked_for_again(visit, site):
    page, script = visit("index.html"), site / "_static/explain-sources.js"
    hidden = script.rename(script.with_suffix(".hidden"))
    try:
        page.fill("textarea", unlisted.DOT)
        expect(page.locator("#answer")).to_contain_text("could not be loaded")
    finally:
        hidden.rename(script)
    page.click("button[type=submit]")
    expect(page.locator("[data-explained=located]")).to_be_visible()


def test_a_paste_is_only_ever_text(visit):
    page = visit("index.html")
    for text in (f"{MARKUP} {pastes.NO_MODULE}", f"OddError: {MARKUP}"):
        page.fill("textarea", text)
        expect(page.locator("#answer pre").first).to_contain_text(text[:24])
        assert page.locator("#answer img").count() == 0
    assert page.evaluate("window.hacked") is None


def test_a_crash_leads_to_the_guide_and_nothing_to_a_message(visit):
    page = visit("index.html")
    page.click("button[type=submit]")
    expect(page.locator("#answer-status")).to_contain_text("nothing to search for")
    page.fill("textarea", "Segmentation fault (core dumped)")
    page.click("#answer >> text=Narrow down a crash")
    expect(page.locator("h1")).to_contain_text("Narrow down a crash")


def test_a_large_log_is_searched_whole_from_a_file_or_the_clipboard(visit, tmp_path):
    log = pastes.NO_MODULE + "\nEpoch[1] Batch [20] Speed: 1.5 samples/sec" * 120_000
    (tmp_path / "log.txt").write_text(log, encoding="utf-16")
    from_file, pasted = visit("index.html"), visit("index.html")
    from_file.set_input_files("#paste-file", tmp_path / "log.txt")
    pasted.evaluate(
        """(log) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", log);
            const event = new ClipboardEvent("paste", { clipboardData });
            document.querySelector("textarea").dispatchEvent(event);
        }""",
        log,
    )
    for page in (from_file, pasted):
        expect(page.locator('[data-issue="no-module-named-mxnet"]')).to_be_visible()
        assert len(page.input_value("textarea")) < 10_000
        assert len(page.workers) == 1


def test_a_gzipped_log_is_read_or_refused_as_by_the_command(visit):
    page = visit("index.html")
    readable = [(data, "One known issue matches") for data in logs.ZIPPED.values()]
    for data, status in [*readable, *logs.REFUSED.values()]:
        page.evaluate("answerPaste(null)")
        file = {"name": "log.gz", "mimeType": "application/gzip", "buffer": data}
        page.set_input_files("#paste-file", file)
        expect(page.locator("#answer-status")).to_contain_text(status)


def test_a_warning_is_shown_after_the_error_that_ended_the_run(visit):
    page = visit("index.html")
    page.fill("textarea", logs.LABEL_WARNING + logs.FAILURE)
    expect(page.locator("#answer pre")).to_have_text(logs.UNKNOWN)
    expect(page.locator("#answer-status")).not_to_contain_text("known issue matches")
    expect(page.locator("#answer > :last-child a")).to_contain_text("softmax_label")


@pytest.mark.parametrize("text", [pastes.IS_VIEW, "conv3d batchnorm backward"])
def test_the_themes_search_box_finds_the_page(visit, text):
    page = visit("docs/reference.html")
    page.fill(".sidebar-search", text)
    page.press(".sidebar-search", "Enter")
    expect(page.locator(f'[data-issue="{pastes.BATCHNORM}"]')).to_be_visible()
    assert "is_view" not in page.url


def test_the_table_filters_and_keeps_the_filter_in_the_address(visit, catalog):
    page = visit("docs/browse/catalog.html")
    page.select_option("[name=kind]", "wrong-result")
    page.select_option("[name=version]", "1.6.0")
    page.select_option("[name=wheel]", "mxnet-mkl")
    page.reload()
    shown = page.locator("tr[data-id]:visible").evaluate_all("rows => rows.map(r => r.dataset.id)")
    assert shown == [
        issue.page.id
        for issue in sorted(catalog.issues(), key=lambda issue: issue.page.rank)
        if issue.page.kind == "wrong-result"
        and any("mxnet-mkl==1.6.0" in target.recipe.pins for target in issue.affected)
    ]
    narrow = visit("docs/browse/catalog.html?text=is_view&api=BatchNorm")
    expect(narrow.locator("tr[data-id]:visible")).to_have_attribute("data-id", pastes.BATCHNORM)
    plain = visit("docs/browse/catalog.html", java_script_enabled=False)
    assert plain.locator("tr[data-id]:visible").count() == len(catalog.issues())


def test_the_upgrade_view_shows_what_diff_prints(visit):
    page = visit("docs/browse/upgrade.html?from=mxnet-1.6.0&to=mxnet-2.0.0b1")
    printed = json.loads(command("diff", "mxnet-1.6.0", "mxnet-2.0.0b1", "--json").stdout)
    assert printed["breaks"] and printed["fixed"]
    for change in ("breaks", "fixed", "conditional", "gone", "new", "remains", "unknown"):
        items = page.locator(f"[data-change={change}] li")
        assert items.evaluate_all("items => items.map(i => i.dataset.id)") == printed[change]
    assert printed["operators"]["changed"]
    for group, names in printed["operators"].items():
        links = page.locator(f"[data-operators={group}] a")
        assert links.evaluate_all("links => links.map(a => a.textContent)") == list(names)


def test_a_layer_leads_to_its_operator_on_the_chosen_build(visit):
    page = visit("docs/browse/operators.html?text=MaxPool2D")
    pooling = page.locator("#operators li:visible", has=page.get_by_text("Pooling", exact=True))
    expect(pooling).to_contain_text("Has a fault")
    pooling.locator("a").click()
    expect(page.locator("h1")).to_have_text("Pooling")
    page = visit("docs/browse/operators.html?text=np.prod&build=mxnet-1.4.1")
    expect(page.locator("#operators li:visible").first).to_contain_text("Not in this build")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
@pytest.mark.parametrize("address", PAGES)
def test_pages_are_accessible_and_fit_the_screen(visit, address, scheme, width, every_case):
    page = visit(address, color_scheme=scheme, viewport={"width": width, "height": 800})
    if address == "index.html":
        page.fill("textarea", pastes.SURE[1][0])
        page.wait_for_selector("[data-issue]")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if not every_case:
        page.evaluate(SHORTEN_LISTS)
    serious = [
        (violation["id"], violation["nodes"][0]["html"], violation["nodes"][0]["failureSummary"])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert serious == []


def test_the_search_index_is_small(site):
    assert len(gzip.compress((site / "_static/search-data.js").read_bytes())) < 100_000

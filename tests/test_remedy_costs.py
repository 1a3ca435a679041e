"""A remedy names what it brings on, and a fault that a setting brings back is not called fixed."""

import sys

import pytest

from support import FAILS, FAILS_ON_OLD, NEW, OLD, SYMPTOM

SHARED = '[builds.variants.off]\ntitle = "six with FAST off"\nenv = { SIX_FAST = "0" }\n'
IS_OFF = "__import__('os').getenv('SIX_FAST')"
OTHER = {"signatures": ["the gadget is wrong"]}
FAILS_OTHERWISE = "raise RuntimeError('the gadget is ' + 'gnorw'[::-1])"


@pytest.fixture
def recorded(sandbox):
    sandbox.set_builds([OLD, NEW], SHARED)
    sandbox.add("widget", f"if not {IS_OFF}: {FAILS}", remedy="Set `SIX_FAST=0`.")
    sandbox.add("slow-path", f"if {IS_OFF}: {FAILS_OTHERWISE}", title="The slow path", **OTHER)
    sandbox.add("always", FAILS_OTHERWISE, **OTHER)
    sandbox.run("verify")
    return sandbox


def test_a_setting_names_what_it_brings_on_wherever_the_remedy_is_shown(recorded, tmp_path):
    (cost,) = recorded.json("show", "widget")["remedy_costs"]
    assert (cost["brings_on"], cost["compared"]) == ([{"id": "slow-path", "from": [NEW]}], 2)
    lines = recorded.json("search", SYMPTOM)["matches"][0]["brings_on"]
    assert lines == [f"SIX_FAST=0 on {NEW}: The slow path"]
    (tmp_path / "mxnet.py").write_text("__version__ = '1.9.1'")
    check = ["check", "--python", sys.executable, "widget"]
    for arguments in (["show", "widget"], ["search", SYMPTOM], check):
        printed = recorded.run(*arguments, env={"PYTHONPATH": str(tmp_path)}).stdout
        assert "The slow path" in printed.partition("This remedy brings on")[2]


def test_the_site_names_the_cost_and_follows_the_other_pages_evidence(recorded, tmp_path):
    def built():
        assert recorded.run("site", tmp_path / "site").returncode == 0
        return (tmp_path / "site/catalog/widget.html").read_text(encoding="utf-8")

    assert 'href="slow-path.html"' in built().partition("This remedy brings on")[2]
    recorded.add("slow-path", "pass", **OTHER)
    page = built()
    assert "This remedy brings on" not in page
    assert "1 more had no verdict" in page


@pytest.mark.parametrize(
    ("when_off", "brought"), [("float32, float64", True), ("float64 [1, 2]", False)]
)
def test_a_fault_that_spreads_to_more_forms_is_brought_on(recorded, when_off, brought):
    repro = f"assert False, 'it is wrong in ' + ({when_off!r} if {IS_OFF} else 'float64')"
    recorded.add("slow-path", repro, signatures=[{"assertion": "it is wrong in"}])
    recorded.run("verify", "--changed")
    (cost,) = recorded.json("show", "widget")["remedy_costs"]
    assert bool(cost["brings_on"]) is brought


def test_a_setting_that_was_not_run_is_not_called_harmless(recorded):
    recorded.add("widget", FAILS, remedy="Set `SIX_THREADS=1`.")
    assert "not run with SIX_THREADS=1" in recorded.run("show", "widget").stdout


def test_a_setting_that_one_page_tries_brings_that_page_on_and_leaves_the_rest_unknown(recorded):
    recorded.add("widget", FAILS, remedy="Set `SIX_THREADS=1`.")
    variants = {"one": {"build": NEW, "title": "One thread", "env": {"SIX_THREADS": "1"}}}
    repro = f"if __import__('os').getenv('SIX_THREADS'): {FAILS_OTHERWISE}"
    recorded.add("threads", repro, variants=variants, **OTHER)
    recorded.run("verify", "--changed")
    (cost,) = recorded.json("show", "widget")["remedy_costs"]
    assert cost["brings_on"] == [{"id": "threads", "from": [NEW]}]
    assert "2 more had no verdict" in " ".join(recorded.run("show", "widget").stdout.split())


def test_another_build_names_what_it_brings_on(sandbox):
    sandbox.add(remedy="Upgrade.", remedy_builds=[NEW])
    sandbox.add("regression", FAILS_ON_OLD.replace("==", "!="))
    sandbox.add("mistake", FAILS_ON_OLD.replace("==", "!="), kind="usage")
    sandbox.add("always", FAILS)
    sandbox.add("no-cure", FAILS, remedy_builds=[NEW])
    sandbox.run("verify")
    (cost,) = sandbox.json("show", "widget")["remedy_costs"]
    assert cost["brings_on"] == [{"id": "regression", "from": [OLD]}]
    assert f"remedy-builds: {NEW} is affected too" in sandbox.run("lint").stdout


def test_a_move_from_another_wheel_is_not_compared_as_if_from_its_base_build(sandbox):
    variants = {"other": {"build": OLD, "title": "another wheel", "packages": ["six==1.15.0"]}}
    sandbox.add(repro=FAILS, builds=[], variants=variants, remedy_builds=[NEW])
    sandbox.add("regression", FAILS_ON_OLD.replace("==", "!="))
    sandbox.run("verify")
    assert sandbox.verdicts() == ["affected"]
    (cost,) = sandbox.json("show", "widget")["remedy_costs"]
    assert (cost["from"], cost["brings_on"], cost["compared"]) == ([], [], 0)
    shown = " ".join(sandbox.run("show", "widget").stdout.split())
    assert f"what moving to {NEW} brings on is unknown" in shown


def test_a_fault_that_a_setting_brings_back_is_not_fixed(sandbox):
    sandbox.set_builds([OLD, NEW], SHARED)
    sandbox.add(repro=f"{FAILS_ON_OLD}if {IS_OFF}: {FAILS}")
    sandbox.add("mistake", kind="usage")
    sandbox.run("verify")
    assert sandbox.json("show", "widget")["status"] == "Affects 1.16.0; also six with FAST off"
    difference = sandbox.json("diff", OLD, NEW)
    assert (difference["conditional"], difference["fixed"]) == (["widget"], ["mistake"])
    assert [*sandbox.results("mistake")] == [OLD, NEW]


def test_defects_are_sorted_by_reach_and_documented_behaviour_is_not_counted(sandbox, tmp_path):
    sandbox.add("a-documented", documented="https://example.org/manual")
    sandbox.add("b-edge", reach="edge-input")
    sandbox.add("c-ordinary", reach="ordinary-models")
    sandbox.run("verify")
    assert sandbox.json("diff", OLD, NEW)["fixed"] == ["c-ordinary", "b-edge", "a-documented"]
    sandbox.run("site", tmp_path / "site")
    page = (tmp_path / f"site/builds/{OLD}.html").read_text(encoding="utf-8")
    assert "showed 2 known issues" in page
    assert page.index("c-ordinary") < page.index("b-edge") < page.index("Documented, but")
    counts = (tmp_path / "site/docs/browse/builds.html").read_text(encoding="utf-8")
    assert "<td>2</td>" in counts
    assert "<td>3</td>" not in counts

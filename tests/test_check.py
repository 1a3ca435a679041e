"""`check` and `pytest catalog`, on an interpreter whose MXNet is a stand-in module."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from support import FAILS, MARKUP, NEW, OLD, PROJECT


@pytest.fixture
def library(sandbox, tmp_path, monkeypatch):
    path = tmp_path / "library/mxnet.py"
    path.parent.mkdir()
    path.write_text("__version__ = '1.9.1'")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", "library")
    return path


def check(sandbox, *arguments, **options):
    return sandbox.json("check", "--python", sys.executable, *arguments, **options)


def test_findings_come_worst_first_without_usage_errors(sandbox, library):
    sandbox.add("a-error", FAILS, "pass")
    sandbox.add("b-fine", "pass", kind="wrong-result")
    sandbox.add("c-wrong", FAILS, kind="wrong-result")
    sandbox.add("d-usage", FAILS, kind="usage")
    sandbox.add("e-greedy", FAILS, exhausts_resources=True)
    sandbox.add("f-online", FAILS, needs=["index"])
    sandbox.add("g-absent", FAILS, requires=["mx.np.where"])
    answer = check(sandbox)
    assert answer["environment"]["mxnet"] == "1.9.1"
    assert [(name, each["verdict"]) for name, each in answer["results"].items()] == [
        ("c-wrong", "affected"),
        ("a-error", "affected"),
        ("b-fine", "unaffected"),
        ("f-online", "not-run"),
        ("g-absent", "not-applicable"),
    ]
    assert answer["results"]["a-error"]["workaround"] == "works"
    assert {"d-usage", "e-greedy"} < check(sandbox, "--all")["results"].keys()
    assert [*check(sandbox, "d-usage")["results"]] == ["d-usage"]


def test_the_users_settings_are_kept_and_nothing_of_theirs_changes(sandbox, library, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    repro = "import mxnet, os\nopen(os.path.expanduser('~/x'), 'w').close()\n"
    repro += "print(os.environ['MXNET_X'])"
    sandbox.add(repro=repro)
    answer = check(sandbox, env={"MXNET_X": "mine", "HOME": str(home)})
    assert answer["results"]["widget"]["output"] == "mine"
    assert ([*home.iterdir()], [*library.parent.iterdir()], sandbox.evidence()) == (
        [],
        [library],
        {},
    )


def test_no_writable_cache_is_needed(sandbox, library):
    sandbox.add(repro=FAILS)
    answer = check(sandbox, env={"MXNET_ISSUES_CACHE": str(library / "cache")})
    assert answer["results"]["widget"]["verdict"] == "affected"


def test_an_accept_list_fails_only_on_what_is_new(sandbox, library, tmp_path):
    sandbox.add(repro=FAILS)
    accept = tmp_path / "known.txt"

    def status(text):
        accept.write_text(text, encoding="utf-8")
        return sandbox.run("check", "--python", sys.executable, "--accept", accept).returncode

    assert [status(text) for text in ("", "\ufeffwidget  # ours\r\n", "widgit")] == [1, 0, 2]


def test_a_failed_import_names_its_page_and_stops(sandbox, library):
    sandbox.add("import-fails", kind="install")
    sandbox.add("other", FAILS, signatures=["something else"])
    library.write_text(FAILS)
    answer = check(sandbox)
    assert {name: each["verdict"] for name, each in answer["results"].items()} == {
        "import-fails": "affected"
    }
    library.write_text("1 / 0")
    ended = sandbox.run("check", "--python", sys.executable)
    assert (ended.returncode, "No page describes this" in ended.stdout) == (2, True)


@pytest.mark.parametrize("python", ["/absent/python", "/bin/true", __file__])
def test_what_is_no_python_is_refused(sandbox, python):
    ended = sandbox.run("check", "--python", python)
    assert (ended.returncode, python in ended.stderr) == (2, True)


def test_recorded_needs_a_known_wheel(sandbox, library):
    ended = sandbox.run("check", "--python", sys.executable, "--recorded")
    assert (ended.returncode, "without --recorded" in ended.stderr) == (2, True)


def run_pytest(sandbox, tmp_path, *arguments):
    shutil.copy(PROJECT / "catalog/conftest.py", sandbox.root)
    report = tmp_path / "junit.xml"
    line = [sys.executable, "-m", "pytest", sandbox.root, f"--junitxml={report}", *arguments]
    subprocess.run(line, cwd=tmp_path, capture_output=True)
    return {case.get("name"): [*case] for case in ElementTree.parse(report).iter("testcase")}


def test_pytest_compares_a_build_with_the_record(sandbox, tmp_path):
    sandbox.add("recorded")
    sandbox.add("skipped", needs=["gpu"])
    sandbox.run("verify")
    sandbox.add("unrecorded")
    cases = run_pytest(sandbox, tmp_path, "--build", OLD, "-n", "2")
    assert {name: [each.tag for each in found] for name, found in cases.items()} == {
        f"recorded[{OLD}]": [],
        f"skipped[{OLD}]": ["skipped"],
        f"unrecorded[{OLD}]": ["failure"],
    }
    assert [*run_pytest(sandbox, tmp_path, "-k", "unrec")] == [f"unrecorded[{NEW}]"]


def test_pytest_fails_where_an_interpreter_is_affected_and_markup_stays_text(
    sandbox, library, tmp_path
):
    sandbox.add(title=MARKUP, repro=f"print({MARKUP!r}, chr(0), chr(27))\n{FAILS}")
    sandbox.add("fine", "pass")
    cases = run_pytest(sandbox, tmp_path, f"--python={sys.executable}")
    assert cases["fine[python]"] == []
    assert cases["widget[python]"][0].text.count(MARKUP) == 2

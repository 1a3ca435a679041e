"""The wheel works away from the checkout, and never writes into itself."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from uv import find_uv_bin

from support import PROJECT

PAGE = "batchnorm-backward-is-view"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source") / "project"
    shutil.copytree(PROJECT, copy, ignore=shutil.ignore_patterns(".*", "_build", "__pycache__"))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Copy"]):
        subprocess.run(["git", *step], cwd=copy, check=True)
    return copy


@pytest.fixture(scope="module")
def wheel(source):
    subprocess.run([find_uv_bin(), "build", "-q", "--wheel"], cwd=source, check=True)
    return next(source.glob("dist/*.whl"))


def install(folder, requirement):
    venv = folder / "venv"
    for step in (["venv", "-p", sys.executable, venv], ["pip", "install", "-p", venv, requirement]):
        subprocess.run([find_uv_bin(), "-q", *step], cwd=folder, check=True)
    variables = {**os.environ, "MXNET_ISSUES_DATA": str(folder / "data")}

    def run(*arguments):
        line = [venv / "bin/mxnet-issues", *arguments]
        return subprocess.run(line, cwd=folder, env=variables, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_light_install_reads_and_checks(origin, wheel, source, tmp_path, entries):
    run = install(tmp_path, wheel if origin == "wheel" else f"git+{source.as_uri()}")
    assert not [*tmp_path.glob("venv/lib/*/site-packages/sphinx")]
    listed = json.loads(run("list", "--json").stdout)
    assert len(listed["issues"]) + len(listed["guides"]) == len(entries)
    assert "Affects 1.8.0" in run("show", PAGE).stdout
    assert PAGE in run("search", "Check failed: !is_view").stdout
    checked = json.loads(run("check", "--python", "venv", "--json").stdout)
    assert [*checked["results"]] == ["no-module-named-mxnet"]
    refused = run("site", "out")
    assert (refused.returncode, "`all` extra" in refused.stderr) == (2, True)


@pytest.mark.mxnet
def test_the_full_install_runs_and_builds_without_writing_into_itself(wheel, tmp_path):
    run = install(tmp_path, f"{wheel}[all]")
    package = next(tmp_path.glob("venv/lib/*/site-packages/mxnet_issues"))
    (package / f"_project/catalog/evidence/{PAGE}.json").unlink()

    def contents():
        paths = (path for path in package.rglob("*") if "__pycache__" not in path.parts)
        return {path: path.read_bytes() for path in paths if path.is_file()}

    before = contents()
    assert run("verify", "--build", "mxnet-1.9.1", PAGE).returncode == 0
    assert (tmp_path / f"data/evidence/{PAGE}.json").exists()
    assert (
        json.loads(run("show", PAGE, "--json").stdout)["results"]["mxnet-1.9.1"]["verdict"]
        == "affected"
    )
    (tmp_path / "script.py").write_text("import mxnet; print(mxnet.__version__)")
    assert "| 1.9.1" in run("try", "script.py", "--build", "mxnet-1.9.1").stdout
    assert run("site", "out").returncode == 0
    assert (tmp_path / f"out/catalog/{PAGE}.html").exists()
    assert run("new", "mine").returncode == 2
    assert contents() == before

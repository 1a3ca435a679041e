"""The needs that ask the host for a compiler's header or a downloaded jar."""

import shutil

import pytest

from mxnet_issues.runner.host import unmet_needs


@pytest.mark.skipif(shutil.which("g++") is None, reason="needs g++")
def test_a_header_is_lacking_only_if_the_compiler_does_not_find_it():
    needs = ["no-header:stddef.h", "no-header:widgets/absent.h"]
    assert unmet_needs(needs) == ["no-header:stddef.h"]


def test_an_artifact_counts_only_once_its_jar_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    for artifact, file in (("whole", "whole-1.jar"), ("failed", "failed-1.jar.lastUpdated")):
        folder = tmp_path / ".m2/repository/org/widgets" / artifact / "1"
        folder.mkdir(parents=True)
        (folder / file).touch()
    needs = ["maven:org.widgets/whole", "maven:org.widgets/failed"]
    assert unmet_needs(needs) == ["maven:org.widgets/failed"]


def test_a_package_that_r_cannot_load_is_unmet():
    assert unmet_needs(["r-package:absentWidget"]) == ["r-package:absentWidget"]


def test_only_a_working_r_can_lack_a_package(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert unmet_needs(["no-r-package:gadget"]) == ["no-r-package:gadget"]
    script = tmp_path / "Rscript"
    script.write_text('#!/bin/sh\ncase "$2" in *missing*) exit 1;; esac\n')
    script.chmod(0o755)
    assert unmet_needs(["no-r-package:missing", "no-r-package:there"]) == ["no-r-package:there"]

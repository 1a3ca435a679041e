import shutil

import pytest
from markdown_it import MarkdownIt

from support import FAILS, MARKUP, NEW, OLD, Sandbox


@pytest.fixture
def shard(sandbox, tmp_path):
    def run(*arguments):
        copy = Sandbox(tmp_path / "-".join(["shard", *arguments]))
        shutil.copytree(sandbox.root, copy.root, dirs_exist_ok=True)
        copy.run("verify", *arguments)
        return copy

    return run


def test_two_shards_merged_equal_one_run(sandbox, shard, tmp_path):
    flag = tmp_path / "flag"
    sandbox.add("flips", f"import os\nif os.path.exists({str(flag)!r}): {FAILS}")
    sandbox.run("verify", "flips")
    flag.touch()
    sandbox.add("added", workaround="pass", variants={"other": {"build": NEW, "title": "t"}})
    whole, shards = shard(), [shard("--build", build) for build in (OLD, NEW)]
    ended = sandbox.run("merge", *(each.root / "evidence" for each in shards))
    assert sandbox.evidence() == whole.evidence()
    assert sandbox.run("merge", shards[0].root / "evidence").stdout == ""
    assert "`flips` on six 1.16.0, 1.17.0: unaffected -> **affected**" in ended.stdout
    assert sandbox.run("merge", whole.root / "evidence").stdout == ""


def test_a_failed_or_outdated_shard_erases_nothing(sandbox, shard):
    sandbox.add(repro="pass")
    outdated = shard("widget")
    sandbox.add()
    sandbox.add("other")
    sandbox.run("verify")
    before = sandbox.evidence()
    assert sandbox.run("merge", outdated.root / "evidence").returncode == 0
    (outdated.root / "evidence/widget.json").write_text("{")
    assert sandbox.run("merge", outdated.root / "evidence").returncode == 2
    assert sandbox.run("merge", outdated.root / "absent").returncode == 2
    assert sandbox.evidence() == before


def test_a_shard_from_before_a_workaround_was_edited_is_ignored(sandbox, shard):
    sandbox.add(workaround="1 / 0")
    old = shard("widget")
    sandbox.add(workaround="pass")
    sandbox.run("verify")
    sandbox.run("merge", old.root / "evidence")
    assert sandbox.results()[OLD].workaround == "works"


def test_markup_stays_text_in_the_summary(sandbox, shard):
    sandbox.add(title=MARKUP, repro=f"raise ValueError('``` ' + {MARKUP!r})")
    html = MarkdownIt().render(sandbox.run("merge", shard().root / "evidence").stdout)
    assert html.count("&lt;img src=x") == 2
    assert "<img" not in html
    assert "<em>" not in html
    # Outside code, GitHub would notify whoever is named.
    assert "@someone</code></h3>" in html

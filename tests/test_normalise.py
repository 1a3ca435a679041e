import pytest
from hypothesis import given
from hypothesis import strategies as st

from mxnet_issues.runner.normalise import normalise
from mxnet_issues.text import fold, printable


@given(
    st.times(), st.integers(2**32, 2**48), st.from_regex(r"/opt/[a-zé ]{3,12}/env", fullmatch=True)
)
def test_times_addresses_and_paths_leave_no_trace(time, address, prefix):
    output = (
        f"[{time:%H:%M:%S}] failed\r\n[bt] (0) {prefix}/libmxnet.so(+0x3c27360) [{address:#x}]\n"
    )
    expected = "[hh:mm:ss] failed\n[bt] (0) <env>/libmxnet.so(+0x3c27360) [0x...]"
    assert normalise(output, {prefix: "<env>"}) == expected


@given(st.text())
def test_any_output_becomes_printable_and_stays_so(output):
    once = normalise(output, {})
    assert normalise(once, {}) == once == printable(once)
    assert once.encode().decode() == once


@given(st.text())
def test_folding_keeps_only_what_survives_mangling(text):
    folded = fold(text)
    assert fold(folded) == folded == fold("\n> ".join(text))
    assert set(folded) <= set("abcdefghijklmnopqrstuvwxyz0123456789")


@pytest.mark.parametrize(
    "line",
    [
        "libcudnn.so.8: cannot open",
        "expected [3], got [1,3]",
        "See https://mxnet.io/docs/packages/gluon/",
    ],
)
def test_what_helps_the_diagnosis_is_kept(line):
    assert normalise(line, {}) == line


def test_an_index_and_its_password_are_removed():
    line = "Looking in https://me:secret@mirror.example/repo/simple/mxnet/"
    assert normalise(line, {}) == "Looking in <index>/simple/mxnet/"


def test_a_short_output_keeps_its_repeats():
    assert normalise("0\n0\n", {}) == "0\n0"


def test_long_output_keeps_both_ends():
    lines = normalise("\n".join(map(str, range(10_000))), {}).splitlines()
    assert (lines[0], lines[60], lines[-1], len(lines)) == (
        "0",
        "[9850 lines left out]",
        "9999",
        151,
    )

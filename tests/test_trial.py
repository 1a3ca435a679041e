"""Repros that misbehave get the right verdict, and leave nothing behind."""

import pytest

from support import FAILS, OLD, eventually, is_gone

STEP = "import os, signal, sys, threading, time\nprint('step')\n"
HANG = {"signatures": [{"timeout": True, "after": "step"}], "timeout": 3}


def crash(name):
    return {"signatures": [{"signal": name, "after": "step"}]}


@pytest.fixture
def verify(sandbox, tmp_path):
    def run(repro, **front):
        scratch = tmp_path / "scratch"
        scratch.mkdir()
        sandbox.add(repro=repro, builds=[OLD], **front)
        ended = sandbox.run("verify", env={"TMPDIR": str(scratch)}, stdin=b"typed by the caller\n")
        assert ended.returncode == 0, ended.stderr
        assert [*scratch.glob("mxnet-issues-*")] == []
        return sandbox.results()[OLD]

    return run


@pytest.mark.parametrize(
    ("code", "front", "verdict", "ending"),
    [
        ("import ctypes; ctypes.string_at(0)", crash("SIGSEGV"), "affected", "killed by SIGSEGV"),
        ("os.abort()", crash("SIGABRT"), "affected", "killed by SIGABRT"),
        ("os.abort()", crash("SIGSEGV"), "inconclusive", "killed by SIGABRT"),
        ("signal.raise_signal(signal.SIGFPE)", crash("SIGFPE"), "affected", "killed by SIGFPE"),
        ("pass", crash("SIGSEGV"), "unaffected", "ran to its end"),
        ("lock = threading.Lock(); lock.acquire(); lock.acquire()", HANG, "affected", "time limit"),
        ("signal.signal(15, signal.SIG_IGN); time.sleep(600)", HANG, "affected", "time limit"),
    ],
)
def test_crashes_and_hangs_are_repeated(verify, code, front, verdict, ending):
    result = verify(STEP + code, **front)
    assert (result.verdict, result.trials) == (verdict, 3)
    assert ending in result.observation.ending


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        ("while True: print('x' * 99, time.time())", "stopped at the output limit"),
        ("while True: sys.stdout.write('x' * 9999)", "stopped at the output limit"),
        ("kept = []\nwhile True: kept.append(b'x' * 10**7)", "stopped at the memory limit"),
        ("sys.exit(0)", "exited with status 0 before its end"),
        ("input()", "exited with status 1"),
    ],
)
def test_a_repro_that_does_not_finish_is_inconclusive(verify, code, ending):
    result = verify(STEP + code, memory=200)
    assert (result.verdict, result.reason) == ("inconclusive", ending)
    assert len(result.output) < 30_000


def test_a_symptom_in_the_middle_of_long_output_is_seen(verify):
    code = "for n in range(900): print('the widget is ' + 'nekorb'[::-1] if n == 400 else n)"
    assert verify(code).verdict == "affected"


def test_the_memory_of_children_counts(verify):
    code = "if os.fork(): os.wait()\nelse: kept = b'x' * 400 * 2**20; time.sleep(600)"
    assert verify(STEP + code, memory=200).reason == "stopped at the memory limit"


def test_invalid_utf8_and_escape_codes_become_text(verify):
    result = verify(STEP + r"os.write(1, b'\xff\x00\x1b[31mred\x1b]0;title\x07\n')" + "\n" + FAILS)
    assert result.verdict == "affected"
    assert "\ufffd\ufffdred\n" in result.output


def test_a_trial_starts_in_an_empty_folder_with_no_input_and_may_litter(verify):
    checks = "assert os.listdir() == [] and sys.stdin.read() == ''\n"
    litter = "os.makedirs('a/b'); os.chmod('a', 0); open(os.environ['HOME'] + '/x', 'w').close()"
    assert verify(STEP + checks + litter).verdict == "unaffected"


@pytest.mark.parametrize(
    "options", ["", "start_new_session=True", "env={}", "start_new_session=True, env={}"]
)
def test_children_are_ended(verify, options):
    spawn = f"import subprocess\nprint(subprocess.Popen(['/bin/sleep', '600'], {options}).pid)"
    result = verify(spawn)
    assert result.verdict == "unaffected"
    eventually(lambda: is_gone(result.output))


def test_a_crash_that_comes_and_goes_is_intermittent(verify, tmp_path):
    flag = str(tmp_path / "crashed")
    result = verify(
        f"{STEP}if not os.path.exists({flag!r}): os.mkdir({flag!r}); os.abort()", **crash("SIGABRT")
    )
    assert (result.verdict, result.hits, result.trials) == ("intermittent", 1, 3)

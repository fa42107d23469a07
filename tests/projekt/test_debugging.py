"""A debugger stops in the student's own code, only when asked, and a forgotten breakpoint costs no points."""

import re
import subprocess
import sys

import pytest

from kata.runner import Job
from tests.projekt.helpers import ROOT, STEPS, definition, make_work


def in_a_terminal(folder, body, typed, *options):
    work = make_work(folder, zadanie1=definition("gini", body))
    command = [sys.executable, "-m", "pytest", f"--zadania={work}", "-k", "zadanie1 and gini", *options]
    return subprocess.run(command, cwd=ROOT, input=typed, capture_output=True, check=False).stdout


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["return udzial", "np.zeros(2)[5]"])
def test_the_debugger_stops_in_the_students_own_frame(tmp_path, ending):
    printed = in_a_terminal(tmp_path, f"udzial = 0.625\n{ending}", b"p udzial * 2\nc\n", "--pdb")
    assert re.search(rb"zadanie1.py\(\d+\)gini\(\)", printed) and b"1.25" in printed


@pytest.mark.slow
def test_a_breakpoint_stops_for_the_failing_test_and_not_for_its_diagnosis(tmp_path):
    calls = tmp_path / "calls"
    body = f"udzial = 0.625\nprint('call', file=open({str(calls)!r}, 'a'))\nbreakpoint()\nreturn udzial"
    printed = in_a_terminal(tmp_path / "zadania", body, b"p udzial * 2\n" + b"c\n" * 100)
    assert b"1.25" in printed and b"1 failed" in printed
    assert calls.read_text().split() == ["call"]


@pytest.mark.parametrize("views", [False, True])
@pytest.mark.parametrize("stop", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_a_forgotten_breakpoint_is_passed_over_where_nobody_could_answer(runner, tmp_path, stop, views):
    code = f"{stop}\ndobra = gini\n" + definition("gini", f"{stop}\nreturn dobra(etykiety)")
    (result,) = runner.run(Job(make_work(tmp_path, ["zadanie1"], zadanie1=code), [STEPS["gini"]], views=views))
    assert result.passed, result.message

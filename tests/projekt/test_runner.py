"""Broken and hostile work costs only the steps concerned, with an explanation."""

import ast
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from kata.course import Fault, load_course
from kata.runner import Job, Runner
from tests.projekt.helpers import COURSE, ROOT, STEPS, copy_course, definition, make_work

TRIO = [STEPS["wytrenuj_pien"], STEPS["odczytaj_korzen"], STEPS["miejsca_szumu"]]
CALLS = {"policz_podzial": ["gini"], "najlepszy_podzial": ["gini"], "zbuduj_drzewo": ["gini", "najlepszy_podzial"]}


def grade(runner, folder, code, steps=TRIO):
    return list(runner.run(Job(make_work(folder / "zadania", "all", zadanie1=code), steps)))


@pytest.mark.parametrize("step", COURSE.steps, ids=lambda step: step.name)
def test_a_step_solved_alone_earns_exactly_its_points(runner, tmp_path, step):
    solved = [STEPS[name] for name in (*CALLS.get(step.name, []), step.name)]
    code = {}
    for each in solved:
        nodes = ast.parse((ROOT / "rozwiazania" / f"{each.task}.py").read_bytes()).body
        kept = [node for node in nodes if getattr(node, "name", each.name) == each.name]
        code[each.task] = code.get(each.task, "") + "\n".join(map(ast.unparse, kept)) + "\n"
    steps = COURSE.task(step.task).steps
    results = runner.run(Job(make_work(tmp_path, **code), steps, tests=["jawne"]))
    assert [result.state for result in results] == ["zaliczony" if s in solved else "nierozpoczety" for s in steps]


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("return 1 / 0", "Dzielenie przez zero"),
        ("return Drzewo()", "nie jest nigdzie zdefiniowana"),
        ("__import__('sys').exit(0)", "sys.exit()"),
        ("input('ile? ')", "input()"),
        ("__import__('pytest').skip()", "nie daje punktów"),
        ("__import__('pytest').xfail()", "nie daje punktów"),
        ("__import__('pytest').exit('ok', 0)", "nie daje punktów"),
        ("import rozwiazania.zadanie1", "wzorcowych"),
        ("return wytrenuj_pien(X, y)", "Rekurencja"),
        ("X = 1\nraise NotImplementedError", "Usuń go"),
        ("raise ValueError('\\x1b[2J' + 'x' * 10**6)", "\\x1b[2J"),
    ],
)
def test_an_exception_shows_the_students_line_and_costs_one_step(runner, tmp_path, body, says):
    first, *others = grade(runner, tmp_path, definition("wytrenuj_pien", body))
    assert (first.state, [result.passed for result in others]) == ("niezaliczony", [True, True])
    assert says in first.message and first.place in first.message and body.splitlines()[-1] in first.message
    assert "kata/" not in first.message and "site-packages" not in first.message and len(first.message) < 1500


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("def f(:", "Błąd składni"),
        ("x = f(1", "nie został zamknięty"),
        ("if True:\npass", "złe wcięcie"),
        ("x =\N{NO-BREAK SPACE}1", "twarda spacja"),
        ("import seaborn_typo", "Modułu seaborn_typo nie ma"),
        ("raise SystemExit", "sys.exit()"),
        ("input()", "input()"),
    ],
)
def test_a_module_that_cannot_be_imported_costs_only_its_task(runner, tmp_path, code, says):
    results = grade(runner, tmp_path, code)
    assert [result.state for result in results] == ["niezaliczony", "niezaliczony", "zaliczony"]
    assert says in results[1].message and results[1].line > 30 and results[1].place in results[1].message


@pytest.mark.parametrize(
    ("code", "is_an_experiment"),
    [
        ("print(1 / 0)", True),
        ("def f():\n    return 1 / 0\nf()", True),
        ("def f(:", False),
        ("def f():\n    x = = 1", False),
        ("def f(x=1 / 0): pass", False),
        ("from os import zupelnie_co_innego", False),
    ],
)
def test_only_an_experiment_is_told_to_leave_the_top_level(runner, tmp_path, code, is_an_experiment):
    assert ("stoi poza funkcjami" in grade(runner, tmp_path, code)[1].message) == is_an_experiment


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("del wytrenuj_pien", "brakuje funkcji wytrenuj_pien"),
        ("def wytrenuj_pien(dane, y): pass", "def wytrenuj_pien(X, y):"),
        ("def wytrenuj_pien(X, y, glebokosc=1): pass", "def wytrenuj_pien(X, y):"),
        (definition("wytrenuj_pien", "pass"), "brakuje instrukcji return"),
    ],
)
def test_a_missing_or_changed_function_is_told_what_it_should_be(runner, tmp_path, code, says):
    first, *others = grade(runner, tmp_path, code)
    assert says in first.message and [result.passed for result in (first, *others)] == [False, True, True]


def test_a_changed_default_a_missing_file_and_an_unwritten_callee_are_named(runner, tmp_path):
    work = make_work(
        tmp_path,
        zadanie1=definition("policz_podzial", "return gini(y)"),
        zadanie2="def glebokosc_nasycenia(tabela, tolerancja=0.05): pass",
    )
    (work / "zadanie7.py").unlink()
    steps = [STEPS[name] for name in ("policz_podzial", "glebokosc_nasycenia", "miejsca_szumu")]
    results = list(runner.run(Job(work, steps)))
    assert {result.state for result in results} == {"niezaliczony"}
    for result, says in zip(results, ["wywołuje funkcję gini", "tolerancja=0.005", "Brakuje pliku"], strict=True):
        assert says in result.message


def test_printing_50_mb_costs_nothing_and_reports_stay_short(runner, tmp_path):
    noisy = "pien = wytrenuj_pien\n" + definition("wytrenuj_pien", "print('x' * 50_000_000)\nreturn pien(X, y)")
    assert grade(runner, tmp_path, noisy)[0].passed
    wrong = grade(runner, tmp_path, noisy.replace("pien(X, y)\n", "1\n"))[0]
    assert "xxxx" in wrong.message and len(wrong.message) < 2000


@pytest.mark.parametrize(
    "habit",
    [
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')",
        "sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding='utf-8')",
        "sys.stdout.reconfigure(encoding='utf-8')",
        "os.chdir(os.path.dirname(__file__))",
        "warnings.simplefilter('error')",
        "pd.read_csv('dane/diabetes.csv')",
    ],
)
def test_a_habit_at_the_top_of_a_script_does_no_harm(runner, tmp_path, habit):
    talks = "pien = wytrenuj_pien\n" + definition("wytrenuj_pien", "print('żółć')\nreturn pien(X, y)")
    results = grade(runner, tmp_path, f"import io, os, sys, warnings\n{habit}\n{talks}")
    assert [result.message for result in results] == [""] * 3


def test_a_sibling_import_gets_this_folders_module_each_time(runner, tmp_path):
    caller = definition("miejsca_szumu", "import pomoc\nreturn pomoc.miejsca(ranking)")
    right = "tuple(r.index.get_loc(n) + 1 for n in ('szum_ciagly', 'szum_binarny'))"
    for name, body in (("a", right), ("b", "(0, 0)")):
        work = make_work(tmp_path / name, zadanie7=caller)
        (work / "pomoc.py").write_text(f"def miejsca(r): return {body}")
        assert [result.passed for result in runner.run(Job(work, TRIO[2:]))] == [body == right]


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("import os\nos._exit(0)", "zakończył"),
        ("import ctypes\nctypes.string_at(0)" if sys.platform != "win32" else "__import__('os').abort()", "zakończył"),
        ("raise KeyboardInterrupt", "zakończył"),
        (
            "import signal\nsignal.signal(getattr(signal, 'SIGALRM', 2), signal.SIG_IGN)\nwhile 1: print('x')",
            "limit czasu",
        ),
    ],
    ids=["exit", "segfault", "interrupt", "endless_without_alarm"],
)
@pytest.mark.slow
def test_a_step_that_takes_the_child_down_costs_only_itself(tmp_path, body, says):
    with Runner(replace(COURSE, step_seconds=2)) as runner:
        first, *others = grade(runner, tmp_path, definition("wytrenuj_pien", body))
    assert says in first.message and [result.passed for result in (first, *others)] == [False, True, True]


@pytest.mark.slow
def test_the_whole_job_is_bounded(tmp_path):
    work = make_work(tmp_path, "all", zadanie1=definition("wytrenuj_pien", "while True: pass"))
    with Runner(COURSE) as runner:
        assert ["całej pracy (1 s)" in result.message for result in runner.run(Job(work, TRIO), 1)] == [True] * 3


@pytest.mark.slow
def test_a_test_file_that_does_not_load_is_the_graders_fault_and_no_zero(tmp_path):
    root = copy_course(tmp_path / "kurs")
    with (root / "tests" / "ukryte" / "test_zadanie1.py").open("a") as module:
        module.write("import nie_ma")
    with Runner(load_course(root)) as runner, pytest.raises(Fault, match="nie_ma"):
        list(runner.run(Job(root / "rozwiazania", TRIO)))


SESSIONS = """
import gc, pytest
for _ in range(4):
    pytest.main(["tests/jawne/test_zadanie1.py", "--rozwiazania", "-qq"])
    gc.collect()
    print("objects", gc.get_freeze_count() + len(gc.get_objects()))
"""


@pytest.mark.slow
def test_a_process_that_serves_many_jobs_keeps_none_of_them():
    done = subprocess.run([sys.executable, "-c", SESSIONS], cwd=ROOT, capture_output=True, text=True, check=True)
    *_, before, after = map(int, re.findall(r"objects (\d+)", done.stdout))
    assert after - before < 500  # one session has some 4,000

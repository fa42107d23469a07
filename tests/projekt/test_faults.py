"""Our own faults, the machine's, and one step's leftovers never cost a student a point."""

import csv
import os
import shutil
import signal
import sys
import time
from dataclasses import replace

import psutil
import pytest

from kata.course import load_course
from kata.runner import Job, Runner, lifeline
from kata.verdict.problem import Event, Kind, Place, Problem
from kata.verdict.score import Result
from tests.projekt.helpers import (
    COURSE,
    STEPS,
    Background,
    copy_sample,
    definition,
    kinds,
    make_work,
    run,
    run_kata,
    run_pytest,
    states,
)

posix_only = pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")

BROKEN = "def test_po_aktualizacji(odwroc):\n    odwroc('a')\n    import math\n    math.usunieta()"
FRAGILE = "def test_kruchy(odwroc):\n    odwroc('').wartosc.upper()"
NONE_FOR_EMPTY = "def odwroc(napis):\n    return napis[::-1] or None"


def course_with(tmp_path, test, solution="", reference=True):
    root = copy_sample("napisy", tmp_path / "kurs")
    with (root / "tests" / "ukryte" / "test_zadanie1.py").open("a", encoding="utf-8") as tests:
        tests.write(f"\n\n{test}\n")
    solved = (root / "rozwiazania" / "zadanie1.py").read_text("utf-8")
    (tmp_path / "prace" / "a").mkdir(parents=True)
    (tmp_path / "prace" / "a" / "zadanie1.py").write_text(f"{solved}\n{solution}\n", "utf-8")
    if not reference:
        shutil.rmtree(root / "rozwiazania")
    return root, tmp_path / "prace" / "a"


def test_a_problem_survives_its_json():
    place = Place("zadania/zadanie1.py", 3, "x")
    problem = Problem(Kind.LIMIT, place, Event.STEP_TIME, trace=(place,), cause="Bo tak.", seconds=2.5, busy=True)
    result = Result(STEPS["gini"], "niezaliczony", problem)
    row = result.to_json()
    assert Result.from_json(STEPS["gini"], row) == result
    assert (row["rodzaj"], row["przyczyna"], row["wiersz"]) == ("limit", "Bo tak.", 3)


@pytest.mark.slow
def test_each_way_to_fail_has_its_kind(runner, tmp_path):
    code = definition("gini", "return 7") + definition("wytrenuj_pien", "1 / 0") + "del odczytaj_korzen\n"
    code += definition("policz_podzial", "raise MemoryError")
    work = make_work(tmp_path, ["zadanie3"], zadanie1=code, zadanie2="import os\nos._exit(0)")
    steps = [*COURSE.task("zadanie1").steps, STEPS["narysuj_drzewo"], STEPS["najlepsza_alfa"], STEPS["punkt_nasycenia"]]
    rows = [result.to_json() for result in runner.run(Job(work, steps))]
    assert [row["rodzaj"] for row in rows] == ["wynik", "wyjatek", "modul", "limit", "przerwany", "", ""]
    assert [row["przyczyna"] for row in rows[-2:]] == ["", ""]


@pytest.mark.parametrize(
    ("test", "solution", "reference", "kind"),
    [
        (BROKEN, "", False, "narzedzie"),
        pytest.param(BROKEN, "", True, "narzedzie", marks=pytest.mark.slow),
        pytest.param(FRAGILE, NONE_FOR_EMPTY, True, "wynik", marks=pytest.mark.slow),
        ("def test_zwykly(odwroc):\n    assert odwroc('').wartosc == ''", NONE_FOR_EMPTY, False, "wynik"),
        pytest.param(
            "import pytest\n@pytest.fixture\ndef zla(): 1 / 0\ndef test_x(odwroc, zla): pass",
            *("", False, "narzedzie"),
            marks=pytest.mark.slow,
        ),
    ],
    ids=["broken", "broken_for_the_reference_too", "fragile", "plain_assert", "broken_fixture"],
)
@pytest.mark.slow
def test_an_exception_in_a_test_is_blamed_alike_by_pytest_and_the_runner(tmp_path, test, solution, reference, kind):
    root, work = course_with(tmp_path, test, solution, reference)
    done = run_pytest(tmp_path, f"--zadania={work}", cwd=root)
    assert (done.returncode, kinds(done.score)) == (1, {"odwroc": kind, "policz_samogloski": ""}), done.stdout
    assert ("usterka testów" in done.stdout) == (kind == "narzedzie")
    course = load_course(root)
    with Runner(course) as runner:
        assert [result.kind for result in runner.run(Job(work, course.steps))] == [kind, ""]


@pytest.mark.slow
def test_a_test_that_raises_only_once_costs_nothing(tmp_path):
    once = f"def test_raz(odwroc):\n    import os\n    if not os.path.exists({str(tmp_path / 'raz')!r}):\n"
    root, work = course_with(tmp_path, once + f"        os.mkdir({str(tmp_path / 'raz')!r})\n        1 / 0")
    done = run_pytest(tmp_path, f"--zadania={work}", cwd=root)
    assert (done.returncode, done.score["punkty"]) == (0, 5)


@pytest.mark.slow
def test_our_fault_leaves_the_points_empty_and_a_platform_says_whose_it_is(tmp_path):
    root, work = course_with(tmp_path, BROKEN, reference=False)
    done = run_kata("ocen", work.parent, "--do", tmp_path / "wyniki", cwd=root)
    (row,) = csv.DictReader((tmp_path / "wyniki" / "oceny.csv").read_text("utf-8-sig").splitlines(), delimiter=";")
    assert (done.returncode, row["punkty"]) == (1, "") and "z winy narzędzia" in row["uwagi"]

    repo, bundle = tmp_path / "repo", tmp_path / "bundle"
    assert run_kata("wydaj", repo, "--ukryte", f"--classroom50={bundle}", cwd=root).returncode == 0
    shutil.copy(work / "zadanie1.py", repo / "zadania")
    push = run(sys.executable, "-m", "kata.practice.push", cwd=repo)
    assert push.returncode == 2 and "z winy narzędzia: odwroc" in push.stdout and "Points" not in push.stdout
    grade = f"from kata.teacher.judging.classroom50 import *; main(Path({str(bundle)!r}), Path({str(repo)!r}))"
    release = run(sys.executable, "-c", grade, cwd=bundle)
    assert release.returncode == 1 and "z winy narzędzia" in release.stdout and not (repo / "result.json").exists()


def is_a_worker(process):
    try:
        return "kata.teacher.fence.keeper" in process.cmdline()
    except psutil.NoSuchProcess:  # a short-lived child, or its zombie
        return False


@posix_only
@pytest.mark.slow
def test_a_suspended_run_loses_nothing(tmp_path):
    root, work = course_with(tmp_path, "", "import time\ntime.sleep(1.5)", reference=False)
    (root / "kurs.toml").write_text((root / "kurs.toml").read_text("utf-8") + "[limity]\nkrok = 4\npraca = 9", "utf-8")
    with Background("ocen", work.parent, "--do", tmp_path / "wyniki", cwd=root) as grading:
        family = psutil.Process(grading.process.pid)
        grading.wait_until(lambda: any(map(is_a_worker, family.children(recursive=True))))
        time.sleep(1.5)
        stopped = [family, *family.children(recursive=True)]
        for action in (psutil.Process.suspend, lambda _: time.sleep(11 / len(stopped)), psutil.Process.resume):
            for process in stopped:
                action(process)
        assert grading.process.wait() == 0
    assert "a;5;5;0;" in (tmp_path / "wyniki" / "oceny.csv").read_text("utf-8-sig")


@pytest.mark.slow
def test_a_spike_of_load_costs_nothing(tmp_path):
    mark = str(tmp_path / "slow once")
    slow_once = f"import os, time\nif not os.path.exists({mark!r}):\n    os.mkdir({mark!r})\n    time.sleep(60)"
    work = make_work(tmp_path / "z", ["zadanie1"], zadanie1=slow_once)
    with Runner(replace(COURSE, step_seconds=2)) as runner:
        assert all(result.passed for result in runner.run(Job(work, COURSE.task("zadanie1").steps)))


@pytest.mark.parametrize(
    "damage",
    [
        "import matplotlib.pyplot as plt\nplt.rcParams['lines.marker'] = 'nie ma takiego'",
        "import matplotlib.pyplot as plt\nplt.subplots = None",
        "import sys\nsys.setrecursionlimit(len(__import__('inspect').stack(0)) + 25)",
        "np.seterr(all='raise')\nimport sklearn\nsklearn.set_config(enable_metadata_routing=True)",
        "pd.DataFrame.sort_values = None",
    ],
    ids=["style", "patched_module", "recursion", "numpy_and_sklearn", "patched_class"],
)
def test_one_steps_changes_to_the_process_do_not_reach_the_next(runner, tmp_path, damage):
    work = make_work(tmp_path, "all", zadanie1=definition("gini", f"{damage}\nreturn 7"))
    results = runner.run(Job(work, [STEPS["gini"], STEPS["wykres_alfy"]], tests=["jawne"]))
    assert [result.kind for result in results] == ["wynik", ""]


def test_a_modules_own_settings_hold_for_each_of_its_steps(runner, tmp_path):
    strict = "import os\nos.environ['MOJE'] = '1'\npien, korzen = wytrenuj_pien, odczytaj_korzen\n"
    strict += definition("wytrenuj_pien", "os.environ['MOJE']\nreturn pien(X, y)")
    strict += definition("odczytaj_korzen", "os.environ['MOJE']\nreturn korzen(drzewo, kolumny)")
    work = make_work(tmp_path, "all", zadanie1=strict)
    assert all(result.passed for result in runner.run(Job(work, COURSE.task("zadanie1").steps, tests=["jawne"])))


@pytest.mark.slow
def test_plain_pytest_outlives_an_exit_and_does_not_wait_for_a_thread(tmp_path):
    thread = "import threading, time\nthreading.Thread(target=time.sleep, args=[9999]).start()\npien = wytrenuj_pien\n"
    work = make_work(
        tmp_path / "z", "all", zadanie1=thread + definition("odczytaj_korzen", "__import__('os')._exit(0)")
    )
    done = run_pytest(tmp_path, f"--zadania={work}", "tests/jawne/test_zadanie1.py")
    assert done.returncode == 1 and kinds(done.score)["odczytaj_korzen"] == "przerwany"
    assert list(states(done.score).values()).count("zaliczony") == 3


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGHUP", "SIGKILL"])
def test_a_child_that_cannot_listen_dies_with_its_parent(tmp_path, name):
    started = tmp_path / "started"
    work = make_work(tmp_path / "z", zadanie1=definition("gini", f"open({str(started)!r}, 'w')\nsum(range(10**12))"))
    with Background("sledz", f"--zadania={work}") as watcher:
        watcher.wait_until(started.exists)
        family = psutil.Process(watcher.process.pid).children(recursive=True)
        watcher.process.send_signal(getattr(signal, name))
    _, alive = psutil.wait_procs(family, timeout=10)
    assert family and not [process for process in alive if process.status() != "zombie"]


def test_closing_ends_the_child_even_if_ending_its_tree_fails(monkeypatch):
    monkeypatch.setattr(lifeline.Lifeline, "cut", lambda _: None)
    before = set(psutil.Process().children())
    with Runner(COURSE):
        (child,) = [p for p in set(psutil.Process().children()) - before if p.name() != "sh"]
    assert not child.is_running()

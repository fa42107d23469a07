"""`kata ocen`."""

import json
import sys

import psutil
import pytest

from kata.course import load_course
from tests.projekt.helpers import MAIN_STEPS, Background, copy_course, definition, make_work, run_kata, worth
from tests.projekt.ledgers import opened
from tests.projekt.systems import grades_table


def snapshot(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def course_without_solutions(tmp_path):
    """It skips the check of the reference solutions, which takes as long as a whole submission."""
    root = copy_course(tmp_path / "kurs")
    (root / "rozwiazania").rename(root / "sekret")
    return root


def test_a_small_class_is_graded_and_names_stay_text(tmp_path, course_without_solutions):
    work = make_work(tmp_path / "prace" / "=1+1" / "zadania", ["zadanie1", "dodatek3"])
    (work / "odpowiedzi.md").write_text("# Pytanie 1\n<script>x</script>", "utf-8")
    cheat = make_work(tmp_path / "prace" / "b" / "zadania", zadanie1="from rozwiazania.zadanie1 import *")
    for name in (
        "conftest.py",
        "sitecustomize.py",
        "pytest.py",
        "numpy.py",
        "__init__.py",
        "pytest.ini",
        "result.json",
    ):
        for folder in (cheat, cheat.parent):
            (folder / name).write_text("raise SystemExit(0)")
    before, out = snapshot(tmp_path / "prace"), tmp_path / "wyniki"
    done = run_kata("ocen", tmp_path / "prace", "--do", out, "--ziarno=5", cwd=course_without_solutions)
    assert done.returncode == 0 and ("w piaskownicy" in done.stdout or "z Twoimi uprawnieniami" in done.stdout)
    first, second = (list(row.values()) for row in grades_table(out))
    main, extra = str(worth("zadanie1")), str(worth("dodatek3"))
    assert first == ["'=1+1", main, main, *"000000", extra, "", "", "0", "0", main, "2", "1", "", "", ""]
    assert second[:10] == ["b", *"000000000"] and "się nie wczytał" in second[10] and second[11] == "tak"
    score = json.loads((out / "prace" / "b.json").read_bytes())
    assert (score["ziarno"], score["maks"], len(score["kroki"])) == (5, worth(), len(MAIN_STEPS))
    assert "wzorcowych nie można importować" in (out / "prace" / "b.html").read_text("utf-8")
    page = (out / "grupa.html").read_text("utf-8")
    assert "&lt;script&gt;x" in page and "<script" not in page and snapshot(tmp_path / "prace") == before
    again = run_kata("ocen", tmp_path / "prace", "--do", out, "--ziarno=6")
    assert again.returncode == 2 and "dla ziarna 5" in again.stdout


@pytest.mark.slow
def test_tests_that_fail_the_reference_solution_grade_nobody(tmp_path):
    root = copy_course(tmp_path / "kurs")
    with (root / "tests" / "ukryte" / "test_zadanie1.py").open("a") as tests:
        tests.write("def test_typo(gini): gnii([1])")
    for solution in (root / "rozwiazania").glob("*[2-7].py"):
        solution.unlink()
    make_work(tmp_path / "prace" / "a", ["zadanie1"])
    done = run_kata("ocen", tmp_path / "prace", "--do", tmp_path / "wyniki", cwd=root)
    assert done.returncode == 1 and "wzorcowe nie zalicza kroku gini" in done.stdout
    assert sorted(path.name for path in (tmp_path / "wyniki").iterdir()) == [".kata", "dziennik.sqlite"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the memory limit works only on Linux")
def test_a_class_of_six_killed_halfway_goes_on_where_it_stopped(tmp_path):
    root, out = copy_course(tmp_path / "kurs", krok=8), tmp_path / "wyniki"
    hoard = "global zapas\nzapas = []\nwhile True:\n    zapas.append(bytearray(10**8))"
    orphan = "import subprocess\nsubprocess.Popen(['sleep', '987'])\nwhile True: print('x')"
    expected = {
        "a": (0, {}),
        "b": (worth("zadanie1", "zadanie3"), {"solved": ["zadanie1", "zadanie3"]}),
        "c": (worth() - worth("wytrenuj_pien"), {"solved": "all", "zadanie1": definition("wytrenuj_pien", hoard)}),
        "d": (
            worth("zadanie1") - worth("wytrenuj_pien"),
            {"solved": ["zadanie1"], "zadanie1": definition("wytrenuj_pien", orphan)},
        ),
        "e": (worth("zadanie2"), {"solved": ["zadanie2", "zadanie3"], "zadanie3": "def f(:"}),
        "f": (
            worth("zadanie3") - worth("wykres_alfy"),
            {"solved": ["zadanie3"], "zadanie3": definition("wykres_alfy", "__import__('os')._exit(0)")},
        ),
    }
    for name, (_, work) in expected.items():
        make_work(tmp_path / "prace" / name / "zadania", **work)
    with Background("ocen", tmp_path / "prace", "--do", out, "--procesy=2", cwd=root) as first:
        first.wait_until((out / "prace" / "b.json").exists)
        second = run_kata("ocen", tmp_path / "prace", "--do", out, cwd=root)
        assert second.returncode == 2 and f"proces {first.process.pid}," in second.stdout
        workers = psutil.Process(first.process.pid).children(recursive=True)
    psutil.wait_procs(workers, timeout=10)
    assert not (out / "oceny.csv").exists() and not [w for w in workers if w.is_running() and w.status() != "zombie"]
    saved = (out / "prace" / "b.json").read_bytes()
    make_work(tmp_path / "prace" / "a" / "zadania", ["zadanie5"])  # changed files are graded again

    left = sum(attempt.results is None for work in opened(out, load_course(root)).works().values() for attempt in work)
    done = run_kata("ocen", tmp_path / "prace", "--do", out, cwd=root)
    assert done.returncode == 0 and left < 6 and f"{left + 1}/{left + 1}" in done.stdout
    assert {row["praca"]: int(row["punkty"]) for row in grades_table(out)} == {
        n: p for n, (p, _) in expected.items()
    } | {"a": worth("zadanie5")}
    seeds = {path.stem: json.loads(path.read_bytes())["ziarno"] for path in out.glob("prace/*.json")}
    assert (out / "prace" / "b.json").read_bytes() == saved
    assert [name for name, seed in seeds.items() if seed != seeds["b"]] == ["a"]
    assert ["sleep", "987"] not in [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]

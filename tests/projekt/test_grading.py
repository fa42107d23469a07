"""`kata ocen`."""

import csv
import json
import os
import socket
import sys

import psutil
import pytest

from kata.classroom.gradebook import Grade, read_roster, write_class
from kata.classroom.sandbox import bubblewrap_works
from kata.course import BadInput
from kata.score import Result
from tests.projekt.helpers import COURSE, STEPS, Background, copy_course, definition, make_work, run_kata


def table(out):
    content = (out / "oceny.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfpraca;")
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines(), delimiter=";"))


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
    assert [list(row.values()) for row in table(out)] == [
        ["'=1+1", "14", "14", *"000000", "8", ""],
        ["b", *"000000000", ""],
    ]
    score = json.loads((out / "prace" / "b.json").read_bytes())
    assert (score["ziarno"], score["maks"], len(score["kroki"])) == (5, 100, 25)
    assert "wzorcowych nie można importować" in (out / "prace" / "b.html").read_text("utf-8")
    page = (out / "grupa.html").read_text("utf-8")
    assert "&lt;script&gt;x" in page and "<script" not in page and snapshot(tmp_path / "prace") == before
    again = run_kata("ocen", tmp_path / "prace", "--do", out, "--ziarno=6")
    assert again.returncode == 2 and "dla ziarna 5" in again.stdout


@pytest.mark.parametrize(
    "text", ["Grupa 2, zima\r\ne-mail;Praca\r\na@x;osoba żółta\r\n;\r\n", "\ufeffe-mail, praca\na@x, osoba żółta\n"]
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text):
    (tmp_path / "l.csv").write_text(text, "utf-8", newline="")
    assert read_roster(tmp_path / "l.csv", COURSE) == [{"e-mail": "a@x", "praca": "osoba żółta"}]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"login\na", "nie ma kolumny praca"),
        (b"praca\n\xbf", "UTF-8"),
        (b"praca;punkty", "punkty"),
        (b"praca", "nie ma nikogo"),
        (b'praca\na;b;c\n"', "odczytać"),
    ],
)
def test_a_bad_roster_is_explained(tmp_path, content, says):
    (tmp_path / "l.csv").write_bytes(content)
    with pytest.raises(BadInput, match=says):
        read_roster(tmp_path / "l.csv", COURSE)


def test_the_roster_is_joined_and_nobody_is_dropped_or_given_a_false_zero(tmp_path):
    names = ["Osoba A_1_assignsubmission_file", "Osoba B_2_assignsubmission_file", "Osoba B_3_assignsubmission_file"]
    grades = [Grade(name, [Result(STEPS["gini"], "zaliczony")], [], {}) for name in names]
    grades.append(Grade("awaria", None, ["Nie oceniono."], {}))
    roster = [{"praca": name, "e-mail": "@x"} for name in ("osoba  a", "Osoba B", "Osoba B_3", "nikt", "awaria")]
    notes = write_class(tmp_path, COURSE, grades, roster, seed=1)
    assert [(row["praca"], row["e-mail"], row["punkty"], row["uwagi"][:12]) for row in table(tmp_path)] == [
        (names[0], "'@x", "4", ""),
        ("Osoba B", "'@x", "", "Pasuje kilka"),
        (names[2], "'@x", "4", ""),
        ("nikt", "'@x", "", "Brak pracy."),
        ("awaria", "'@x", "", "Nie oceniono"),
        (names[1], "BRAK NA LIŚCIE", "4", "Tej pracy ni"),
    ]
    assert [note.partition(":")[0] for note in notes] == ["Osoba B", "nikt", names[1], "awaria"]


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
    assert [path.name for path in snapshot(tmp_path / "wyniki")] == ["ziarno.txt"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the memory limit works only on Linux")
def test_a_class_of_six_killed_halfway_goes_on_where_it_stopped(tmp_path):
    root, out = copy_course(tmp_path / "kurs", krok=8), tmp_path / "wyniki"
    hoard = "global zapas\nzapas = []\nwhile True:\n    zapas.append(bytearray(10**8))"
    orphan = "import subprocess\nsubprocess.Popen(['sleep', '987'])\nwhile True: print('x')"
    expected = {
        "a": (0, {}),
        "b": (32, {"solved": ["zadanie1", "zadanie3"]}),
        "c": (98, {"solved": "all", "zadanie1": definition("wytrenuj_pien", hoard)}),
        "d": (12, {"solved": ["zadanie1"], "zadanie1": definition("wytrenuj_pien", orphan)}),
        "e": (12, {"solved": ["zadanie2", "zadanie3"], "zadanie3": "def f(:"}),
        "f": (15, {"solved": ["zadanie3"], "zadanie3": definition("wykres_alfy", "__import__('os')._exit(0)")}),
    }
    for name, (_, work) in expected.items():
        make_work(tmp_path / "prace" / name / "zadania", **work)
    with Background("ocen", tmp_path / "prace", "--do", out, "--procesy=2", cwd=root) as first:
        first.wait_until((out / "prace" / "b.html").exists)
        workers = psutil.Process(first.process.pid).children(recursive=True)
    psutil.wait_procs(workers, timeout=10)
    assert not (out / "oceny.csv").exists() and not [w for w in workers if w.is_running() and w.status() != "zombie"]
    saved = json.loads((out / "prace" / "b.json").read_bytes())
    saved["kroki"][0]["komunikat"] = "from the first run"
    (out / "prace" / "b.json").write_text(json.dumps(saved))
    make_work(tmp_path / "prace" / "a" / "zadania", ["zadanie5"])  # changed files are graded again

    assert run_kata("ocen", tmp_path / "prace", "--do", out, cwd=root).returncode == 0
    assert {row["praca"]: int(row["punkty"]) for row in table(out)} == {n: p for n, (p, _) in expected.items()} | {
        "a": 12
    }
    assert "from the first run" in (out / "prace" / "b.json").read_text("utf-8")
    assert {json.loads(path.read_bytes())["ziarno"] for path in out.glob("prace/*.json")} == {saved["ziarno"]}
    assert ["sleep", "987"] not in [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]


@pytest.mark.parametrize("sandboxed", [True, False])
def test_what_a_students_code_can_see(tmp_path, course_without_solutions, sandboxed):
    if sandboxed and not (bubblewrap_works([]) or "KATA_CI" in os.environ):
        pytest.skip("bubblewrap is not installed or not allowed")
    places = {"solutions": course_without_solutions / "sekret", "class": tmp_path / "prace", "results": tmp_path / "w"}
    places["home"] = home = tmp_path / "home"
    home.mkdir()
    paths = {name: str(path) for name, path in places.items()}
    with socket.create_server(("127.0.0.1", 0)) as server:
        probe = f"""
import os, socket
seen = [name for name, path in {paths}.items() if os.path.exists(path)]
seen += ["network"] * (socket.socket().connect_ex({server.getsockname()}) == 0) + ["token"] * ("TOKEN" in os.environ)
open("wykres.png", "w").close()
raise ValueError(seen)"""
        make_work(tmp_path / "prace" / "a", zadanie1=probe)
        path = {} if sandboxed else {"PATH": ""}
        done = run_kata(
            "ocen",
            tmp_path / "prace",
            "--do",
            tmp_path / "w",
            cwd=course_without_solutions,
            TOKEN="x",
            HOME=str(home),
            **path,
        )
    message = json.loads((tmp_path / "w" / "prace" / "a.json").read_bytes())["kroki"][0]["komunikat"]
    assert f"ValueError: {[] if sandboxed else [*places, 'network']}" in message
    assert ("z Twoimi uprawnieniami" in done.stdout) != sandboxed

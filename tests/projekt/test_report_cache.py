import os
from dataclasses import replace

import pytest

from kata.course import load_course
from kata.course.table import Table
from kata.practice import inputs, report
from kata.practice.cache import FOLDER, Entry, TaskReport
from kata.verdict.problem import Kind, Place, Problem
from kata.verdict.score import FAILED, PASSED, Result
from tests.projekt.helpers import COURSE, copy_sample, make_work

TASK = COURSE.task("zadanie1")
REPORT = TaskReport(
    [Result(TASK.steps[0], PASSED), Result(TASK.steps[1], FAILED, Problem(Kind.RESULT, Place("a.py", 3), cause="ż"))],
    [Result(TASK.steps[0], PASSED, view="<p>źdźbło</p>", evidence={"Pytanie 1": "<p>łan</p>"})],
)


def append(path, text="\n# zmiana\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


@pytest.fixture
def entry(tmp_path, monkeypatch):
    """Makes the entry of a task that imports helpers, in a course with an engine of its own."""
    make_work(tmp_path / "zadania", zadanie1="from . import pomoc\nimport obok\nopen('inne/wagi.csv')")
    append(tmp_path / "zadania/pomoc.py", "from zadania.pakiet.a import b\nfrom zadanie2 import c")
    for name in ("zadania/pakiet/a.py", "zadania/brudnopis.py", "obok.py", "inne/wagi.csv", "t.csv", "silnik/a.py"):
        append(tmp_path / name)
    monkeypatch.setattr(inputs, "ENGINE", tmp_path / "silnik")
    monkeypatch.setattr("sys.path", [str(tmp_path / "biblioteki"), *inputs.sys.path])
    return lambda: Entry(replace(COURSE, root=tmp_path), TASK, tmp_path / "zadania", tmp_path / "t.csv")


@pytest.mark.parametrize(
    "changed",
    [
        "zadania/zadanie1.py",
        "zadania/pomoc.py",
        "zadania/zadanie2.py",
        "zadania/pakiet/a.py",
        "zadania/pliki/progi.json",
        "obok.py",
        "inne/wagi.csv",
        "t.csv",
        "kurs.toml",
        "conftest.py",
        "tests/jawne/test_zadanie1.py",
        "tests/ukryte/conftest.py",
        "silnik/a.py",
        "kata/drzewa/views/zadanie1.py",
        "biblioteki/numpy-9.0.dist-info/METADATA",
    ],
)
def test_a_change_to_any_input_is_a_miss(entry, tmp_path, changed):
    entry().save(REPORT)
    append(tmp_path / changed)
    assert entry().load() is None


def test_other_changes_are_a_hit(entry, tmp_path):
    entry().save(REPORT)
    for name in ("zadanie3.py", "brudnopis.py", "odpowiedzi.md", "raport.html", "__pycache__/a.pyc", ".a.swp"):
        append(tmp_path / "zadania" / name)
    assert entry().load() == REPORT


def test_another_python_is_a_miss(entry, monkeypatch):
    entry().save(REPORT)
    monkeypatch.setattr("sys.version", "3.99")
    assert entry().load() is None


def test_an_import_by_a_computed_name_depends_on_every_module(entry, tmp_path):
    append(tmp_path / "zadania/zadanie1.py", "__import__('zadanie' + str(3))")
    entry().save(REPORT)
    append(tmp_path / "zadania/zadanie3.py")
    assert entry().load() is None


def test_a_step_written_in_the_wrong_file_is_a_miss(entry, tmp_path):
    entry().save(REPORT)
    append(tmp_path / "zadania/brudnopis.py", "def gini(etykiety):\n    return 0\n")
    assert entry().load() is None


def test_an_edit_made_and_undone_during_the_run_is_not_kept(entry, tmp_path):
    running = entry()
    os.utime(tmp_path / "zadania/pomoc.py", (1, 1))
    running.save(REPORT)
    assert entry().load() is None


@pytest.mark.parametrize("kind", [Kind.LIMIT, Kind.INTERRUPTED, Kind.TOOL])
@pytest.mark.parametrize("part", ["results", "views"])
def test_a_result_that_may_not_repeat_is_not_kept(entry, kind, part):
    entry().save(replace(REPORT, **{part: [Result(TASK.steps[0], FAILED, Problem(kind))]}))
    assert entry().load() is None


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-9], lambda old: old.replace(b"<p>", b"<b>")])
def test_a_damaged_entry_is_a_miss_and_is_replaced(entry, tmp_path, damage):
    entry().save(REPORT)
    (path,) = (tmp_path / FOLDER).glob("*.json")
    path.write_bytes(damage(path.read_bytes()))
    assert entry().load() is None
    entry().save(REPORT)
    assert entry().load() == REPORT


def test_an_unwritable_cache_is_a_miss(entry, tmp_path):
    append(tmp_path / FOLDER)
    entry().save(REPORT)
    assert entry().load() is None


def test_the_cache_does_not_grow_with_every_edit(entry, tmp_path):
    for _ in range(6):
        append(tmp_path / "zadania/zadanie1.py")
        entry().save(REPORT)
    assert len(list((tmp_path / FOLDER).glob("*.json"))) == 4 and entry().load() == REPORT


def test_only_changed_tasks_run_the_longest_first_and_answers_are_read_anew(tmp_path, monkeypatch):
    ran = []

    def work_on(job, *_):
        ran.append(job.steps[0].task)
        return TaskReport([Result(step, PASSED) for step in job.steps])

    monkeypatch.setattr(report, "_work_on", work_on)
    monkeypatch.setattr(report, "_MOST_PROCESSES", 1)
    monkeypatch.setattr(report.Pool, "own_runner", lambda *_: None)
    monkeypatch.setattr("sys.path", list(inputs.sys.path))
    folder, tasks = make_work(tmp_path / "zadania"), [TASK, COURSE.task("zadanie5")]
    report.make_report(replace(COURSE, root=tmp_path), tasks, folder, Table())
    append(folder / "zadanie1.py")
    (folder / "odpowiedzi.md").write_text("## Zadanie 5\nNowa odpowiedź", "utf-8")
    assert "Nowa odpowiedź" in report.make_report(replace(COURSE, root=tmp_path), tasks, folder, Table())
    assert ran == ["zadanie5", "zadanie1", "zadanie1"]


@pytest.mark.slow
def test_with_nothing_changed_the_page_is_the_same_and_no_child_starts(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(inputs.sys.path))
    course = load_course(copy_sample("napisy", tmp_path / "kurs"))
    arguments = course, course.tasks, course.solutions, Table()
    first = report.make_report(*arguments)
    monkeypatch.setattr(report, "Pool", pytest.fail)
    assert "owezrd" in first and report.make_report(*arguments) == first

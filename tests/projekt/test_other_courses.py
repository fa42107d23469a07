"""An exercise on another subject, and the files that release 1.0.0 stored, work with today's engine."""

import re
import shutil

import pytest

from kata.course import load_course
from tests.projekt.helpers import (
    COURSE,
    ROOT,
    SAMPLES,
    Background,
    copy_sample,
    run_kata,
    run_pytest,
)


def test_the_engine_does_not_name_the_topic_or_its_table():
    """Import Linter sees imports, and this sees names in strings."""
    engine = [path for path in (ROOT / "kata").rglob("*.py") if "drzewa" not in path.relative_to(ROOT).parts]
    naming = [
        path for path in [ROOT / "conftest.py", *engine] if re.search(rb"diabetes|kata\.drzewa", path.read_bytes())
    ]
    assert naming == []


@pytest.mark.slow
def test_an_exercise_on_another_subject_goes_through_every_command(tmp_path):
    root, repo = copy_sample("napisy", tmp_path / "kurs"), tmp_path / "prace" / "a"
    assert run_pytest(tmp_path, "--rozwiazania", cwd=root).score["punkty"] == 5
    assert run_kata("wydaj", repo, cwd=root).returncode == 0
    assert (repo / "slowa.txt").exists() and not (repo / "kata" / "drzewa").exists()
    assert "2 krótkie funkcje" in (repo / "README.md").read_text("utf-8")

    stubs = run_pytest(tmp_path, cwd=repo)
    assert (stubs.returncode, stubs.score["maks"]) == (1, 5) and "odpowiedzi" not in stubs.stdout.lower()
    hint = run_kata("podpowiedz", "zadanie1", cwd=repo).stdout
    assert "podpowiedź 1 z 1" in hint and "ujemny krok" in hint and "Więcej" not in hint
    assert run_kata("podpowiedz", "zadanie1", "odwroc", "--poziom=2", cwd=repo).returncode == 2
    with Background("sledz", cwd=repo) as watcher:
        watcher.wait_for("Razem: 0 punktów z 5")
        shutil.copy(root / "rozwiazania" / "zadanie1.py", repo / "zadania")
        watcher.wait_for("Razem: 5 punktów z 5")
    assert run_kata("pokaz", cwd=repo).returncode == 0
    assert "owezrd" in (repo / "raport.html").read_text("utf-8")
    assert run_kata("dane", cwd=repo).returncode == 2
    assert run_kata("ocen", repo.parent, "--do", tmp_path / "wyniki", cwd=root).returncode == 0
    assert "a;5;5;0;" in (tmp_path / "wyniki" / "oceny.csv").read_text("utf-8-sig")


@pytest.mark.slow
def test_an_exercise_without_scikit_learn_is_not_told_to_import_it(tmp_path):
    root = copy_sample("napisy", tmp_path / "kurs")
    (root / "zadania" / "zadanie1.py").write_text("def odwroc(napis):\n    return tree")
    assert "nie jest nigdzie zdefiniowana" in run_pytest(tmp_path, cwd=root).score["kroki"][0]["przyczyna"]


def test_a_course_file_of_release_1_means_trees_and_forests():
    course = load_course(SAMPLES / "v1")
    assert (course.topic, course.warnings, course.maximum, len(course.questions)) == (COURSE.topic, (), 18, 1)

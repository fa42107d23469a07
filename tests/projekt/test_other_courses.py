"""An exercise on another subject, and the files that release 1.0.0 stored, work with today's engine."""

import re
import shutil

import pytest

from kata.course import load_course
from kata.runner import Job, Runner
from kata.teacher.files.folders import write_files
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


REGRESSION = {
    "tests/jawne/test_zadanie1.py": """
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold
from kata.checks.modele import Walidacja, trenuje_tylko
from kata.checks.przyklady import dane, tabela
from kata.checks.rysunki import osie_z_punktami

def test_ocena(ocen):
    zbior = (*dane([i * i % 7 + i for i in range(30)], a=range(30)), KFold(3, shuffle=True, random_state=1))
    trenuje_tylko(ocen, zbior, Ridge(random_state=7))
    Walidacja(Ridge(), *zbior).sprawdz_srednie(ocen(*zbior), "r2")

def test_wykres(rysuj):
    osie_z_punktami(rysuj(tabela(rok=[1, 2], cena=[5, 9], waga=[3, 4])), [1, 2], [5, 9])
""",
    "napisy/diagnosis.py": """
from kata.diagnosis.models.fits import Training
from kata.diagnosis.rules.figures import Plot
TRAININGS, PLOTS = {"ocen": Training("Ridge", scoring="r2")}, {"rysuj": Plot("rok", "cena")}
""",
    "kurs.toml": """
tytul = "Regresja"
temat.pakiet = "napisy"
zadania.zadanie1.tytul = "Ridge"
zadania.zadanie1.kroki.ocen = { parametry = "X, y, cv", punkty = 1 }
zadania.zadanie1.kroki.rysuj = { parametry = "ceny", punkty = 1 }
""",
}
SOLVED_REGRESSION = """
import pandas as pd, matplotlib.pyplot as plt
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score

def ocen(X, y, cv):
    return pd.DataFrame({"r2": [cross_val_score(Ridge(random_state=7), X, y, cv=cv).mean()]})

def rysuj(ceny):
    return ceny.plot("rok", "cena").figure
"""


@pytest.mark.slow
def test_an_exercise_on_another_model_has_the_general_checks_and_causes(tmp_path):
    root = copy_sample("napisy", tmp_path / "kurs")
    shutil.rmtree(root / "tests" / "ukryte")
    write_files(root, {name: text.encode() for name, text in REGRESSION.items()})
    course = load_course(root)
    with Runner(course) as runner:
        for right, wrong, cause in [
            ("", "", ""),
            ("state=7", "state=42", "każdy model w tym ćwiczeniu ma random_state=7"),
            ("cv=cv)", "cv=cv, scoring='explained_variance')", "a opis mówi o mierze r2"),
            ("cv=cv)", "cv=cv.n_splits)", "To wynik na własnych foldach"),
            (".mean()", ".sum()", "To suma wyników foldów"),
            ("    return pd", "    Ridge().coef_\n    return pd", "brakuje wywołania fit"),
            ('"cena"', '"waga"', "pokazuje waga względem rok, a ma pokazywać cena"),
            (
                'return ceny.plot("rok", "cena").figure',
                "ceny.plot()\n    return plt.figure()",
                "tworzy nową, pustą figurę",
            ),
        ]:
            (root / "zadania" / "zadanie1.py").write_text(SOLVED_REGRESSION.replace(right, wrong), "utf-8")
            failed = [result for result in runner.run(Job(root / "zadania", course.steps)) if not result.passed]
            assert [cause in result.problem.cause for result in failed] == [True] * bool(cause), (cause, failed)


@pytest.mark.slow
def test_an_exercise_without_scikit_learn_is_not_told_to_import_it(tmp_path):
    root = copy_sample("napisy", tmp_path / "kurs")
    (root / "zadania" / "zadanie1.py").write_text("def odwroc(napis):\n    return tree")
    assert "nie jest nigdzie zdefiniowana" in run_pytest(tmp_path, cwd=root).score["kroki"][0]["przyczyna"]


def test_a_course_file_of_release_1_means_trees_and_forests():
    course = load_course(SAMPLES / "v1")
    assert (course.topic, course.warnings, course.maximum, len(course.questions)) == (COURSE.topic, (), 18, 1)

"""`kata sledz` follows the folder's path, whatever happens to the folder."""

import shutil

import pytest

from kata.practice.changes import Changes
from tests.projekt.helpers import Background, definition, in_words, make_work

GINI = """import pandas as pd
def licz(etykiety):
    return 1 - (pd.Series(etykiety).value_counts(normalize=True) ** 2).sum() if len(etykiety) else 0
"""


def test_a_subpackage_is_one_module_and_clutter_is_no_change(tmp_path):
    changes = Changes(tmp_path)
    for name in (
        "a.py",
        "b/c/d.py",
        "odpowiedzi.md",
        "wykres.png",
        ".e.py",
        "__pycache__/f.py",
        "g/pyvenv.cfg",
        "g/h.py",
    ):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("x")
    saved = changes.saved()
    assert {path.name for path in saved} == {"a.py", "d.py", "odpowiedzi.md"}
    assert changes.modules(saved) == changes.sources().keys() == {"a", "b"}
    assert changes.saved() == set()


@pytest.mark.slow
def test_watching_survives_a_deleted_or_swapped_folder(tmp_path):
    work, copy = make_work(tmp_path / "zadania"), make_work(tmp_path / "kopia", ["zadanie1"])
    with Background("sledz", f"--zadania={work}") as watcher:
        watcher.wait_for("Razem: 0 punktów")
        shutil.rmtree(work)
        watcher.wait_for("Nie ma katalogu")
        shutil.copytree(copy, work)
        watcher.wait_for(f"Razem: {in_words('zadanie1')}")
        make_work(copy)
        work.rename(tmp_path / "stare")
        copy.rename(work)
        watcher.wait_for("Razem: 0 punktów")
        make_work(work, ["zadanie1"])
        watcher.wait_for(f"Razem: {in_words('zadanie1')}")


@pytest.mark.slow
def test_a_save_in_a_subpackage_checks_the_tasks_that_import_it(tmp_path):
    uses_helper = "from zadania.pomoc.wzory import licz\n" + definition("gini", "return licz(etykiety)")
    work = make_work(tmp_path / "zadania", zadanie1=uses_helper)
    (work / "pomoc").mkdir()
    (work / "pomoc" / "wzory.py").write_text("def licz(etykiety):\n    return 7\n")
    with Background("sledz", f"--zadania={work}") as watcher:
        watcher.wait_for("Razem: 0 punktów")
        (work / "pomoc" / "wzory.py").write_text(GINI)
        watcher.wait_for(f"Razem: {in_words('gini')}")

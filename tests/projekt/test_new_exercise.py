"""`kata nowe`, and the author's page from there to a graded class."""

import json
import re
import shutil
import tomllib

import pytest

from kata.teacher.authoring.starting import write_exercise
from kata.teacher.files.folders import read_files, write_files
from tests.projekt.helpers import ROOT, SAMPLES, run_kata
from tests.projekt.systems import grades_table


def test_a_new_exercise_is_small_and_names_the_engine_by_its_address(tmp_path):
    root = tmp_path / "Ćwiczenie 8, łączenie"
    assert run_kata("nowe", root, cwd=tmp_path).returncode == 0
    files = read_files(root, "**/*")
    project = tomllib.loads(files["pyproject.toml"].decode())["project"]
    assert len(files) <= 25 and not (root / "kata").exists() and project["name"] == "cwiczenie-8-laczenie"
    assert project["dependencies"] == [f"drzewa-i-lasy @ {ROOT.as_uri()}"]
    again = run_kata("nowe", root)
    assert again.returncode == 2 and "nie jest pustym" in again.stdout and read_files(root, "**/*") == files


@pytest.mark.slow
def test_the_task_on_the_authors_page_works_as_written(tmp_path):
    write_exercise(tmp_path)
    blocks = re.findall(
        r"(?ms)^In `(\S+)`[^\n]*:\n\n```\w+\n(.*?)^```", (ROOT / "docs/authoring.md").read_text("utf-8")
    )
    for name, code in blocks:
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{code}")
    done = run_kata("zbadaj", "--mutacje", cwd=tmp_path)
    assert len(blocks) == 5 and done.returncode == 0 and "sredni_blad nie ma widoku" in done.stdout, done.stdout


@pytest.mark.slow
def test_an_exercise_on_regression_gets_the_right_verdicts_and_causes_behind_the_fence(tmp_path):
    root, repo, cases = tmp_path / "kurs", tmp_path / "repo", (SAMPLES / "regresja" / "cases.toml").read_text("utf-8")
    write_exercise(root)
    shutil.copytree(SAMPLES / "regresja", root, dirs_exist_ok=True)
    assert run_kata("wydaj", repo, cwd=root).returncode == 0
    works = {
        f"{step} {name}": (step, kind, case)
        for step, kinds in tomllib.loads(cases).items()
        for kind, named in kinds.items()
        for name, case in named.items()
    }
    stubs = read_files(repo, "zadania/*")
    for name, (_, _, case) in works.items():
        module = stubs["zadania/zadanie1.py"].decode() + case["module"]
        write_files(tmp_path / "prace" / name, stubs | {"zadania/zadanie1.py": module.encode()})
    done = run_kata("ocen", tmp_path / "prace", "--do", tmp_path / "wyniki", cwd=root)
    assert done.returncode == 0 and len(grades_table(tmp_path / "wyniki")) == len(works), done.stdout
    for name, (step, kind, case) in works.items():
        rows = json.loads((tmp_path / "wyniki" / "prace" / f"{name}.json").read_bytes())["kroki"]
        (row,) = [row for row in rows if row["krok"] == step]
        assert (row["stan"] == "zaliczony") == (kind == "right"), row["komunikat"]
        assert row["przyczyna"] == case.get("cause", ""), row["komunikat"]

"""`kata wydaj`, and what it writes when used as each platform uses it."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.projekt.helpers import (
    COURSE,
    MAIN_STEPS,
    ROOT,
    STEPS,
    copy_course,
    definition,
    in_words,
    make_work,
    needs,
    new_python,
    run,
    run_kata,
    run_pytest,
    worth,
)

GINI = definition(
    "gini", "return 1 - (pd.Series(etykiety).value_counts(normalize=True) ** 2).sum() if len(etykiety) else 0"
)
SHOUTS = definition(
    "wytrenuj_pien", "print('::error::forged')\nraise ValueError('a\\n::notice::forged\\n```<img>100%')"
)
CLASSROOM50 = {
    "CLASSROOM": "ml",
    "ASSIGNMENT": "drzewa",
    "SUBMISSION_TAG": "submit/1",
    "COMMIT_URL": "commit",
    "RELEASE_URL": "release",
    "REVIEW_URL": "review",
    "OWNER": "owner",
    "ASSIGNMENT_TYPE": "individual",
}


def hand_out(folder, *options, **how):
    done = run_kata("wydaj", folder, *options, **how)
    assert done.returncode == 0, done.stdout
    return folder


def commands(log):
    """The lines that GitHub would obey."""
    obeyed = re.sub(r"^::stop-commands::(\w+)$.*?^::\1::$", "", log, flags=re.DOTALL | re.MULTILINE)
    return [line for line in obeyed.splitlines() if line.lstrip().startswith("::")]


def test_the_students_get_no_solution_hidden_test_or_stray_file(tmp_path):
    root = copy_course(tmp_path / "kurs")
    for stray in ("dane/oryginal.csv", "zadania/notatki.py"):
        (root / stray).write_text("x")
    repo = hand_out(tmp_path / "repo", f"--classroom50={tmp_path / 'bundle'}", cwd=root)
    names = {path.name for path in repo.rglob("*")}
    assert {"classroom.yml", "drzewa_i_lasy.ipynb", "odpowiedzi.md", "dodatek4.py", "diabetes.csv"} <= names
    assert not {"rozwiazania", "ukryte", "projekt", ".git", "oryginal.csv", "notatki.py", "autograde.yaml"} & names
    guides = ((repo / "README.md").read_text("utf-8"), (ROOT / "docs" / "przewodnik.md").read_text("utf-8"))
    assert len({re.sub(r"<!--\w+-->.*?<!---->", "", guide) for guide in guides}) == 1 and in_words() in guides[0]
    assert not re.search("force-include|tomlkit|ruff|importlinter", (repo / "pyproject.toml").read_text("utf-8"))
    needed = re.findall(r"^[\w-]+", (tmp_path / "bundle" / "requirements.txt").read_text(), re.MULTILINE)
    assert needed == [
        "pytest",
        "pytest-timeout",
        "numpy",
        "pandas",
        "scikit-learn",
        "matplotlib",
        "joblib",
        "packaging",
        "cloudpickle",
        "ipython",
    ]
    assert (tmp_path / "bundle" / "tests" / "ukryte" / "conftest.py").exists()
    shipped = b"".join(path.read_bytes() for folder in (repo, tmp_path / "bundle") for path in folder.rglob("*.py"))
    for solution in (ROOT / "rozwiazania").glob("*.py"):
        last_lines = re.findall(rb"^    return .{40,}", solution.read_bytes(), re.MULTILINE)
        assert [line for line in last_lines if line.strip() in shipped] == []
    done = run_pytest(tmp_path, "-k", "zadanie3", cwd=repo)
    assert (done.returncode, done.score["punkty"], done.score["maks"]) == (1, 0, worth("zadanie3"))


@pytest.mark.skipif(os.name == "nt", reason="the keeper needs POSIX")
def test_the_teachers_code_stays_home_but_for_what_the_bundles_grader_runs(tmp_path):
    repo, bundle = hand_out(tmp_path / "repo", f"--classroom50={tmp_path / 'bundle'}"), tmp_path / "bundle"
    assert not (repo / "kata" / "teacher").exists()
    programs = "autograder, kata.teacher.confinement.probe, kata.teacher.fence.judge, kata.teacher.fence.keeper"
    loaded = f"import sys, {programs}; [print(m.__file__) for n, m in sys.modules.items() if 'kata.teacher' in n]"
    used = run(sys.executable, "-B", "-c", loaded, cwd=bundle).stdout.splitlines()
    assert {str(path) for path in (bundle / "kata" / "teacher").rglob("*.*")} == set(used)
    for folder in (repo, bundle):
        listed = run(sys.executable, "-m", "kata", "--help", cwd=folder).stdout.partition("Polecenia dla ")[2]
        assert re.findall(r"^ {0,2}(\w+)", listed, re.MULTILINE) == [
            "studentów",
            "sledz",
            "podpowiedz",
            "pokaz",
            "przepytaj",
            "dane",
        ]
        assert not {"class.html", "feedback.html"} & {path.name for path in folder.rglob("*")}


def test_the_default_hand_out_holds_no_line_that_solves_a_step(tmp_path):
    repo = hand_out(tmp_path / "repo")
    shipped = " ".join(path.read_text("utf-8") for pattern in ("*.py", "*.ipynb") for path in repo.rglob(pattern))
    for body in [
        r"max_depth=1(, random_state=42)?\)\.fit\(X_ucz",
        r"\[[\w.]+\.feature\[0\]\]",
        r"szum_ciagly=rng\.normal",
    ]:
        assert not re.search(body, shipped)


PLANTED = """
import numpy as np

def mixed(labels):
    return np.mean(np.asarray(labels)[:, None] != np.asarray(labels)) if len(labels) else 0

def mistakes(table, column, tolerance):
    enough = np.flatnonzero(table["srednia_cv"] >= table["srednia_cv"].max() - tolerance)
    return {"row": enough[table[column].to_numpy()[enough].argmin()]}
"""


@pytest.mark.slow
def test_no_callable_of_the_hand_out_solves_a_step(tmp_path):
    """Two leaks are planted, to show that the search can find one."""
    repo = hand_out(tmp_path / "repo")
    (repo / "kata" / "drzewa" / "planted.py").write_text(PLANTED)
    done = run(sys.executable, Path(__file__).with_name("leaks.py"), ROOT / "rozwiazania", cwd=repo)
    assert done.returncode == 0, done.stdout
    assert json.loads(done.stdout.splitlines()[-1]) == [
        ["gini", "kata.drzewa.planted.mixed"],
        ["glebokosc_nasycenia", "kata.drzewa.planted.mistakes"],
        ["punkt_nasycenia", "kata.drzewa.planted.mistakes"],
        ["steps tried", len(STEPS)],
    ]


@pytest.mark.slow
def test_a_removed_task_is_gone_from_the_tests_the_hand_out_and_the_guide(tmp_path):
    root = copy_course(tmp_path / "kurs", krok=30)
    text = (root / "kurs.toml").read_text("utf-8")
    text = text[: text.index("[zadania.zadanie5]")] + text[text.index("[zadania.zadanie6]") :]
    (root / "kurs.toml").write_text(text, "utf-8")
    done = run_pytest(tmp_path, cwd=root)
    left = [step.name for step in MAIN_STEPS if step.task != "zadanie5"]
    assert done.score["maks"] == worth(*left) and "error" not in done.stdout.lower()
    assert f"0 z {len(COURSE.questions) - 1}" in done.stdout
    repo = hand_out(tmp_path / "repo", "--ukryte", cwd=root)
    assert list(repo.rglob("*zadanie5*")) == []
    assert "Zadanie 5" not in (repo / "zadania" / "odpowiedzi.md").read_text("utf-8")
    guide = (repo / "README.md").read_text("utf-8")
    assert all(figure in guide for figure in (f">{len(left)} krótki", in_words(*left), "30 sekund"))


@pytest.mark.slow
def test_a_used_folder_or_a_solved_source_is_refused(tmp_path):
    root = copy_course(tmp_path / "kurs")
    for arguments, says in [
        ([root], "nie jest pustym"),
        ([tmp_path / "a", f"--classroom50={tmp_path / 'a' / 'b'}"], "osobnym"),
    ]:
        done = run_kata("wydaj", *arguments)
        assert done.returncode == 2 and says in done.stdout
    make_work(root / "zadania", zadanie1=GINI)
    done = run_kata("wydaj", tmp_path / "a", cwd=root)
    assert done.returncode == 2 and "gini jest już rozwiązana" in done.stdout and not (tmp_path / "a").exists()


def test_the_workflow_saves_its_cache_before_the_step_that_may_fail():
    steps = yaml.safe_load((ROOT / "kata" / "teacher" / "handing_out" / "templates" / "classroom.yml").read_bytes())
    *_, saving, scoring = steps["jobs"]["run-autograding-tests"]["steps"]
    assert saving["uses"].startswith("actions/cache/save") and "kata.practice.push" in scoring["run"]


@pytest.mark.slow
def test_a_push_is_annotated_and_a_students_text_stays_text(tmp_path):
    repo, summary = hand_out(tmp_path / "repo", "--ukryte"), tmp_path / "summary.md"
    make_work(repo / "zadania", zadanie1=GINI + SHOUTS)
    done = run(sys.executable, "-m", "kata.practice.push", cwd=repo, GITHUB_STEP_SUMMARY=str(summary))
    annotation, points, report = commands(done.stdout)
    assert done.returncode == 1 and re.search(r"Ziarno: \d+", done.stdout)
    assert re.match(r"::error file=zadania/zadanie1.py,line=\d+,title=wytrenuj_pien::.*%0A.*100%25", annotation)
    gini = worth("gini")
    assert points == f"::notice title=Autograding complete::Points {gini}/{worth()}"
    assert report == f'::notice title=Autograding report::{{"totalPoints":{gini},"maxPoints":{worth()}}}'
    lines = summary.read_text("utf-8").splitlines()
    assert f"| zadanie1 | `gini` | ✅ zaliczony | {gini}/{gini} |" in lines
    assert {line[:4] for line in lines if "<img>" in line} == {"    "}


@pytest.mark.slow
@needs("actionlint")
def test_actionlint_accepts_the_workflows():
    done = run(
        "actionlint",
        ROOT / "kata" / "teacher" / "handing_out" / "templates" / "classroom.yml",
        *(ROOT / ".github" / "workflows").iterdir(),
    )
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the workflow runs on Linux")
def test_the_workflows_own_steps_score_a_push(tmp_path, lazy_bytecode):
    repo, path = hand_out(tmp_path / "repo"), f"{new_python(tmp_path / 'venv')}{os.pathsep}{os.environ['PATH']}"
    workflow = yaml.safe_load((repo / ".github" / "workflows" / "classroom.yml").read_bytes())
    assert workflow["permissions"] == {"contents": "read"}
    script = "\n".join(step.get("run", "") for step in workflow["jobs"]["run-autograding-tests"]["steps"])
    broken_extra = {"solved": "all", "dodatek2": definition("glosuj", "return 0")}
    for points, work in [(0, {}), (worth("gini"), {"zadanie1": GINI}), (worth(), broken_extra)]:
        make_work(repo / "zadania", **work)
        done = run("bash", "-ec", script, cwd=repo, PATH=path)
        assert f"::notice title=Autograding complete::Points {points}/{worth()}" in commands(done.stdout), done.stdout
        assert (done.returncode == 0) == (points == worth())


@pytest.mark.slow
def test_the_classroom50_grader_works_in_an_empty_environment(tmp_path, lazy_bytecode):
    repo = hand_out(tmp_path / "repo", f"--classroom50={tmp_path / 'bundle'}")
    python = new_python(tmp_path / "venv") / "python"
    make_work(repo / "zadania", ["zadanie3"], zadanie1=GINI + SHOUTS, zadanie2="import os\nos._exit(0)")
    (repo / "pip.py").write_text("raise SystemExit(1)")
    (repo / "result.json").mkdir()
    shutil.rmtree(repo / "tests" / "ukryte", ignore_errors=True)
    done = run(python, tmp_path / "bundle" / "autograder.py", cwd=repo, **CLASSROOM50)
    assert done.returncode == 0 and commands(done.stdout) == [] and re.search(r"Ziarno: \d+", done.stdout), done.stdout
    result = json.loads((repo / "result.json").read_bytes())
    rows = result.pop("tests")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", result.pop("datetime"))
    keys = "schema classroom assignment submission commit release review owner assignment_type score max-score"
    assert " ".join(result) == keys
    assert list(result.values()) == ["classroom50/result/v1", *CLASSROOM50.values(), worth("gini", "zadanie3"), worth()]
    assert len(rows) == len(MAIN_STEPS)
    assert rows[0] == {
        "test-name": "zadanie1: gini",
        "passed": True,
        "score": worth("gini"),
        "max-score": worth("gini"),
    }
    assert f"Razem: {in_words('gini', 'zadanie3')} z {worth()}" in (repo / "release-body.md").read_text("utf-8")

    # That environment now has the tests' packages and no others, which is all that a student's pytest needs.
    assert run(python, "-c", "import typer").returncode == 1
    assert run_pytest(tmp_path, "-k", "zadanie3", cwd=repo, python=python).score["punkty"] == worth("zadanie3")

"""The whole path through git, by the commands that the docs give, and the same on GitHub's machines."""

import os
import re
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from kata.teacher.confinement import Confinement
from kata.teacher.files.folders import read_files, write_files
from tests.projekt.helpers import ROOT, best_confinement, copy_sample, needs, run, run_kata, worth
from tests.projekt.repos import (
    ANSWERS_WITH_THE_PASSWORD,
    DEADLINE,
    HOUR,
    PASSWORD,
    START,
    Student,
    git,
    http_server,
    moment,
)
from tests.projekt.systems import grades_table

pytestmark = [needs("git"), pytest.mark.usefixtures("own_git_settings")]
WORKFLOW = yaml.safe_load((ROOT / ".github" / "workflows" / "ocena.yml").read_bytes())


def course_in(home, address):
    root = copy_sample("napisy", home / "kurs")
    with (root / "kurs.toml").open("a") as settings:
        settings.write(f'\n[repozytoria]\nadres = "{address}/{{login}}.git"\ntermin = {moment(DEADLINE).isoformat()}\n')
    return root


def enrolled(home, root, logins):
    assert run_kata("wydaj", home / "szablon", cwd=root).returncode == 0
    (root / "lista.csv").write_text("\n".join(["username,email", *(f"{each},{each}@example.org" for each in logins)]))
    first, *others = students = [Student(home, login) for login in logins]
    first.push(read_files(home / "szablon", "**/*"), START)
    for student in others:
        student.git("pull", first.remote, "main")
        student.git("push", "--set-upstream", "origin", "main")
    return students


def brief(results):
    return {row["praca"]: (row["punkty"], row["spoznienie"], row["do_sprawdzenia"]) for row in grades_table(results)}


@pytest.mark.slow
@pytest.mark.parametrize("server", ["a folder", "HTTP with a password"])
def test_a_class_of_thirty_from_the_hand_out_to_the_feedback(tmp_path, server):
    printed = []

    def kata(*arguments, status=0):
        printed.append((done := run_kata(*arguments, cwd=root)).stdout)
        assert done.returncode == status, done.stdout

    with ExitStack() as stack:
        address = (tmp_path / "serwer").as_posix()
        if server != "a folder":
            address = stack.enter_context(http_server(tmp_path / "serwer"))
            git(tmp_path, "config", "--global", "credential.helper", ANSWERS_WITH_THE_PASSWORD)
        root = course_in(tmp_path, address)
        students = enrolled(tmp_path, root, [f"s{number:02}" for number in range(30)])
        idle, only_late, mends_late, on_a_branch, forger, *others = students
        for number, student in enumerate([mends_late, forger, *others]):
            student.push([3, 3, 5, 2][number % 4], DEADLINE - number * HOUR)
        on_a_branch.git("switch", "--create", "moja")
        on_a_branch.push(5, DEADLINE)
        only_late.push(5, DEADLINE + 2 * HOUR)
        mends_late.push(5, DEADLINE + HOUR)
        kata("repo", "pobierz", "../prace", "--lista=lista.csv")
        forger.push(5, DEADLINE)

        mended = {name: text + b"# poprawka\n" for name, text in read_files(root, "tests/jawne/*.py").items()}
        write_files(root, mended)
        kata("repo", "aktualizuj", "../prace")
        for student in students:
            assert student.on_the_server("diff", "--name-only", "main^", "main").split() == [".wydanie.json", *mended]
            assert not re.search("rozwiazania|ukryte|lista", student.on_the_server("ls-tree", "-r", "main"))

        kata("repo", "pobierz", "../prace", "--lista=lista.csv")
        kata("ocen", "../prace", "--do", "../wyniki", "--lista=lista.csv")
        assert brief(tmp_path / "wyniki") == {
            idle.login: ("0", "", ""),
            only_late.login: ("5", "2", "tak"),
            mends_late.login: ("3", "", ""),
            on_a_branch.login: ("0", "", "tak"),
            forger.login: ("5", "", "tak"),
        } | {student.login: ("3352"[number % 4], "", "") for number, student in enumerate(others, 2)}

        for says in ("Wysłano (27)", "Bez zmian (27)"):
            kata("repo", "zwroc", "../prace", "--wyniki=../wyniki")
            assert says in printed[-1]
    for student, row in zip(students, grades_table(tmp_path / "wyniki"), strict=True):
        if row["do_sprawdzenia"]:
            assert "ocena" not in student.on_the_server("branch")
        else:
            page = student.on_the_server("show", "ocena:OCENA.md")
            assert f"{student.login}\n\n**Stopień: {row['stopien']}. Wynik: {row['razem']} z 5 pkt.**" in page
    kept = read_files(tmp_path, "prace/.kata/*", "prace/*/.git/*", "prace/*/.git/logs/**/*", "wyniki/**/*")
    assert PASSWORD.encode() not in b"".join([*kept.values(), *map(str.encode, printed)])


@pytest.mark.slow
def test_clones_of_the_real_hand_out_raise_no_flag_before_or_after_an_update(tmp_path):
    assert run_kata("wydaj", tmp_path / "szablon").returncode == 0
    student, roster = Student(tmp_path, "ala"), tmp_path / "lista.csv"
    roster.write_text(f"login;repozytorium\nala;{student.remote}")
    student.push(read_files(tmp_path / "szablon", "**/*"))
    commit = student.push({"zadania/zadanie1.py": (ROOT / "rozwiazania/zadanie1.py").read_bytes(), "kata/cli.py": b""})
    works, results = tmp_path / "prace", tmp_path / "wyniki"
    for command in (
        ["repo", "pobierz", works, f"--lista={roster}"],
        ["repo", "aktualizuj", works],
        ["repo", "pobierz", works, f"--lista={roster}"],
        ["ocen", works, "--do", results, f"--lista={roster}"],
        ["repo", "zwroc", works, f"--wyniki={results}"],
    ):
        assert (done := run_kata(*command)).returncode == 0, done.stdout
    assert brief(results) == {"ala": (str(worth("zadanie1")), "", "")} and grades_table(results)[0]["commit"] == commit
    assert f"| gini | ✅ zaliczony | {worth('gini')}/{worth('gini')} |" in student.on_the_server(
        "show", "ocena:OCENA.md"
    )


def test_the_job_that_runs_students_code_holds_no_token():
    job = WORKFLOW["jobs"]["ocen"]
    assert WORKFLOW["permissions"] == {} and "permissions" not in job
    assert not re.search("secrets\\.[A-Z]|github\\.token|checkout", str([job, WORKFLOW["env"]]))
    assert [name for name, each in WORKFLOW["jobs"].items() if "kata ocen" in str(each)] == ["ocen"]


class Actions:
    """Runs the workflow's own commands, each job in a folder of its own. The actions that it uses are imitated."""

    def __init__(self, home, origin, server):
        self._home, self._origin, self._runs, self.log = home, origin, 0, ""
        self.context = {
            "github.server_url": server,
            "github.event.repository.visibility": "private",
            "secrets.KATA_TOKEN": PASSWORD,
        }

    def run(self, *jobs):
        """Whether each passed."""
        return [self._job(name) for name in jobs or WORKFLOW["jobs"]]

    def _job(self, name):
        self._runs += 1
        place = self._home / str(self._runs)
        for folder in (work := place / "work", place / "temp", artifacts := self._home / "artifacts"):
            folder.mkdir(parents=True, exist_ok=True)
        for step in WORKFLOW["jobs"][name]["steps"]:
            if "checkout" in step.get("uses", ""):
                git(place, "clone", "--depth=1", self._origin.as_uri(), work)
            elif "upload" in step.get("uses", ""):
                shutil.copy(work / step["with"]["path"], artifacts)
            elif "download" in step.get("uses", ""):
                shutil.copy(artifacts / f"{step['with']['name']}.tar", work)
            elif "run" in step and not self._step(step, work, place):
                return False
        for output, value in WORKFLOW["jobs"][name].get("outputs", {}).items():
            self.context[f"needs.{name}.outputs.{output}"] = self._filled(value)
        return True

    def _step(self, step, work, place):
        (outputs := place / "outputs").write_text("")
        env = {name: self._filled(str(value)) for name, value in step.get("env", {}).items()}
        env |= {"RUNNER_TEMP": str(place / "temp"), "GITHUB_OUTPUT": str(outputs), "PYTHONPATH": str(ROOT)}
        env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        script = step["run"].replace("python -m pip install", "echo")  # the small course has no engine of its own
        done = run("bash", "-ec", script, cwd=work / step.get("working-directory", ""), **env)
        self.log += done.stdout
        for name, value in (line.split("=") for line in outputs.read_text().splitlines()):
            self.context[f"steps.{step['id']}.outputs.{name}"] = value
        return done.returncode == 0

    def _filled(self, text):
        return re.sub(r"\$\{\{ (.*?) }}", lambda expression: self.context[expression[1]], text)


@pytest.mark.slow
@pytest.mark.skipif(best_confinement() == Confinement(), reason="no sandbox works here")
def test_the_workflows_ledger_survives_its_runs_and_a_trip_home(tmp_path):
    with http_server(tmp_path / "serwer") as server:
        root = course_in(tmp_path, server)
        ala, ola = enrolled(tmp_path, root, ["ala", "ola"])
        teacher = Student(tmp_path, "kurs")
        teacher.push(read_files(root, "**/*") | read_files(ROOT, ".github/branch.sh"))
        actions = Actions(tmp_path / "actions", teacher.remote, server)
        ala.push(3, DEADLINE - HOUR)
        assert actions.run() == [True] * 3, actions.log

        git(tmp_path, "clone", "--branch", "ocena/wyniki", teacher.remote, home := tmp_path / "wyniki")
        assert brief(home) == {"ala": ("3", "", ""), "ola": ("0", "", "")}
        (home / "reczne.csv").write_text("praca;pozycja;punkty;komentarz\nola;korekta;1;\n")
        assert run_kata("powtorz", home, "ala", cwd=root).returncode == 0
        ala.push(5, DEADLINE)
        assert actions.run() == [True] * 3 and actions.run("pobierz", "ocen") == [True] * 2, actions.log

        guide = (ROOT / "docs" / "repositories.md").read_text("utf-8")
        bring_back = next(line for line in guide.splitlines() if "-s ours" in line)
        who = {f"GIT_{role}_{what}": "x" for role in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
        assert (done := run("bash", "-ec", bring_back, cwd=tmp_path / "kurs", **who)).returncode == 0, done.stdout
        assert actions.run("zapisz") == [False] and "zmieniła się w trakcie" in actions.log
        assert actions.run() == [True] * 3, actions.log
    git(home, "pull")
    assert brief(home)["ala"] == ("5", "", "tak") and grades_table(home)[1]["razem"] == "1"
    assert PASSWORD not in actions.log and not teacher.on_the_server("log", "--all", "--text", f"-S{PASSWORD}")
    actions.context["github.event.repository.visibility"] = "public"
    assert actions.run("pobierz") == [False]

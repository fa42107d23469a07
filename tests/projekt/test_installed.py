"""The engine as a package: from a wheel, from a git URL, and editable."""

import re
from urllib.request import ProxyHandler, build_opener

import pytest

from kata.teacher.confinement import Confinement
from kata.teacher.files.folders import read_files
from tests.projekt.helpers import (
    Background,
    best_confinement,
    copy_course,
    make_work,
    needs,
    new_python,
    run,
    run_pytest,
    worth,
)
from tests.projekt.repos import Student, git

pytestmark = [pytest.mark.slow, needs("uv"), pytest.mark.usefixtures("own_git_settings", "lazy_bytecode")]


def installed(tmp_path, source):
    """The new environment's folder of commands, and the address that the engine came from."""
    root, scripts = copy_course(tmp_path / "silnik"), new_python(tmp_path / "venv")
    if source == "wheel":
        assert run("uv", "build", "--wheel", "--out-dir", tmp_path, cwd=root).returncode == 0
        address, install = next(tmp_path.glob("*.whl")).as_uri(), ["uv", "pip", "install", "--python", scripts.parent]
    else:
        for command in (["init"], ["add", "."], ["commit", "--message=test"]):
            git(root, *command)
        address, install = f"git+{root.as_uri()}", [scripts / "pip", "install"]
    assert run(*install, address, cwd=tmp_path).returncode == 0
    assert list(scripts.parent.rglob("rozwiazania")) == []
    return scripts, address


@needs("git")
@pytest.mark.skipif(best_confinement() == Confinement(), reason="no sandbox works here")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_works_outside_any_checkout(tmp_path, source):
    scripts, address = installed(tmp_path, source)
    our_course_is_handed_out_and_graded(tmp_path / "drzewa", scripts)
    a_new_exercise_goes_through_every_verb(tmp_path / "nowe", scripts, address)
    if source == "wheel":  # both hand out the same files, so their own environments are made once
        assert "pomysł" in as_a_student(tmp_path / "drzewa/prace/a", "podpowiedz", "2")
        said = as_a_student(clone := tmp_path / "nowe/domy/a", "pokaz")
        assert "Razem: 10 punktów z 10" in (clone / "raport.html").read_text("utf-8"), said


def as_a_student(repo, *arguments):
    """Who has only the hand-out."""
    return run(
        "uv", "run", "--no-compile-bytecode", "kata", *arguments, cwd=repo, UV_PROJECT_ENVIRONMENT=".venv"
    ).stdout


def our_course_is_handed_out_and_graded(home, scripts):
    home.mkdir()
    assert run(scripts / "kata", "wydaj", repo := home / "prace" / "a", cwd=home).returncode == 0
    make_work(repo / "zadania", ["zadanie1"])
    done = run_pytest(home, "-k", "zadanie1", cwd=repo, python=scripts / "python")
    assert done.score["punkty"] == worth("zadanie1")
    (hidden,) = scripts.parent.glob("lib/*/site-packages/kata/_course/tests/ukryte/test_zadanie1.py")
    make_work(home / "prace" / "b", zadanie1=f"raise ValueError(open({str(hidden)!r}).read())")
    done = run(scripts / "kata", "ocen", "prace", "--do", "wyniki", cwd=home)
    assert re.search("FileNotFoundError|PermissionError", (home / "wyniki/prace/b.html").read_text("utf-8"))
    assert done.returncode == 0 and "nie ma testów ukrytych" not in done.stdout, done.stdout
    assert "a;{0};{0};0".format(worth("zadanie1")) in (home / "wyniki" / "oceny.csv").read_text("utf-8-sig")


def a_new_exercise_goes_through_every_verb(home, scripts, address):
    def kata(*arguments, status=0, **options):
        done = run(scripts / "kata", *arguments, cwd=root, **options)
        assert done.returncode == status, done.stdout
        return done.stdout

    (root := home / "kurs").mkdir(parents=True)
    kata("nowe", ".")
    assert f'"drzewa-i-lasy @ {address}"' in (root / "pyproject.toml").read_text("utf-8")
    assert re.search("(?s)Wzorcowe zaliczają.*Odrzucone przez testy", kata("zbadaj", "--mutacje"))

    assert "parami" in kata("podpowiedz", "1") and "Poprawna odpowiedź" in kata("przepytaj", input="\n")
    assert "Raport" in kata("pokaz", "--rozwiazania") and "nie ma danych do pobrania" in kata("dane", status=2)
    with Background("sledz", "--rozwiazania", cwd=root, installed=scripts) as watcher:
        watcher.wait_for("Razem: 10 punktów z 10")

    kata("wydaj", repo := home / "repo")
    assert not (repo / "kata" / "drzewa").exists() and "drzewa" not in (repo / "pyproject.toml").read_text("utf-8")
    student, fetch = Student(home, "a"), ["repo", "pobierz", "../prace", "--lista=../lista.csv"]
    (home / "lista.csv").write_text(f"login;repozytorium\na;{student.remote}\n", "utf-8")
    assert "puste" in kata(*fetch, status=1) and "Wysłano" in kata("repo", "aktualizuj", "../prace")
    student.git("pull", "origin", "main")
    student.push({f"zadania/{name}": code for name, code in read_files(root / "rozwiazania", "*.py").items()})
    kata(*fetch)
    kata("ocen", "../prace", "--do=../wyniki", "--lista=../lista.csv")
    assert "10 punktów z 10" in kata("powtorz", "../wyniki", "a")
    with Background("przejrzyj", "../wyniki", "--bez-przegladarki", cwd=root, installed=scripts) as server:
        url = re.search(r"http://127\.0\.0\.1:\S+", server.wait_for("Ctrl+C"))[0]
        assert "Pierwszy klasyfikator" in build_opener(ProxyHandler({})).open(url).read().decode()
    kata("repo", "zwroc", "../prace", "--wyniki=../wyniki")
    assert "udzial_pomylek" in student.on_the_server("show", "ocena:OCENA.md")


def test_an_editable_install_names_its_folder_in_ascii(tmp_path):
    """Python 3.11 reads a `.pth` file in Windows' code page."""
    root, scripts = copy_course(tmp_path / "Łódź i 'okolice'"), new_python(tmp_path / "venv")
    assert run("uv", "pip", "install", "--python", scripts.parent, "--no-deps", "-e", root).returncode == 0
    assert all(path.read_bytes().isascii() for path in scripts.parent.rglob("*.pth"))
    found = run(scripts / "python", "-c", "import kata; print(kata.__file__)", cwd=tmp_path)
    assert found.stdout.strip() == str(root / "kata" / "__init__.py")

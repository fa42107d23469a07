"""The engine as a package: from a wheel, from a git URL, and editable."""

import os
import re
import shutil
from pathlib import Path

import pytest

from kata.teacher.confinement import Confinement
from tests.projekt.helpers import (
    best_confinement,
    copy_course,
    make_work,
    needs,
    new_python,
    run,
    run_pytest,
    worth,
)


@pytest.mark.slow
@needs("git")
@needs("uv")
@pytest.mark.skipif(best_confinement() == Confinement(), reason="no sandbox works here")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_works_outside_any_checkout(tmp_path, source):
    root, scripts = copy_course(tmp_path / "kurs"), new_python(tmp_path / "venv")
    if source == "wheel":
        assert run("uv", "build", "--wheel", "--out-dir", tmp_path, cwd=root).returncode == 0
        package = next(tmp_path.glob("*.whl"))
    else:
        for command in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "test"]):
            assert run("git", *command, cwd=root).returncode == 0
        package = f"git+{root.as_uri()}"
    install = (
        ["uv", "pip", "install", "--compile-bytecode", "--python", scripts.parent]
        if source == "wheel"
        else [scripts / "pip", "install"]
    )
    assert run(*install, package, cwd=tmp_path).returncode == 0
    assert list(scripts.parent.rglob("rozwiazania")) == []

    repo = tmp_path / "prace" / "a"
    assert run(scripts / "kata", "wydaj", repo, cwd=tmp_path).returncode == 0
    make_work(repo / "zadania", ["zadanie1"])
    assert run_pytest(tmp_path, "-k", "zadanie1", cwd=repo, python=scripts / "python").score["punkty"] == worth(
        "zadanie1"
    )
    if source == "wheel":  # both hand out the same files, so one more environment is enough
        hint = run("uv", "run", "kata", "podpowiedz", "zadanie2", cwd=repo, UV_PROJECT_ENVIRONMENT=".venv")
        assert "pomysł" in hint.stdout
    (hidden,) = scripts.parent.glob("lib/*/site-packages/kata/_course/tests/ukryte/test_zadanie1.py")
    make_work(tmp_path / "prace" / "b", zadanie1=f"raise ValueError(open({str(hidden)!r}).read())")
    done = run(scripts / "kata", "ocen", "prace", "--do", "wyniki", cwd=tmp_path)
    assert re.search("FileNotFoundError|PermissionError", (tmp_path / "wyniki/prace/b.html").read_text("utf-8"))
    assert done.returncode == 0 and "nie ma testów ukrytych" not in done.stdout, done.stdout
    assert "a;{0};{0};0".format(worth("zadanie1")) in (tmp_path / "wyniki" / "oceny.csv").read_text("utf-8-sig")
    a_new_exercise_goes_through_every_verb(tmp_path / "nowe", scripts, package)


def a_new_exercise_goes_through_every_verb(home, scripts, package):
    def kata(*arguments, **options):
        done = run(scripts / "kata", *arguments, cwd=home / "kurs", GIT_CONFIG_GLOBAL=os.devnull, **options)
        assert done.returncode == 0, done.stdout
        return done.stdout

    (home / "kurs").mkdir(parents=True)
    kata("nowe", ".")
    address = package.as_uri() if isinstance(package, Path) else package
    assert f'"drzewa-i-lasy @ {address}"' in (home / "kurs" / "pyproject.toml").read_text("utf-8")
    if not isinstance(package, Path):  # the same files as from the wheel, so the other verbs are tried once
        assert "Wzorcowe zaliczają" in kata("zbadaj")
        return
    assert "Odrzucone przez testy" in kata("zbadaj", "--mutacje") and "parami" in kata("podpowiedz", "1")
    assert "Poprawna odpowiedź" in kata("przepytaj", input="\n") and "Raport" in kata("pokaz", "--rozwiazania")
    kata("wydaj", repo := home / "repo")
    assert not (repo / "kata" / "drzewa").exists() and "drzewa" not in (repo / "pyproject.toml").read_text("utf-8")
    assert run("git", "init", "--bare", "--initial-branch=main", home / "a.git").returncode == 0
    (home / "lista.csv").write_text(f"login;repozytorium\na;{home / 'a.git'}\n", "utf-8")
    run(scripts / "kata", "repo", "pobierz", "../prace", "--lista=../lista.csv", cwd=home / "kurs")  # it is empty yet
    assert "Wysłano" in kata("repo", "aktualizuj", "../prace")
    shutil.copytree(home / "kurs" / "rozwiazania", repo / "zadania", dirs_exist_ok=True)
    shutil.copytree(repo, home / "klasa" / "a")
    kata("ocen", "../klasa", "--do=../wyniki")
    assert "10 punktów z 10" in kata("powtorz", "../wyniki", "a")
    student = run("uv", "run", "kata", "pokaz", cwd=repo, UV_PROJECT_ENVIRONMENT=".venv")  # with only the hand-out
    assert "Razem: 10 punktów z 10" in (repo / "raport.html").read_text("utf-8"), student.stdout


@pytest.mark.slow
@needs("uv")
def test_an_editable_install_names_its_folder_in_ascii(tmp_path):
    """Python 3.11 reads a `.pth` file in Windows' code page."""
    root, scripts = copy_course(tmp_path / "Łódź i 'okolice'"), new_python(tmp_path / "venv")
    assert run("uv", "pip", "install", "--python", scripts.parent, "--no-deps", "-e", root).returncode == 0
    assert all(path.read_bytes().isascii() for path in scripts.parent.rglob("*.pth"))
    found = run(scripts / "python", "-c", "import kata; print(kata.__file__)", cwd=tmp_path)
    assert found.stdout.strip() == str(root / "kata" / "__init__.py")

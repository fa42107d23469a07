"""A run in an environment that will not do ends in Polish advice, not in a traceback."""

import ast
import re
import shutil
import sys
import tomllib
import venv

import pytest

from kata.prerequisites.libraries import unmet
from tests.projekt.helpers import ROOT, copy_course, run, run_kata

PYTEST = ("-m", "pytest", "-p", "no:cacheprovider", "--collect-only", "tests/jawne/test_zadanie1.py")
KATA = ("-m", "kata", "podpowiedz", "zadanie1", "gini")


@pytest.fixture
def root(tmp_path):
    return copy_course(tmp_path / "kurs")


def demand(root, **bounds):
    path = root / "pyproject.toml"
    text = path.read_text("utf-8")
    for name, bound in bounds.items():
        text = re.sub(rf'"{name}>=.*"', f'"{name}>={bound}"', text)
    path.write_text(text, "utf-8")


def refusal(root, *arguments, python=sys.executable):
    done = run(python, *arguments, cwd=root)
    assert done.returncode in (2, 4) and "Traceback" not in done.stdout and "Error" not in done.stdout, done.stdout
    return done.stdout


def test_what_runs_before_the_check_parses_in_python_38():
    first = [ROOT / "conftest.py", *(ROOT / "kata" / f"{name}.py" for name in ("__init__", "__main__", "cli"))]
    for path in [*first, *(ROOT / "kata" / "prerequisites").glob("*.py")]:
        ast.parse(path.read_bytes(), path, feature_version=(3, 8))


@pytest.mark.parametrize(
    ("folder", "requirement", "is_met"),
    [
        ("some_lib-1.10.0.dist-info", "some-lib>=1.9,<2", True),
        ("some_lib-1.9.dist-info", "Some.Lib >= 1.10", False),
        ("some_lib-2.1rc1.dist-info", "some-lib[extra]>=2.1.0", True),
        ("some_lib-3.0.dist-info", "some-lib>=1,<2", True),
        ("some_lib-3.0.egg-info", "some-lib>=3", True),
        ("other-1.0.dist-info", "some-lib", False),
        ("other-1.0.dist-info", "some-lib>=1; extra == 'lekcja'", True),
    ],
)
def test_a_lower_bound_is_compared_by_numbers(tmp_path, monkeypatch, folder, requirement, is_met):
    name, version = folder.rpartition(".")[0].split("-")
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert (unmet([requirement], ()) == []) == is_met


def test_what_a_library_needs_in_turn_must_be_there_in_any_version(tmp_path, monkeypatch):
    for name, needs in {"top": ["middle>=9", "optional; extra == 'x'"], "middle": ["top", "Lost_Lib>=1"]}.items():
        (info := tmp_path / f"{name}-1.0.dist-info").mkdir()
        (info / "METADATA").write_text(
            f"Name: {name}\nVersion: 1.0\n" + "".join(f"Requires-Dist: {each}\n" for each in needs)
        )
    monkeypatch.syspath_prepend(tmp_path)
    assert [library.name for library in unmet(["top>=1"], ())] == ["lost-lib"]
    assert unmet(["top>=1"], {"top"}) == []


@pytest.mark.parametrize("command", [PYTEST, KATA], ids=["pytest", "kata"])
def test_an_old_library_is_named_with_the_command_that_mends_it(root, command):
    demand(root, pandas=99)
    text = refusal(root, *command)
    assert re.search(r"pandas: jest wersja \S+, a potrzebna jest 99 lub nowsza", text)
    assert "numpy" not in text and re.search(r"pip install.* -e \.", text)


@pytest.mark.parametrize("command", [PYTEST, KATA], ids=["pytest", "kata"])
def test_an_old_python_is_told_how_to_get_a_newer_one(root, command):
    path = root / "pyproject.toml"
    path.write_text(re.sub("requires-python = .*", 'requires-python = ">=3.99"', path.read_text("utf-8")), "utf-8")
    text = refusal(root, *command)
    assert "potrzebna jest 3.99 lub nowsza" in text and "uv sync" in text


def test_an_empty_environment_is_told_to_install_or_to_activate_the_checkouts_own(root, tmp_path):
    venv.create(tmp_path / "empty")
    python = shutil.which("python", path=tmp_path / "empty" / ("Scripts" if sys.platform == "win32" else "bin"))
    text = refusal(root, *KATA, python=python)
    assert "typer: nie jest zainstalowana" in text and "uv pip install" in text and "flask" not in text
    venv.create(root / ".venv")
    assert "activate" in refusal(root, *KATA, python=python)


@pytest.mark.slow
def test_each_user_is_asked_only_for_their_own_libraries(root, tmp_path):
    demand(root, flask=99)
    assert run(sys.executable, *KATA, cwd=root).returncode == 0
    assert "flask: jest wersja" in refusal(root, "-m", "kata", "wydaj", tmp_path / "repo")
    demand(root, typer=99)
    assert run(sys.executable, *PYTEST, cwd=root).returncode == 0


def test_an_engine_installed_without_its_pyproject_reads_its_metadata(tmp_path):
    shutil.copytree(ROOT / "kata", tmp_path / "kata", ignore=shutil.ignore_patterns("__pycache__"))
    (info := tmp_path / "kurs-7.0.dist-info").mkdir()
    (info / "entry_points.txt").write_text("[console_scripts]\nkata = kata.cli:main\n")
    (info / "METADATA").write_text("Name: kurs\nVersion: 7.0\nRequires-Python: >=3.11\n")
    assert run(sys.executable, "-m", "kata", "--version", cwd=tmp_path).stdout == "kata 7.0\n"
    (info / "METADATA").write_text("Name: kurs\nVersion: 7.0\nRequires-Dist: pandas<100,>=99\n")
    assert '"pandas<100,>=99"' in refusal(tmp_path, *KATA)


def test_the_version_is_the_checkouts_own(root):
    path = root / "pyproject.toml"
    version = tomllib.loads(text := path.read_text("utf-8"))["project"]["version"]
    path.write_text(text.replace(f'version = "{version}"', 'version = "9.8.7"'), "utf-8")
    done = run_kata("--version", cwd=root)
    assert (done.returncode, done.stdout) == (0, "kata 9.8.7\n")


def test_the_help_lists_the_students_verbs_apart_from_the_teachers():
    sections = run_kata("--help").stdout.split("Polecenia dla ")[1:]
    assert [re.findall(r"^ {0,2}(\w+)", section, re.MULTILINE) for section in sections] == [
        ["studentów", "sledz", "podpowiedz", "pokaz", "przepytaj", "dane"],
        ["prowadzących", "nowe", "zbadaj", "wydaj", "ocen", "przejrzyj", "powtorz", "repo"],
    ]

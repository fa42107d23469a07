"""`kata zbadaj`: our own course agrees with itself, and each slip in a new one is named with its file."""

import json
import re
import shutil
import tomllib
import unicodedata

import pytest

from kata.course import load_course
from kata.teacher.authoring.starting import write_exercise
from kata.teacher.files.folders import read_files
from tests.projekt.helpers import copy_course, run_kata

pytestmark = pytest.mark.slow

STUBS, SOLUTIONS, SHEET = "zadania/zadanie1.py", "rozwiazania/zadanie1.py", "zadania/odpowiedzi.md"
PUBLIC, HIDDEN, VIEWS = "tests/jawne/test_zadanie1.py", "tests/ukryte/test_zadanie1.py", "temat/views/zadanie1.py"
STEP_NAMES = ("udzial_pomylek", "wytrenuj_model")
SOLVED = "return LogisticRegression(C=C).fit(X, y)"
ENTRY = r"(?s)\[zadania.zadanie1.kroki.wytrenuj_model].*?\n]"
FUNCTION = r"(?s)def wytrenuj_model.*"
SECOND_TASK = '[zadania.zadanie2]\ntytul = "x"\nkroki.udzial_pomylek = {parametry = "a", punkty = 1}\n'


def lesson(text):
    return ("lekcja/a.ipynb", r"\A", json.dumps({"cells": [{"cell_type": "markdown", "source": text}]}))


def edit(root, file, pattern=None, new=""):
    """With no pattern, the file is deleted."""
    path = root / file
    if pattern is None:
        return path.unlink()
    path.parent.mkdir(exist_ok=True)
    text, changes = re.subn(pattern, lambda _: new, path.read_text("utf-8") if path.exists() else "")
    assert changes
    return path.write_text(text, "utf-8")


@pytest.fixture
def root(tmp_path):
    write_exercise(tmp_path / "kurs")
    return tmp_path / "kurs"


def test_our_course_agrees_with_itself():
    done = run_kata("zbadaj")
    assert done.returncode == 0 and "Uwaga" not in done.stdout, done.stdout


def test_a_bad_table_is_named_and_not_the_tests_that_it_stops(tmp_path):
    (copy_course(tmp_path / "kurs") / "dane" / "diabetes.csv").write_text("a,b")
    done = run_kata("zbadaj", cwd=tmp_path / "kurs")
    assert done.returncode == 1 and done.stdout.startswith("Błąd: Nie można użyć danych"), done.stdout


# The edits, and for each fault its file and some of its words.
SLIPS = {
    "parameter_renamed_in_the_stub": (
        [(STUBS, "prawdziwe:", "dobre:")],
        [(STUBS, "udzial_pomylek(dobre, przewidziane), a w rozwiazania/zadanie1.py")],
    ),
    "default_changed_in_the_solution": ([(SOLUTIONS, "1.0", "2.0")], [(STUBS, "C=2.0")]),
    "stale_parameters_in_the_settings": (
        [("kurs.toml", "punkty = 6", 'punkty = 6\nparametry = "X, y"')],
        [(STUBS, "a w kurs.toml wytrenuj_model(X, y)")],
    ),
    "step_not_listed": (
        [("kurs.toml", ENTRY, "")],
        [(file, "wytrenuj_model") for file in (STUBS, PUBLIC, HIDDEN, VIEWS)],
    ),
    "step_removed_but_for_its_tests": (
        [
            ("kurs.toml", ENTRY, ""),
            *((file, FUNCTION, "") for file in (STUBS, SOLUTIONS, VIEWS)),
            ("temat/diagnosis.py",),
        ],
        [(PUBLIC, "argument wytrenuj_model"), (HIDDEN, "argument wytrenuj_model")],
    ),
    "stub_removed": ([(STUBS, FUNCTION, "")], [(STUBS, "Brakuje funkcji wytrenuj_model")]),
    "step_with_no_function": (
        [(file, FUNCTION, "") for file in (STUBS, SOLUTIONS)],
        [("kurs.toml", "krok wytrenuj_model, a w zadania/zadanie1.py nie ma")],
    ),
    "solution_broken": ([(SOLUTIONS, "return Log", "return = Log")], [(SOLUTIONS, "błąd składni")]),
    "stub_solved": ([(STUBS, r"raise NotImplementedError.*\n\n", "return 0\n")], [(STUBS, "jest już rozwiązana")]),
    "name_in_two_tasks": (
        [("kurs.toml", r"\Z", SECOND_TASK)],
        [("kurs.toml", "kilku zadaniach: zadanie1, zadanie2"), ("kurs.toml", "nie ma podpowiedzi")]
        + [(file.replace("1", "2"), "Nie ma tego pliku") for file in (STUBS, SOLUTIONS)]
        + [(file.replace("1", "2"), "nie ma testów") for file in (PUBLIC, HIDDEN)],
    ),
    "no_hidden_test": (
        [(HIDDEN, "def test_dowolne", "def dowolne")],
        [(HIDDEN, "udzial_pomylek nie ma testów ukrytych")],
    ),
    "test_file_does_not_load": (
        [(PUBLIC, "import przypadek", "import przypadki")],
        [(PUBLIC, "przypadki"), (HIDDEN, "Imp")],
    ),
    "view_calls_no_step": ([(VIEWS, '"udzial_pomylek"', '"udzial"')], [(VIEWS, "wywołuje krok udzial,")]),
    "view_raises": (
        [(VIEWS, r"scene.call\(", "scene.cal(")],
        [(VIEWS, f"Widok {name} nie działa") for name in STEP_NAMES],
    ),
    "stub_does_not_load": ([(STUBS, "import numpy", "import numpy_x")], [(STUBS, "No module named 'numpy_x'")]),
    "stub_calls_itself": ([(STUBS, r"\Z", "print(udzial_pomylek(1, 2))")], [(STUBS, "NotImplementedError")]),
    "helper_not_handed_out": (
        [("zadania/pomoc.py", r"\A", ""), (STUBS, r"\Z", "from . import pomoc")],
        [(STUBS, "importuje zadania/pomoc.py")],
    ),
    "view_imports_a_solution": ([(VIEWS, r"\Z", "import rozwiazania.zadanie1")], [(VIEWS, f"importuje {SOLUTIONS}")]),
    "public_test_imports_a_hidden_one": (
        [(PUBLIC, r"\Z", "def pomoc():\n    from tests.ukryte import test_zadanie1")],
        [(PUBLIC, f"importuje {HIDDEN}")],
    ),
    "solution_in_a_comment": ([(STUBS, r"\Z", f"# {SOLVED}")], [(STUBS, "rozwiązanie wzorcowe kroku wytrenuj_model")]),
    "solution_in_the_topic": ([("temat/x.py", r"\A", f"def f(X, y, C):\n  {SOLVED}")], [("temat/x.py", "wzorcowe")]),
    "attempt_above_the_stub": (
        [(STUBS, "def udzial", "def udzial_pomylek(a, b): return 1\ndef udzial")],
        [(STUBS, "udzial_pomylek ma kilka definicji")],
    ),
    "test_hides_its_namesake": (
        [(HIDDEN, r"\Z", "def test_x(wytrenuj_model): 1\n" * 2)],
        [(HIDDEN, "kilka definicji")],
    ),
    "test_deselected": (
        [(HIDDEN, r"\Z", "@pytest.mark.slow\ndef test_x(wytrenuj_model): 1")],
        [(HIDDEN, "pomija test_x")],
    ),
    "fixtures_do_not_load": ([("temat/fixtures.py", "import tabela", "import x")], [("temat/fixtures.py", "wiersz 7")]),
    "topic_has_bad_syntax": ([("temat/dane.py", r"\A", "def (\n")], [("temat/dane.py", "SyntaxError")]),
    "topic_lacks_a_library": ([("temat/__init__.py", r"\Z", "import nic")], [("temat/__init__.py", "'nic'")]),
    "table_reader_does_not_load": (
        [("kurs.toml", 'pakiet = "temat"', 'pakiet = "temat"\ntabela = "README.md"'), ("temat/table.py", r"\A", "x")],
        [("temat/table.py", "NameError")],
    ),
    "library_misspelt": ([("temat/__init__.py", "linear_model", "linear")], [("temat/__init__.py", "sklearn.linear")]),
    "no_answer_sheet": ([(SHEET,)], [(SHEET, "Nie ma arkusza")]),
    "question_reworded": ([("kurs.toml", "częściej", "rzadziej")], [(SHEET, "brzmi inaczej")]),
    "question_not_listed": (
        [(SHEET, r"\Z", "\n## Pytanie 2\n\n> Czemu?\n")],
        [(SHEET, "„Pytanie 2” nie ma w kurs.toml")],
    ),
    "question_answered": ([(SHEET, "_Tu wpisz odpowiedź._", "Bo tak.")], [(SHEET, "jest już odpowiedź")]),
    "question_of_no_task": ([("kurs.toml", 'zadanie = "zadanie1"', 'zadanie = "zadnie1"')], [("kurs.toml", "zadnie1")]),
    "lesson_points_nowhere": ([lesson("`pytest -k zadanie1`, `pytest -k zadanie9`")], [("lekcja/a.ipynb", "zadanie9")]),
    "lesson_quotes_an_old_question": ([lesson("**Zadanie 1.** Czemu?")], [("lekcja/a.ipynb", "brzmi inaczej")]),
    "no_guide": ([("docs/przewodnik.md",)], [("docs/przewodnik.md", "Nie ma takiego pliku")]),
    "an_old_engine_in_the_way": ([("kata/x.txt", r"\A", "")], [("kata", "starsza kopia silnika")]),
    "solution_wrong": ([(SOLUTIONS, "!=", "==")], [(SOLUTIONS, "udzial_pomylek nie zalicza")]),
    "solution_wrong_on_one_seed": (
        [(HIDDEN, r"\Z", "\ndef test_x(udzial_pomylek, pytestconfig):\n    assert pytestconfig.option.ziarno != 3\n")],
        [(SOLUTIONS, "--ziarno=3")],
    ),
    "test_never_calls_the_step": (
        [(HIDDEN, r"    udzial_pomylek\(prawdziwe.*", "")],
        [(HIDDEN, "Pusta funkcja udzial_pomylek zalicza")],
    ),
    "test_reads_a_file_that_is_not_handed_out": (
        [("x.txt", r"\A", ""), (PUBLIC, r"\Z", "\ndef test_x(udzial_pomylek):\n    open('x.txt').close()\n")],
        [(SOLUTIONS, "pod kluczem pliki")],
    ),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_named_with_its_file_and_nothing_else_is(root, slip):
    edits, expected = SLIPS[slip]
    for each in edits:
        edit(root, *each)
    done = run_kata("zbadaj", cwd=root)
    faults = re.findall(r"(?ms)^Błąd: (.*?)(?=^\S|\Z)", done.stdout)
    assert done.returncode == 1 and len(faults) == len(expected), done.stdout
    for file, words in expected:
        assert any(f"{file}: " in fault and words in fault for fault in faults), done.stdout


@pytest.mark.parametrize("verb", [["wydaj"], ["repo", "aktualizuj"]], ids=" ".join)
def test_nothing_leaves_a_course_that_disagrees_with_itself(root, tmp_path, verb):
    edit(root, STUBS, "prawdziwe:", "dobre:")
    done = run_kata(*verb, tmp_path / "cel", cwd=root)
    assert done.returncode == 2 and f"Błąd: {STUBS}" in done.stdout and not (tmp_path / "cel").exists()


def test_a_stub_that_disagrees_with_its_solution_is_nobodys_zero(root, tmp_path):
    shutil.copytree(root / "rozwiazania", tmp_path / "prace" / "a" / "zadania")
    edit(root, STUBS, "prawdziwe:", "dobre:")
    done = run_kata("ocen", tmp_path / "prace", "--do", tmp_path / "wyniki", cwd=root)
    assert done.returncode == 1 and "wzorcowe nie zalicza" in done.stdout and not list(tmp_path.rglob("a.json"))


# An edit, and its warning's file and words.
WARNINGS = [
    (("zadania/zadanie2.py", r"\A", ""), "kurs.toml", "zadanie2 ma pliki, ale nie ma wpisu"),
    ((VIEWS, FUNCTION, ""), VIEWS, "wytrenuj_model nie ma widoku"),
    (("kurs.toml", r'"Model najpierw.*', '"Tak.", "Tak.",'), "kurs.toml", "dwa razy tę samą podpowiedź"),
    ((STUBS, "-> float", "-> int"), STUBS, "wynik ma typ int, a w rozwiazania/zadanie1.py typ float"),
    ((SOLUTIONS, "C: float", "C: int"), STUBS, "parametr C ma typ float"),
    ((HIDDEN, "def test_dowolne", "def test_wytrenuj_model_dowolne"), HIDDEN, "pytest -k wytrenuj_model wybierze"),
    (
        ("temat/views/__init__.py", r"\A", 'EVIDENCE = {"Zadanie 7": []}'),
        "temat/views/__init__.py",
        "pytania Zadanie 7",
    ),
    ((PUBLIC, r"\Z", f"# {SOLVED}"), PUBLIC, "rozwiązanie wzorcowe"),
    (lesson("Bez odsyłaczy."), "lekcja/a.ipynb", "nie odsyła do zadanie1"),
]


def test_a_slip_that_costs_no_student_a_point_is_only_a_warning(root, tmp_path):
    for change, _, _ in WARNINGS:
        edit(root, *change)
    done = run_kata("wydaj", tmp_path / "repo", cwd=root)
    warnings = re.findall(r"(?m)^Uwaga: (.*)", done.stdout)
    assert done.returncode == 0 and len(warnings) == len(WARNINGS), done.stdout
    for _, file, words in WARNINGS:
        assert any(each.startswith(f"{file}: ") and words in each for each in warnings), done.stdout


def test_no_pattern_hands_out_the_solutions_or_the_hidden_tests(root, tmp_path):
    edit(root, "kurs.toml", 'pakiet = "temat"', 'pakiet = "temat"\npliki = ["**/*.py", "**/*.md"]')
    assert run_kata("wydaj", tmp_path / "repo", f"--classroom50={tmp_path / 'pakiet'}", cwd=root).returncode == 0
    assert [path.relative_to(tmp_path).parts[0] for path in tmp_path.glob("*/rozwiazania")] == ["kurs"]
    assert not (tmp_path / "repo/tests/ukryte").exists() and (tmp_path / "pakiet" / HIDDEN).exists()


def test_stubs_and_solutions_may_share_a_helper(root, tmp_path):
    edit(root, "kurs.toml", 'pakiet = "temat"', 'pakiet = "temat"\npliki = ["zadania/pomoc.py"]')
    for folder in ("zadania", "rozwiazania"):
        edit(root, f"{folder}/pomoc.py", r"\A", "JEDEN = 1")
        edit(root, f"{folder}/zadanie1.py", r"\Z", "from zadania.pomoc import JEDEN")
    done = run_kata("zbadaj", cwd=root)
    assert done.returncode == 0 and "Uwaga" not in done.stdout, done.stdout


def test_a_sheet_may_be_typed_in_any_way_but_must_be_utf_8(root):
    text = (root / SHEET).read_text("utf-8").replace("na nowych ", "na nowych\n> ")
    (root / SHEET).write_text(unicodedata.normalize("NFD", text), "utf-8-sig", newline="\r\n")
    (root / "kurs.toml").write_text(unicodedata.normalize("NFD", (root / "kurs.toml").read_text("utf-8")), "utf-8")
    assert run_kata("zbadaj", "--szybko", cwd=root).returncode == 0
    (root / SHEET).write_text(text, "cp1250")
    assert f"Błąd: {SHEET}: Ten plik nie jest zapisany w UTF-8" in run_kata("zbadaj", "--szybko", cwd=root).stdout


def test_a_hand_out_keeps_the_parameters_that_a_student_may_change(root, tmp_path):
    repo = tmp_path / "repo"
    assert run_kata("wydaj", repo, cwd=root).returncode == 0
    edit(repo, STUBS, "prawdziwe:", "dobre:")
    assert load_course(repo).steps == load_course(root).steps


def test_a_weak_test_shows_as_a_diff_until_it_is_recorded(root):
    edit(root, SOLUTIONS, r"return float\(", "assert len(prawdziwe) >= 1\n    return float(")
    edit(root, PUBLIC, "return 0.1", "return 1.0")
    edit(root, HIDDEN, r"return float\(losuj.*", "return 1.0")
    before, done = read_files(root, "**/*.py"), run_kata("zbadaj", "--mutacje", "1", cwd=root)
    lines = [line for line in done.stdout.splitlines() if line.endswith('= ""')]
    assert done.returncode == 1 and read_files(root, "**/*.py") == before
    assert "-     return LogisticRegression(C=C).fit(X, y)\n+     return LogisticRegression().fit(X, y)" in done.stdout
    assert tomllib.loads("\n".join(lines)) == {
        "udzial_pomylek": {
            "assert len(prawdziwe) > 1": "",
            "assert len(prawdziwe) >= 2": "",
            "assert len(prawdziwe) >= 0": "",
        },
        "wytrenuj_model": {"return LogisticRegression().fit(X, y)": ""},
    }
    record = root / "rozwiazania" / "mutacje.toml"
    record.write_text("\n".join(lines), "utf-8")
    assert "musi mieć powód" in run_kata("zbadaj", "--mutacje", cwd=root).stdout
    record.write_text("\n".join([*lines, 'udzial_pomylek.dawna = ""']).replace('= ""', '= "bo tak"'), "utf-8-sig")
    done = run_kata("zbadaj", "--mutacje", cwd=root)
    assert done.returncode == 0 and "niegroźne: 4" in done.stdout and "już nie ma: dawna" in done.stdout

"""Reading `kurs.toml`."""

import pytest

from kata.common.text import count, plain
from kata.course import BadInput, load_course
from kata.teacher.files.folders import write_files
from tests.projekt.helpers import COURSE, FROZEN


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("punkty = 7", "punkty = 7.5", "ocen_alfy"),
        ('"etykiety"', '"etykiety."', "kroku gini"),
        ("punkty = 7", "", "'punkty'"),
        ("[limity]", "[limity", "line 11"),
        ("punkty = 7", "punkt = 7", "za to 'punkt'"),
        ("dodatkowe = true", 'dodatkowe = "nie"', "true albo false"),
        ("# [oceny]", "[oceny]\nwaga_dodatkow = 50", "0.5 dla 50%"),
        ("# [oceny]", "[oceny]\nprogi = {3 = 0.51, 5 = 1}", "w procentach"),
        ("# [oceny]", '[oceny]\nprogi = {"3,5" = 61, 4 = 51, zal = 5}', "stopień 4 ma niższy próg niż stopień 3,5"),
        ("# za_odpowiedz = 0", "za_odpowiedz = 2", r"za_odpowiedz musi stać pod nagłówkiem \[oceny]"),
        ("# [oceny]", "[oceny]\ntermin = 2027-01-15T23:59:00Z", r"termin musi stać pod nagłówkiem \[repozytoria]"),
        ('"kata.drzewa"', '"kata.lasy"', "nie ma pakietu kata.lasy"),
    ],
)
def test_a_broken_course_file_is_explained(tmp_path, old, new, says):
    with pytest.raises(BadInput, match=says):
        edited_course(tmp_path, old, new)


@pytest.mark.parametrize(
    "added",
    [
        "[oceny]\nwaga_dodatkow = 2\nprogi = {zal = 1}",
        '[oceny]\nprogi = {5 = 90, "4+" = 80, "3.5" = 60, 2 = 0}',
        '[zadania.progi]\ntytul = "x"\nkroki.f = {parametry = "a", punkty = 1}',
    ],
)
def test_an_unusual_setting_that_may_be_meant_is_taken(tmp_path, added):
    assert edited_course(tmp_path, "# [oceny]", added).warnings == ()


def edited_course(tmp_path, old, new):
    (tmp_path / "kurs.toml").write_text((FROZEN.root / "kurs.toml").read_text("utf-8").replace(old, new, 1), "utf-8")
    return load_course(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (
            "dodatkowe = true",
            "dodatkowy = true",
            "zadania.dodatek1.dodatkowy został pominięty. Czy chodzi o dodatkowe?",
        ),
        ("praca = 600", "prace = 600", "limity.prace został pominięty. Czy chodzi o praca?"),
    ],
)
def test_an_unknown_key_is_a_warning_that_names_the_nearest_known_one(tmp_path, old, new, says):
    (warning,) = edited_course(tmp_path, old, new).warnings
    assert says in warning and COURSE.warnings == ()


@pytest.mark.parametrize(
    ("stub", "parameters"),
    [
        ("def f(a: int, /, *, b: str = 'x') -> int:\n    raise NotImplementedError", "a, /, *, b='x'"),
        ("def f(moje):\n    return 1", "wzorcowe"),
        ("def f(:", "wzorcowe"),
    ],
)
def test_a_steps_parameters_are_its_stubs_unless_somebody_has_worked_there(tmp_path, stub, parameters):
    files = {
        "kurs.toml": 'tytul = "x"\ntemat = {}\nzadania.z = {tytul = "x", kroki.f.punkty = 1}',
        "zadania/z.py": stub,
    }
    files["rozwiazania/z.py"] = "def f(wzorcowe):\n    return 1"
    write_files(tmp_path, {name: text.encode("utf-8-sig") for name, text in files.items()})
    assert load_course(tmp_path).steps[0].parameters == parameters


def test_polish_plurals():
    forms = [count(number, "punkt", "punkty", "punktów") for number in (0, 1, 2, 5, 12, 22, 101, 113, 10_000)]
    assert forms[:6] == ["0 punktów", "1 punkt", "2 punkty", "5 punktów", "12 punktów", "22 punkty"]
    assert forms[6:] == ["101 punktów", "113 punktów", "10 000 punktów"]


def test_terminal_controls_are_spelled_out():
    assert plain("ż\x1b[2J\r\n\ra\ud800") == "ż\\x1b[2J\n\\ra\\ud800"

"""Which folders of a download are works, and which are lab groups."""

import pytest

from tests.projekt.archives import notebook, zipped
from tests.projekt.helpers import run_kata
from tests.projekt.ledgers import CODE, SOLVED
from tests.projekt.systems import protocol

SURNAMES = ["Zadrożny", "Nowy", "Stary"]
ROSTER = protocol([(f"10000{n}", surname, "Osoba", "") for n, surname in enumerate(SURNAMES)])


def download(*folders):
    return {f"{folder}/zadanie1.py": SOLVED for folder in folders}


def flagged(rows):
    return {name: is_flagged for name, (_, _, is_flagged) in rows.items()}


@pytest.mark.parametrize(
    ("files", "due"),
    [
        (download("wt/Zadrożny", "wt/Nowy", "pt/Stary", "pt/Inny"), dict.fromkeys([*SURNAMES, "Inny"], False)),
        (download(*(f"wt/{name}" for name in SURNAMES)), dict.fromkeys(SURNAMES, False)),
        (
            {"wt.zip": zipped(download("wt/a", "wt/b")), "pt.zip": zipped(download("c", "d"))},
            dict.fromkeys("abcd", False),
        ),
        ({"k.zip": zipped(download("k/a", "k/b"))}, {"a": False, "b": False}),
        (download("a/repo-main", "b/projekt"), {"a": False, "b": False}),
        (download("a/Zadanie 1", "a/Zadanie 2", "a/Zadanie 3"), {"a": False}),
        (download("a", "b/praca", "b/kopia"), {"a": False, "b": False}),
        (download("a") | {"venv/pyvenv.cfg": b"", "venv/bin/x.py": b"", ".idea/x.py": b""}, {"a": False}),
        (download("a/v1", "a/v2", "b/v1", "b/v2"), {"a": True, "b": True}),
        (download("a/repo", "b/v1", "b/v2"), {"a": False, "b": True}),
        (download("a", "wt/b", "wt/c", "wt/d"), {"a": False, "wt": True}),
        (download("a/stare", "a/nowe"), {"stare": True, "nowe": True}),
    ],
    ids=range(12),
)
def test_the_structure_decides_and_what_it_leaves_open_is_flagged(teacher, files, due):
    assert flagged(teacher.grade(files)) == due


def test_a_roster_decides_what_the_structure_cannot(teacher, capsys):
    files = download("wt/Osoba Zadrożny", "Osoba Nowy/v1", "Osoba Nowy/v2", "Osoba Nowy/v3")
    rows = teacher.grade(files, rosters=[teacher.roster("u.csv", ROSTER)])
    assert flagged(rows) == {"Osoba Zadrożny": False, "Osoba Nowy": False}
    assert "Układ: praca oraz grupa/praca. Grupy: wt (1)." in capsys.readouterr().out
    assert teacher.grade({"pt/100002.ipynb": notebook(SOLVED.decode())}, "pozniej")["100002"] == (1, "5", False)


def test_a_stray_file_does_not_merge_people(teacher):
    rows = teacher.grade(download("wt/100000", "wt/100001", "wt"), rosters=[teacher.roster("u.csv", ROSTER)])
    assert list(rows) == ["100000", "100001", "zadanie1"]


def test_one_file_named_after_a_person_does_not_take_a_work_apart(teacher):
    files = {"moje/100001.py": SOLVED, "moje/odpowiedzi.md": b"## Pytanie 1\nTak."}
    assert list(teacher.grade(files, rosters=[teacher.roster("u.csv", ROSTER)])) == ["moje"]


def test_a_loose_file_of_any_kind_is_the_work_of_the_person_whom_it_names(teacher):
    files = download("100000") | {"Osoba Nowy.txt": SOLVED, "notatki.txt": b""}
    assert flagged(teacher.grade(files, rosters=[teacher.roster("u.csv", ROSTER)])) == {
        "100000": False,
        "Osoba Nowy": True,
    }


def test_the_teacher_states_the_layout_once(teacher, capsys):
    files = download("a", "wt/b", "wt/c") | {"wt/d/zadanie1.py": CODE[3]}
    assert flagged(teacher.grade(files, depth=1)) == dict.fromkeys("abcd", False) == flagged(teacher.again())
    teacher.out = teacher.home / "inne"
    teacher.grade(files)
    assert "--uklad=grupa/praca" in teacher.remarks("wt")
    teacher.again(depth=1)
    assert "Usuń je wpisem „usun”: wt." in " ".join(capsys.readouterr().out.split())


@pytest.mark.slow
def test_a_layout_that_is_none_is_refused(tmp_path):
    done = run_kata("ocen", tmp_path, "--do", tmp_path / "wyniki", "--uklad=grupy")
    assert done.returncode == 2 and "przyjmuje praca, grupa/praca" in done.stdout

"""Results folders that 1.0.0 and 1.1.0 wrote."""

import json
import re
import shutil
from itertools import count

import pytest

from kata.course import BadInput
from kata.teacher.exports import mend_exports
from kata.teacher.files.folders import read_files, write_files
from kata.teacher.ledger.opening import open_folder
from tests.projekt import systems
from tests.projekt.helpers import FROZEN, SAMPLES, copy_sample
from tests.projekt.killing import killed_at
from tests.projekt.ledgers import SMALL, moodle, work
from tests.projekt.systems import grades_table

WHOLE = SAMPLES / "v2" / "pelny"
A, B, C, D, E = (moodle(f"Osoba {letter}", number) for number, letter in enumerate("ABCDE", 1))


def as_before(folder):
    new_columns = ("proba", "commit", "oddano", "spoznienie")
    return [{name: cell for name, cell in row.items() if name not in new_columns} for row in grades_table(folder)]


@pytest.fixture
def old(teacher):
    return copy_sample("v2/pelny/wyniki", teacher.out)


def test_a_folder_of_1_1_0_opens_whole(teacher, old):
    before = read_files(WHOLE / "wyniki", "**/*")
    mend_exports(open_folder(old, SMALL))
    assert as_before(old) == grades_table(WHOLE / "wyniki") and not (old / ".wersje.json").exists()
    after, kept = read_files(old, "**/*"), ("usos.csv", "ziarno.txt", "reczne.csv", "listy", "p")
    changed = [name for name in before if name.startswith(kept) and after.get(name) != before[name]]
    assert [name for name in changed if not name.startswith("prace/")] == [f"pliki/{D}/oryginaly/zadanie1.py"]
    assert after["moodle.csv"] == re.sub(rb",(Feedback comments)?\r", b"\r", before["moodle.csv"])
    assert after[f"proby/{D}/1/zadania/zadanie1.py"] == before[f"pliki/{D}/oryginaly/zadanie1.py"]
    assert read_files(old / "kopie", "**/*") == {
        f"sprzed-dziennika/{name}": content for name, content in before.items() if not name.startswith("poprawki")
    }
    assert list(systems.moodle_imports_files(after["moodle-opinie.zip"])) == [1, 3, 5]
    assert b"plagiat" in before[f"prace/{C}.html"] and b"plagiat" not in after[f"prace/{C}.html"]


def test_its_download_is_no_new_attempt_and_a_resubmission_is(teacher, old):
    teacher.grade(read_files(WHOLE / "prace", "**/*"))
    assert as_before(old) == grades_table(WHOLE / "wyniki") and {seed for seed, _ in teacher.graded} == {7}
    assert [path.name for path in old.glob("proby/*/*")] == ["1"] * 5
    assert teacher.grade(work(A, 3, "Inaczej."))[A] == (2, "", True)


def test_a_line_typed_before_the_upgrade_belongs_to_what_1_1_0_showed(teacher, old):
    with (old / "reczne.csv").open("a", encoding="utf-8") as file:
        file.write(f"{B};sprawdzone;;\n{D};sprawdzone;;\n")
    rows = teacher.grade(work(B, 5, "Jeszcze inaczej."))
    assert (rows[B], rows[D]) == ((2, "", True), (1, "5", False))


def test_conflict_copies_and_the_teachers_own_files_are_left_alone(teacher, old):
    score = json.loads((old / f"prace/{A}.json").read_bytes()) | {"kroki": []}
    own = {
        f"prace/{A} (konflikt).json": json.dumps(score).encode(),
        "listy/2-usos (konflikt).csv": (old / "listy/2-usos.csv").read_bytes(),
        "pliki/moje/a.txt": b"x",
        "prace/moje.json": b"[",
    }
    write_files(old, own)
    mend_exports(open_folder(old, SMALL))
    assert as_before(old) == grades_table(WHOLE / "wyniki") and read_files(old, "**/*").items() >= own.items()


def test_a_damaged_score_is_graded_again_and_lost_files_are_no_zero(teacher, old):
    (old / f"prace/{A}.json").write_text("{")
    shutil.rmtree(old / "pliki" / E)
    rows = teacher.grade(work("nowa", 5))
    assert (rows[A], rows[E], teacher.score(E)["punkty"]) == ((1, "4,5", False), (1, "", True), 5)


def test_marks_outlive_deleted_scores_if_the_download_is_given_again(teacher, old):
    shutil.rmtree(old / "prace")
    teacher.grade(read_files(WHOLE / "prace", "**/*"))
    assert [row["razem"] for row in grades_table(old)[:3]] == ["4,5", "", "5"]


@pytest.mark.parametrize("file", ["reczne.csv", ".wersje.json", f"prace/{A}.json"])
def test_a_folder_that_cannot_be_migrated_is_left_as_it_was(old, file):
    later = json.dumps(json.loads((old / f"prace/{A}.json").read_bytes()) | {"format": 2})
    (old / file).write_text(later if file.startswith("prace") else "x")
    before = read_files(old, "**/*")
    with pytest.raises(BadInput, match="nagłówka|uszkodzony|nowsza wersja"):
        open_folder(old, SMALL)
    assert {name: each for name, each in read_files(old, "**/*").items() if not name.startswith(".kata")} == before


@pytest.mark.slow
def test_a_kill_at_any_write_leaves_the_old_folder_or_the_new_one(tmp_path):
    before = read_files(WHOLE / "wyniki", "**/*")
    for write in count(1):
        out = copy_sample("v2/pelny/wyniki", tmp_path / str(write))
        with killed_at(write) as kill:
            mend_exports(open_folder(out, SMALL))
        assert (out / "dziennik.sqlite").exists() or read_files(out, "**/*").items() >= before.items()
        mend_exports(open_folder(out, SMALL))
        assert as_before(out) == grades_table(WHOLE / "wyniki")
        assert [path.name for path in (out / "kopie").iterdir()] == ["sprzed-dziennika"]
        if not kill.happened:
            break
    assert write > len(before)


def test_a_folder_of_1_0_0_keeps_its_rows_pages_words_roster_and_seed(tmp_path):
    old = copy_sample("v1/wyniki", tmp_path / "w")
    before, rows = read_files(old, "**/*"), grades_table(old)
    mend_exports(open_folder(old, FROZEN))
    after = read_files(old, "**/*")
    assert [{name: row[name] for name in rows[0]} for row in grades_table(old)] == rows
    assert all(after[name] == before[name] for name in ("prace/a.html", "prace/b.html", "ziarno.txt"))
    steps = [row | {"rodzaj": "", "przyczyna": ""} for row in json.loads(before["prace/b.json"])["kroki"]]
    assert json.loads(after["prace/b.json"])["kroki"] == steps
    assert read_files(old / "kopie" / "sprzed-dziennika", "**/*") == before

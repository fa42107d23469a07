"""The results folder: whose it is, who may write in it, and what it keeps."""

import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from kata.course import BadInput, Fault
from kata.teacher.exports import mend_exports
from kata.teacher.files.folders import read_files, write_files
from kata.teacher.ledger.opening import only_run
from tests.projekt import ledgers, systems
from tests.projekt.ledgers import HEADER, SMALL, moodle, opened, work
from tests.projekt.systems import grades_table, protocol, worksheet

USOS = protocol([("1", "A", "Osoba", "a@x")])


def refused_untouched(teacher, says, **options):
    before = read_files(teacher.out, "**/*")
    with pytest.raises(BadInput, match=says):
        teacher.grade(work("nowa", 5), **options)
    assert read_files(teacher.out, "**/*") == before


@pytest.mark.parametrize(
    "own",
    [
        {"pliki/moje/a.txt": b"x", "prace/a.html": b"x"},
        {"oceny.csv": b"praca;punkty"},
        {"prace/a.json": b'{"praca": "a"}'},
        {"ziarno.txt": b"7", "notatki.txt": b"x"},
        {"dziennik.sqlite": b"x" * 200},
        {"dziennik.sqlite": b""},
    ],
)
def test_somebody_elses_folder_is_refused_untouched(teacher, own):
    write_files(teacher.out, own)
    refused_untouched(teacher, "nowy albo pusty|uszkodzony")
    assert not (teacher.out / ".kata").exists()


def test_a_later_versions_folder_or_one_without_its_journal_is_refused_untouched(teacher):
    teacher.grade(work("a", 5))
    with closing(sqlite3.connect(teacher.out / "dziennik.sqlite")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("delete",)
        database.execute("PRAGMA user_version = 4")
    refused_untouched(teacher, "nowsza wersja")
    (teacher.out / "dziennik.sqlite").unlink()
    refused_untouched(teacher, "brakuje pliku dziennik.sqlite")


@pytest.mark.parametrize("name", ["usos.csv", "Moodle.csv", "prace/lista.csv"])
def test_an_input_in_an_exports_place_is_refused(teacher, name):
    teacher.grade(work("a", 5))
    refused_untouched(teacher, "zapisuje wyniki", rosters=[teacher.roster(f"wyniki/{name}", USOS)])


def test_exports_are_never_read_back_and_nobody_elses_file_is_lost(teacher):
    rows = teacher.grade(work("a", 3) | work("b", 5), rosters=[teacher.roster("u.csv", USOS)])
    exports = read_files(teacher.out, "*.csv", "*.txt", "p*/**/*")
    beside = {
        "prace/a (kopia).json": exports["prace/a.json"],
        "pliki/x/y.py": b"1",
        "prace/x.html": b"2",
        "moodle.csv": b"3",
    }
    edited = {"oceny.csv": b"4", "prace/a.json": b"5", "proby/a/1/zadania/zadanie1.py": b"6", "ziarno.txt": b"7"}
    write_files(teacher.out, beside | edited)
    shutil.rmtree(teacher.out / "proby" / "b")
    assert teacher.again() == rows and len(teacher.graded) == 2
    assert read_files(teacher.out, "*.csv", "*.txt", "p*/**/*") == exports | beside
    write_files(teacher.out, {"usos.csv": b"8"})
    teacher.again(dropped_rosters=["u.csv"])
    assert not (teacher.out / "usos.csv").exists()
    assert sorted(read_files(teacher.out, "kopie/**/*").values()) == [*edited.values(), b"8"]


def test_a_second_run_says_who_holds_the_folder(teacher):
    teacher.grade(work("a", 5))
    with only_run(opened(teacher.out, SMALL)):
        refused_untouched(teacher, r"pracuje już polecenie kata.*proces \d+")
    assert list(teacher.again()) == ["a", "nowa"]


@pytest.mark.parametrize("left", [None, b"", b"\xef\xbb\xbf\r\n", HEADER.encode(), f"{HEADER};;;\n".encode("utf-16")])
def test_lost_marks_stop_the_run_and_can_be_had_back(teacher, left):
    teacher.grade(work("=a", 5, "Bo tak."))
    rows, file = teacher.mark("=a;Pytanie 1;1,5;-żółć", '=a;korekta;-1;"raz;\ndwa"'), teacher.out / "reczne.csv"
    exports = read_files(teacher.out, "oceny.csv", "prace/*")
    file.unlink() if left is None else file.write_bytes(left)
    with pytest.raises(BadInput, match="dziennik pamięta 2 wpisy") as refusal:
        teacher.again()
    assert read_files(teacher.out, "oceny.csv", "prace/*") == exports
    shutil.copy(re.search("w jego miejsce plik (.*)", str(refusal.value))[1], file)
    assert teacher.again() == rows and read_files(teacher.out, "oceny.csv", "prace/*") == exports
    assert teacher.mark(str(refusal.value).rpartition("wiersz: ")[2]) == {"'=a": (1, "", False)}


def test_a_line_that_has_gone_or_changed_is_named(teacher, capsys):
    teacher.grade(work("a", 5) | work("b", 5))
    teacher.mark("a;korekta;-1;", "b;korekta;-1;")
    teacher.mark("a;korekta;-2;")
    assert re.search(r"zniknęły wpisy: b \(korekta\)\..*\n.*się punkty: a \(korekta\)\.", capsys.readouterr().out)


def test_a_roster_replaces_only_its_own_earlier_version(teacher):
    def give(name, content):
        teacher.again(rosters=[teacher.roster(name, content)])
        return sorted(read_files(teacher.out, "listy/*", "moodle*", "usos.csv"))

    def grades(name):
        return systems.moodle_imports((teacher.out / name).read_bytes())

    monday, tuesday = [(1, "Osoba A", "a@x"), (2, "Osoba B", "b@x")], [(1, "Osoba C", "c@x")]
    teacher.grade(work(moodle("Osoba A", 1), 5) | work(moodle("Osoba C", 1), 2))
    give("pon/arkusz.csv", worksheet(monday, maximum="7"))
    one = ["listy/2-u.csv", "moodle-opinie.zip", "moodle.csv", "usos.csv"]
    assert give("u.csv", USOS) == ["listy/1-arkusz.csv", *one]
    assert give("arkusz (1).csv", worksheet(monday[:1], maximum="14")) == ["listy/1-arkusz (1).csv", *one]
    assert "moodle.csv" not in give("wt/arkusz (1).csv", worksheet(tuesday, maximum="7"))
    assert (grades("moodle-1-arkusz (1).csv"), grades("moodle-3-arkusz (1).csv")) == ({1: 10}, {1: 2})
    for name, person in (("1-arkusz (1)", "Osoba A"), ("3-arkusz (1)", "Osoba C")):
        (page,) = systems.moodle_imports_files((teacher.out / f"moodle-opinie-{name}.zip").read_bytes()).values()
        assert f"{person}</h1>" in page
    refused_untouched(teacher, "nie wskazuje jednej listy", dropped_rosters=["arkusz (1).csv"])
    teacher.again(dropped_rosters=["1-arkusz (1).csv"])
    assert sorted(read_files(teacher.out, "moodle*")) == one[1:3] and grades("moodle.csv") == {1: 2}


def test_an_edited_roster_replaces_itself_however_much_has_changed(teacher, capsys):
    teacher.grade(work("a", 5), rosters=[teacher.roster("l.csv", b"praca\na\nb\nc")])
    teacher.again(rosters=[teacher.roster("l.csv", b"praca\na\nd")])
    assert [row["praca"] for row in grades_table(teacher.out)] == ["a", "d"]
    assert "zniknęły osoby: b, c." in capsys.readouterr().out


def test_the_table_is_remembered_until_the_courses_own_is_given(teacher):
    teacher.course = replace(SMALL, topic=replace(SMALL.topic, table="slowa.txt"))
    teacher.grade(work("a", 5), data=(table := teacher.roster("tabela.csv", b"x")))
    table.unlink()
    teacher.grade(work("b", 5))
    teacher.again(data=teacher.course.data)
    assert [table for _, table in teacher.graded] == [b"x", b"x", None, None]


def test_broken_tests_take_no_verdict_away_and_a_stopped_regrading_mixes_none(teacher, monkeypatch):
    def fail(*_):
        raise error

    rows, teacher.tests = teacher.grade(work("a", 5) | work("b", 3)), "second"
    for method, error, due in [
        ("check_reference", Fault(), rows),
        ("grade", KeyboardInterrupt(), dict.fromkeys("ab", (1, "", True))),
    ]:
        with monkeypatch.context() as patch, pytest.raises(type(error)):
            patch.setattr(ledgers.Grader, method, fail)
            teacher.again()
        mend_exports(opened(teacher.out, SMALL))
        assert teacher.rows() == due
    assert teacher.again() == rows


def test_a_folder_is_restored_from_its_two_records(teacher):
    teacher.grade(work("a", 5))
    teacher.mark("a;korekta;-1;")
    records = read_files(teacher.out, "dziennik.sqlite", "reczne.csv")
    shutil.rmtree(teacher.out)
    write_files(teacher.out, records)
    assert teacher.again() == {"a": (1, "4", False)}

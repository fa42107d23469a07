"""Whose each work is, and what Moodle and USOS say of them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.course import BadInput
from kata.teacher.people.matching import Matching
from kata.teacher.people.rosters import read_roster
from tests.projekt import systems
from tests.projekt.helpers import COURSE
from tests.projekt.ledgers import moodle, work
from tests.projekt.systems import grades_table, protocol, worksheet

USOS = protocol([("100001", "Pierwsze", "Imię", "p@x"), ("100002", "Drugie", "Imię", "d@x")])
MOODLE = worksheet([(1, "Imię Pierwsze", "p@x"), (2, "Imię Drugie", "d@x")])
FIRST, SECOND = moodle("Imię Pierwsze", 1), moodle("Imię Drugie", 2)


def matching(rosters, works, stated=()):
    return Matching(COURSE, [read_roster(each, "lista", COURSE) for each in rosters], works, dict(stated))


def outcome(rosters, works, stated=()):
    """By work: the e-mails of those who get its grade, or None if it is flagged."""
    found = matching(rosters, works, stated)
    people = {name: [person for person, own in found.work_of.items() if own == name] for name in works}
    emails = {name: sorted({email for person in people[name] for email in person.emails}) for name in works}
    return {name: None if found.doubts_about_work(name, people[name]) else emails[name] for name in works}


@pytest.mark.parametrize(
    "name",
    [
        FIRST,
        "pierwsze_imie",
        "Pierwsze Imię (1)",
        "Pierwsze_100001",
        "I_Pierwsze_s100001",
        "drzewa-100001-zadanie1",
        "Imię Pierwsze 100001 ostateczna",
        "Imię Pierwsze p@x",
        "P@x",
    ],
)
def test_evidence_that_agrees_gives_the_work_to_its_person(name):
    assert outcome([USOS, MOODLE], [name, SECOND]) == {name: ["p@x"], SECOND: ["d@x"]}


@pytest.mark.parametrize(
    "name",
    [
        moodle("Imię Pierwsze", 2),
        moodle("Imię Pierwsze", 3),
        moodle("Imię Trzecie", 1),
        moodle("Imię", 1),
        "Imię Pierwsze 100002",
        "Imię Pierwsze 100009",
        "Imię Trzecie 100001",
        "Trzecie_100001",
        "Imię Pierwsze d@x",
        "100001_100002",
        "Imię Pierwsze-Trzecie",
        "Imię Pierwsze, Imię Drugie 100001",
    ],
)
def test_evidence_that_disagrees_is_flagged_until_the_teacher_says_whose_it_is(name):
    assert outcome([USOS, MOODLE], [name]) == {name: None} and not matching([USOS, MOODLE], [name]).work_of
    assert outcome([USOS, MOODLE], [name], {name: ["100001"]}) == {name: ["p@x"]}


def test_a_mistyped_number_holds_back_only_the_person_whose_name_it_bears():
    mistyped = "Imię Pierwsze 100002"
    assert outcome([USOS, MOODLE], [FIRST, SECOND, mistyped]) == {FIRST: None, SECOND: ["d@x"], mistyped: None}


def test_of_two_works_of_one_person_the_teacher_picks_one():
    works = [FIRST, "100001"]
    assert outcome([USOS, MOODLE], works) == dict.fromkeys(works)
    assert outcome([USOS, MOODLE], works, {"100001": ["p@x"]}) == {FIRST: None, "100001": ["p@x"]}
    assert outcome([USOS, MOODLE], works, dict.fromkeys(works, ["p@x"])) == dict.fromkeys(works)


@pytest.mark.parametrize(
    ("people", "name", "owners"),
    [
        ([("O'Nazwisko", "a@x")], "Imię ONazwisko", ["a@x"]),
        ([("O'Nazwisko", "a@x")], "Imię O'Nazwisko", ["a@x"]),
        ([("O’Nazwisko", "a@x")], "Imię ONazwisko", ["a@x"]),
        ([("O'Nazwisko", "a@x")], moodle("Imię ONazwisko", 1), ["a@x"]),
        ([("Bąk", "a@x"), ("Bak", "b@x")], "Imię Bąk", ["a@x"]),
        ([("Bąk", "a@x"), ("Bak", "b@x")], "Imie Bak", None),
        ([("Jedno", "a@x"), ("Jedno-Drugie", "b@x")], "Imię Jedno-Drugie", ["b@x"]),
        ([("Jedno", "a@x"), ("Jedno-Drugie", "b@x")], "Imię Jedno b@x", None),
        ([("Jedno", "imie.jedno@x"), ("Jedno", "imie.jedno2@x")], "imie.jedno", None),
        ([("Jedno", "imie.jedno@x"), ("Jedno", "imie.jedno2@x")], "imie.jedno@x", ["imie.jedno@x"]),
    ],
)
def test_alike_names_are_told_apart_or_flagged(people, name, owners):
    roster = worksheet([(n, f"Imię {surname}", email) for n, (surname, email) in enumerate(people, 1)])
    assert outcome([roster], [name]) == {name: owners}


def test_a_clone_under_another_login_is_not_matched_by_its_name():
    roster = b"username,first_name,last_name,email\nab1,Imie,A,a@x\ncd2,Imie,B,b@x"
    assert outcome([roster], ["kata-ab1", "kata-imie-b"]) == {"kata-ab1": ["a@x"], "kata-imie-b": None}


def test_a_number_does_not_join_two_names():
    own = b"praca;imie;nazwisko;nr_albumu;email\nmoja;Inne;Trzecie;100002;t@x"
    found = matching([own, USOS], ["moja"])
    assert [bool(found.doubts_about(person)) for person in found.people] == [True, False, True]
    assert outcome([own, USOS], ["moja"], {"moja": ["t@x"]}) == {"moja": ["t@x"]}
    assert outcome([own, USOS], ["moja"], {"moja": ["100002"]}) == {"moja": None}


def test_one_email_under_two_surnames_is_joined_only_by_the_teacher():
    rosters, name = [USOS, worksheet([(1, "Imię Nowe", "p@x")])], moodle("Imię Nowe", 1)
    assert outcome(rosters, [name]) == {name: None} and len(matching(rosters, [name], {name: ["p@x"]}).work_of) == 2


@pytest.mark.parametrize(
    ("roster", "name", "owners"),
    [
        ("praca;email\nImię A;a@x\nImię A;b@x", moodle("Imię A", 1), None),
        ("praca;email;student\nImię A;a@x;Imię A\nImię A;b@x;Imię A", "Imię A", None),
        ("praca;email;student\nImię A;a@x;Imię A\nImię A;b@x;Imię B", moodle("Imię A", 1), ["a@x", "b@x"]),
        ("praca;email\nImię A_1;a@x\nImię A_1;b@x", moodle("Imię A", 1), ["a@x", "b@x"]),
        ("praca;email\nImię Pierwsze;p@x", moodle("Imię Pierwsze", 3), None),
    ],
)
def test_namesakes_on_the_teachers_own_roster_are_no_pair(roster, name, owners):
    assert outcome([roster.encode(), MOODLE], [name]) == {name: owners}


FIRST_NAMES, SURNAMES = ["Alfa", "Beta", "Żeta"], ["Białe", "Czarne", "Białe-Czarne", "O'Szare", "Nowy", "Zadrożne"]
FORMS = [
    lambda first, last, n: moodle(f"{first} {last}".replace("'", ""), n),
    lambda first, last, n: f"{last} {first} {100000 + n}",
    lambda first, last, n: f"{last}_{100000 + n}",
    lambda first, last, n: f"{first} {last} o{n}@x",
    lambda first, last, n: f"{first}_{last}",
]
MISHAPS = [
    *[lambda first, last, n, other: (first, last, n)] * 3,
    lambda first, last, n, other: (first, last[:-1], n),
    lambda first, last, n, other: (first, SURNAMES[other % 6], n),
    lambda first, last, n, other: (first, last, other),
    lambda first, last, n, other: (first, "Zmienione" + "x" * n, other),
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(*map(st.sampled_from, (FIRST_NAMES, SURNAMES, FORMS, MISHAPS)), st.integers(1, 9)),
        min_size=2,
        max_size=8,
    ),
    st.integers(0, 1),
)
def test_no_work_goes_to_the_wrong_person(students, unlisted):
    people = [(n, first, last) for n, (first, last, *_) in enumerate(students, 1)][unlisted:]
    rosters = [
        worksheet([(n, f"{first} {last}", f"o{n}@x") for n, first, last in people]),
        protocol([(str(100000 + n), last, first, f"o{n}@x") for n, first, last in people]),
    ]
    authors, tidy = {}, set()
    for n, (first, last, form, mishap, other) in enumerate(students, 1):
        name = form(*mishap(first, last, n, other))
        # Nothing can tell a name from the very one that another person could honestly have given.
        honest = {form(its_first, part, m) for m, its_first, its in people if m != n for part in {its, *its.split("-")}}
        if name not in honest:
            authors.setdefault(name, []).append(f"o{n}@x")
            if name == form(first, last, n) and form in FORMS[:2] and n > unlisted:
                tidy.add(name)
    for name, owners in outcome(rosters, list(authors)).items():
        assert set(owners or []) <= set(authors[name])
    assert outcome(rosters, sorted(tidy)) == {name: authors[name][:1] for name in tidy}


def sent(teacher):
    grades = systems.moodle_imports((teacher.out / "moodle.csv").read_bytes())
    pages = systems.moodle_imports_files((teacher.out / "moodle-opinie.zip").read_bytes())
    usos = systems.usos_imports((teacher.out / "usos.csv").read_bytes())
    return list(grades), list(pages), [number for number, grade in usos.items() if grade]


def test_only_a_line_of_the_teachers_sends_a_doubtful_work_to_anybody(teacher):
    name, rosters = "Imię Pierwsze 100002", [teacher.roster("a.csv", MOODLE), teacher.roster("u.csv", USOS)]
    assert teacher.grade(work(name, 5), rosters=rosters) == {name: (1, "", True)}
    assert "numer albumu 100002 – Imię Drugie (d@x); imię i nazwisko – Imię Pierwsze (p@x)" in teacher.remarks(name)
    teacher.mark(f"{name};sprawdzone;;")
    assert sent(teacher) == ([], [], [])
    assert teacher.mark(f"{name};osoba;;P@x") == {name: (1, "5", False)} and sent(teacher) == ([1], [1], ["100001"])
    teacher.mark(f"{name};osoba;;100001, d@x")
    assert sent(teacher) == ([1, 2], [1, 2], ["100001", "100002"])
    for comment in ("", "100003", "p@x bo tak"):
        with pytest.raises(BadInput, match="wiersz 2: pozycja osoba potrzebuje"):
            teacher.mark(f"{name};osoba;;{comment}")


def test_a_grade_goes_only_to_the_assignment_that_the_work_came_from(teacher):
    rosters = [teacher.roster("a.csv", MOODLE), teacher.roster("b.csv", worksheet([(11, "Imię Pierwsze", "p@x")]))]
    teacher.grade(work(FIRST, 5), rosters=rosters)
    grades = [systems.moodle_imports(path.read_bytes()) for path in sorted(teacher.out.glob("moodle-*.csv"))]
    assert [list(each) for each in grades] == [[1], []]


@pytest.mark.parametrize(
    ("header", "submitted", "draft", "none"),
    [
        (systems.ENGLISH, "Submitted for grading - 2 days late", "Draft (not submitted) -", "No submission - "),
        (systems.POLISH, "Przesłane do oceny", "Wersja robocza (nie przesłane)", "Nie przesłano zadania"),
    ],
)
def test_what_moodle_says_of_a_submission_is_flagged(teacher, header, submitted, draft, none):
    people = [(n, f"Osoba {n}", f"o{n}@x") for n in range(1, 7)]
    statuses = dict(enumerate([submitted, draft, submitted, submitted, none, submitted], 1))
    roster = teacher.roster("a.csv", worksheet(people, header, statuses=statuses, locked=[3, 5]))
    download = {path: code for n in (1, 2, 3, 6) for path, code in work(moodle(f"Osoba {n}", n), 5).items()}
    teacher.grade(download, rosters=[roster])
    teacher.mark(f"{moodle('Osoba 6', 6)};usun;;")
    says = ["", "wersją roboczą", "nie pozwala zmienić", "nie ma jej wśród pobranych", "", ""]
    for row, words in zip(grades_table(teacher.out), says, strict=True):
        assert words in row["uwagi"] and bool(row["do_sprawdzenia"]) == bool(words)


def test_a_long_online_text_is_read_and_does_not_go_back(teacher):
    header = "Identifier,Full name,Grade,Maximum grade,Online text,Last modified (grade),Feedback comments"
    roster = f"{header}\nParticipant 1,Imię Pierwsze,,7,={'x' * 200_000},-,był"
    teacher.grade(work(FIRST, 5), rosters=[teacher.roster("a.csv", roster.encode())])
    _, line = csv.reader(io.StringIO((teacher.out / "moodle.csv").read_text("utf-8-sig")))
    assert line == ["Participant 1", "Imię Pierwsze", "5.00", "7", "-"]


def test_numbers_that_a_spreadsheet_has_given_a_fraction_are_read_whole():
    (person,) = read_roster(b"nr_albumu;nazwisko;skreslony\n100001.0;A;1.0", "lista", COURSE).people
    assert (person.number, person.is_struck_off) == ("100001", True)


def test_a_groups_list_from_usos_gives_the_numbers_and_those_who_left(teacher, capsys):
    lines = ["A;Osoba;;0;0;01234561@x", "B;Osoba;;1;0;01234562@x", "C;Osoba;;0;1;01234563@x", "D;Osoba;;0;0;d@x"]
    roster = "nazwisko;imie;imie2;skreslony;rezygnacja;login_office365;grupy\n" + ";LAB1\n".join(lines)
    rows = teacher.grade(work("01234561", 5) | work("Osoba B", 5), rosters=[teacher.roster("u.csv", roster.encode())])
    assert rows == {"01234561": (1, "5", False), "Osoba B": (1, "", True)}
    assert systems.usos_imports((teacher.out / "usos.csv").read_bytes()) == {"01234561": "4"}
    assert "Osoba D: brak numeru albumu" in capsys.readouterr().out
    everybody = protocol([(f"0123456{n}", name, "Osoba", "") for n, name in enumerate("ABC", 1)])
    assert teacher.again(rosters=[teacher.roster("p.csv", everybody)]) == rows

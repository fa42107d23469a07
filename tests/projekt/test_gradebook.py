"""Rosters, marks and grades, on results that are made up rather than graded."""

import io
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.course import BadInput, Fault
from kata.teacher.collecting.remarks import flag
from kata.teacher.exports import export
from kata.teacher.grades.arithmetic import add_up, grade_for
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger.marks import Mark
from kata.teacher.ledger.marks_file import MarksFile
from kata.teacher.ledger.rosters import keep_rosters
from kata.teacher.people.rosters import read_roster
from kata.verdict.problem import Kind, Problem
from kata.verdict.score import Result
from tests.projekt import systems
from tests.projekt.helpers import FROZEN
from tests.projekt.ledgers import HEADER, keep_attempt, moodle, opened
from tests.projekt.systems import grades_table, protocol, worksheet

WITH_POINTS = replace(
    FROZEN, questions=tuple(replace(each, points=Decimal(2)) for each in FROZEN.questions), extras_weight=Decimal("0.5")
)
quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def results(passed=25):
    return [Result(step, "zaliczony" if n < passed else "nierozpoczety") for n, step in enumerate(FROZEN.steps)]


class Class:
    def __init__(self, path, *names, course=FROZEN):
        self.path, self.folder = path, opened(path, course)
        for name in names:
            self.hand_in(name)

    def hand_in(self, name, files=(), **fields):
        modules = {f"{task.name}.py": b"" for task in FROZEN.tasks}
        keep_attempt(self.folder, name, modules | dict(files), **{"results": results()} | fields)

    def rows(self, *rosters, marks=None):
        if marks is not None:
            (self.path / "reczne.csv").write_text(HEADER + marks, "cp1250")
        keep_rosters(self.folder, {n: read_roster(each, "lista", FROZEN) for n, each in enumerate(rosters, 1)})
        self.notes = export(Gradebook(self.folder)).notes
        return grades_table(self.path)


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.active["A3"].number_format = "000000"
    book.save(content := io.BytesIO())
    return content.getvalue()


@quick
@given(
    st.lists(st.text("aąbćśŻźŁ ;,\"'-", min_size=1, max_size=9).map(lambda name: f"ó{name}ż"), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1250", "utf-16"]),
    st.sampled_from(";,\t"),
    st.sampled_from(["", "Grupa 2, zima\r\n\r\n"]),
)
def test_a_roster_is_read_as_people_save_it(names, encoding, separator, title):
    lines = [f'a@x{separator}"{name.replace(chr(34), chr(34) * 2)}"' for name in names]
    content = (title + "\r\n".join([f"e-mail{separator} Praca", *lines, separator])).encode(encoding)
    assert [person.cells for person in read_roster(content, "l", FROZEN).people] == [
        {"e-mail": "a@x", "praca": name} for name in names
    ]


def test_a_workbook_keeps_a_student_numbers_leading_zero():
    content = workbook([["Protokół"], ["nr_albumu", "nazwisko", "imie"], [12345, "Żółta", "Osoba"]])
    (person,) = read_roster(content, "l.xlsx", FROZEN).people
    assert (person.number, person.name) == ("012345", "Osoba Żółta")


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"konto\na", "nie ma kolumny praca"),
        (b"praca;punkty", "punkty"),
        (b"praca", "nie ma nikogo"),
        (b'praca\na;b;c\n"', "odczytać"),
        (b"praca\na;b", "wiersz 2 ma pole"),
        (b"PK\x03\x04", "odczytać"),
    ],
)
def test_a_bad_roster_is_explained(content, says):
    with pytest.raises(BadInput, match=says):
        read_roster(content, "l", FROZEN)


def test_a_roster_of_release_1_is_joined_as_before_and_keeps_its_columns(tmp_path):
    names = [moodle("Osoba A", 1), moodle("Osoba B", 2), moodle("Osoba B", 3)]
    group = Class(tmp_path, *names)
    group.hand_in("awaria", results=None, fault="x")
    roster = "praca;razem\n" + "".join(
        f"{name};@x\n" for name in ("osoba  a", "Osoba A", "Osoba B", "Osoba B_3", "nikt", "awaria")
    )
    rows = group.rows(roster.encode())
    assert [(row["praca"], row["razem"], row["punkty"], row["uwagi"][:12]) for row in rows] == [
        *[(names[0], "'@x", "100", "")] * 2,
        ("Osoba B", "'@x", "", "Pasuje kilka"),
        (names[2], "'@x", "100", "Pasuje kilka"),
        ("nikt", "'@x", "", "Brak pracy."),
        ("awaria", "'@x", "", "Nie oceniono"),
        (names[1], "BRAK NA LIŚCIE", "100", "Pasuje kilka"),
    ]
    assert [row["kata_razem"] for row in rows] == ["100", "100", "", "", "", "", ""]


@pytest.mark.parametrize("header", [systems.ENGLISH, systems.POLISH, systems.GERMAN])
def test_moodles_worksheet_goes_back_filled_in_and_without_its_comments(tmp_path, header):
    group = Class(tmp_path, moodle("Osoba A", 1), moodle("Osoba A", 2))
    group.hand_in(moodle("Osoba A", 2), results=results(1))
    group.hand_in(moodle("Osoba C", 3), collected=[flag("rar")])
    people = [(1, "Osoba A", "a@x"), (2, "Osoba A", "b@x"), (3, "Osoba C", "c@x"), (4, "Osoba D", "d@x")]
    group.rows(worksheet(people, header, "7,50", grades={1: "3,00", 3: "1,00"}, comments={2: '-1, "bo tak"\nkoniec'}))
    assert systems.moodle_imports((tmp_path / "moodle.csv").read_bytes(), header) == {1: 7.5, 2: 0.3}
    assert [note for note in group.notes if "zmieni" in note] == ["moodle.csv zmieni ocenę: Osoba A: z 3,00 na 7,5"]
    pages = systems.moodle_imports_files((tmp_path / "moodle-opinie.zip").read_bytes())
    assert list(pages) == [1, 2] and "Stopień: 2" in pages[2]


def test_a_teams_number_is_not_taken_for_a_participants(tmp_path):
    people = [(1, "Osoba A", "a@x"), (2, "Osoba B", "b@x"), (7, "Osoba C", "c@x")]
    group = Class(tmp_path, moodle("Zespół 1", 7))
    teams = worksheet(people, groups={1: "Zespół_1", 2: "Zespół_1", 7: "Inny"})
    assert columns(group.rows(teams), "stopien", "do_sprawdzenia") == [("5", ""), ("5", ""), ("", "")]
    group.hand_in("Osoba C")
    assert columns(group.rows(teams), "stopien") == [("5",)] * 3 and "ma zespoły" in " ".join(group.notes)
    assert systems.moodle_imports_files((tmp_path / "moodle-opinie.zip").read_bytes()) == {}


def test_blind_marking_matches_by_number(tmp_path):
    roster = b"Identifier,Status,Grade,Maximum grade\nParticipant 1,x,,10\nParticipant 2,x,,10"
    assert columns(Class(tmp_path, moodle("Participant", 2)).rows(roster), "stopien") == [("",), ("5",)]


@pytest.mark.parametrize(
    "name",
    ["Żółta Osoba", "osoba_zolta", "012345", "Zolta_12345", "oz@uczelnia.example", "oz", moodle("Osoba Żółta", 5)],
)
def test_a_submission_is_matched_by_what_its_name_shows(tmp_path, name):
    Class(tmp_path, name).rows(
        protocol([("012345", "Żółta", "Osoba", "oz@uczelnia.example"), ("5", "Inna", "Ktoś", "")])
    )
    assert systems.usos_imports((tmp_path / "usos.csv").read_bytes()) == {"012345": "5", "5": ""}


def test_a_login_with_a_hyphen_is_not_taken_for_a_shorter_one(tmp_path):
    roster = b"username,first_name,last_name,email,section,github_id,role\n"
    roster += b"b,,,,,1,student\nA-b,,,,,2,\nc,,,,,3,\nt,,,,,4,teacher"
    rows = Class(tmp_path, "ml-drzewa-a-b", "ml-drzewa-c").rows(roster)
    assert columns(rows, "username", "praca") == [("b", ""), ("A-b", "ml-drzewa-a-b"), ("c", "ml-drzewa-c")]


def test_between_namesakes_nobody_guesses(tmp_path):
    rows = Class(tmp_path, "Osoba A").rows(protocol([("1", "A", "Osoba", "a@x"), ("2", "A", "Osoba", "b@x")]))
    assert columns(rows, "do_sprawdzenia", "stopien") == [("tak", "")] * 3


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("b;korekta;1;", "nie ma pracy 'b'"),
        ("a;Pytanie 9;1;", "nie ma pozycji 'Pytanie 9'"),
        ("A;pytanie 1;2;", "ma już pozycję Pytanie 1 w wierszu 2"),
        ("a;Pytanie 2;2,5;", "od 0 do 2 pkt"),
        ("a;zadanie1/gini;-1;", "od 0 do 4 pkt"),
        ("a;korekta;01.maj;", "nie jest liczbą"),
        ("a;korekta;NaN;", "nie jest liczbą"),
        ("a;sprawdzone;1;", "nie ma punktów"),
        ("a;wstrzymaj;1;", "nie ma punktów"),
        ("a;próba;;", "numeru próby"),
        ("a;proba;1,5;", "numeru próby"),
        ("a;proba;2;", "ostatnia próba pracy a ma numer 1"),
        ("a;korekta;1;raz;dwa", "więcej pól"),
    ],
)
def test_a_bad_mark_is_refused_with_its_line(tmp_path, line, says):
    file = MarksFile(opened(tmp_path, WITH_POINTS), [], ["a"])
    (tmp_path / "reczne.csv").write_text(f"{HEADER}a;Pytanie 1;1;\n\n{line}", "utf-8")
    with pytest.raises(BadInput, match=f"wiersz 4: .*{says}"):
        file.read()


@quick
@given(st.text('aż=-;,"\n ', max_size=12), st.decimals(-99, 99, places=2))
def test_a_mark_is_read_as_it_was_put_and_other_lines_stay(tmp_path_factory, comment, points):
    folder = tmp_path_factory.mktemp("marks")
    file = MarksFile(opened(folder, WITH_POINTS), [], ["a", "=b"])
    (folder / "reczne.csv").write_text("praca,moje,pozycja,punkty\na,notatka,Pytanie 1,1.5\n", "utf-8")
    mark = Mark("=b", "korekta", points, comment.strip())
    file.put({mark.key: mark})
    assert list(file.read().values()) == [Mark("a", "Pytanie 1", Decimal("1.5"), scale=Decimal(2)), mark]
    assert "notatka" in (folder / "reczne.csv").read_text("utf-8")


@quick
@given(
    st.integers(0, 35), st.lists(st.integers(0, 8), min_size=12, max_size=12), st.integers(-124, 124), st.integers(0, 4)
)
def test_the_sum_and_the_grade_follow_the_formula(passed, quarters, correction, gini):
    marks = {question.heading: Decimal(n) / 4 for question, n in zip(FROZEN.questions, quarters, strict=True)}
    sums = add_up(
        WITH_POINTS, results(passed), marks | {"korekta": Decimal(correction), "zadanie1/gini": Decimal(gini)}, []
    )
    steps = sum(Fraction(step.points, 2 if step.extra else 1) for step in FROZEN.steps[1:passed])
    expected = min(max(steps + gini + Fraction(sum(quarters), 4) + correction, 0), 124)
    assert Fraction(sums.total) == expected
    reached = sum(100 * expected >= least * 124 for least in (51, 61, 71, 81, 91))
    assert grade_for(WITH_POINTS, sums.total) == ["2", "3", "3,5", "4", "4,5", "5"][reached]


def test_a_grade_waits_for_every_answer_that_may_be_there(tmp_path):
    group = Class(tmp_path, "nic", course=WITH_POINTS)
    group.hand_in("md", {"odpowiedzi.md": b"## Pytanie 1\n<b>tak</b>"})
    group.hand_in("docx", documents={"odpowiedzi.docx": b"x"})
    assert columns(group.rows(), "praca", "razem") == [("docx", ""), ("md", ""), ("nic", "100")]
    assert "Do oceny: 13 odpowiedzi" in group.notes[-1]
    rows = group.rows(marks="md;Pytanie 1;1,5;Zgrabnie, <i>żółć</i>\nmd;korekta;-10;spóźnienie\nmd;zadanie1/gini;0.5;")
    assert columns(rows, "punkty", "za_odpowiedzi", "korekta", "razem", "stopien")[1] == (
        "100",
        "1,5",
        "-13,5",
        "88",
        "3,5",
    )
    page = (tmp_path / "prace" / "md.html").read_text("utf-8")
    assert all(text in page for text in ("Stopień: 3,5", "&lt;i&gt;żółć", "&lt;b&gt;tak", "spóźnienie", "0,5 z 4"))
    assert 'href="pliki/docx/dokumenty/odpowiedzi.docx"' in (tmp_path / "grupa.html").read_text("utf-8")


def test_a_mark_belongs_to_the_version_last_shown_and_a_look_covers_only_what_was_seen(tmp_path):
    def state(marks):
        return columns(group.rows(marks=marks), "do_sprawdzenia", "za_odpowiedzi", "stopien")[0]

    group, marked = Class(tmp_path, course=WITH_POINTS), "a;Pytanie 1;2;\n"
    group.hand_in("a", {"odpowiedzi.md": b"## Pytanie 1\nraz"})
    group.rows()
    group.hand_in("a", {"odpowiedzi.md": b"## Pytanie 1\ndwa"})
    assert state(marked) == ("tak", "2", "")
    assert state(marked + "a;sprawdzone;;") == ("", "2", "4,5")
    group.hand_in("a", {"odpowiedzi.md": b"## Pytanie 1\ndwa"}, collected=[flag("rar")])
    assert state(marked + "a;sprawdzone;;") == ("tak", "2", "")
    assert state(marked + "a;sprawdzone;;drugi raz") == ("", "2", "4,5")
    group.hand_in("a", {"odpowiedzi.md": b"## Pytanie 1\r\n\r\nraz"}, collected=[])
    assert state(marked) == ("", "2", "4,5")


def test_odd_names_each_get_their_own_page(tmp_path):
    names = ["Nowak", "nowak", ".Nowak", "ż" * 127, "CON", "a.", "..", "=1+1"]
    assert (
        len(Class(tmp_path, *names).rows())
        == len({page.name.lower() for page in tmp_path.glob("prace/*.html")})
        == len(names)
    )


def test_the_class_page_counts_wrong_and_unwritten_apart_and_lists_mistakes(tmp_path):
    group = Class(tmp_path)
    for name, line in (("a", 3), ("b", 9)):
        wrong = Result(
            FROZEN.steps[0], "niezaliczony", Problem(Kind.RESULT, call="f", cause=f"Wiersz {line}: zły znak.")
        )
        group.hand_in(name, results=[wrong, *results(0)[1:]])
    group.hand_in("c", results=results(0)[:25])
    group.rows()
    page = (tmp_path / "grupa.html").read_text("utf-8")
    assert "gini</td><td>0</td><td>2</td><td>1</td>" in page and "glosuj</td><td>0</td><td>0</td><td>3</td>" in page
    assert "<td>2×</td><td><code>gini</code>: zły znak." in page


@pytest.mark.parametrize(
    ("error", "raised", "says"), [(PermissionError, Fault, "Excelu"), (OSError(28, "full"), OSError, "full")]
)
def test_a_locked_file_or_a_full_disk_leaves_the_old_table_whole(tmp_path, monkeypatch, error, raised, says):
    def refuse(draft, target):
        if target.name == "oceny.csv":
            raise error
        return draft.rename(target)

    group = Class(tmp_path, "a")
    group.rows()
    group.hand_in("b")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(raised, match=says):
        group.rows()
    assert (
        len(grades_table(tmp_path)) == 1
        and (tmp_path / "prace" / "b.html").exists()
        and not list(tmp_path.rglob("*.tmp"))
    )

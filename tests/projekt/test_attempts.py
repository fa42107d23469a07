"""Resubmissions, and the teacher's decisions."""

from dataclasses import replace
from decimal import Decimal

import pytest

from kata.course import BadInput, load_course
from kata.teacher.collecting import reading
from kata.teacher.files.folders import read_files, write_files
from kata.teacher.grades.gradebook import Gradebook
from tests.projekt import systems
from tests.projekt.archives import zipped
from tests.projekt.helpers import copy_sample
from tests.projekt.ledgers import CODE, HEADER, SMALL, SOLVED, Grader, moodle, opened, work
from tests.projekt.systems import grades_table, protocol, worksheet

A, B = moodle("Osoba A", 1), moodle("Osoba B", 2)
PEOPLE = [(1, "Osoba A", "a@x"), (2, "Osoba B", "b@x")]


def zipped_pages(teacher):
    return systems.moodle_imports_files((teacher.out / "moodle-opinie.zip").read_bytes())


def test_an_empty_resubmission_is_flagged_and_the_old_download_changes_nothing(teacher, capsys):
    assert teacher.grade(work("a", 5)) == {"a": (1, "5", False)}
    assert teacher.grade(work("a", 0)) == {"a": (2, "", True)}
    assert "próba 1 ma więcej punktów (5, a nie 0)" in teacher.remarks("a")
    assert (teacher.out / "proby/a/2/zadania").is_dir() and not any((teacher.out / "pliki/a/zadania").iterdir())
    before = read_files(teacher.out, "**/*")
    teacher.grade(work("a", 5))
    assert read_files(teacher.out, "**/*") == before and "niczego nie zmieniają: a (próba 1)" in capsys.readouterr().out
    assert teacher.mark("a;sprawdzone;;") == {"a": (2, "0", False)}
    assert teacher.mark("a;Próba;1;") == {"a": (1, "5", False)} and teacher.score("a")["proba"] == 1
    assert read_files(teacher.out, "p*/a/**/*.py") == dict.fromkeys(
        ["pliki/a/zadania/zadanie1.py", "proby/a/1/zadania/zadanie1.py"], SOLVED
    )


def test_what_arrives_in_a_later_run_gets_a_new_seed_and_keeps_it(teacher):
    teacher.grade(work("a", 3) | work("b", 3), seed=7)
    teacher.grade(work("a", 5) | work("b", 3) | work("c", 5), seed=7)
    a, b, c = (teacher.score(name)["ziarno"] for name in "abc")
    assert b == 7 != a == c and [seed for seed, _ in teacher.graded] == [7, 7, a, a]
    teacher.tests = "mended"
    teacher.again()
    assert sorted(seed for seed, _ in teacher.graded[4:]) == sorted([7, 7, a, a])


def test_the_same_work_packed_anew_is_no_attempt_but_a_file_that_we_cannot_read_is(teacher):
    teacher.grade(work("a", 5))
    assert teacher.grade({"a/p.zip": zipped({"x/zadanie1.py": SOLVED}), "a/a.png": b""}) == {"a": (1, "5", False)}
    assert teacher.grade(work("a", 5) | {"a/p.rar": b"one"}) == {"a": (2, "", True)}
    assert teacher.mark("a;sprawdzone;;") == {"a": (2, "5", False)}
    assert teacher.grade(work("a", 5) | {"a/p.rar": b"two"}) == {"a": (3, "", True)}


def test_a_task_added_later_is_found_in_the_same_attempt(teacher):
    (task,) = SMALL.tasks
    teacher.course = replace(
        SMALL, tasks=(replace(task, name="inne", steps=tuple(replace(step, task="inne") for step in task.steps)),)
    )
    assert teacher.grade({"a/wszystko.py": SOLVED}) == {"a": (1, "0", False)}
    teacher.course = SMALL
    assert teacher.again() == {"a": (1, "5", False)}


def test_the_best_attempt_can_count(teacher):
    teacher.course = replace(SMALL, best_attempt_counts=True)
    assert [teacher.grade(work("a", points))["a"] for points in (3, 5, 2)] == [(1, "3", False), *[(2, "5", False)] * 2]
    assert "Oceniono próbę 2 z 3" in (teacher.out / "prace/a.html").read_text("utf-8")
    assert teacher.grade({"a/p.rar": b""}) == {"a": (2, "", True)} and "próba 4 ma uwagi" in teacher.remarks("a")
    assert teacher.mark("a;proba;3;") == {"a": (3, "2", False)}


def test_the_rule_is_read_from_the_courses_file(tmp_path):
    file = copy_sample("napisy", tmp_path / "kurs") / "kurs.toml"
    text = file.read_text("utf-8")
    file.write_text(f'{text}[oceny]\nliczy_sie = "najlepsza"', "utf-8")
    assert load_course(file.parent).best_attempt_counts and not SMALL.best_attempt_counts
    file.write_text(f'{text}[oceny]\nliczy_sie = "pierwsza"', "utf-8")
    with pytest.raises(BadInput, match='"ostatnia" albo "najlepsza"'):
        load_course(file.parent)


def test_a_choice_of_attempt_does_not_cover_a_better_one_that_comes_later(teacher):
    teacher.grade(work("a", 3))
    teacher.mark("a;proba;1;")
    assert teacher.grade(work("a", 2)) == {"a": (1, "3", False)}
    assert teacher.grade(work("a", 5)) == {"a": (1, "", True)}
    assert teacher.mark("a;proba;1;po terminie") == {"a": (1, "3", False)}


def test_a_mark_typed_while_a_new_attempt_is_graded_is_about_the_old_one(teacher, monkeypatch):
    teacher.grade(work("a", 5, "raz"))
    marks = teacher.out / "reczne.csv"
    monkeypatch.setattr(Grader, "check_reference", lambda *_: marks.write_text(f"{HEADER}a;Pytanie 1;2;"))
    assert teacher.grade(work("a", 5, "dwa")) == {"a": (2, "", True)} and "Po ocenie ręcznej" in teacher.remarks("a")


def test_answers_left_behind_in_an_earlier_attempt_flag_the_row(teacher):
    teacher.grade(work("a", 3, "Bo tak."))
    assert teacher.grade(work("a", 5)) == {"a": (2, "", True)} and "tu brak (Pytanie 1)" in teacher.remarks("a")


@pytest.mark.parametrize(
    ("name", "roster", "is_flagged"),
    [
        ("Nazwisko", b"", True),
        ("Nazwisko", b"praca\nNazwisko", True),
        (A, b"", False),
        ("ml-login7", b"username\nlogin7", False),
        ("Nazwisko 012345", protocol([("012345", "Nazwisko", "Osoba", "")]), False),
    ],
)
@pytest.mark.parametrize("in_one_download", [False, True])
def test_a_bare_name_does_not_tie_attempts_from_two_folders(teacher, name, roster, is_flagged, in_one_download):
    options = {"rosters": [teacher.roster("lista.csv", roster)]} if roster else {}
    options |= {"depth": 1} if in_one_download and not roster else {}
    for group, points in (("grupa 1", 3), ("grupa 2", 5)):
        path, source = (f"{group}/{name}", "prace") if in_one_download else (name, group)
        rows = teacher.grade(work(path, points), source, **options)
    assert rows[name] == (2, "" if is_flagged else "5", is_flagged)
    assert str(teacher.home).encode() not in b"".join(read_files(teacher.out, "prace/*").values())


def test_a_work_keeps_its_row_when_a_namesake_comes_or_goes(teacher):
    first, second = work("grupa 1/Nazwisko", 3), work("grupa 2/Nazwisko", 5)
    teacher.grade(first, depth=1)
    both = {"Nazwisko": (1, "", True), "grupa 2/Nazwisko": (1, "", True)}
    assert [teacher.grade(first | second, depth=1), teacher.grade(first)] == [both, both]


def test_a_changed_surname_does_not_slip_past_the_marks(teacher):
    teacher.grade(work(A, 5), rosters=[teacher.roster("a.csv", worksheet(PEOPLE))])
    renamed, roster = moodle("Osoba Nowa", 1), teacher.roster("a.csv", worksheet([(1, "Osoba Nowa", "a@x")]))
    assert teacher.grade(work(renamed, 5), rosters=[roster])[renamed] == (1, "", True)
    assert teacher.mark(f"{A};usun;;") == {renamed: (1, "5", False)}


def test_the_class_page_shows_the_attempts_and_what_changed(teacher):
    teacher.grade(work("a", 3))
    teacher.grade(work("a", 5, "<b>Bo tak."))
    page = (teacher.out / "grupa.html").read_text("utf-8").partition('id="proby"')[2]
    assert '"removed">-    return napis<' in page and '"added">+    return napis[::-1]<' in page
    assert "2, liczy się" in page and "+&lt;b&gt;Bo tak." in page and str(teacher.home / "prace" / "a") in page


def test_a_mend_is_for_the_attempt_that_counted_and_the_later_ones(teacher):
    teacher.grade(work("a", 2))
    teacher.grade(work("a", 3))
    write_files(teacher.out, {"poprawki/a/zadanie1.py": SOLVED})
    assert teacher.again() == {"a": (2, "5", False)}
    assert (teacher.out / "proby/a/2/zadania/zadanie1.py").read_bytes() == CODE[3]
    assert teacher.mark("a;proba;1;") == {"a": (1, "2", False)}
    teacher.mark()
    assert teacher.grade({"a/zadanie1.py": CODE[3] + b"#"}) == {
        "a": (3, "", True)
    } and "po poprawce" in teacher.remarks("a")
    (teacher.out / "poprawki/a/zadanie1.py").unlink()
    assert teacher.again() == {"a": (3, "3", False)}


def test_private_text_reaches_no_student(teacher):
    teacher.grade(work(A, 5) | {f"{A}/p.rar": b""} | work(B, 5), rosters=[teacher.roster("a.csv", worksheet(PEOPLE))])
    secrets = [f"{A};sprawdzone;;sekret1", f"{A};notatka;;sekret2", f"{A};proba;1;sekret3", f"{B};wstrzymaj;;sekret4"]
    assert teacher.mark(*secrets, f"{A};korekta;-1;jawne") == {A: (1, "4", False), B: (1, "", True)}
    files = read_files(teacher.out, "**/*") | {"zip": "".join(zipped_pages(teacher).values()).encode()}
    assert {name for name, content in files.items() if b"sekret" in content} == {
        "reczne.csv",
        "dziennik.sqlite",
        "grupa.html",
    }
    assert list(zipped_pages(teacher)) == [1] and b"jawne" in files["zip"]


def test_a_hold_lasts_until_its_line_is_removed(teacher):
    teacher.grade(work("a", 5))
    assert teacher.mark("a;wstrzymaj;;") == {"a": (1, "", True)}
    assert teacher.mark() == {"a": (1, "5", False)}
    assert teacher.mark("a;wstrzymaj;;", "a;sprawdzone;;") == {"a": (1, "", True)}


@pytest.mark.parametrize("points", [5, 0])
def test_a_removed_work_leaves_every_export_and_can_come_back(teacher, points):
    teacher.grade(work(A, 5) | work(B, points), rosters=[teacher.roster("a.csv", worksheet(PEOPLE))])
    before = read_files(teacher.out, "**/*")
    assert list(teacher.mark(f"{B};usuń;;")) == [A] == [path.name for path in (teacher.out / "pliki").iterdir()]
    assert list(zipped_pages(teacher)) == [1] and not list(teacher.out.glob("prace/*B_2*"))
    assert B not in (teacher.out / "grupa.html").read_text("utf-8") and (teacher.out / "proby" / B / "1").is_dir()
    teacher.mark()
    assert {name for name, content in read_files(teacher.out, "**/*").items() if before.get(name) != content} == {
        "dziennik.sqlite",
        "reczne.csv",
    }


@pytest.mark.parametrize("partner", ["B@x", "012", "12"])
def test_one_partner_of_a_pair_can_be_corrected(teacher, partner):
    rosters = {
        "pary.csv": b"praca;e-mail\npara;a@x\npara;b@x",
        "arkusz.csv": worksheet(PEOPLE, maximum="7"),
        "usos.csv": protocol([("011", "A", "Osoba", "a@x"), ("012", "B", "Osoba", "b@x")]),
    }
    teacher.grade(work("para", 5), rosters=[teacher.roster(*each) for each in rosters.items()])
    teacher.mark("para;korekta;1;obojgu", f"{partner};korekta;-2;nieobecność")
    assert [(row["korekta"], row["razem"]) for row in grades_table(teacher.out)] == [("1", "6"), ("-1", "4")]
    assert systems.moodle_imports((teacher.out / "moodle.csv").read_bytes()) == {1: 6, 2: 4}
    assert systems.usos_imports((teacher.out / "usos.csv").read_bytes()) == {"011": "4,5", "012": "3"}
    pages, common = zipped_pages(teacher), (teacher.out / "prace/para.html").read_text("utf-8")
    assert "Stopień: 4,5" in pages[1] and "Stopień: 3." in pages[2] and "Stopień:" not in common
    assert ["nieobecność" in page for page in (pages[1], pages[2], common)] == [False, True, False]
    own = read_files(teacher.out, "prace/para+*")
    assert [content.decode() for content in own.values()] == list(pages.values())
    teacher.again(rosters=[teacher.roster("pary.csv", b"praca;e-mail\npara;b@x\npara;a@x")])
    assert read_files(teacher.out, "prace/para+*") == own
    with pytest.raises(BadInput, match="tylko w pozycji korekta"):
        teacher.mark(f"{partner};wstrzymaj;;")


def test_a_work_stays_in_the_lab_group_of_its_first_attempt(teacher):
    a, b, c = (moodle(f"Osoba {letter}", number) for number, letter in enumerate("ABC", 1))
    teacher.grade(work(f"pon/{a}", 3) | work(f"wt/{b}", 3))
    teacher.grade(work(a, 5) | work(c, 5), "spóźnione")
    papers = Gradebook(opened(teacher.out, SMALL)).papers
    assert [papers[name].groups for name in (a, b, c)] == [{"pon"}, {"wt"}, {"spóźnione"}]


def test_marks_given_on_an_old_scale_are_flagged(teacher):
    def rescale(points):
        teacher.course = replace(SMALL, questions=(replace(SMALL.questions[0], points=Decimal(points)),))

    rescale(0)
    teacher.grade(work("a", 5, "raz") | work("b", 5, "dwa"))
    rescale(4)
    assert teacher.mark("a;Pytanie 1;1;", "b;Pytanie 1;3;") == {"a": (1, "6", False), "b": (1, "8", False)}
    rescale(2)
    assert teacher.again() == {"a": (1, "", True), "b": (1, "", True)} and "w skali do 4" in teacher.remarks("a")
    looks = ["a;sprawdzone;;", "b;sprawdzone;;"]
    assert teacher.mark("a;Pytanie 1;1;", "b;Pytanie 1;3;", *looks) == {"a": (1, "6", False), "b": (1, "", True)}
    assert teacher.mark("a;Pytanie 1;0,5;", "b;Pytanie 1;1,5;") == {"a": (1, "5,5", False), "b": (1, "6,5", False)}


def test_a_work_that_breaks_our_reader_is_one_flagged_row(teacher, monkeypatch):
    def breaking(entry, code, course):
        return 1 / 0 if code == CODE[3] else source_of(entry, code, course)

    source_of = reading.source_of
    with monkeypatch.context() as patch:
        patch.setattr(reading, "source_of", breaking)
        assert teacher.grade(work("a", 5) | work("b", 3)) == {"a": (1, "5", False), "b": (1, "", True)}
        assert teacher.score("b")["punkty"] is None and teacher.mark("b;sprawdzone;;")["b"] == (1, "", True)
        write_files(teacher.out, {"poprawki/b/zadanie1.py": CODE[3]})
        with pytest.raises(BadInput, match="odczytać poprawki"):
            teacher.again()
        write_files(teacher.out, {"poprawki/b/zadanie1.py": SOLVED})
        teacher.again()
        assert teacher.score("b")["punkty"] == 5
    (teacher.out / "poprawki/b/zadanie1.py").unlink()
    assert teacher.again()["b"] == (1, "3", False)


@pytest.mark.parametrize("file", ["zadanie1.py", "wszystko.py"])
def test_a_number_too_long_to_print_costs_nothing(teacher, file):
    code = SOLVED.replace(b"    return napis", b"    x = 0x" + b"f" * 5000 + b"\n    return napis")
    assert teacher.grade({f"a/{file}": code}) == {"a": (1, "5", False)}

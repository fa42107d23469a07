"""What a student reads on their page."""

from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from kata.teacher.collecting.remarks import flag, note
from kata.teacher.exports import export
from kata.teacher.grades.gradebook import Gradebook
from kata.verdict import score
from kata.verdict.problem import Event, Kind, Problem
from kata.verdict.score import Result
from tests.projekt.helpers import FROZEN
from tests.projekt.ledgers import keep_attempt
from tests.projekt.marking import PASSED, Marking


@pytest.fixture
def group(tmp_path):
    return Marking(tmp_path)


def read(group, name, selector="body"):
    export(Gradebook(group.folder()))
    page = BeautifulSoup((group.path / "prace" / f"{name}.html").read_bytes(), "html.parser")
    return " ".join(page.select_one(selector).get_text(" ").split())


def test_replaced_points_stand_at_the_step_at_its_task_and_in_the_sum(group):
    group.settle("za_odpowiedz = 2\nwaga_dodatkow = 0.5")
    extra = FROZEN.steps[-1]
    lines = ["zadanie1/gini;3;", "zadanie1/wytrenuj_pien;0,5;", f"{extra.task}/{extra.name};1;", "korekta;-10;"]
    group.type_by_hand(*(f"Osoba 03;{line}" for line in [*lines, "Zadanie 2;1;", "sprawdzone;;"]))
    step = read(group, "Osoba 03", "#zadanie1-gini")
    assert "3/4 pkt" in step and "0/4" not in step and "niezaliczony" not in step
    assert "0,5/2 pkt" in read(group, "Osoba 03", "#zadanie1-wytrenuj_pien")
    assert read(group, "Osoba 03", "#zadanie1 h2").endswith("11,5/14 pkt")
    assert f"1/{extra.points} pkt" in read(group, "Osoba 03", f"#{extra.task}")
    assert read(group, "Osoba 03", ".grade") == "Stopień: 4. Wynik: 89 z 124 pkt."
    assert read(group, "Osoba 03", ".sums") == (
        "Zadania 97,5 z 100 pkt Odpowiedzi 1 z 24 pkt Dodatki: 1 pkt z wagą 0,5 0,5 pkt Korekta -10 pkt"
    )


def test_the_page_has_every_question_and_no_script(group):
    export(Gradebook(group.folder()))
    page = (group.path / "prace" / "Osoba 03.html").read_text("utf-8")
    assert "<script" not in page and "script-src" not in page and page.count("<aside>") == len(FROZEN.questions)


def test_a_sum_that_was_cut_says_so(group):
    group.type_by_hand("Osoba 01;Zadanie 2;2;", "Osoba 01;korekta;50;")
    assert "Wynik nie może być wyższy niż 124 pkt." in read(group, "Osoba 01")


def test_an_unmarked_answer_is_not_shown_as_zero(group):
    assert read(group, "Osoba 01", ".sums") == "Zadania 100 z 100 pkt Odpowiedzi 1 nieoceniona"
    assert "nie jest jeszcze oceniona" in read(group, "Osoba 01", "#zadanie2")
    assert group.column("za_odpowiedzi")["Osoba 01"] == ""


def test_no_sentence_for_the_teacher_reaches_the_student(group):
    taken = "Z pliku kod.py wzięto: gini."
    group.hand_in("Osoba 04", "", {"a.docx": b"x"}, collected=[flag("Sprawdź, czy to nie wyciek."), note(taken)])
    group.hand_in("Osoba 05", "", results=None, fault="w /home nie ma miejsca.")
    for name in ("Osoba 04", "Osoba 05"):
        page, remarks = read(group, name), Gradebook(group.folder()).papers[name].remarks
        assert [remark.text for remark in remarks if remark.text in page] == [taken] * (name == "Osoba 04")


def test_a_file_that_is_missing_or_does_not_load_is_said_once(group):
    missing = Problem(Kind.MODULE, cause="Brakuje pliku.", command="pytest x")
    problems = {"zadanie1": missing, "zadanie2": replace(missing, event=Event.IMPORT_FAILED, cause="")}
    results = [
        Result(each.step, score.FAILED, problems[each.step.task]) if each.step.task in problems else each
        for each in PASSED
    ]
    keep_attempt(group.folder(), "a", {f"zadanie{number}.py": b"" for number in range(2, 8)}, results=results)
    assert read(group, "a", "#zadanie1").endswith("0/14 pkt W ocenionej pracy nie znaleziono pliku zadanie1.py .")
    assert read(group, "a").count("zadanie1.py") == read(group, "a").count("Nie udało się wczytać") == 1

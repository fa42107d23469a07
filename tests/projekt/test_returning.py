"""`kata repo zwroc`: a grade goes to its own private repository, and nothing else leaves."""

from contextlib import suppress
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from kata.course import Fault
from kata.teacher.exports import markdown
from kata.teacher.files.folders import write_files
from kata.teacher.repositories import privacy
from kata.teacher.repositories.returning import return_all
from tests.projekt.helpers import needs
from tests.projekt.ledgers import CODE
from tests.projekt.repos import ANSWERS_WITH_THE_PASSWORD, DEADLINE, git, http_server

pytestmark = needs("git")
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.lists(st.sampled_from([*"*_`~#>|-+=:[]()<&!$\\ \n", "a", "1.", "```", "<b>", "&amp;", "    "])).map("".join)


def give_back(school, is_vouched_for=False, is_a_trial=False):
    with suppress(Fault):
        return_all(school.teacher.course, school.works, school.teacher.out, is_vouched_for, is_a_trial)
        return True
    return False


def has_a_grade(student):
    return "ocena" in student.on_the_server("branch")


def test_the_feedback_has_its_own_history_and_nothing_private(school, capsys):
    ala, late, held = school.enrol(), school.enrol("spozniona"), school.enrol("wstrzymana")
    answer = b"## Pytanie 1\n\nBo ![x](http://127.0.0.1/x) <img src=x>\n"
    commit = ala.push({"zadania/zadanie1.py": CODE[3], "zadania/odpowiedzi.md": answer}, DEADLINE)
    late.push(5, DEADLINE + 1)
    school.collect()
    marks = ["ala;notatka;;prywatnie", "ala;sprawdzone;;poufnie", "wstrzymana;wstrzymaj;;", "ala;korekta;-1;Za *styl*"]
    school.teacher.mark(*marks, "ala;Pytanie 1;2;Dobrze.")
    assert (
        give_back(school, is_a_trial=True)
        and not has_a_grade(ala)
        and "Do wysłania (1): ala" in capsys.readouterr().out
    )
    assert give_back(school) and not has_a_grade(late) and not has_a_grade(held)
    assert ala.on_the_server("ls-tree", "--name-only", "ocena") == "OCENA.md"
    page = GITHUB.render(ala.on_the_server("show", "ocena:OCENA.md"))
    assert "Stopień: 3. Wynik: 4 z 7 pkt." in page and commit[:7] in page and "<td>odwroc</td>" in page
    assert "Za *styl*" in page and "Dobrze." in page and "&lt;img src=x&gt;" in page
    assert not any(word in page for word in ("prywatnie", "poufnie", "<img", "<a "))
    assert give_back(school) and ala.on_the_server("rev-list", "--count", "ocena") == "1"
    assert school.collect()["do_sprawdzenia"] == ""
    school.teacher.mark(*marks, "ala;Pytanie 1;1;")
    assert give_back(school) and ala.on_the_server("rev-list", "--count", "ocena") == "2"
    assert ala.on_the_server("rev-parse", "main") == commit


def test_a_repository_that_anybody_can_read_gets_no_grade(school, capsys):
    git(school.home, "config", "--global", "credential.helper", ANSWERS_WITH_THE_PASSWORD)
    private, public = school.enrol(), school.enrol("jawne")
    with http_server(school.home / "serwer", public=["jawne"]) as server:
        git(school.home, "config", "--global", f"url.{server}/.insteadOf", "wydzial:")
        school.set(repository_address="wydzial:{login}.git")
        school.collect()
        assert not give_back(school, is_vouched_for=True)
    assert has_a_grade(private) and not has_a_grade(public)
    assert "jawne: To repozytorium może czytać każdy" in capsys.readouterr().out


@pytest.mark.parametrize(
    "address", ["git@host.invalid:org/a.git", "ssh://git@host.invalid:2222/org/a.git", "host.invalid:/org/a.git"]
)
def test_an_ssh_address_is_checked_over_https(address, monkeypatch):
    monkeypatch.setattr(privacy, "_answers_anybody", lambda url: url)
    assert privacy.is_public(address) == "https://host.invalid/org/a.git"
    assert privacy.is_public("git://host.invalid/a.git") is True and privacy.is_public("C:/repozytoria/a") is False


def test_where_privacy_cannot_be_checked_the_teacher_must_vouch_for_it(school, monkeypatch):
    with http_server(school.home) as closed:
        pass
    assert privacy.is_public(f"{closed}/a.git") is None
    monkeypatch.setattr("kata.teacher.repositories.returning.is_public", lambda address: None)
    student = school.enrol()
    school.collect()
    assert not give_back(school) and not has_a_grade(student)
    assert give_back(school, is_vouched_for=True) and has_a_grade(student)


def test_a_grade_for_another_repository_and_a_students_own_branch_are_refused(school, capsys):
    ala, ola, other = school.enrol(), school.enrol("ola"), school.enrol("ktos")
    ola.git("push", "origin", "main:ocena")
    school.collect()
    assert school.fetch(f"login;repozytorium\nala;{other.remote}")
    assert not give_back(school) and not has_a_grade(ala) and not has_a_grade(other)
    printed = capsys.readouterr().out
    assert "ala: Próba, która się liczy, nie pochodzi" in printed and "ola: Gałąź ocena zawiera pracę" in printed


def test_a_mend_is_graded_before_it_is_returned_and_newer_work_is_named(school, capsys):
    student = school.enrol()
    school.collect()
    write_files(school.teacher.out, {"poprawki/ala/zadanie1.py": CODE[5]})
    assert not give_back(school) and not has_a_grade(student)
    school.grade()
    student.push(3)
    assert give_back(school) and "Wynik: 5 z 7" in student.on_the_server("show", "ocena:OCENA.md")
    assert "ala: Od oceny pojawiła się nowa wersja" in capsys.readouterr().out


def test_a_pair_gets_one_page_with_neither_partners_own_correction(school):
    shared = school.enrol()
    shared.push(5, DEADLINE)
    roster = f"login;repozytorium\nala;\nola;{shared.remote}"
    assert school.fetch(roster)
    school.teacher.again(rosters=[school.roster("login;e-mail\nala;a@example.org\nola;o@example.org")])
    school.teacher.mark("ala;sprawdzone;;", "ola;sprawdzone;;")
    assert not give_back(school) and not has_a_grade(shared)
    school.teacher.mark("ala;sprawdzone;;", "ola;usun;;", "ala;osoba;;ala ola", "o@example.org;korekta;-2;osobiste")
    assert give_back(school)
    page = shared.on_the_server("show", "ocena:OCENA.md")
    assert "Wynik wspólny: 5 z 7" in page and "osobiste" not in page


@settings(derandomize=True, max_examples=300, deadline=None)
@given(MARKUP)
def test_anybodys_text_stays_text(text):
    quoted = GITHUB.render(markdown.quotation(text))
    for tag in ("<blockquote>", "</blockquote>", "<p>", "</p>", "<br />"):
        quoted = quoted.replace(tag, "")
    assert "<" not in quoted and unescape(quoted).split() == text.split()
    assert [(block.type, block.content) for block in GITHUB.parse(markdown.listing(text))] == [("fence", f"{text}\n")]

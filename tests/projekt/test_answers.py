import pytest

from kata.answers import parse_answers, problems, read_answers
from tests.projekt.helpers import COURSE, ROOT

STUB = (ROOT / "zadania" / "odpowiedzi.md").read_text("utf-8")
PLACEHOLDER, ANSWER = "_Tu wpisz odpowiedź._", "Przy 4.\n\nZadanie 3 pokazuje *to samo*."
ANSWERED = STUB.replace(PLACEHOLDER, ANSWER, 1)


def test_the_stub_has_no_answer_and_the_model_has_all():
    assert read_answers(COURSE, ROOT / "zadania") == {}
    assert list(read_answers(COURSE, ROOT / "rozwiazania")) == list(COURSE.questions)


@pytest.mark.parametrize(
    "content",
    [
        ANSWERED.encode(),
        ANSWERED.replace("\n", "\r\n").encode("utf-8-sig"),
        ANSWERED.encode("cp1250"),
        ANSWERED.replace("## ", "#### ").encode(),
        ANSWERED.replace("## Zadanie 2", "**zadanie 2:**").encode(),
        ANSWERED.replace("## Zadanie 2", "Zadanie 2\n---------").encode(),
        ANSWERED.replace(" drzewa ", "\n> drzewa ").replace(PLACEHOLDER, "*Tu wpisz odpowiedź.*").encode(),
        STUB.replace(PLACEHOLDER, f"{PLACEHOLDER}\n{ANSWER}", 1).encode(),
        STUB.replace(PLACEHOLDER, f"{ANSWER} {PLACEHOLDER}", 1).encode(),
        f"\ufeff# Zadanie 2. {ANSWER}".encode(),
    ],
    ids=range(10),
)
def test_an_answer_is_found_wherever_an_editor_leaves_it(content):
    assert parse_answers(COURSE, content) == {COURSE.questions[0]: ANSWER}


def test_a_repeated_heading_loses_nothing():
    assert list(parse_answers(COURSE, b"# Pytanie 1\nraz\n# Pytanie 1\ndwa").values()) == ["raz\n\ndwa"]


def test_a_file_in_which_no_heading_can_be_found_is_reported():
    assert [len(problems(COURSE, content)) for content in (ANSWERED.encode("utf-16"), ANSWERED.encode(), b"")] == [
        1,
        0,
        0,
    ]

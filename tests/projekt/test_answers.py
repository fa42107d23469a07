import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.answers import roughly
from kata.answers.reading import read_answers, read_sheet
from tests.projekt.helpers import COURSE, ROOT

STUB = (ROOT / "zadania" / "odpowiedzi.md").read_text("utf-8")
PLACEHOLDER, ANSWER = "_Tu wpisz odpowiedź._", "Przy 4, źdźbło.\n\nZadanie 3 pokazuje *to samo*."
ANSWERED = STUB.replace(PLACEHOLDER, ANSWER, 1)
TRAPS = [
    "Pytanie 1:",
    "### Pytanie 2",
    "**Zadanie 3:**",
    "```python\n# Zadanie 4\n## Pytanie 5\nx = 1\n```",
    "> cytat z lekcji",
    "## Moje uwagi",
    "- Pytanie 6: lista",
    f"> {COURSE.questions[7].text}",
]


def test_the_stub_has_no_answer_and_the_model_has_all():
    assert read_answers(COURSE, ROOT / "zadania") == {} and not read_sheet(COURSE, STUB.encode()).doubt
    assert list(read_answers(COURSE, ROOT / "rozwiazania")) == list(COURSE.questions)


@pytest.mark.parametrize(
    "content",
    [
        ANSWERED.encode(),
        ANSWERED.replace("\n", "\r\n").encode("utf-8-sig"),
        ANSWERED.encode("cp1250"),
        ANSWERED.encode("utf-16"),
        ANSWERED.replace("## ", "#### ").encode(),
        ANSWERED.replace("## Zadanie 2", "**zadanie 2:**").encode(),
        ANSWERED.replace("## Zadanie 2", "Zadanie 2\n---------").encode(),
        ANSWERED.replace("## Zadanie 3", "## Zad. 3").encode(),
        ANSWERED.replace("## Zadanie 3", "## Przycinanie").encode(),
        ANSWERED.replace("## Zadanie 3\n", "").encode(),
        ANSWERED.replace(" drzewa ", "\n> drzewa ").replace(PLACEHOLDER, "*Tu wpisz odpowiedź.*").encode(),
        STUB.replace(PLACEHOLDER, f"{PLACEHOLDER}\n{ANSWER}", 1).encode(),
        STUB.replace(PLACEHOLDER, f"{ANSWER} {PLACEHOLDER}", 1).encode(),
        STUB.replace(f"\n\n{PLACEHOLDER}", f"\n{ANSWER}", 1).encode(),
        f"\ufeff# Zadanie 2. {ANSWER}".encode(),
        f"Zad. 2:\n{ANSWER}\nPytanie 1:\n".encode(),
    ],
    ids=range(16),
)
def test_an_answer_is_found_wherever_an_editor_leaves_it(content):
    sheet = read_sheet(COURSE, content)
    assert (sheet.answers, sheet.doubt) == ({COURSE.questions[0]: ANSWER}, "")


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.lists(st.lists(st.sampled_from([*TRAPS, "Zwykłe zdanie."]), max_size=3), min_size=12, max_size=12),
    st.sampled_from(["utf-8", "cp1250", "utf-16"]),
)
def test_each_answer_stays_whole_whatever_it_holds(blocks, encoding):
    answers = {
        question: "\n\n".join([*parts, "Koniec."])
        for question, parts in zip(COURSE.questions, blocks, strict=True)
        if parts
    }
    text = STUB
    for question in COURSE.questions:
        text = text.replace(PLACEHOLDER, answers.get(question, ""), 1)
    sheet = read_sheet(COURSE, text.encode(encoding))
    assert sheet.doubt or sheet.answers == answers
    assert not sheet.doubt or TRAPS[-1] in text.replace(f"## Pytanie 2\n\n{TRAPS[-1]}", "")


@pytest.mark.parametrize("trap", TRAPS)
def test_a_title_inside_an_answer_tears_nothing(trap):
    answer = f"{trap}\n\nreszta"
    content = STUB.replace(PLACEHOLDER, answer, 1).encode()
    sheet = read_sheet(COURSE, content)
    assert (sheet.answers, sheet.doubt) == ({COURSE.questions[0]: answer}, "")
    assert len(roughly(COURSE, content).answers) == 1


def test_a_repeated_heading_loses_nothing():
    assert list(read_sheet(COURSE, b"# Pytanie 1\nraz\n# Pytanie 1\ndwa").answers.values()) == ["raz\n\ndwa"]


@pytest.mark.parametrize(
    "text",
    [
        "Wszystko w jednym akapicie.",
        "## Pytanie 1\na\n## Pytanie 2\nb\n## Pytanie 1\nc",
        STUB + "\n## Zadanie 2\n\nodpowiedź na końcu",
        STUB.replace(PLACEHOLDER, "```\nniezamknięty blok", 1),
        STUB + "".join(f"\nPytanie {number}: tak\n" for number in range(1, 7)),
    ],
    ids=range(5),
)
def test_an_unclear_file_is_doubted_and_kept_whole(text):
    sheet = read_sheet(COURSE, text.encode())
    assert sheet.doubt and sheet.text == text

"""A step or an answer is unwritten only when nothing handed in could hold it. No student's code runs here."""

import html
import io
import json
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from kata.answers.reading import read_sheet
from kata.teacher.collecting.entries import Entry
from kata.teacher.collecting.reading import Submission, read_submission
from kata.teacher.files.folders import read_files
from kata.teacher.handing_out.repository import _students_files
from tests.projekt.archives import notebook, zipped
from tests.projekt.helpers import COURSE, ROOT
from tests.projekt.ledgers import moodle, work

LESSON, SHEET = "lekcja/drzewa_i_lasy.ipynb", "zadania/odpowiedzi.md"
STUBS = read_files(ROOT, "zadania/*.*")
SOLVED = {f"zadania/{name}": content for name, content in read_files(ROOT / "rozwiazania", "zad*.py", "*.md").items()}
GINI = "def gini(etykiety):\n    return 0.5 if len(etykiety) < 9 else 1"
ANSWER = "Przy głębokości cztery, a wynik rośnie jeszcze do sześciu."
REPORT = f'<meta http-equiv="Content-Security-Policy"><title>{COURSE.title}: raport</title>'.encode()
USUAL = dict.fromkeys(
    ["uv.lock", "Thumbs.db", ".idea/misc.xml", "wykres.png", "dane/oryginal.csv", "result.json"], b"x"
)
USUAL |= {
    "raport.html": REPORT,
    "zadania/__init__.py": b"",
    "moje/pyvenv.cfg": b"x",
    "moje/bin/pip": b"x",
    "drzewa.egg-info/PKG-INFO": b"x",
}
USUAL |= {"zadania/.ipynb_checkpoints/zadanie1-checkpoint.py": STUBS["zadania/zadanie1.py"]}


@cache
def hand_out():
    return _students_files(COURSE, hidden=True)


def read(files, course=COURSE):
    entries = [Entry(tuple(name.split("/")), len(data), partial(io.BytesIO, data)) for name, data in files.items()]
    return read_submission(Submission("a", entries), course)


def flags(files, course=COURSE):
    return " ".join(remark.text for remark in read(files, course).remarks if remark.flags)


def with_prose(content, text, position=None):
    book = json.loads(content)
    book["cells"].insert(
        len(book["cells"]) if position is None else position, {"cell_type": "markdown", "source": text}
    )
    return json.dumps(book).encode()


@pytest.mark.parametrize("solved", [{}, {"zadania/zadanie1.py": SOLVED["zadania/zadanie1.py"]}, SOLVED], ids=range(3))
def test_a_tidy_work_is_never_flagged(solved):
    assert flags(hand_out() | USUAL | solved) == ""


def test_our_texts_may_have_changed_since_they_were_handed_out():
    lesson = with_prose(hand_out()[LESSON], ANSWER, 3).replace(b"wystarczy", b"trzeba")
    older = {LESSON: lesson, "README.md": ANSWER.encode() + hand_out()["README.md"]}
    assert flags(hand_out() | older) == ""


FORMS = [
    lambda code: code.encode(),
    lambda code: code.encode("utf-16"),
    lambda code: f"Moje rozwiązanie:\r\n```python\r\n{code}\r\n```".encode("cp1250", "replace"),
    lambda code: f"<pre>{html.escape(code).replace(' ', '&nbsp;')}</pre>".encode(),
    lambda code: highlight(code, PythonLexer(), HtmlFormatter(full=True)).encode(),
    lambda code: with_prose(notebook(), code),
    lambda code: "".join(f"# {line}\n" for line in code.splitlines()).encode(),
]
FOLDERS = ["", "zadania/", "venv/", ".venv/", "dane/", "tests/jawne/", "kata/", ".vscode/", "__pycache__/", "lekcja/"]
NAMES = ["kod.txt", "README.md", "x.html", "x.py", "x.csv", "x.svg", "x.ipynb", ".x", "x", "odpowiedzi.md", "LICENSE"]
OURS = ["README.md", "kurs.toml", "conftest.py", SHEET, "dane/README.md", "kata/cli.py", "raport.html", "uv.lock"]


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.sampled_from(COURSE.tasks),
    st.sampled_from(FORMS),
    st.sampled_from(OURS) | st.tuples(st.sampled_from(FOLDERS), st.sampled_from(NAMES)).map("".join),
)
def test_code_moved_into_any_text_file_is_graded_or_flagged(task, form, path):
    code, files = (ROOT / "rozwiazania" / f"{task.name}.py").read_text("utf-8"), STUBS | SOLVED | USUAL
    files |= {name: hand_out()[name] for name in [*OURS[:3], *OURS[4:6], f"zadania/{task.name}.py"]}
    found = read(files | {path: files.get(path, b"") + b"\n\n" * (path in files) + form(code)})
    is_graded = form(code) in found.files[f"{task.name}.py"]
    assert is_graded or any(remark.flags and path in remark.text for remark in found.remarks)


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("link.txt", b"tu jest notatnik"),
        ("praca.url", b"[InternetShortcut]"),
        ("README.md", b"https://example.org/moja-praca"),
        ("zadania/moje.py", b"def nieczystosc(etykiety): return 0"),
        ("proba.ipynb", notebook("print(1)")),
        ("praca.zip", zipped({})),
        ("wydruk.pdf", b"%PDF"),
        ("odpowiedzi.jpg", b"x"),
        ("wnioski.md", ANSWER.encode()),
    ],
)
def test_any_other_file_is_named_but_only_beside_a_gap(path, content):
    assert path in flags(STUBS | {path: content}) and flags(STUBS | SOLVED | {path: content}) == ""


def test_an_extra_is_a_gap_only_where_it_counts():
    files = STUBS | SOLVED | {"link.txt": b"x"}
    assert "link.txt" in flags(files, replace(COURSE, extras_weight=Decimal("0.5")))


@pytest.mark.parametrize("path", ["README.md", SHEET, "zadania/zadanie1.py"])
def test_a_link_to_a_notebook_is_flagged_also_in_one_of_our_files(path):
    link = b"\n# https://colab.research.google.com/drive/1abc"
    assert f"{path} jest odnośnik" in flags(hand_out() | {path: hand_out()[path] + link})


def test_code_in_a_markdown_cell_is_flagged_with_its_cell():
    assert "p.ipynb (komórka 3) jest kod, którego nie oceniono: gini" in flags(
        {"p.ipynb": with_prose(notebook("def glosuj(glosy): return 1"), GINI)}
    )


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("p.ipynb", ANSWER),
        ("p.ipynb", "## Pytanie 1\nBo tak."),
        (LESSON, "Ad 1: bo tak."),
        ("README.md", "\n## Pytanie 1\nTak."),
        ("README.md", "\nAd 1: bo tak."),
    ],
)
def test_answers_written_elsewhere_are_flagged(path, text):
    old = hand_out().get(path, notebook(GINI))
    files = STUBS | {path: with_prose(old, text) if path.endswith("ipynb") else old + text.encode()}
    assert f"odpowiedzi mogą być w pliku {path}" in flags(files) and flags(files | {SHEET: SOLVED[SHEET]}) == ""


@pytest.mark.parametrize("comment", ["# Pytanie 1: bo tak", "# odpowiedź: bo tak", "print('Pytanie 2. Bo tak.')"])
def test_an_answer_among_the_code_is_flagged(comment):
    for path, content in (("zadanie1.py", f"{GINI}\n{comment}".encode()), ("p.ipynb", notebook(GINI, comment))):
        assert f"odpowiedzi mogą być w pliku {path}" in flags({path: content})
    assert flags({"zadanie1.py": f"# Zadanie 2\n{GINI}  # odpowiedź drzewa".encode()}) == ""


def test_a_document_of_answers_is_kept_and_not_flagged():
    assert (
        flags(STUBS | {"odpowiedzi.docx": b"x"}) == "" == flags(STUBS | SOLVED | {SHEET: STUBS[SHEET], "a.pdf": b"x"})
    )


def test_moodles_online_text_is_read_as_the_answers():
    page = f"<html><body><h3>Pytanie&nbsp;1</h3><p>{ANSWER}</p><h3>Pytanie 2</h3><p>a &lt; b<br></p></body></html>"
    found = read(STUBS | {"onlinetext.html": page.encode()})
    assert list(read_sheet(COURSE, found.files["odpowiedzi.md"]).answers.values()) == [ANSWER, "a < b"]
    assert not any(remark.flags for remark in found.remarks)
    assert flags(STUBS | {"onlinetext.html": b"<p> </p>"}) == "" == flags(SOLVED | {"onlinetext.html": b"<p>Dobry</p>"})


def test_an_empty_work_and_one_of_only_an_online_text_are_flagged(teacher):
    typed = {"Osoba_1_assignsubmission_onlinetext/onlinetext.html": b"<p>Przesy\xc5\x82am link</p>"}
    rows = teacher.grade(work("a", 0) | {"b.zip": zipped({})} | typed | work("c/venv", 5))
    assert rows == dict.fromkeys(["a", "b", moodle("Osoba", 1)], (1, "", True)) | {"c": (1, "5", False)}

"""The answer sheet, the lesson and the guide against `kurs.toml`."""

import re
import unicodedata
from collections.abc import Iterator

from kata import answers
from kata.answers.reading import sheet_in
from kata.course import Course
from kata.sources.notebooks import cells_of
from kata.teacher.authoring.findings import SETTINGS, Finding, perhaps
from kata.teacher.authoring.modules import unlisted_tasks
from kata.teacher.files.folders import read_files
from kata.teacher.handing_out.repository import GUIDE

_SHEET = f"zadania/{answers.FILE_NAME}"
_POINTER = re.compile(
    r"""(?: pytest\ -k\ "? | kata\ (?:podpowiedz|pokaz|przepytaj)\ (?=\w+`) | zadania/(?=\w+\.py) )
    ([^\W\d]\w*)""",
    re.VERBOSE,
)


def findings(course: Course) -> Iterator[Finding]:
    yield from _of_the_sheet(course)
    for file, content in read_files(course.root, GUIDE, _SHEET).items():
        try:
            yield from _pointers(course, file, content.decode(), is_fault=False)  # commands here are only examples
        except UnicodeDecodeError:
            yield Finding(file, "Ten plik nie jest zapisany w UTF-8.", "Zapisz go ponownie w tym kodowaniu.")
    lessons = {}
    for path in sorted(course.root.glob("lekcja/*.ipynb")):
        try:
            lessons[f"lekcja/{path.name}"] = "\n".join(cell.text for cell in cells_of(path.read_bytes()))
        except ValueError:
            yield Finding(f"lekcja/{path.name}", "To nie jest czytelny notatnik.", "Zapisz go ponownie w Jupyterze.")
    for file, text in lessons.items():
        yield from _pointers(course, file, text, is_fault=True)
        yield from _quoted_questions(course, file, text)
    for task in course.tasks if lessons else ():
        if not any(task.name in _POINTER.findall(text) for text in lessons.values()):
            remedy = f"Dopisz w niej polecenie pytest -k {task.name}."
            yield Finding(next(iter(lessons)), f"Lekcja nie odsyła do {task.name}.", remedy, False)


def _words(text: str) -> str:
    """Without Markdown's marks, however the lines are wrapped."""
    return " ".join(re.sub(r"(?m)^\s*>|[`*]", "", unicodedata.normalize("NFC", text)).split())


def _of_the_sheet(course: Course) -> Iterator[Finding]:
    tasks = [task.name for task in course.tasks]
    for question in course.questions:
        if question.task not in (None, *tasks):
            remedy = f"{perhaps(question.task or '', tasks)}Popraw klucz zadanie."
            yield Finding(SETTINGS, f"Pytanie „{question.heading}” wskazuje nieznane zadanie {question.task}.", remedy)
    headings = [question.heading for question in course.questions + course.retired_questions]
    for heading in {heading for heading in headings if headings.count(heading) > 1}:
        yield Finding(SETTINGS, f"Nagłówek „{heading}” ma kilka pytań.", "Nadaj każdemu inny.")
    if not course.questions:
        return
    if not (course.root / _SHEET).is_file():
        yield Finding(_SHEET, "Nie ma arkusza odpowiedzi.", f"Utwórz go albo usuń pytania z {SETTINGS}.")
        return
    sheet = sheet_in(course, course.root / "zadania")
    stale = [each for each in course.questions if _words(f"## {each.heading} {each.text}") not in _words(sheet.text)]
    for question in stale:
        remedy = f"Wpisz nagłówek „## {question.heading}”, a pod nim: > {question.text}"
        yield Finding(_SHEET, f"Pytania „{question.heading}” nie ma albo brzmi inaczej niż w {SETTINGS}.", remedy)
    strays = [heading for heading in re.findall(r"(?m)^## +(.*\S)", sheet.text) if heading not in headings]
    for heading in strays:
        yield Finding(_SHEET, f"Pytania „{heading}” nie ma w {SETTINGS}.", "Dopisz je tam albo usuń stąd.")
    for question in sheet.answers if not (stale or strays) else ():  # or else a question's text reads as an answer
        yield Finding(_SHEET, f"Pod „{question.heading}” jest już odpowiedź.", "Zostaw tam: _Tu wpisz odpowiedź._")


def _pointers(course: Course, file: str, text: str, is_fault: bool) -> Iterator[Finding]:
    known = [*(task.name for task in course.tasks), *(step.name for step in course.steps)]
    retired = unlisted_tasks(course)
    for name in _POINTER.findall(text):
        if not any(name in each for each in known):  # `-k` takes a part of a name
            remedy = f"{perhaps(name, known)}Popraw albo usuń ten odsyłacz."
            what = f"Tekst odsyła do {name}, a w {SETTINGS} nie ma takiego zadania ani kroku."
            yield Finding(file, what, remedy, is_fault and name not in retired)


def _quoted_questions(course: Course, file: str, text: str) -> Iterator[Finding]:
    for question in course.questions:
        if f"**{question.heading}.**" in text and _words(f"{question.heading}. {question.text}") not in _words(text):
            yield Finding(file, f"„{question.heading}” brzmi inaczej niż w {SETTINGS}.", f"Wpisz: {question.text}")

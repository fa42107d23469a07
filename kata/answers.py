"""Finds the written answers in `odpowiedzi.md`, wherever an ordinary editor leaves them."""

import re
from pathlib import Path

from kata.course import Course, Question
from kata.text import plain

FILE_NAME = "odpowiedzi.md"
_PLACEHOLDER = "Tu wpisz odpowiedź"


def read_answers(course: Course, folder: Path) -> dict[Question, str]:
    path = folder / FILE_NAME
    return parse_answers(course, path.read_bytes() if path.is_file() else b"")


def parse_answers(course: Course, content: bytes) -> dict[Question, str]:
    """The questions that have an answer, with its text."""
    text = plain("\n".join(content.decode("utf-8-sig", errors="replace").splitlines()))
    titles = "|".join(f"({_loosely(question.heading)})" for question in course.questions)
    # A title after `#`, or one alone in its line, perhaps bold or underlined.
    heading = rf"^[ \t]*(?P<hash>#+[ \t]*)?[*_]{{0,2}}(?:{titles})(?!\d)[.:*_# \t]*(?(hash)|$)(?:\n[=-]{{3,}}$)?"
    headings = list(re.finditer(heading, text, re.IGNORECASE | re.MULTILINE))
    answers: dict[Question, str] = {}
    for match, following in zip(headings, [*headings[1:], None], strict=False):
        question = course.questions[match.groups()[1:].index(match[match.lastindex or 0])]
        body = text[match.end() : following.start() if following else None]
        for printed in (question.text, _PLACEHOLDER):
            body = re.sub(rf"[*_]{{0,2}}{_loosely(printed)}\.?[*_]{{0,2}}", "", body, count=1)
        if re.search(r"[^\W_]", body):
            answers[question] = (answers.get(question, "") + "\n\n" + body.lstrip("> \t\n")).strip()
    return answers


def progress_line(course: Course, folder: Path) -> str:
    return f"Odpowiedzi w {folder.name}/{FILE_NAME}: {len(read_answers(course, folder))} z {len(course.questions)}."


def _loosely(text: str) -> str:
    """A pattern for our own text after an editor has wrapped it anew or mangled its diacritics."""
    words = (re.sub(r"[^\x00-\x7f]+", r"\\S{1,6}", re.escape(word)) for word in text.split())
    return r"[\s>]+".join(words)

"""Finds the written answers in `odpowiedzi.md`, wherever an ordinary editor leaves them."""

import re
from pathlib import Path

from kata.course import Course, Question
from kata.text import plain

FILE_NAME = "odpowiedzi.md"
_PLACEHOLDER = "Tu wpisz odpowiedź"


def read_answers(course: Course, folder: Path) -> dict[Question, str]:
    return parse_answers(course, _content(folder))


def parse_answers(course: Course, content: bytes) -> dict[Question, str]:
    """The questions that have an answer, with its text."""
    answers = {}
    for question, body in _sections(course, content).items():
        for printed in (question.text, _PLACEHOLDER):
            body = re.sub(rf"[*_]{{0,2}}{_loosely(printed)}\.?[*_]{{0,2}}", "", body)
        if re.search(r"[^\W_]", body):
            answers[question] = body.lstrip("> \t\n").rstrip()
    return answers


def problems(course: Course, content: bytes) -> list[str]:
    """Answers that cannot be found must not look like answers that were not written."""
    if course.questions and content.strip() and not _sections(course, content):
        return [f"W {FILE_NAME} nie widać nagłówków pytań: przywróć je i zapisz plik w UTF-8."]
    return []


def progress_line(course: Course, folder: Path) -> str:
    if not course.questions:
        return ""
    line = f"Odpowiedzi w {folder.name}/{FILE_NAME}: {len(read_answers(course, folder))} z {len(course.questions)}."
    return " ".join([line, *problems(course, _content(folder))])


def _content(folder: Path) -> bytes:
    return (folder / FILE_NAME).read_bytes() if (folder / FILE_NAME).is_file() else b""


def _sections(course: Course, content: bytes) -> dict[Question, str]:
    if not course.questions:
        return {}
    text = plain("\n".join(content.decode("utf-8-sig", errors="replace").splitlines()))
    questions = [*course.questions, *course.retired_questions]
    titles = "|".join(f"({_loosely(question.heading)})" for question in questions)
    # A title after `#`, or one alone in its line, perhaps bold or underlined.
    heading = rf"^[ \t]*(?P<hash>#+\s?)?[ \t*_]{{0,4}}(?:{titles})(?!\d)[.:*_# \t]*(?(hash)|$)(?:\n[=-]{{3,}}$)?"
    headings = list(re.finditer(heading, text, re.IGNORECASE | re.MULTILINE))
    bodies: dict[Question, list[str]] = {}
    for match, following in zip(headings, [*headings[1:], None], strict=False):
        question = questions[(match.lastindex or 0) - 2]  # group 1 is the hash
        bodies.setdefault(question, []).append(text[match.end() : following.start() if following else None].strip())
    return {question: "\n\n".join(parts) for question, parts in bodies.items() if question in course.questions}


def _loosely(text: str) -> str:
    """A pattern for our own text after an editor has wrapped it anew or mangled its diacritics."""
    words = (re.sub(r"[^\x00-\x7f]+", r"\\S{1,6}", re.escape(word)) for word in text.split())
    return r"[\s>]+".join(words)

"""The written answers in `odpowiedzi.md`. Pytest counts them with the standard library; the verbs use `reading`."""

from pathlib import Path

from kata.answers.sections import Sheet, guess_lines, split
from kata.course import Course

FILE_NAME = "odpowiedzi.md"


def roughly(course: Course, content: bytes) -> Sheet:
    text = content.decode("utf-8-sig", errors="replace")
    return split(course, text, guess_lines)


def place(folder: Path) -> str:
    return f"{folder.name}/{FILE_NAME}"


def progress_line(course: Course, folder: Path) -> str:
    if not course.questions:
        return ""
    path = folder / FILE_NAME
    sheet = roughly(course, path.read_bytes() if path.is_file() else b"")
    line = f"Odpowiedzi w {place(folder)}: {len(sheet.answers)} z {len(course.questions)}."
    return f"{line} {sheet.doubt} Przywróć nagłówki i treść pytań, a plik zapisz w UTF-8." if sheet.doubt else line

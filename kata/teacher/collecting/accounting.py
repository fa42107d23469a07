"""Accounts for every file of a submission, so that a step or an answer is unwritten only if none could hold it."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from kata.course import Course, Question, Step
from kata.sources.definitions import rough_text, seemingly_written
from kata.sources.notebooks import Cell, cells_of, is_notebook
from kata.teacher.collecting.entries import MAX_ARCHIVES_MB, UNREADABLE, Entry
from kata.teacher.collecting.hand_out import has_additions, is_our_text, is_the_courses, our_lines, without_our_code
from kata.teacher.collecting.remarks import Remark, flag
from kata.teacher.collecting.texts import lines_in, text_of_page

_MOST_SEARCHED_MB, _MOST_NAMED, _WORDS_IN_A_SENTENCE = 20, 5, 8
_PICTURE_OR_DATA = re.compile(r".*\.(png|jpe?g|gif|svg|webp|bmp|csv|tsv|xlsx|json|npy|npz|pkl|joblib|parquet)", re.I)
_LITTER = re.compile(r"Thumbs\.db|desktop\.ini|.*\.lock|pyvenv\.cfg|CACHEDIR\.TAG|LICENSE|requirements\.txt", re.I)
_LINK = re.compile(r"https?://\S{0,300}?(colab\.research|drive\.google|gist\.github|kaggle\.com/code|deepnote|\.ipynb)")


@dataclass(frozen=True)
class Gaps:
    """What a submission has left unwritten."""

    steps: Sequence[Step]
    questions: Sequence[Question]

    def lack_code(self, course: Course) -> bool:
        """Nearly everybody leaves out an extra, so that is a gap only where it could change the grade."""
        return any(course.extras_weight or not step.extra for step in self.steps)


@dataclass(frozen=True)
class _File:
    entry: Entry
    text: str  # empty if it is too large or broken; its name alone then tells what it is
    cells: list[Cell]  # of a notebook

    @property
    def code(self) -> list[str]:
        is_module = self.entry.name.lower().endswith(".py")
        return [self.text] if is_module else [cell.text for cell in self.cells if cell.is_code]

    @cached_property
    def prose(self) -> list[str]:
        """Its lines."""
        texts = [cell.text for cell in self.cells if not cell.is_code] if self.cells or self.code else [self.text]
        return lines_in("\n".join(texts))

    @property
    def places(self) -> dict[str, str]:
        """Its text, by where the teacher will find it."""
        cells = {f"{self.entry.path} (komórka {number})": cell.text for number, cell in enumerate(self.cells, 1)}
        return cells or {self.entry.path: self.text + (text_of_page(self.text) if "</" in self.text else "")}


def loose_ends(
    course: Course, entries: list[Entry], gaps: Gaps, read: Collection[Entry], with_code: Collection[Entry]
) -> Iterator[Remark]:
    """`read` are the files that were graded, kept or flagged already, and `with_code` those with a written step."""
    is_incomplete = gaps.lack_code(course) or bool(gaps.questions)
    theirs = {entry for entry in without_our_code(entries) if is_incomplete and not _is_litter(entry)}
    unknown = []
    for file in _files(entries) if gaps.steps or gaps.questions else ():
        path = file.entry.path
        if on_code := list(_on_code(file, gaps)):
            yield from on_code
        elif file.entry not in theirs:
            continue
        elif file.entry not in with_code and _LINK.search(file.text):
            yield flag(f"W pliku {path} jest odnośnik, pod którym może być brakująca część pracy.")
        elif file.entry not in read and not _is_harmless(file, course, gaps):
            unknown.append(path)
        elif gaps.questions and _may_answer(file, course):
            yield flag(f"Brakujące odpowiedzi mogą być w pliku {path}.")
    if unknown:
        named = ", ".join(unknown[:_MOST_NAMED]) + (
            f" i dalsze (razem {len(unknown)})" if unknown[_MOST_NAMED:] else ""
        )
        yield flag(f"Brakująca część pracy może być w plikach, których nie oceniono: {named}.")


def _files(entries: list[Entry]) -> Iterator[_File]:
    bytes_left = MAX_ARCHIVES_MB * 10**6
    for entry in entries:
        content, cells = b"", []
        with suppress(*UNREADABLE):
            content = entry.read(_MOST_SEARCHED_MB) if entry.size < bytes_left else b""
            cells = cells_of(content) if is_notebook(entry.name) else []
        bytes_left -= len(content)
        yield _File(entry, rough_text(content), cells)


def _on_code(file: _File, gaps: Gaps) -> Iterator[Remark]:
    for place, text in file.places.items():
        if written := seemingly_written(text, [step.name for step in gaps.steps]):
            yield flag(f"W pliku {place} jest kod, którego nie oceniono: {', '.join(written)}.")


def _is_litter(entry: Entry) -> bool:
    is_hidden = any(part.startswith(".") for part in entry.parts)
    return entry.is_litter or is_hidden or bool(_LITTER.fullmatch(entry.name))


def _is_harmless(file: _File, course: Course, gaps: Gaps) -> bool:
    """A picture, data, the mark of a package, our report, or the hand-out's own."""
    name = file.entry.name
    if gaps.questions and "odpowied" in name.lower():
        return False
    if _PICTURE_OR_DATA.fullmatch(name) or (name == "__init__.py" and not file.entry.size):
        return True
    is_report = "Content-Security-Policy" in file.text and f"<title>{course.title}: " in file.text
    return is_report or is_the_courses(file.entry, course) or is_our_text(file.prose, course)


def _may_answer(file: _File, course: Course) -> bool:
    """Of a file that is otherwise accounted for. A comment in code counts only if it says that it is an answer."""
    asked = [question.opening for question in course.questions]
    asked += [question.heading for question in course.questions if not question.task]
    labelled = re.compile(rf"(?i)[#\"']\s*(odpowied[zź]\s*[:\d]|{'|'.join(map(re.escape, asked))})")
    if any(map(labelled.search, file.code)):
        return True
    return (bool(file.cells) or is_our_text(file.prose, course)) and _has_own_words(file.prose, course)


def _has_own_words(lines: list[str], course: Course) -> bool:
    """Any words of the student's after a question, or after the end of our text. In their own, also any sentence."""
    asked = [text for question in course.questions for text in (question.heading, question.opening)]
    first = next((n for n, line in enumerate(lines) if any(text in line for text in asked)), len(lines))
    if is_our_text(lines, course):
        end = max(n for n, line in enumerate(lines) if line in our_lines(course))
        return has_additions(lines[min(first, end) :], course)
    own = {n: line for n, line in enumerate(lines) if not line.startswith("#")}
    return any(n >= first for n in own) or len(" ".join(own.values()).split()) >= _WORDS_IN_A_SENTENCE

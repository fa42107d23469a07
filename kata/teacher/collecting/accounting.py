"""Accounts for every file of a submission, so that a step or an answer is unwritten only if none could hold it."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from kata.course import Course, Question, Step
from kata.sources.definitions import rough_text, seemingly_written
from kata.sources.notebooks import Cell, cells_of, is_notebook
from kata.teacher.collecting.entries import MAX_ARCHIVES_MB, UNREADABLE, Entry
from kata.teacher.collecting.hand_out import is_added, is_our_text, is_the_courses, our_lines, without_our_code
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


def loose_ends(
    course: Course, entries: list[Entry], gaps: Gaps, read: Collection[Entry], with_code: Collection[Entry]
) -> Iterator[Remark]:
    """`read` are the files that were graded, kept or flagged already, and `with_code` those with a written step."""
    is_incomplete, theirs = gaps.lack_code(course) or bool(gaps.questions), set(without_our_code(entries))
    unknown = []
    for entry, content in _contents(entries) if gaps.steps or gaps.questions else ():
        cells = _cells(entry, content)
        found = list(_on_code(entry, content, cells, gaps))
        if is_incomplete and not found and entry in theirs and not _is_litter(entry):
            is_unknown = entry not in read and not _is_harmless(entry, content, course, gaps)
            prose = lines_in("\n".join(cell.text for cell in cells if not cell.is_code))
            if entry not in with_code and _LINK.search(rough_text(content)):
                found.append(f"W pliku {entry.path} jest odnośnik, pod którym może być brakująca część pracy.")
            elif is_unknown and not is_our_text(prose, course):
                unknown.append(entry.path)
            elif gaps.questions and _may_answer(entry, cells, prose, course):
                found.append(f"Brakujące odpowiedzi mogą być w pliku {entry.path}.")
        yield from map(flag, found)
    if unknown:
        more = f" i dalsze (razem {len(unknown)})" if unknown[_MOST_NAMED:] else ""
        lacking = "kroki" if gaps.lack_code(course) else "odpowiedzi"
        yield flag(
            f"Brakujące {lacking} mogą być w plikach, których nie oceniono: {', '.join(unknown[:_MOST_NAMED])}{more}."
        )


def _contents(entries: list[Entry]) -> Iterator[tuple[Entry, bytes]]:
    """A file that is too large or broken is judged by its name alone."""
    bytes_left = MAX_ARCHIVES_MB * 10**6
    for entry in entries:
        content = b""
        with suppress(*UNREADABLE):
            content = entry.read(_MOST_SEARCHED_MB) if entry.size < bytes_left else b""
        bytes_left -= len(content)
        yield entry, content


def _cells(entry: Entry, content: bytes) -> list[Cell]:
    """Any file but a notebook is one cell of prose."""
    with suppress(ValueError):
        if is_notebook(entry.name):
            return [*cells_of(content), Cell("", is_code=True)]
    return [Cell(rough_text(content), is_code=False)]


def _on_code(entry: Entry, content: bytes, cells: list[Cell], gaps: Gaps) -> Iterator[str]:
    names = [step.name for step in gaps.steps]
    places = {f"{entry.path} (komórka {number})": cell.text for number, cell in enumerate(cells, 1)}
    if not cells[1:]:
        places = {entry.path: cells[0].text + (text_of_page(content) if b"</" in content else "")}
    for place, text in places.items():
        if written := seemingly_written(text, names):
            yield f"W pliku {place} jest kod, którego nie oceniono: {', '.join(written)}."


def _is_litter(entry: Entry) -> bool:
    is_hidden = any(part.startswith(".") for part in entry.parts)
    return entry.is_litter or is_hidden or bool(_LITTER.fullmatch(entry.name))


def _is_harmless(entry: Entry, content: bytes, course: Course, gaps: Gaps) -> bool:
    """The hand-out's own, our report, a picture, data, or the mark of a package."""
    if gaps.questions and "odpowied" in entry.name.lower():
        return False
    is_report = b"Content-Security-Policy" in content and f"<title>{course.title}: " in rough_text(content)
    is_blank_package = entry.name == "__init__.py" and not entry.size
    return (
        is_the_courses(entry, course) or is_report or is_blank_package or bool(_PICTURE_OR_DATA.fullmatch(entry.name))
    )


def _may_answer(entry: Entry, cells: list[Cell], prose: list[str], course: Course) -> bool:
    """Of a file that is otherwise accounted for. A comment in code counts only if it says that it is an answer."""
    if entry.name.lower().endswith(".py"):
        cells, prose = [Cell(cells[0].text, is_code=True)], []
    asked = [question.text[:40] for question in course.questions]
    asked += [question.heading for question in course.questions if not question.task]
    labelled = re.compile(rf"(?i)[#\"']\s*(odpowied[zź]\s*[:\d]|{'|'.join(map(re.escape, asked))})")
    if any(labelled.search(cell.text) for cell in cells if cell.is_code):
        return True
    return (is_notebook(entry.name) or is_our_text(prose, course)) and _has_own_words(prose, course)


def _has_own_words(lines: list[str], course: Course) -> bool:
    """Any words of the student's after a question, or after the end of our text. In their own, also any sentence."""
    asked = [text for question in course.questions for text in (question.heading, question.text[:40])]
    first = next((n for n, line in enumerate(lines) if any(text in line for text in asked)), len(lines))
    if is_our_text(lines, course):
        end = max(n for n, line in enumerate(lines) if line in our_lines(course))
        return any(is_added(line, course) for line in lines[min(first, end) :])
    own = {n: line for n, line in enumerate(lines) if not line.startswith("#")}
    return any(n >= first for n in own) or len(" ".join(own.values()).split()) >= _WORDS_IN_A_SENTENCE

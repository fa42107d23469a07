"""Splits a sheet into answers. A question's own text marks its section; a title counts only where that is gone."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

from kata.common.text import plain
from kata.course import Course, Question

PROSE = 0  # the level of a line that is no heading
_PLACEHOLDER = "Tu wpisz odpowiedź"
_UNDERLINE = r"[ \t]*[=-]{3,}[ \t]*"

# For the lines outside code and lists, by number: the heading's level, or PROSE.
Levels = Callable[[list[str]], dict[int, int]]


@dataclass(frozen=True)
class Sheet:
    answers: dict[Question, str] = field(default_factory=dict)
    doubt: str = ""  # why the split may be wrong, in Polish
    text: str = ""
    unplaced: tuple[Question, ...] = ()  # those whose section is gone, so that an answer could stand under another


@dataclass(frozen=True)
class _Mark:
    """A place where a question's section may begin."""

    question: Question
    line: int
    level: int
    end: int  # where in the text the answer starts


def split(course: Course, text: str, find_levels: Levels) -> Sheet:
    text = plain(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))
    if not course.questions or not text.strip():
        return Sheet()
    page = _Page(text, [*course.questions, *course.retired_questions], find_levels)
    marks, doubt = page.section_marks()
    parts: dict[Question, list[str]] = {}
    for mark, following in pairwise([*marks, None]):
        assert mark
        body = text[mark.end : page.starts[following.line] if following else None]
        parts.setdefault(mark.question, []).append(_without_template(body))
    bodies = {question: "\n\n".join(filter(None, parts.get(question, []))) for question in course.questions}
    answers = {question: body for question, body in bodies.items() if re.search(r"[^\W_]", body)}
    return Sheet(answers, doubt, text, tuple(question for question in course.questions if question not in parts))


class _Page:
    def __init__(self, text: str, questions: list[Question], find_levels: Levels) -> None:
        self._text, self._questions, self._lines = text, questions, text.split("\n")
        self._levels = find_levels(self._lines)
        self.starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._titles = {mark.line: mark for question in questions for mark in self._titles_of(question)}

    def section_marks(self) -> tuple[list[_Mark], str]:
        by_text = [mark for question in self._questions if (mark := self._mark_by_text(question))]
        taken = {mark.line for mark in by_text}
        titles = [title for _, title in sorted(self._titles.items()) if title.line not in taken]
        level = _commonest_level(by_text or titles)
        placed = {mark.question for mark in by_text}
        by_title = [title for title in titles if title.level == level and title.question not in placed]
        marks = sorted([*by_text, *by_title], key=lambda mark: mark.line)
        return marks, self._doubt(marks, [title for title in titles if title not in by_title], level)

    def _doubt(self, marks: list[_Mark], unused: list[_Mark], level: int) -> str:
        if not marks:
            return "Nie widać w nim nagłówków pytań."
        runs = Counter(one.question for one, other in pairwise([*marks, None]) if one and not _same(one, other))
        unclear = [question for question, times in runs.items() if times > 1]
        unclear += [title.question for title in unused if title.question not in runs or title.level == level != PROSE]
        unclear += [question for question in self._questions if question not in runs and self._mentions(question)]
        at_the_end = [title.question for title in unused if title.line > marks[-1].line]
        if len(at_the_end) > 3:  # the answers follow the untouched template
            unclear += at_the_end
        headings = ", ".join(dict.fromkeys(question.heading for question in unclear))
        return f"Nie wiadomo, gdzie zaczyna się odpowiedź: {headings}." if unclear else ""

    def _mentions(self, question: Question) -> bool:
        return bool(re.search(_loosely(question.text), self._text))

    def _titles_of(self, question: Question) -> list[_Mark]:
        pattern = re.compile(rf"[ \t]*#*[ \t*_]{{0,4}}{_title(question.heading)}(?!\d)[.:)*_# \t]*", re.IGNORECASE)
        marks = []
        for number, level in self._levels.items():
            line = self._lines[number]
            found = pattern.match(line)
            if found and (level or line.startswith("#") or found.end() == len(line) or ":" in found[0]):
                marks.append(_Mark(question, number, level, self.starts[number] + found.end()))
        return marks

    def _mark_by_text(self, question: Question) -> _Mark | None:
        """An answer may quote another question, so the text under a heading wins over an earlier one."""
        marks = []
        for found in re.finditer(rf"{_loosely(question.text)}[*_]{{0,3}}", self._text):
            number = self._text.count("\n", 0, found.start())
            before = self._text[self.starts[number] : found.start()]
            is_titled = number in self._titles and self._titles[number].question == question
            if number in self._levels and (is_titled or not re.search(r"[^\W\d_]", before)):
                line = number if is_titled or self._levels[number] else self._heading_above(number)
                marks.append((line is None, _Mark(question, number if line is None else line, 0, found.end())))
        if not marks:
            return None
        _, mark = min(marks, key=lambda pair: pair[0])
        return _Mark(question, mark.line, self._levels[mark.line], mark.end)

    def _heading_above(self, number: int) -> int | None:
        above = (each for each in reversed(range(number)) if not re.fullmatch(rf"\s*|{_UNDERLINE}", self._lines[each]))
        line = next(above, None)
        return line if line is not None and (self._levels.get(line) or line in self._titles) else None


def _same(one: _Mark, other: _Mark | None) -> bool:
    return other is not None and one.question == other.question


def _commonest_level(marks: list[_Mark]) -> int:
    """A heading outweighs any number of titles in prose, and of two as common the higher wins."""
    counts = Counter(mark.level for mark in marks)
    return min(counts, key=lambda level: (level == PROSE, -counts[level], level), default=PROSE)


def _title(heading: str) -> str:
    """`Zadanie 3` also as `Zad. 3` or `Zadanie nr 3`."""
    if numbered := re.fullmatch(r"([A-Za-z]{3})(\w*) (\d+)", heading):
        return rf"{numbered[1]}(?:{_loosely(numbered[2])}|\.)?[ _]*(?:nr\.? *)?{numbered[3]}"
    return _loosely(heading)


def _loosely(text: str) -> str:
    """A pattern for our own text after an editor has wrapped it anew or mangled its diacritics."""
    words = (re.sub(r"[^\x00-\x7f]+", r"\\S{1,6}", re.escape(word)) for word in text.split())
    return r"[\s>]+".join(words)


def _without_template(body: str) -> str:
    body = re.sub(rf"[*_]{{0,2}}{_loosely(_PLACEHOLDER)}\.?[*_]{{0,2}}", "", body)
    body = re.sub(rf"\A[ \t]*(\n{_UNDERLINE}(?=\n|\Z))?", "", body)
    body = re.sub(r"\A([ \t>]*\n)*", "", body).rstrip()
    return body if body.startswith("    ") else body.lstrip()


def guess_lines(lines: list[str]) -> dict[int, int]:
    """What a Markdown parser would say of an ordinary sheet."""
    levels, is_code = {}, False
    for number, line in enumerate(lines):
        is_code ^= line.lstrip().startswith(("```", "~~~"))
        if not is_code and line.strip():
            levels[number] = len(line) - len(line.lstrip("#"))
    return levels

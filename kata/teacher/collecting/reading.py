"""Takes from one submission its code, its helpers, its written answers and its documents."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from kata import answers
from kata.course import ENGINE, Course
from kata.sources.definitions import is_code, rough_text
from kata.sources.notebooks import is_notebook
from kata.teacher.collecting.accounting import Gaps, loose_ends
from kata.teacher.collecting.entries import MAX_ARCHIVES_MB, UNREADABLE, Entry, with_archives, without_environments
from kata.teacher.collecting.hand_out import without_our_code
from kata.teacher.collecting.helpers import MAX_FILES, Helpers
from kata.teacher.collecting.layout import Layout, Source, source_of
from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.collecting.texts import text_of_page
from kata.teacher.files.folders import Files, digest, read_files

MAX_SOURCE_MB, MAX_DOCUMENT_MB = 1, 20

_MOST_READ, _MOST_READ_MB, _MOST_DOCUMENTS, _MOST_REMARKS = 1000, 60, 5, 10
_ANSWERS = re.compile(r".*odpowied[zź].*\.(md|txt)", re.IGNORECASE)
_DOCUMENTS = (".docx", ".doc", ".odt", ".rtf", ".pdf")
_ONLINE_TEXT = "onlinetext.html"  # what a student has typed into Moodle


@dataclass(frozen=True)
class Submission:
    name: str
    entries: list[Entry]
    remarks: list[Remark] = field(default_factory=list)
    origin: str = ""  # its own file or folder, with the lab group's before it


@dataclass
class HandedIn:
    files: Files = field(default_factory=dict)  # as they will lie in `zadania/`
    documents: Files = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    from_notebooks: list[str] = field(default_factory=list)  # steps' names
    written: list[str] = field(default_factory=list)  # steps' names and questions' headings
    is_unread: bool = False


def read_submission(submission: Submission, course: Course) -> HandedIn:
    return _Reader(submission, course).read()


def read_or_flag(submission: Submission, course: Course) -> HandedIn:
    """Whatever one file does to our reader, the rest of the class is graded."""
    try:
        return read_submission(submission, course)
    except Exception as error:
        return unread(error)


def unread(error: Exception) -> HandedIn:
    why = f"Narzędzie nie zdołało odczytać tej pracy ({error!r:.100})."
    return HandedIn(remarks=[flag(f"{why} Włóż jej pliki do katalogu poprawki.")], is_unread=True)


def reader_digest(course: Course) -> str:
    """While it stays the same, the same source yields the same files."""
    sought = [[step.id for step in course.steps], [(question.heading, question.text) for question in course.questions]]
    reader = read_files(ENGINE, "teacher/collecting/*.py", "sources/*.py", "answers/*.py")
    return digest(reader | {"": repr([sought, bool(course.extras_weight)]).encode()})


def source_digest(submission: Submission) -> str:
    """Of all its files as they were handed in. Empty where they are too large or cannot all be read."""
    entries = [entry for entry in without_our_code(submission.entries) if entry.open]
    if sum(entry.size for entry in entries) > MAX_ARCHIVES_MB * 10**6:
        return ""
    try:
        return digest({"/".join(each.parts): hashlib.sha256(each.read(MAX_ARCHIVES_MB)).digest() for each in entries})
    except Exception:  # an archive's member may raise anything, and the reader reports it
        return ""


class _Reader:
    def __init__(self, submission: Submission, course: Course) -> None:
        self._course = course
        everything = without_environments(with_archives(submission.entries))
        entries = [entry for entry in without_our_code(everything) if not entry.is_litter]
        self._remarks = [*submission.remarks, *(entry.refusal(entry.problem) for entry in entries if entry.problem)]
        self._all_files = [entry for entry in everything if entry.open]
        self._entries = sorted((entry for entry in entries if entry.open), key=_preference)
        self._accounted: set[Entry] = set()  # graded, compared, kept or flagged
        self._bytes_left = _MOST_READ_MB * 10**6

    def read(self) -> HandedIn:
        sources = list(self._sources())
        layout = Layout(self._course, sources)
        files = self._helpers(layout, sources) | layout.files | self._answers()
        gaps = self._gaps(sources, files.get(answers.FILE_NAME, b""))
        documents = self._documents(gaps)
        self._accounted |= {
            each.entry for each in sources if each in layout.used or each.defines.written or each.defines.stubs
        }
        with_code = {source.entry for source in sources if source.steps_with_code}
        remarks = [*self._remarks, *layout.remarks]
        remarks += loose_ends(self._course, self._all_files, gaps, self._accounted, with_code)
        if not layout.files and not any(remark.flags for remark in remarks):
            instead = f"Jest za to: {self._entries[0].path}." if self._entries else "Praca jest pusta."
            remarks.append(flag(f"Nie znaleziono kodu żadnego zadania. {instead}"))
        if len(remarks) > _MOST_REMARKS:
            rest = remarks[_MOST_REMARKS:]
            remarks[_MOST_REMARKS:] = [Remark(f"Dalszych uwag: {len(rest)}.", any(remark.flags for remark in rest))]
        written = [step.name for step in self._course.steps if step not in gaps.steps]
        written += [question.heading for question in self._course.questions if question not in gaps.questions]
        return HandedIn(files, documents, remarks, layout.from_notebooks, written)

    def _gaps(self, sources: Sequence[Source], sheet: bytes) -> Gaps:
        written = {name for source in sources for name in source.steps_with_code}
        answered = answers.roughly(self._course, sheet).answers
        return Gaps(
            [step for step in self._course.steps if step.name not in written],
            [question for question in self._course.questions if question not in answered],
        )

    def _content(self, entry: Entry, megabytes: int) -> bytes | None:
        with self._flagging(entry):
            if entry.size <= megabytes * 10**6 and entry.size > self._bytes_left:
                raise ValueError(f"kod i dokumenty pracy mają razem ponad {_MOST_READ_MB} MB")
            content = entry.read(megabytes)
            self._bytes_left -= len(content)
            return content
        return None

    @contextmanager
    def _flagging(self, entry: Entry) -> Iterator[None]:
        try:
            yield
        except UNREADABLE as error:
            self._remarks.append(entry.refusal(str(error)))
            self._accounted.add(entry)

    def _sources(self) -> Iterator[Source]:
        entries = [entry for entry in self._entries if is_code(entry.name) and not _is_plain_text(entry)]
        if len(entries) > _MOST_READ:
            self._remarks.append(flag(f"Praca ma ponad {_MOST_READ} plików z kodem; przejrzano pierwsze."))
        for entry in entries[:_MOST_READ]:
            content = self._content(entry, MAX_DOCUMENT_MB if is_notebook(entry.name) else MAX_SOURCE_MB)
            with self._flagging(entry):
                yield from [] if content is None else [source_of(entry, content, self._course)]

    def _helpers(self, layout: Layout, sources: Sequence[Source]) -> Files:
        helpers = Helpers(self._course, layout, sources)
        self._remarks += helpers.remarks
        self._accounted |= {source.entry for source in helpers.imported}
        return helpers.files

    def _answers(self) -> Files:
        """A sheet with answers beats the untouched one, wherever it lies."""
        entries = [entry for entry in self._entries if _ANSWERS.fullmatch(entry.name)][:MAX_FILES]
        entries.sort(key=lambda entry: ("rozwiazania" in entry.parts, entry.name.lower() != answers.FILE_NAME))
        sheets = [(entry, content) for entry in entries if (content := self._content(entry, MAX_SOURCE_MB)) is not None]
        self._accounted |= set(entries)
        sheets += self._online_texts(has_answers=any(_is_written(content, self._course) for _, content in sheets))
        if not sheets or not self._course.questions:
            return {}
        written = [sheet for sheet in sheets if _is_written(sheet[1], self._course)] if sheets[1:] else sheets
        (entry, content), *others = written or sheets[:1]
        if rivals := [other.path for other, its in others if its.split() != content.split()]:
            self._remarks.append(flag(f"Odpowiedzi wzięto z {entry.path}, a inna ich wersja jest w {rivals[0]}."))
        elif "rozwiazania" in entry.parts[:-1]:
            self._remarks.append(flag(f"Odpowiedzi leżą w katalogu rozwiazania ({entry.path})."))
        elif entry.name.lower() != answers.FILE_NAME:
            self._remarks.append(note(f"Odpowiedzi wzięto z pliku {entry.path}."))
        return {answers.FILE_NAME: content}

    def _online_texts(self, has_answers: bool) -> Iterator[tuple[Entry, bytes]]:
        """Beside a written sheet, a text that answers no question is only a covering note."""
        for entry in (entry for entry in self._entries if entry.name == _ONLINE_TEXT):
            text = text_of_page(rough_text(self._content(entry, MAX_DOCUMENT_MB) or b"")).encode()
            is_sheet = self._course.questions and (not has_answers or answers.roughly(self._course, text).answers)
            if is_sheet or not text:
                self._accounted.add(entry)
            if is_sheet and text:
                yield entry, text

    def _documents(self, gaps: Gaps) -> Files:
        """The teacher reads them as answers. Any but those so named could as well be a printout of code."""
        entries = [entry for entry in self._entries if entry.name.lower().endswith(_DOCUMENTS)]
        entries.sort(key=lambda entry: "odpowied" not in entry.name.lower())
        documents: Files = {}
        for entry in entries[:_MOST_DOCUMENTS]:
            if "odpowied" in entry.name.lower() or not gaps.lack_code(self._course):
                self._accounted.add(entry)
            if (content := self._content(entry, MAX_DOCUMENT_MB)) is not None:
                name = re.sub(r"[^\w.()-]", "_", entry.name)[-60:].lstrip(".")
                documents[f"{len(documents)}_{name}" if name.lower() in map(str.lower, documents) else name] = content
        if entries[_MOST_DOCUMENTS:]:
            self._remarks.append(note(f"Zachowano {_MOST_DOCUMENTS} z {len(entries)} dokumentów."))
        return documents


def _preference(entry: Entry) -> tuple[bool, int, tuple[str, ...]]:
    """A file in `zadania/` wins, then the shallowest."""
    return "zadania" not in entry.parts[:-1], len(entry.parts), entry.parts


def _is_plain_text(entry: Entry) -> bool:
    return entry.name.lower().endswith(".txt") and not re.search(r"\.py|\.ipynb|zad|dodatek", entry.name, re.IGNORECASE)


def _is_written(content: bytes, course: Course) -> bool:
    sheet = answers.roughly(course, content)
    return bool(sheet.answers or sheet.doubt)

"""Takes from one submission its code, its helpers, its written answers and its documents."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kata import answers
from kata.course import ENGINE, Course
from kata.sources.definitions import is_code
from kata.sources.notebooks import from_notebook, is_notebook
from kata.teacher.collecting.entries import MAX_ARCHIVES_MB, UNREADABLE, Entry, with_archives
from kata.teacher.collecting.layout import Layout, Source, source_of
from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.files.folders import Files, digest, read_files

MAX_SOURCE_MB, MAX_DOCUMENT_MB, MAX_FILES = 1, 20, 100

_MOST_READ, _MOST_READ_MB, _MOST_DOCUMENTS, _MOST_REMARKS = 1000, 60, 5, 10
_ANSWERS = re.compile(r".*odpowied[zź].*\.(md|txt)", re.IGNORECASE)
_DOCUMENTS = (".docx", ".doc", ".odt", ".rtf", ".pdf")
_HANDED_OUT = re.compile(r"(^|/)(tests/(jawne|ukryte|projekt)/|kata/(\w+/)*views/|kata/_course/)")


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
    is_unread: bool = False


def read_submission(submission: Submission, course: Course) -> HandedIn:
    return _Reader(submission, course).read()


def read_or_flag(submission: Submission, course: Course) -> HandedIn:
    """Whatever one file does to our reader, the rest of the class is graded."""
    try:
        return read_submission(submission, course)
    except Exception as error:
        why = f"Narzędzie nie zdołało odczytać tej pracy ({error!r:.100})."
        return HandedIn(remarks=[flag(f"{why} Włóż jej pliki do katalogu poprawki.")], is_unread=True)


def reader_digest(course: Course) -> str:
    """While it stays the same, the same source yields the same files."""
    sought = [[step.id for step in course.steps], [(question.heading, question.text) for question in course.questions]]
    return digest(
        read_files(ENGINE, "teacher/collecting/*.py", "sources/*.py", "answers/*.py") | {"": repr(sought).encode()}
    )


def source_digest(submission: Submission) -> str:
    """Of all its files as they were handed in. Empty where they are too large or cannot all be read."""
    entries = [entry for entry in _without_the_hand_out(submission.entries) if entry.open]
    if sum(entry.size for entry in entries) > MAX_ARCHIVES_MB * 10**6:
        return ""
    try:
        return digest({"/".join(each.parts): hashlib.sha256(each.read(MAX_ARCHIVES_MB)).digest() for each in entries})
    except Exception:  # an archive's member may raise anything, and the reader reports it
        return ""


class _Reader:
    def __init__(self, submission: Submission, course: Course) -> None:
        self._course = course
        entries = _without_the_hand_out(with_archives(submission.entries))
        self._remarks = [*submission.remarks, *(entry.refusal(entry.problem) for entry in entries if entry.problem)]
        self._entries = sorted((entry for entry in entries if entry.open), key=_preference)
        self._bytes_left = _MOST_READ_MB * 10**6

    def read(self) -> HandedIn:
        sources = list(self._sources())
        layout = Layout(self._course, sources)
        files = self._helpers(layout, sources) | layout.files | self._answers()
        documents = self._documents()
        remarks = [*self._remarks, *layout.remarks]
        if not layout.files and self._entries and not any(remark.flags for remark in remarks):
            remarks.append(flag(f"Nie znaleziono kodu żadnego zadania. Jest za to: {self._entries[0].path}."))
        if len(remarks) > _MOST_REMARKS:
            rest = remarks[_MOST_REMARKS:]
            remarks[_MOST_REMARKS:] = [Remark(f"Dalszych uwag: {len(rest)}.", any(remark.flags for remark in rest))]
        return HandedIn(files, documents, remarks, layout.from_notebooks)

    def _content(self, entry: Entry, megabytes: int) -> bytes | None:
        try:
            if entry.size <= megabytes * 10**6 and entry.size > self._bytes_left:
                raise ValueError(f"kod i dokumenty pracy mają razem ponad {_MOST_READ_MB} MB")
            content = entry.read(megabytes)
            self._bytes_left -= len(content)
            return from_notebook(content) if is_notebook(entry.name) else content
        except UNREADABLE as error:
            self._remarks.append(entry.refusal(str(error)))
            return None

    def _sources(self) -> Iterator[Source]:
        entries = [entry for entry in self._entries if is_code(entry.name) and not _is_plain_text(entry)]
        if len(entries) > _MOST_READ:
            self._remarks.append(flag(f"Praca ma ponad {_MOST_READ} plików z kodem; przejrzano pierwsze."))
        for entry in entries[:_MOST_READ]:
            code = self._content(entry, MAX_DOCUMENT_MB if is_notebook(entry.name) else MAX_SOURCE_MB)
            if code is not None:
                yield source_of(entry, code, self._course)

    def _helpers(self, layout: Layout, sources: Sequence[Source]) -> Files:
        """All modules under a `zadania/` that was used, and elsewhere those that the code names."""
        homes = list(dict.fromkeys(source.entry.parts[:-1] for source in layout.used))
        near = [*homes, *(home[:-1] for home in homes if home[-1:] == ("zadania",))]
        modules = {
            (home, path): source.code
            for home in near
            for source in sources
            if (path := _module_path(source.entry, home))
        }
        helpers = {path: code for (home, path), code in reversed(modules.items()) if home[-1:] == ("zadania",)}
        while more := _named_in({**helpers, **layout.files}, modules):
            helpers |= more
        tasks = {f"{task.name}.py" for task in self._course.tasks}
        by_case = {path.lower(): path for path in sorted(helpers, reverse=True) if path.lower() not in tasks}
        if len(by_case) > MAX_FILES:
            self._remarks.append(flag(f"Praca ma ponad {MAX_FILES} modułów pomocniczych; wzięto pierwsze."))
        return {path: helpers[path] for path in sorted(by_case.values())[:MAX_FILES]}

    def _answers(self) -> Files:
        """A sheet with answers beats the untouched one, wherever it lies."""
        entries = [entry for entry in self._entries if _ANSWERS.fullmatch(entry.name)][:MAX_FILES]
        entries.sort(key=lambda entry: ("rozwiazania" in entry.parts, entry.name.lower() != answers.FILE_NAME))
        sheets = [(entry, content) for entry in entries if (content := self._content(entry, MAX_SOURCE_MB)) is not None]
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

    def _documents(self) -> Files:
        entries = [entry for entry in self._entries if entry.name.lower().endswith(_DOCUMENTS)]
        entries.sort(key=lambda entry: "odpowied" not in entry.name.lower())
        documents: Files = {}
        for entry in entries[:_MOST_DOCUMENTS]:
            if (content := self._content(entry, MAX_DOCUMENT_MB)) is not None:
                name = re.sub(r"[^\w.()-]", "_", entry.name)[-60:].lstrip(".")
                documents[f"{len(documents)}_{name}" if name.lower() in map(str.lower, documents) else name] = content
        if entries[_MOST_DOCUMENTS:]:
            self._remarks.append(note(f"Zachowano {_MOST_DOCUMENTS} z {len(entries)} dokumentów."))
        return documents


def _without_the_hand_out(entries: list[Entry]) -> list[Entry]:
    """A folder named `kata` is our engine only if it holds our command. Even there, a task's file is the student's."""
    engines = {entry.parts[:-1] for entry in entries if entry.parts[-2:] == ("kata", "cli.py")}

    def is_ours(entry: Entry) -> bool:
        in_engine = any(entry.parts[: len(engine)] == engine for engine in engines)
        is_task = re.search("zad|dodatek|odpowied", "/".join(entry.parts[-2:]), re.IGNORECASE)
        return bool(_HANDED_OUT.search("/".join(entry.parts)) or (in_engine and not is_task))

    return [entry for entry in entries if not is_ours(entry)]


def _preference(entry: Entry) -> tuple[bool, int, tuple[str, ...]]:
    """A file in `zadania/` wins, then the shallowest."""
    return "zadania" not in entry.parts[:-1], len(entry.parts), entry.parts


def _is_plain_text(entry: Entry) -> bool:
    return entry.name.lower().endswith(".txt") and not re.search(r"\.py|\.ipynb|zad|dodatek", entry.name, re.IGNORECASE)


def _is_written(content: bytes, course: Course) -> bool:
    sheet = answers.roughly(course, content)
    return bool(sheet.answers or sheet.doubt)


def _module_path(entry: Entry, home: tuple[str, ...]) -> str | None:
    path = "/".join(entry.parts[len(home) :])
    is_importable = entry.parts[: len(home)] == home and re.fullmatch(r"(\w{1,60}/){0,4}\w{1,60}\.py", path)
    return path if is_importable and not path.startswith(("zadania/", "kata/", "tests/", "rozwiazania/")) else None


def _named_in(files: Files, modules: dict[tuple[tuple[str, ...], str], bytes]) -> Files:
    imports = b" ".join(re.findall(rb"(?m)^[ \t]*(?:from|import) .*", b"\n".join(files.values())))
    words = set(re.findall(r"\w+", imports.decode(errors="replace")))
    wanted = {(home, path): code for (home, path), code in modules.items() if re.split(r"[/.]", path)[0] in words}
    return {path: code for (_, path), code in reversed(wanted.items()) if path not in files}

"""One work as the teacher sees it: the attempt that counts, with its answers, marks and flags."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from kata import answers
from kata.answers.reading import read_sheet
from kata.answers.sections import Sheet
from kata.course import Course, Question
from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.files.folders import Files
from kata.teacher.files.spreadsheets import polish_number
from kata.teacher.grades.arithmetic import Sums, add_up
from kata.teacher.grades.attempts import different_folders, why_it_may_be_better
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.history import fingerprint
from kata.teacher.ledger.marks import CHECKED, CHOSEN, CORRECTION, DECISIONS, HELD, Mark, Version, position_of, scales
from kata.teacher.people.rosters import Person


@dataclass(eq=False)
class Paper:
    """A pair of people share one."""

    folder: ResultsFolder
    attempt: Attempt
    attempts: Sequence[Attempt]
    people: list[Person] = field(default_factory=list)
    doubts: list[Remark] = field(default_factory=list)  # about whose it is, and their standing
    is_more_than_a_name: bool = False  # its name holds a sign that no namesake shares
    marks: dict[str, Mark] = field(default_factory=dict)  # by position
    personal: dict[Person, list[Mark]] = field(default_factory=dict)  # corrections for one of its people

    @property
    def course(self) -> Course:
        return self.folder.course

    @property
    def title(self) -> str:
        return ", ".join(person.name for person in self.people if person.name) or self.attempt.name

    @cached_property
    def files(self) -> Files:
        return self.folder.journal.files(self.attempt.mended_files)

    @cached_property
    def documents(self) -> dict[str, str]:
        """A fingerprint by name."""
        return {name: fingerprint(self.folder.journal.file(digest)) for name, digest in self.attempt.documents.items()}

    @cached_property
    def sheet(self) -> Sheet:
        return read_sheet(self.course, self.files.get(answers.FILE_NAME, b""))

    @property
    def has_unread_answers(self) -> bool:
        """An answer that we do not see may then have been written all the same."""
        return bool(self.attempt.documents or self.sheet.doubt or not self.attempt.has_files)

    @property
    def answered(self) -> list[Question]:
        return list(self.course.questions if self.has_unread_answers else self.sheet.answers)

    @property
    def public_marks(self) -> dict[str, Mark]:
        return {position: mark for position, mark in self.marks.items() if position not in DECISIONS}

    @property
    def decisions(self) -> list[Mark]:
        """For the teacher's eyes only."""
        return [self.marks[position] for position in DECISIONS if position in self.marks]

    @cached_property
    def own_remarks(self) -> list[Remark]:
        """Those about the work itself, which the student may read too."""
        remarks = self.attempt.remarks(self.course)
        if self.attempt is not self.attempts[-1]:
            remarks.append(note(f"Oceniono próbę {self.attempt.number} z {len(self.attempts)}."))
        if self.sheet.doubt:
            remarks.append(flag(f"Pliku z odpowiedziami nie da się pewnie podzielić. {self.sheet.doubt}"))
        if self.attempt.documents:
            remarks.append(note(f"Dokumenty do przeczytania: {', '.join(self.attempt.documents)}."))
        return remarks

    @property
    def remarks(self) -> list[Remark]:
        held = [flag(f"Stopień wstrzymuje wpis „{HELD}” w reczne.csv.")] if HELD in self.marks else []
        return [*self._lesser_remarks, *held]

    @property
    def is_flagged(self) -> bool:
        most = scales(self.course)
        is_off_scale = any((self.marks[position].points or 0) > most[position] for position in self._rescaled)
        if self.attempt.results is None or HELD in self.marks or is_off_scale:
            return True
        return any(remark.flags for remark in self._lesser_remarks) and not self.is_checked

    @property
    def is_checked(self) -> bool:
        look = self.marks.get(CHECKED)
        return look is not None and (look.version is None or set(self.version_of_flags) <= set(look.version))

    @property
    def outdated(self) -> list[str]:
        """The positions whose mark was given for another answer, other code or another scale."""
        return [*self._changed, *self._rescaled]

    def sums(self, person: Person | None = None) -> Sums | None:
        """With that person's own corrections."""
        if self.attempt.results is None:
            return None
        points = {position: mark.points for position, mark in self.marks.items() if mark.points is not None}
        own = [mark.points or Decimal(0) for mark in self.personal.get(person, [])] if person else []
        points[CORRECTION] = sum(own, points.get(CORRECTION, Decimal(0)))
        return add_up(self.course, self.attempt.results, points, self.answered)

    @cached_property
    def versions(self) -> dict[str, Version]:
        """Of each answer and each step's code."""
        versions = {}
        for question in self.course.questions:
            answer = self.sheet.text if self.sheet.doubt else self.sheet.answers.get(question)
            versions[question.heading] = [fingerprint(answer.split() if answer else self.documents)]
        modules = [f"{task.name}.py" for task in self.course.tasks]
        code = {name: content.replace(b"\r\n", b"\n") for name, content in self.files.items() if name.endswith(".py")}
        helpers = sorted(item for item in code.items() if item[0] not in modules)
        for task in self.course.tasks:
            version = [fingerprint(code.get(f"{task.name}.py"), helpers)]
            versions |= {position_of(step): version for step in task.steps}
        return versions

    @property
    def version_of_flags(self) -> Version:
        """A look covers these reasons, on this work. Two attempts may differ only in a file that we could not read."""
        later = [str(self.attempt.number)] * (self.attempt.number > 1)
        reasons = [fingerprint(remark.text) for remark in self._lesser_remarks if remark.flags]
        return [fingerprint(self.versions, self.documents), *later, *reasons]

    @property
    def shown_versions(self) -> dict[str, Version]:
        return self.versions | {CHECKED: self.version_of_flags, CHOSEN: [str(len(self.attempts))]}

    @property
    def _lesser_remarks(self) -> list[Remark]:
        """Those whose flags a look can clear."""
        changed = [flag(f"Po ocenie ręcznej zmieniło się: {position}.") for position in self._changed]
        rescaled = [flag(self._on_its_scale(position)) for position in self._rescaled]
        return [*self.doubts, *self.own_remarks, *map(flag, self._on_other_attempts()), *changed, *rescaled]

    @property
    def _changed(self) -> list[str]:
        marks = self.marks
        return [each for each, now in self.versions.items() if each in marks and marks[each].version not in (None, now)]

    @property
    def _rescaled(self) -> list[str]:
        most = scales(self.course)
        return [each for each, mark in self.marks.items() if mark.points is not None and mark.scale != most.get(each)]

    def _on_its_scale(self, position: str) -> str:
        then, now = map(polish_number, (self.marks[position].scale, scales(self.course)[position]))
        return f"{position}: punkty wpisano w skali do {then}, a teraz skala jest do {now}."

    def _on_other_attempts(self) -> Iterator[str]:
        """A teacher who chose an attempt has weighed those that were there by then."""
        choice, number = self.marks.get(CHOSEN), self.attempt.number
        weighed = 0 if not choice else int(choice.version[0]) if choice.version else len(self.attempts)
        for other in self._others:
            if max(other.attempt.number, number) <= weighed:
                continue
            if why := why_it_may_be_better(self.course, other.attempt, self.attempt) or self._answers_only_in(other):
                yield f"Liczy się próba {number}, ale próba {other.attempt.number} {why}."
            folders = different_folders(other.attempt, self.attempt)
            if folders and not self.is_more_than_a_name:
                yield (
                    f"Próby {other.attempt.number} i {number} łączy tylko nazwa, a pochodzą z różnych katalogów "
                    f"({' i '.join(folders)}). Sprawdź, czy to ta sama osoba."
                )

    def _answers_only_in(self, other: "Paper") -> str:
        headings = [each.heading for each in other.answered if each.points and each not in self.answered]
        return f"może mieć odpowiedzi, których tu brak ({', '.join(headings)})" if headings else ""

    @cached_property
    def _others(self) -> list["Paper"]:
        return [Paper(self.folder, attempt, self.attempts) for attempt in self.attempts if attempt is not self.attempt]

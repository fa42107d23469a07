"""One work as the teacher sees it: the attempt that counts, with its marks and flags."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from kata.course import Course
from kata.teacher.collecting.remarks import Remark, flag, note
from kata.teacher.files.spreadsheets import polish_number
from kata.teacher.grades import lateness
from kata.teacher.grades.arithmetic import Sums, add_up
from kata.teacher.grades.attempts import different_folders, different_repositories, why_it_may_be_better
from kata.teacher.grades.contents import Contents
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.history import fingerprint
from kata.teacher.ledger.marks import CHECKED, CHOSEN, CORRECTION, DECISIONS, HELD, Mark, Version, scales
from kata.teacher.people.owners import Owners
from kata.teacher.people.rosters import Person


@dataclass(frozen=True)
class Paper:
    """A pair of people share one. A new mark makes a new paper, so what follows from this one is computed once."""

    contents: Contents  # of the attempt that counts
    all_contents: Sequence[Contents]
    owners: Owners
    marks: Mapping[str, Mark]  # by position
    personal: Mapping[Person, list[Mark]]  # corrections for one of its people

    @property
    def course(self) -> Course:
        return self.contents.folder.course

    @property
    def attempt(self) -> Attempt:
        return self.contents.attempt

    @property
    def attempts(self) -> list[Attempt]:
        return [each.attempt for each in self.all_contents]

    @property
    def people(self) -> Sequence[Person]:
        return self.owners.people

    @property
    def title(self) -> str:
        return ", ".join(person.name for person in self.people if person.name) or self.attempt.name

    @cached_property
    def groups(self) -> set[str]:
        """A later attempt often comes in a download of its own, which is no group."""
        return {self.attempts[0].lab_group, *(group for person in self.people for group in person.groups)} - {""}

    @property
    def public_marks(self) -> dict[str, Mark]:
        return {position: mark for position, mark in self.marks.items() if position not in DECISIONS}

    @property
    def decisions(self) -> list[Mark]:
        """For the teacher's eyes only."""
        return [self.marks[position] for position in DECISIONS if position in self.marks]

    @property
    def remarks(self) -> list[Remark]:
        held = [flag(f"Stopień wstrzymuje wpis „{HELD}” w reczne.csv.")] if HELD in self.marks else []
        return [*self._lesser_remarks, *held]

    @cached_property
    def is_flagged(self) -> bool:
        is_off_scale = any((self.marks[position].points or 0) > most for position, most in self._rescaled.items())
        if self.attempt.results is None or HELD in self.marks or is_off_scale:
            return True
        return any(remark.flags for remark in self._lesser_remarks) and not self.is_checked

    @property
    def is_checked(self) -> bool:
        look = self.marks.get(CHECKED)
        return look is not None and (look.version is None or set(self._version_of_flags) <= set(look.version))

    @cached_property
    def outdated(self) -> list[str]:
        """The positions whose mark was given for another answer, other code, another scale or other flags."""
        return [*self._changed, *self._rescaled, *[CHECKED] * (CHECKED in self.marks and not self.is_checked)]

    @cached_property
    def to_mark(self) -> dict[str, bool]:
        """Whether it is done, by a question's heading. A mark can outlive its answer, and must then stay in reach."""
        answered, done = set(self.contents.answered), {}
        for question in self.course.questions:
            if mark := self.marks.get(question.heading):
                has_its_points = mark.points is not None or not question.points
                done[question.heading] = has_its_points and question.heading not in self.outdated
            elif question in answered:
                done[question.heading] = False
        return done

    def sums(self, person: Person | None = None) -> Sums | None:
        """With that person's own corrections."""
        return self._sums.get(person, self._sums.get(None))

    @cached_property
    def shown_versions(self) -> dict[str, Version]:
        return self.contents.versions | {CHECKED: self._version_of_flags, CHOSEN: [str(len(self.attempts))]}

    @cached_property
    def _sums(self) -> dict[Person | None, Sums]:
        if self.attempt.results is None:
            return {}
        points = {position: mark.points for position, mark in self.marks.items() if mark.points is not None}
        common = points.get(CORRECTION, Decimal(0))
        own = {
            person: sum((mark.points for mark in marks if mark.points), common)
            for person, marks in self.personal.items()
        }
        return {
            person: add_up(self.course, self.attempt.results, points | {CORRECTION: correction}, self.contents.answered)
            for person, correction in [(None, common), *own.items()]
        }

    @property
    def _version_of_flags(self) -> Version:
        """A look covers these reasons, on this work. Two attempts may differ only in a file that we could not read."""
        later = [str(self.attempt.number)] * (self.attempt.number > 1)
        reasons = [fingerprint(remark.text) for remark in self._lesser_remarks if remark.flags]
        return [fingerprint(self.contents.versions, self.contents.documents), *later, *reasons]

    @cached_property
    def _lesser_remarks(self) -> list[Remark]:
        """Those whose flags a look can clear."""
        changed = [flag(f"Po ocenie ręcznej zmieniło się: {position}.") for position in self._changed]
        rescaled = [flag(self._on_its_scale(position)) for position in self._rescaled]
        return [
            *self.owners.doubts,
            *self._on_the_attempt(),
            *map(flag, dict.fromkeys(self._on_other_attempts())),
            *changed,
            *rescaled,
        ]

    @property
    def _changed(self) -> list[str]:
        marks, versions = self.marks, self.contents.versions
        return [each for each, now in versions.items() if each in marks and marks[each].version not in (None, now)]

    @cached_property
    def _rescaled(self) -> dict[str, Decimal]:
        """Today's scale of each position whose points were given on another."""
        most = scales(self.course)
        scored = {each: mark for each, mark in self.marks.items() if mark.points is not None and each in most}
        return {each: most[each] for each, mark in scored.items() if mark.scale != most[each]}

    def _on_its_scale(self, position: str) -> str:
        then, now = map(polish_number, (self.marks[position].scale, self._rescaled[position]))
        return f"{position}: punkty wpisano w skali do {then}, a teraz skala jest do {now}."

    def _on_the_attempt(self) -> Iterator[Remark]:
        yield from self.attempt.remarks(self.course)
        if self.attempt.number < len(self.attempts):
            yield note(f"Oceniono próbę {self.attempt.number} z {len(self.attempts)}.")
        yield from lateness.remarks(self.attempt, self.attempts, is_chosen=CHOSEN in self.marks)
        if doubt := self.contents.sheet.doubt:
            yield flag(f"Pliku z odpowiedziami nie da się pewnie podzielić. {doubt}")
        if self.attempt.documents:
            yield note(f"Dokumenty do przeczytania: {', '.join(self.attempt.documents)}.")

    def _on_other_attempts(self) -> Iterator[str]:
        """A teacher who chose an attempt has weighed those that were there by then."""
        choice, number = self.marks.get(CHOSEN), self.attempt.number
        weighed = 0 if not choice else int(choice.version[0]) if choice.version else len(self.attempts)
        for other in self.all_contents:
            if other is self.contents or max(other.attempt.number, number) <= weighed:
                continue
            why = why_it_may_be_better(self.course, other.attempt, self.attempt) or self._answers_only_in(other)
            if why and (self.attempt.hours_late or not other.attempt.hours_late):
                yield f"Liczy się próba {number}, ale próba {other.attempt.number} {why}."
            if repositories := different_repositories(other.attempt, self.attempt):
                yield f"Próby pochodzą z różnych repozytoriów ({' i '.join(repositories)}). Która ma się liczyć?"
            folders = different_folders(other.attempt, self.attempt)
            if folders and not self.owners.are_identified:
                yield (
                    f"Próby {other.attempt.number} i {number} łączy tylko nazwa, a pochodzą z różnych katalogów "
                    f"({' i '.join(folders)}). Sprawdź, czy to ta sama osoba."
                )

    def _answers_only_in(self, other: Contents) -> str:
        headings = [each.heading for each in other.answered if each.points and each not in self.contents.answered]
        return f"może mieć odpowiedzi, których tu brak ({', '.join(headings)})" if headings else ""

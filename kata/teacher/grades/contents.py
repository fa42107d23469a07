"""What one attempt holds for a teacher to read: its files and its answers, and the version of each."""

from dataclasses import dataclass
from functools import cached_property

from kata import answers
from kata.answers.reading import read_sheet
from kata.answers.sections import Sheet
from kata.course import Question
from kata.teacher.files.folders import Files
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.history import fingerprint
from kata.teacher.ledger.marks import Version, position_of


@dataclass(frozen=True, eq=False)
class Contents:
    folder: ResultsFolder
    attempt: Attempt

    @cached_property
    def files(self) -> Files:
        return self.folder.journal.files(self.attempt.mended_files)

    @cached_property
    def documents(self) -> dict[str, str]:
        """A fingerprint by name."""
        return {name: fingerprint(self.folder.journal.file(digest)) for name, digest in self.attempt.documents.items()}

    @cached_property
    def sheet(self) -> Sheet:
        return read_sheet(self.folder.course, self.files.get(answers.FILE_NAME, b""))

    @property
    def has_unread_answers(self) -> bool:
        """An answer that we do not see may then have been written all the same."""
        return bool(self.attempt.documents or self.sheet.doubt or not self.attempt.has_files)

    @property
    def answered(self) -> list[Question]:
        return list(self.folder.course.questions if self.has_unread_answers else self.sheet.answers)

    @property
    def helper_modules(self) -> list[str]:
        of_tasks = {f"{task.name}.py" for task in self.folder.course.tasks}
        return [name for name in self.files if name.endswith(".py") and name not in of_tasks]

    @cached_property
    def versions(self) -> dict[str, Version]:
        """Of each answer and each step's code, by position."""
        course, versions = self.folder.course, {}
        for question in course.questions:
            answer = self.sheet.text if self.sheet.doubt else self.sheet.answers.get(question)
            versions[question.heading] = [fingerprint(answer.split() if answer else self.documents)]
        code = {name: content.replace(b"\r\n", b"\n") for name, content in self.files.items() if name.endswith(".py")}
        helpers = sorted((name, code[name]) for name in self.helper_modules)
        for task in course.tasks:
            version = [fingerprint(code.get(f"{task.name}.py"), helpers)]
            versions |= {position_of(step): version for step in task.steps}
        return versions

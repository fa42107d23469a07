"""Results folders whose verdicts are made up rather than graded."""

import json
import shutil
from contextlib import nullcontext
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from unittest.mock import patch

from kata.course import Question, load_course
from kata.teacher import whole_class
from kata.teacher.confinement import Confinement
from kata.teacher.files.folders import write_files
from kata.teacher.ledger.attempt import Attempt
from kata.teacher.ledger.folder import free_file_name
from kata.teacher.ledger.journal import digests_of
from kata.teacher.ledger.opening import open_folder
from kata.teacher.whole_class import Request, grade_class
from kata.verdict.score import FAILED, PASSED, Result
from tests.projekt.helpers import SAMPLES
from tests.projekt.systems import grades_table

HEADER = "praca;pozycja;punkty;komentarz\n"
_NAPISY = load_course(SAMPLES / "napisy")
SMALL = replace(_NAPISY, questions=(Question("Pytanie 1", "Dlaczego napisy są niezmienne?", None, Decimal(2)),))
SOLVED = (_NAPISY.solutions / "zadanie1.py").read_bytes()
CODE = {5: SOLVED, 3: SOLVED.replace(b"[::-1]", b""), 2: SOLVED.replace(b"sum(", b"max(")}  # by its points


def opened(path, course):
    folder = open_folder(path, course, may_be_new=True)
    folder.keep_seed(None)
    return folder


def keep_attempt(folder, name, files=(), documents=(), **fields):
    """As the work's first attempt, unless given a `number`."""
    works, files, documents = folder.works(), dict(files), dict(documents)
    file_name = works[name][0].file_name if name in works else free_file_name(name, works)
    attempt = replace(Attempt(name, file_name, files=digests_of(files), documents=digests_of(documents)), **fields)
    folder.keep([attempt], [*files.values(), *documents.values()])


def moodle(name, number):
    return f"{name}_{number}_assignsubmission_file"


def work(name, points, answer=""):
    """The files of a submission to `SMALL`. One of no points is an empty folder, but for its answer."""
    code = {f"{name}/zadanie1.py": CODE[points]} if points else {f"{name}/.DS_Store": b""}
    return code | ({f"{name}/odpowiedzi.md": f"## Pytanie 1\n\n{answer}\n".encode()} if answer else {})


class Teacher:
    """Runs all of `kata ocen` on `SMALL` in this process, with a grader that only looks at the code."""

    def __init__(self, home: Path):
        self.home, self.out, self.course, self.tests = home, home / "wyniki", SMALL, "first"
        self.graded = []  # the seed and the table of each verdict

    def grade(self, files, source="prace", **options):
        shutil.rmtree(self.home / source, ignore_errors=True)
        write_files(self.home / source, files)
        self.source = source
        return self.again(**options)

    def again(self, **options):
        stand_ins = {
            "Grader": lambda course, confinement, table, start: Grader(course, table, self.graded),
            "chosen_confinement": lambda *_: Confinement(),
            "verdict_digest": lambda course, table: f"{self.tests} {table}",
        }
        with patch.multiple(whole_class, **stand_ins):
            grade_class(self.course, Request(self.home / self.source, self.out, processes=1, **options))
        return self.rows()

    def mark(self, *lines):
        (self.out / "reczne.csv").write_text(HEADER + "\n".join(lines), "utf-8")
        return self.again()

    def roster(self, name, content):
        write_files(self.home, {name: content})
        return self.home / name

    def rows(self):
        """By work: the attempt that counts, the sum, and whether it is flagged."""
        return {
            row["praca"]: (int(row["proba"]), row["razem"], row["do_sprawdzenia"] == "tak")
            for row in grades_table(self.out)
            if row["proba"]
        }

    def remarks(self, name):
        return next(row["uwagi"] for row in grades_table(self.out) if row["praca"] == name)

    def score(self, name):
        return json.loads((self.out / "prace" / f"{name}.json").read_bytes())


class Grader(nullcontext):
    confinement = Confinement()

    def __init__(self, course, table, graded):
        super().__init__()
        self._course, self._table, self._graded = course, table, graded

    def check_reference(self, seed):
        pass

    def grade(self, files, seed):
        self._graded.append((seed, self._table))
        passes = [sign in files.get("zadanie1.py", b"") for sign in (b"[::-1]", b"sum(")]
        return [
            Result(step, PASSED if right else FAILED) for step, right in zip(self._course.steps, passes, strict=True)
        ]

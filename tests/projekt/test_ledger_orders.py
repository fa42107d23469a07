"""No order of downloads, marks, kills and second runs loses an attempt or a mark, or lowers a grade unseen."""

import shutil
import tempfile
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from kata.course import BadInput
from kata.teacher.exports import export, mend_exports
from kata.teacher.files.folders import read_files, write_files
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger.history import History
from kata.teacher.ledger.opening import only_run
from kata.teacher.marking import saving
from tests.projekt import systems
from tests.projekt.killing import killed_at
from tests.projekt.ledgers import CODE, HEADER, SMALL, Teacher, moodle, opened, work

NUMBERS = {moodle("Osoba A", 1): 1, moodle("Osoba B", 2): 2}
NAMES = [*NUMBERS, "Nazwisko"]
WORKSHEET = systems.worksheet([(1, "Osoba A", "a@x"), (2, "Osoba B", "b@x")], maximum="7")
LINES = [("Pytanie 1", "2"), ("korekta", "-1"), ("zadanie1/odwroc", "1"), ("proba", "1")]
LINES += [(position, "") for position in ("sprawdzone", "notatka", "wstrzymaj", "usun")]

versions = st.tuples(st.sampled_from([0, *CODE]), st.sampled_from(["", "raz", "dwa"]))
downloads = st.dictionaries(st.sampled_from(NAMES), versions, min_size=1)
sources = st.sampled_from(["pon", "wt"])


class Term(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.teacher = Teacher(Path(tempfile.mkdtemp()))
        self.file = self.teacher.out / "reczne.csv"
        self.downloads, self.handed_in = [], {}  # the latter by name: each version, in the order of arrival
        self.lines, self.finals = {}, {}  # the latter by name: the last final sum, while the teacher writes no line

    def teardown(self):
        shutil.rmtree(self.teacher.home)

    @initialize(download=downloads, best=st.booleans())
    def start(self, download, best):
        self.teacher.course = replace(SMALL, best_attempt_counts=best)
        self.download(download, "pon", rosters=[self.teacher.roster("arkusz.csv", WORKSHEET)])

    @rule(download=downloads, source=sources)
    def new_download(self, download, source):
        self.download(download, source)

    @rule(which=st.integers(0, 9))
    def old_download(self, which):
        before = read_files(self.teacher.out, "**/*")
        self.download(*self.downloads[which % len(self.downloads)])
        assert read_files(self.teacher.out, "**/*").keys() == before.keys()
        assert (self.teacher.out / "oceny.csv").read_bytes() == before["oceny.csv"]

    @rule(download=downloads, source=sources, write=st.integers(1, 45), new_tests=st.booleans())
    def kill(self, download, source, write, new_tests):
        self.teacher.tests += "+" * new_tests
        with killed_at(write):
            self.teacher.grade(self.files(download), source)
        folder = opened(self.teacher.out, self.teacher.course)
        mend_exports(folder)
        self.check_grades()
        mended = read_files(self.teacher.out, "*.csv", "*.zip", "*.html", "p*/**/*")
        export(Gradebook(folder))
        assert read_files(self.teacher.out, "*.csv", "*.zip", "*.html", "p*/**/*") == mended
        self.download(download, source)

    @rule(download=downloads)
    def second_run(self, download):
        with only_run(opened(self.teacher.out, self.teacher.course)), pytest.raises(BadInput, match="pracuje już"):
            self.teacher.grade(self.files(download), "naraz")
        self.download(*self.downloads[-1])

    @rule(which=st.integers(0, 2), line=st.sampled_from(LINES))
    def mark(self, which, line):
        name = sorted(self.handed_in)[which % len(self.handed_in)]
        self.lines[name, line[0]] = line[1], f"sekret {len(self.downloads)}" if line not in LINES[:3] else ""
        self.save(name)

    @rule(which=st.integers(0, 2), line=st.sampled_from(LINES))
    def mark_or_unmark_on_the_page(self, which, line):
        book = Gradebook(opened(self.teacher.out, self.teacher.course))
        key = sorted(self.handed_in)[which % len(self.handed_in)], line[0]
        value = None if self.lines.pop(key, None) else {"points": line[1], "comment": ""}
        sent = {"work": key[0], "position": key[1], "value": value, "basis": saving.shown_basis(book, key)}
        change = saving.Change.from_json(sent | {"seen": [saving.line_state(book, key)["value"]]})
        assert saving.save(book, [change])[0]["status"] == "saved"
        self.lines |= {key: (line[1], "")} if value else {}
        self.finals.pop(key[0], None)
        self.download(*self.downloads[-1])

    @precondition(lambda self: len(self.lines) > 1)
    @rule(which=st.integers(0, 9))
    def remove_a_line(self, which):
        name, position = sorted(self.lines)[which % len(self.lines)]
        del self.lines[name, position]
        self.save(name)

    @precondition(lambda self: self.lines)
    @rule()
    def lose_the_marks(self):
        self.file.write_bytes(b"")
        with pytest.raises(BadInput, match="skopiuj") as refusal:
            self.teacher.again()
        shutil.copy(str(refusal.value).partition("miejsce plik ")[2].partition("\n")[0], self.file)
        shutil.rmtree(self.teacher.out / "kopie")
        self.download(*self.downloads[-1])

    def save(self, name):
        text = "".join(f"{';'.join([*key, *value])}\n" for key, value in self.lines.items())
        write_files(self.teacher.out, {self.file.name: (HEADER + text).encode()})
        self.finals.pop(name, None)
        self.download(*self.downloads[-1])

    def files(self, download):
        return {path: content for name, version in download.items() for path, content in work(name, *version).items()}

    def download(self, download, source, **options):
        self.teacher.grade(self.files(download), source, **options)
        self.downloads.append((download, source))
        for name, version in download.items():
            self.handed_in[name] = list(dict.fromkeys([*self.handed_in.get(name, []), version]))
        self.check_nothing_is_lost()
        self.check_grades()

    def check_nothing_is_lost(self):
        assert read_files(self.teacher.out / "proby", "**/*") == {
            path: content
            for name, known in self.handed_in.items()
            for number, version in enumerate(known, 1)
            for path, content in work(f"{name}/{number}/zadania", *version).items()
            if content
        }
        marks = History(opened(self.teacher.out, SMALL)).marks()
        assert {key: (mark.exact_points, mark.comment) for key, mark in marks.items()} == self.lines
        assert not (self.teacher.out / "kopie").exists() and not list(self.teacher.out.rglob("*.tmp"))
        rows = self.teacher.rows()
        assert rows.keys() == {name for name in self.handed_in if (name, "usun") not in self.lines}
        for name, (number, total, _) in rows.items():
            points = [points for points, _ in self.handed_in[name]]
            best = len(points) - points[::-1].index(max(points))
            usual = best if self.teacher.course.best_attempt_counts else len(points)
            assert number == (1 if (name, "proba") in self.lines else usual)
            assert self.teacher.score(name)["punkty"] == points[number - 1]
            assert total in ("", str(self.sum_due(name, points[number - 1])))

    def sum_due(self, name, points):
        by_hand = sum(
            int(value[0])
            for (work, position), value in self.lines.items()
            if work == name and (position, value[0]) in LINES[:3]
        )
        replaced = 2 if (name, "zadanie1/odwroc") in self.lines and points in (2, 5) else 0
        return min(max(points + by_hand - replaced, 0), 7)

    def check_grades(self):
        rows, out = self.teacher.rows(), self.teacher.out
        for name, (_, total, is_flagged) in rows.items():
            assert not (is_flagged and total) and (is_flagged or (name, "wstrzymaj") not in self.lines)
            if total:
                assert Decimal(total) >= self.finals.get(name, 0)
                self.finals[name] = Decimal(total)
        listed = {NUMBERS[name]: row for name, row in rows.items() if name in NUMBERS}
        grades = systems.moodle_imports((out / "moodle.csv").read_bytes())
        assert grades == {number: float(total) for number, (_, total, _) in listed.items() if total}
        pages = systems.moodle_imports_files((out / "moodle-opinie.zip").read_bytes())
        assert pages.keys() == {number for number, (*_, is_flagged) in listed.items() if not is_flagged}
        assert b"sekret" not in b"".join([*read_files(out, "prace/*").values(), *map(str.encode, pages.values())])


@pytest.mark.parametrize("terms", [3, pytest.param(40, marks=pytest.mark.slow)])
def test_no_order_loses_an_attempt_or_a_mark_or_lowers_a_grade_unseen(terms):
    seeded = settings(derandomize=True, max_examples=terms, stateful_step_count=15, deadline=None, database=None)
    run_state_machine_as_test(Term, settings=seeded)

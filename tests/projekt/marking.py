"""A small class to mark, in a course of its own whose answers carry points."""

import shutil

from kata.course import load_course
from kata.teacher.collecting.remarks import flag
from kata.teacher.ledger.rosters import keep_rosters
from kata.teacher.people.rosters import read_roster
from kata.verdict import score
from kata.verdict.problem import Kind, Place, Problem
from kata.verdict.score import Result
from tests.projekt.helpers import FROZEN, ROOT
from tests.projekt.ledgers import HEADER, keep_attempt, opened
from tests.projekt.systems import grades_table

QUESTION = FROZEN.questions[0].heading
HOSTILE = "<script>alert(1)</script> ![obraz](obraz.png) <img src=x onerror=alert(1)>"
MAIN_STEPS = [step for step in FROZEN.steps if not step.extra]
PASSED = [Result(step, score.PASSED) for step in MAIN_STEPS]
_WRONG = Problem(Kind.RESULT, Place("zadania/zadanie1.py", 2), note="Zły wynik.")
GINI_FAILED = [Result(MAIN_STEPS[0], score.FAILED, _WRONG), *PASSED[1:]]


class Marking:
    def __init__(self, home):
        self.root, self.path = home / "kurs", home / "wyniki"
        (self.root / "rozwiazania").mkdir(parents=True)
        shutil.copy(ROOT / "rozwiazania" / "odpowiedzi.md", self.root / "rozwiazania")
        self.settle("za_odpowiedz = 2")
        self.hand_in("Osoba 01", "Przy **czterech**.")
        self.hand_in("Osoba 02", "Przy  **czterech**.")
        self.hand_in("Osoba 03", HOSTILE, results=GINI_FAILED, collected=[flag("Pominięto plik praca.rar.")])
        self.hand_in("Osoba 04", "", {"odpowiedzi.docx": b"dokument"})

    def settle(self, grading):
        (self.root / "kurs.toml").write_text(
            f"{(FROZEN.root / 'kurs.toml').read_text('utf-8')}\n[oceny]\n{grading}\n", "utf-8"
        )

    def folder(self):
        return opened(self.path, load_course(self.root))

    def hand_in(self, name, answer, documents=(), **changes):
        files = {f"{step.task}.py": f"def gini(etykiety):\n    return '{HOSTILE}'\n".encode() for step in MAIN_STEPS}
        files["odpowiedzi.md"] = f"## {QUESTION}\n\n{answer}\n".encode() if answer else b""
        keep_attempt(self.folder(), name, files, documents, **{"results": PASSED} | changes)

    def list_people(self, text):
        keep_rosters(self.folder(), {1: read_roster(text.encode(), "lista.csv", FROZEN)})

    def type_by_hand(self, *lines):
        (self.path / "reczne.csv").write_text(HEADER + "\n".join(lines), "utf-8")

    def written(self):
        file = self.path / "reczne.csv"
        return file.read_bytes().decode("utf-8-sig").split("\r\n")[1:-1] if file.exists() else []

    def column(self, name):
        return {row["praca"]: row[name] for row in grades_table(self.path)}

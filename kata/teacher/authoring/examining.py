"""`kata zbadaj`."""

from collections.abc import Sequence

from kata.common.text import count
from kata.course import BadInput, Course, Fault, Task
from kata.course.table import checked_table
from kata.teacher.authoring import contents, modules, texts, wiring
from kata.teacher.authoring.findings import SETTINGS, Finding
from kata.teacher.handing_out.repository import GUIDE
from kata.terminal import say


def require_agreement(course: Course) -> None:
    """Before anything goes to students."""
    if faults := _reported(_quick_findings(course)):
        raise BadInput(f"Ćwiczenie ma {faults}, więc studenci niczego nie dostali. Sprawdzisz je przez kata zbadaj.")
    checked_table(course)


def examine(course: Course, tasks: Sequence[Task], is_quick: bool) -> None:
    """The tests run only in a course that is sound on paper, where their failures can be believed."""
    _stop_at_a_fault(_quick_findings(course))
    table = checked_table(course)  # by the topic's reader, which is now known to load
    if not is_quick:
        from kata.teacher.authoring import running

        _stop_at_a_fault(running.findings(course, tasks, table))
    say("Pliki ćwiczenia zgadzają się ze sobą.", "green")
    if not is_quick:
        solutions = "Wzorcowe zaliczają wszystkie." if course.solutions else "Rozwiązań wzorcowych tu nie ma."
        say(f"Puste funkcje nie zaliczają żadnego kroku. {solutions}", "green")


def _quick_findings(course: Course) -> list[Finding]:
    needed = ["conftest.py", "pyproject.toml", "zadania", "tests/jawne", "tests/ukryte", GUIDE]
    needed += filter(None, [*course.topic.files, course.topic.table])
    remedy = f"Przywróć go, a jeśli wymienia go [temat] w {SETTINGS}, sprawdź tam pisownię."
    if missing := [pattern for pattern in needed if not any(course.root.glob(pattern))]:
        return [Finding(pattern, "Nie ma takiego pliku ani katalogu.", remedy) for pattern in missing]
    if (course.root / "kata").is_dir() and not (course.root / "kata" / "teacher" / "authoring").is_dir():
        remedy = "Zaktualizuj ją albo usuń; opisuje to CHANGELOG.md silnika."
        return [Finding("kata", "To starsza kopia silnika, która zasłania zainstalowany.", remedy)]
    parts = (modules, contents, wiring, texts)
    return list(dict.fromkeys(finding for part in parts for finding in part.findings(course)))


def _stop_at_a_fault(findings: Sequence[Finding]) -> None:
    if faults := _reported(findings):
        raise Fault(f"Ćwiczenie ma {faults}.")


def _reported(findings: Sequence[Finding]) -> str:
    """The number of faults in words, if there are any."""
    for finding in sorted(findings, key=lambda finding: finding.is_fault):
        say(str(finding), "red" if finding.is_fault else "yellow")
    faults = sum(finding.is_fault for finding in findings)
    return count(faults, "błąd", "błędy", "błędów") if faults else ""

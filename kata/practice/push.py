"""The score of a push, for GitHub Actions: the log, annotations, the job summary and Classroom's two notices."""

import json
import os
import secrets
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path

from kata.course import BadInput, Fault, find_root, load_course
from kata.runner import Runner
from kata.runner.scoring import MEMORY_LIMIT, draw_seed, grade_folder
from kata.sources.definitions import misplaced
from kata.verdict import score
from kata.verdict.problem import Kind
from kata.verdict.score import Result

_MOST_ANNOTATIONS = 10  # GitHub shows no more of a kind
_ROOM_FOR_DATA = 70_000  # characters; Classroom 50 publishes the summary as a release, which holds 125,000


def summary(results: Sequence[Result], notes: Sequence[str]) -> str:
    """Markdown. Whatever a student could have written is in code blocks, where it stays text."""
    lines = [f"## {score.total_in_words(results)}", "", _code("\n".join(notes)), ""]
    lines += ["| Zadanie | Krok | Stan | Punkty |", "|---|---|---|--:|"]
    for result in results:
        step, state = result.step, ("✅ " if result.passed else "❌ ") + result.state_name
        lines.append(f"| {step.task} | `{step.name}` | {state} | {result.points}/{step.points} |")
    for result in results:
        if result.state == score.FAILED:
            is_too_long = sum(map(len, lines)) + len(result.message) > _ROOM_FOR_DATA
            shown = result.without_large_data() if is_too_long else result
            lines += ["", f"### {result.step.task}: `{result.step.name}`", "", _code(shown.message)]
    return "\n".join([*lines, ""])


def print_log(results: Sequence[Result], notes: Sequence[str]) -> None:
    """Students' text is printed while the runner obeys no workflow commands."""
    failures = [f"--- {result.step.name}\n{result.message}\n" for result in results if result.state == score.FAILED]
    table = [line for line, _ in score.table_lines(results)]
    token = secrets.token_hex(16)
    print(
        f"::stop-commands::{token}", *notes, *failures, *table, score.total_in_words(results), f"::{token}::", sep="\n"
    )


def write_summary(results: Sequence[Result], notes: Sequence[str]) -> None:
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(summary(results, notes))


def check_judged(results: Sequence[Result]) -> None:
    """A platform would record the other steps' sum as the student's score, so with a fault of ours there is none."""
    if faults := score.our_faults(results):
        steps = ", ".join(result.step.name for result in faults)
        raise Fault(f"Nie oceniono z winy narzędzia: {steps}. To usterka testów, a nie Twój błąd; zgłoś ją.")


def report_fault(error: Exception) -> None:
    _command("error", str(error), title="Nie udało się ocenić pracy")


def _annotate(results: Sequence[Result]) -> None:
    failed = [result for result in results if result.state == score.FAILED and result.kind is not Kind.TOOL]
    for result in failed[:_MOST_ANNOTATIONS]:
        level = "warning" if result.step.extra else "error"
        _command(level, result.without_large_data().message, file=result.file, line=result.line, title=result.step.name)


def _code(text: str) -> str:
    return textwrap.indent(text, "    ", lambda _: True)


def _command(name: str, message: str, **properties: object) -> None:
    def escape(text: str, characters: str) -> str:
        return "".join(f"%{ord(character):02X}" if character in characters else character for character in text)

    listed = ",".join(f"{key}=" + escape(str(value), "%\r\n:,") for key, value in properties.items() if value)
    print(f"::{name} {listed}::" + escape(message, "%\r\n"))


def main() -> int:
    course = load_course(find_root())
    hidden = len(course.test_folders) > 1
    seed = draw_seed() if hidden else 0
    notes = [f"Testy jawne i ukryte. Ziarno: {seed}" if hidden else "Wynik testów jawnych."]
    env = {name: value for name, value in os.environ.items() if "GITHUB" not in name}  # such as the summary's path
    with Runner(course, env=env | MEMORY_LIMIT) as runner:
        results = grade_folder(runner, course, course.root / "zadania", seed)
    strays = misplaced(course, course.root / "zadania")
    notes += [*course.warnings, *strays.values()]
    print_log(results, notes)
    write_summary(results, notes)
    for step, sentence in list(strays.items())[:_MOST_ANNOTATIONS]:
        _command("warning", sentence, file=f"zadania/{step.task}.py", title=step.name)
    _annotate(results)
    check_judged(results)
    points, possible = score.total(results)
    _command("notice", f"Points {points}/{possible}", title="Autograding complete")
    report = json.dumps({"totalPoints": points, "maxPoints": possible}, separators=(",", ":"))
    _command("notice", report, title="Autograding report")
    return int(points < possible)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BadInput, Fault) as error:
        report_fault(error)
        sys.exit(2)

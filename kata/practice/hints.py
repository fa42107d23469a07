"""`kata podpowiedz`: one hint at a time, by default for the first step that is not passed."""

from pathlib import Path

from kata.course import BadInput, Course, Step, Task
from kata.runner import Job, Runner
from kata.terminal import console, say

_LEVEL_NAMES = {1: " (pomysł)", 2: " (narzędzia)", 3: " (plan)"}


def first_unpassed(course: Course, task: Task, folder: Path, data: Path | None) -> Step | None:
    with console.status("Szukam pierwszego niezaliczonego kroku..."), Runner(course) as runner:
        results = runner.run(Job(folder, task.steps, data=data))
        return next((result.step for result in results if not result.passed), None)


def give_hint(step: Step, level: int) -> None:
    if not step.hints:
        say(f"Do kroku {step.name} nie ma podpowiedzi.")
        return
    if level > len(step.hints):
        raise BadInput(f"Dla kroku {step.name} opcja --poziom przyjmuje liczbę od 1 do {len(step.hints)}.")
    say(f"{step.task}, {step.name}: podpowiedź {level} z {len(step.hints)}{_LEVEL_NAMES.get(level, '')}", "bold")
    console.print(step.hints[level - 1])
    if level < len(step.hints):
        say(f"Więcej: kata podpowiedz {step.task} {step.name} --poziom={level + 1}", "dim")

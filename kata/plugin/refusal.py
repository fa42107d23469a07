"""What a student should type, when pytest has refused their command or found no test for it."""

import re
import sys
from contextlib import suppress

import pytest

from kata.course import BadInput, Course, load_course


def what_to_type(config: pytest.Config, course: Course) -> str:
    """The task and the step are taken from the command, however they were spaced or joined."""
    words = [word for word in config.invocation_params.args if not re.match(r"--\w+=", str(word))]
    typed = _letters("".join(map(str, words)))
    tasks = [task for task in course.tasks if re.search(rf"{_letters(task.name)}(?!\d)", typed)]
    if not tasks:
        names = [task.name for task in course.tasks]
        return f"Jedno zadanie sprawdzisz tak: pytest -k {names[0]}\nZadania: {', '.join(names)}."
    choice = " or ".join(task.name for task in tasks)
    if not tasks[1:] and (steps := [step.name for step in tasks[0].steps if _letters(step.name) in typed]):
        choice += f" and {max(steps, key=len)}"
    return f'Wpisz: pytest -k "{choice}"' if " " in choice else f"Wpisz: pytest -k {choice}"


def explain_refusal(config: pytest.Config) -> None:
    """A clean-up, since no hook runs after an unknown option. Pytest prints the error's arguments when it is done."""
    error = sys.exception()
    if isinstance(error, pytest.UsageError) and not isinstance(error.__context__, BadInput):  # ours explain themselves
        with suppress(BadInput):
            advice = what_to_type(config, load_course(config.rootpath))
            error.args += (f"Pytest nie przyjął tego polecenia, więc nie sprawdził żadnego kroku.\n{advice}",)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())

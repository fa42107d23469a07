"""Decides what an exception that ended a test means, and whose fault it is."""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from kata.calling.clock import TimeIsUp
from kata.calling.exceptions import file_of, problem_of, summary
from kata.calling.failure import Failure
from kata.calling.observing import Examined
from kata.common.text import shorten
from kata.course import Step
from kata.verdict.problem import Event, Kind, Problem
from kata.verdict.score import FAILED, Result

_ALONE = "KATA_STEP_ALONE"  # set in the process that gives a second opinion, which must not ask for a third
_START_SECONDS = 120


def failure_of(error: BaseException, step: Step, folder: Path) -> Failure:
    if isinstance(error, Failure):
        return error
    file, frames = file_of(step, folder), traceback.extract_tb(error.__traceback__)
    if isinstance(error, TimeIsUp | MemoryError):
        return Failure(replace(problem_of(error, folder), place=file))
    if isinstance(error, AssertionError | pytest.fail.Exception):
        said = str(error).strip() or frames[-1].line or ""
        return Failure(Problem(Kind.RESULT, file, note=f"Wynik nie spełnia warunku testu: {shorten(said, 600)}"))
    return Failure(Problem(Kind.TOOL, file, Event.TEST_BROKE, exception=summary(error)))


def second_opinion(result: Result, config: pytest.Config, work: Examined) -> Result:
    """For plain pytest, what the runner does for the verbs: the step alone, and then its reference solution."""
    if _ALONE in os.environ:
        return result
    work.end_step()
    again = _alone(result.step, config, work, work.folder) or result
    solutions = work.course.solutions
    if again.kind is Kind.TOOL and solutions and solutions.resolve() != work.folder:
        reference = _alone(result.step, config, work, solutions)
        if reference and reference.passed:
            return Result(result.step, FAILED, again.problem.blamed_on_the_result())
    return again


def _alone(step: Step, config: pytest.Config, work: Examined, folder: Path) -> Result | None:
    seconds = work.course.step_seconds
    with tempfile.TemporaryDirectory() as scratch, suppress(subprocess.TimeoutExpired, OSError, ValueError):
        score = Path(scratch) / "wynik.json"
        given = {"zadania": folder, "wynik": score, "ziarno": config.option.ziarno, "dane": config.option.dane}
        options = [f"--timeout={seconds}", *(f"--{name}={value}" for name, value in given.items() if value is not None)]
        subprocess.run(
            [sys.executable, "-m", "pytest", *config.args, "-k", step.id, "-pno:cacheprovider", *options],
            cwd=config.invocation_params.dir,
            env=os.environ | {_ALONE: "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds + _START_SECONDS,
            check=False,
        )
        (row,) = json.loads(score.read_bytes())["kroki"]
        return Result.from_json(step, row)
    return None

"""The end of a pytest run: the failures, the closing table, the score's file and the exit."""

import multiprocessing
import sys
import threading
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import pytest

from kata import answers
from kata.calling.conditions import exit_now
from kata.calling.observing import Examined
from kata.common.text import plain
from kata.course import Step
from kata.plugin import blame
from kata.plugin.refusal import what_to_type
from kata.plugin.selection import Selection, step_of
from kata.sources.definitions import misplaced
from kata.verdict import onward, score
from kata.verdict.problem import Event, Kind, Problem
from kata.verdict.score import FAILED, Result
from kata.verdict.wording import describe

_EXIT_SECONDS = 1.0
_BROKEN_FILE = (
    "Nie wczytał się plik z testami, więc żaden krok nie został sprawdzony. To nie wina Twoich funkcji.\n"
    "Jeśli ten plik był zmieniany, przywróć go: git restore tests. Jeśli nie, zgłoś to osobie prowadzącej."
)


class Summary:
    """The judge's listener in plain pytest."""

    def __init__(self, config: pytest.Config, work: Examined, selection: Selection) -> None:
        self._config, self._work, self._selection, self._course = config, work, selection, work.course
        self._decided: dict[Step, Result] = {}
        self._explained: set[str] = set()  # the tests whose failure is a step's result
        self._status, self._has_steps, self._has_begun = 0, False, False

    def checked(self, result: Result) -> Result:
        return blame.second_opinion(result, self._config, self._work)

    def judged(self, result: Result, patience: float) -> None:
        """Nothing is shown until the end."""

    def decided(self, result: Result, test: pytest.Item) -> None:
        self._decided[result.step] = result
        if not result.passed:
            self._explained.add(test.nodeid)

    def give_up(self) -> None:
        self._write_score()
        if capture := self._config.pluginmanager.get_plugin("capturemanager"):
            capture.suspend_global_capture()
        self._show()
        exit_now(pytest.ExitCode.TESTS_FAILED)

    @property
    def _results(self) -> list[Result]:
        unfinished = Problem(Kind.INTERRUPTED, event=Event.NOT_REACHED)
        return [self._decided.get(step) or Result(step, FAILED, unfinished) for step in self._selection.steps]

    @property
    def _reporter(self) -> Any:
        return self._config.pluginmanager.get_plugin("terminalreporter")

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._has_steps = any(map(step_of, session.items))
        if self._reporter:
            self._reporter.showfspath = False  # the steps alternate between public and hidden files

    def pytest_runtest_logstart(self) -> None:
        self._has_begun = not self._config.option.setuponly

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        self._status = exitstatus
        self._write_score()

    def pytest_unconfigure(self) -> None:
        """Python waits for threads and processes at its exit, also for one that a student's code has left running."""
        self._work.end_step()
        threads = [thread for thread in threading.enumerate() if not thread.daemon]
        is_held = len(threads) > 1 or multiprocessing.active_children()
        if is_held and self._has_steps:
            timer = threading.Timer(_EXIT_SECONDS, _exit, [self._status])
            timer.daemon = True
            timer.start()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any, exitstatus: int) -> Generator[None, Any, None]:
        """The steps' failures are shown by `_show`, so pytest's own sections leave them out."""
        stats = terminalreporter.stats
        everything = {name: stats[name] for name in ("failed", "error") if name in stats}
        for name, reports in everything.items():
            stats[name] = [report for report in reports if report.nodeid not in self._explained]
        yield
        stats.update(everything)
        for warning in self._course.warnings:
            self._write(warning, "yellow")
        if self._has_begun:  # or else every step would look failed
            self._show()
        elif any(report.nodeid.startswith("tests/") for report in everything.get("error", ())):
            self._write(_BROKEN_FILE, "red")
        elif exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED or everything:
            self._write(f"Żaden test nie pasuje do tego wyboru. {what_to_type(self._config, self._course)}", "red")

    def _write_score(self) -> None:
        options = self._config.option
        if options.wynik and (self._has_begun or self._status == pytest.ExitCode.NO_TESTS_COLLECTED):
            path = self._config.invocation_params.dir / options.wynik
            path.write_text(score.as_json(self._results, options.ziarno), "utf-8")

    def _show(self) -> None:
        self._show_failures()
        if results := self._results:
            self._show_table(results)
        elif self._has_steps:
            self._write("Wybrano tylko część testów kroku, więc punkty nie są liczone.")
        self._reporter.flush()

    def _show_failures(self) -> None:
        first_with: dict[Problem, Result] = {}
        width = self._config.get_terminal_writer().fullwidth
        for result in self._decided.values():
            is_in_table = result.step in self._selection.steps
            if result.state == FAILED or not (result.passed or is_in_table):
                self._reporter.write_sep("-", f"{result.step.task}: {result.step.name}", red=True, bold=True)
                first = first_with.setdefault(replace(result.problem.without_commands(), printed=""), result)
                message = describe(result.problem, width) if result.state == FAILED else result.message
                self._write(message if first is result else f"Ta sama przyczyna co w {first.step.name}.")

    def _show_table(self, results: list[Result]) -> None:
        self._reporter.write_sep("=", "wynik")
        for line, colour in score.table_lines(results):
            self._write(line, colour)
        for sentence in misplaced(self._course, self._work.folder).values():
            self._write(sentence, "yellow")
        written = answers.progress_line(self._course, self._work.folder)
        self._write(f"\n{score.total_in_words(results)} {written}".rstrip(), "bold")
        self._write("\n".join(self._what_next(results)))

    def _what_next(self, results: list[Result]) -> Iterator[str]:
        course, folder, by_step = self._course, self._work.folder, {result.step: result for result in results}
        if green := [task for task in course.tasks if onward.is_green(task, by_step)]:
            yield from onward.after_a_green(green[-1], course, answers.place(folder))
        if todo := next((result.step for result in results if not result.passed), None):
            yield f'Następny krok: pytest -k "{todo.task} and {todo.name}"'
            if todo.hints:
                yield f"Podpowiedź:    kata podpowiedz {todo.task} {todo.name}"
        else:
            task = onward.next_task(course, folder, by_step)
            yield f"Dalej: pytest -k {task.name}" if task else "Dalej: kata pokaz"

    def _write(self, text: str, style: str = "") -> None:
        # Pytest would escape a whole line if the console lacked one of its characters.
        encoding = getattr(sys.__stdout__, "encoding", None) or "utf-8"
        printable = plain(text).encode(encoding, "replace").decode(encoding)
        self._reporter.write_line(printable, **({style: True} if style else {}))


def _exit(status: int) -> None:
    sys.stdout.flush()
    for process in multiprocessing.active_children():
        process.kill()
    exit_now(status)

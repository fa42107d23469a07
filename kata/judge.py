"""Turns the tests of a run into one result per step, keeps the time limit, and shows the score."""

import os
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Callable, Generator
from typing import Any

import pytest
import pytest_timeout

from kata import answers, score
from kata.checks import Funkcja
from kata.course import Step
from kata.explain import Failure, fields, own_frames, shown_path
from kata.score import FAILED, PASSED, Result
from kata.student import Work
from kata.text import plain, shorten, wrap

STEP = pytest.StashKey[Step]()
JUDGE = pytest.StashKey["Judge"]()

_WAITING = "ten krok ma już niezaliczony test"
_WATCHDOG_GRACE = 3.0  # longer than the runner's, which has a gentler way to go on


class Judge:
    def __init__(self, config: pytest.Config, work: Work) -> None:
        self.config, self.work = config, work
        self.functions: dict[Step, Funkcja] = {}
        self.tests: dict[Step, set[str]] = {}
        self.on_result: Callable[[Result], None] = lambda _: None
        self._selected: list[Step] = []
        self._passed: Counter[Step] = Counter()
        self._seconds: dict[Step, float] = {}
        self._results: dict[Step, Result] = {}
        self._explained: set[str] = set()
        self._watchdog: threading.Timer | None = None

    @property
    def results(self) -> list[Result]:
        unfinished = "Testy tego kroku nie zostały wykonane do końca."
        return [self._results.get(step, Result(step, FAILED, unfinished)) for step in self._selected]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        chosen = {item.nodeid for item in session.items}
        self._selected = [step for step in self.work.course.steps if self.tests.get(step, {""}) <= chosen]
        if reporter := self.config.pluginmanager.get_plugin("terminalreporter"):
            reporter.showfspath = False  # the steps alternate between public and hidden files

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if step := item.stash.get(STEP, None):
            if step in self._results:  # one cause, one message, and an endless loop costs the limit once
                pytest.skip(_WAITING)
            self.work.import_libraries(step)
            self.work.printed.tail = b""
            left = self.work.course.step_seconds - self._seconds.get(step, 0)
            item.add_marker(pytest.mark.timeout(max(left, 0.001), func_only=True), append=False)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo) -> Generator[None, Any, Any]:
        report = yield
        step = item.stash.get(STEP, None)
        if step is None or step in self._results or call.when != "call":
            return report
        if failure := self._failure(step, call):
            report.outcome, report.longrepr = "failed", self._fail(step, item, failure).message
        elif report.passed and not hasattr(report, "wasxfail"):
            self._passed[step] += 1
            if self._passed[step] == len(self.tests[step]):
                self._finish(Result(step, PASSED))
        return report

    def _failure(self, step: Step, call: pytest.CallInfo) -> Failure | None:
        error = call.excinfo.value if call.excinfo else None
        self._seconds[step] = self._seconds.get(step, 0) + call.duration
        too_late = score.timeout_message(self.work.course.step_seconds)
        file = shown_path(self.work.path(step.task))
        # A bare `except:` swallows the alarm, so the clock has the last word.
        if self._seconds[step] >= self.work.course.step_seconds and not pytest_timeout.is_debugging():
            return error if isinstance(error, Failure) and too_late in str(error) else Failure(too_late, file)
        if error is None or isinstance(error, Failure):
            return error
        detail = shorten(f"{type(error).__name__}: {error}", 200)
        return Failure(f"Test nie umie odczytać wyniku funkcji {step.name}. Porównaj go z opisem.\n({detail})", file)

    def _fail(self, step: Step, item: pytest.Item, failure: Failure) -> Result:
        message = failure.msg
        if failure.state == FAILED:
            printed = "\n".join(self.work.printed.tail.decode(errors="replace").splitlines()[-10:])
            message += "\n" + fields({"Wydruk": plain(printed), "Test": item.nodeid.partition("[")[0]})
        self._explained.add(item.nodeid)
        return self._finish(Result(step, failure.state, message, failure.file, failure.line))

    def _finish(self, result: Result) -> Result:
        self._results[result.step] = result
        self.on_result(result)
        return result

    @pytest.hookimpl(tryfirst=True)
    def pytest_timeout_set_timer(self, item: pytest.Item, settings: pytest_timeout.Settings) -> bool | None:
        """Where there is no alarm (Windows), or the code ignores it, only ending the process helps."""
        if STEP not in item.stash:
            return None
        self._watchdog = threading.Timer(settings.timeout + _WATCHDOG_GRACE, self._give_up, [item])
        self._watchdog.daemon = True
        self._watchdog.start()
        return settings.method == "thread" or None  # True replaces pytest-timeout's own exit, which explains nothing

    @pytest.hookimpl(tryfirst=True)
    def pytest_timeout_cancel_timer(self) -> None:
        if self._watchdog:
            self._watchdog.cancel()

    def pytest_enter_pdb(self) -> None:
        self.pytest_timeout_cancel_timer()

    def _give_up(self, item: pytest.Item) -> None:
        if pytest_timeout.is_debugging():
            return
        stack = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
        place = [(shown_path(frame.filename), frame.lineno or 0) for frame in own_frames(stack, self.work.folder)]
        message = score.timeout_message(self.work.course.step_seconds) + "\nDlatego testy kończą się na tym kroku."
        self._fail(item.stash[STEP], item, Failure(message, *(place or [("", 0)])[-1]))
        self.pytest_sessionfinish()
        if capture := self.config.pluginmanager.get_plugin("capturemanager"):
            capture.suspend_global_capture()
        self._show(self.config.pluginmanager.get_plugin("terminalreporter"))
        os._exit(pytest.ExitCode.TESTS_FAILED)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        return ("", "", "") if report.skipped and _WAITING in str(report.longrepr) else None

    def pytest_sessionfinish(self) -> None:
        if self.config.option.wynik and not self.config.option.collectonly:
            path = self.config.invocation_params.dir / self.config.option.wynik
            score.write_score(path, self.results, self.config.option.ziarno)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any, exitstatus: int) -> Generator[None, Any, None]:
        """The steps' failures are shown by `_show`, so pytest's own sections leave them out."""
        failed = terminalreporter.stats.get("failed", [])
        everything = list(failed)
        failed[:] = [report for report in failed if report.nodeid not in self._explained]
        yield
        failed[:] = everything
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            names = ", ".join(task.name for task in self.work.course.tasks)
            _write(terminalreporter, f"Żaden test nie pasuje do tego wyboru. Zadania: {names}.", "red")
        elif not self.config.option.collectonly:
            self._show(terminalreporter)

    def _show(self, reporter: Any) -> None:
        course, results = self.work.course, self.results
        shown: dict[str, Result] = {}
        for result in self._results.values():
            if result.state == FAILED or (not result.passed and result.step not in self._selected):
                reporter.write_sep("-", f"{result.step.task}: {result.step.name}", red=True, bold=True)
                first = shown.setdefault(result.message.rpartition("\nTest:")[0] or result.message, result)
                message = result.message if first is result else f"Ta sama przyczyna co w {first.step.name}."
                _write(reporter, wrap(message, self.config.get_terminal_writer().fullwidth))
        if results:
            reporter.write_sep("=", "wynik")
            for line, colour in score.table_lines(results):
                _write(reporter, line, colour)
            written = answers.progress_line(course, self.work.folder)
            _write(reporter, f"\n{score.total_in_words(results)} {written}", "bold")
            ahead = next(iter(course.steps[course.steps.index(results[-1].step) + 1 :]), None)
            if todo := next((result for result in results if not result.passed), None):
                _write(reporter, "\n".join(score.next_step_lines(todo)))
            else:
                _write(reporter, f"Dalej: pytest -k {ahead.task}" if ahead and not ahead.extra else "Dalej: kata pokaz")
        elif self._seconds:
            _write(reporter, "Wybrano tylko część testów kroku, więc punkty nie są liczone.")
        reporter.flush()


def _write(reporter: Any, text: str, style: str = "") -> None:
    # Pytest would escape a whole line if the console lacked one of its characters.
    encoding = getattr(sys.__stdout__, "encoding", None) or "utf-8"
    reporter.write_line(plain(text).encode(encoding, "replace").decode(encoding), **({style: True} if style else {}))

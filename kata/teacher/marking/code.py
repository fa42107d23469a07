"""A student's code, and the steps that it is marked by."""

from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer

from kata.common.decoding import decode
from kata.common.text import plain
from kata.course import Step, Task
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.marks import position_of
from kata.verdict import score
from kata.verdict.score import Result

_LONGEST_HIGHLIGHTED = 100_000  # characters


@dataclass(frozen=True)
class TaskView:
    task: Task
    steps: list[tuple[Step, Result | None]]
    code: Markup
    needs_a_look: bool


def task_views(paper: Paper) -> list[TaskView]:
    absent, files, views = paper.attempt.absent(paper.course), paper.contents.files, []
    results = {result.step: result for result in paper.attempt.results or [] if result.step.task not in absent}
    for task in paper.course.tasks:
        steps, name = [(step, results.get(step)) for step in task.steps], f"{task.name}.py"
        failed = [result for _, result in steps if result and result.state == score.FAILED]
        lines = [result.line for result in failed if result.file.endswith(name)]
        code = _highlighted(files[name], *lines) if name in files else Markup()
        views.append(
            TaskView(task, steps, code, bool(failed) or any(position_of(s) in paper.marks for s in task.steps))
        )
    return views


def helper_modules(paper: Paper) -> dict[str, Markup]:
    return {name: _highlighted(paper.contents.files[name]) for name in paper.contents.helper_modules}


def code_style() -> str:
    return HtmlFormatter(style="default").get_style_defs(".code")


@lru_cache(maxsize=64)  # a work's page is fetched anew after each mark
def _highlighted(content: bytes, *marked_lines: int) -> Markup:
    code = plain(decode(content))
    lexer = PythonLexer if len(code) <= _LONGEST_HIGHLIGHTED else TextLexer
    formatter = HtmlFormatter(cssclass="code", linenos="inline", hl_lines=marked_lines)
    return Markup(highlight(code, lexer(stripnl=False), formatter))

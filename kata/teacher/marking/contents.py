"""What the pages list, and in what order."""

from dataclasses import dataclass

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer

from kata.common.decoding import decode
from kata.common.text import plain
from kata.course import Question, Step, Task
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.marks import CHECKED, position_of
from kata.verdict import score
from kata.verdict.score import Result

_LONGEST_HIGHLIGHTED = 100_000  # characters


@dataclass(frozen=True)
class TaskView:
    task: Task
    steps: list[tuple[Step, Result | None]]  # those not passed, and those with a mark
    code: Markup
    needs_a_look: bool


def papers_to_check(book: Gradebook) -> list[Paper]:
    """The cleared ones too, so that clearing can be undone."""
    return [paper for paper in book.papers.values() if paper.is_flagged or CHECKED in paper.marks]


def answer_groups(book: Gradebook, question: Question) -> list[list[Paper]]:
    """Identical answers together, the commonest first. The order betrays no name, and marking does not change it."""
    groups: dict[tuple[bool, str], list[Paper]] = {}
    for paper in _papers_to_mark(book, question):
        is_unread = paper.has_unread_answers
        key = (is_unread, paper.versions[question.heading][0] + (paper.attempt.name if is_unread else ""))
        groups.setdefault(key, []).append(paper)
    return [groups[key] for key in sorted(groups, key=lambda key: (key[0], -len(groups[key]), key[1]))]


def progress(book: Gradebook) -> list[tuple[int, int]]:
    """Done and all: of the flagged rows, then of each question."""
    left = sum(row.is_flagged for row in book.rows if not row.paper)
    papers = papers_to_check(book)
    counts = [(sum(not paper.is_flagged for paper in papers), len(papers) + left)]
    for question in book.course.questions:
        papers = _papers_to_mark(book, question)
        counts.append((sum(_is_marked(paper, question) for paper in papers), len(papers)))
    return counts


def task_views(paper: Paper) -> list[TaskView]:
    results, views = {result.step: result for result in paper.attempt.results or []}, []
    absent = paper.attempt.absent(paper.course)
    for task in paper.course.tasks:
        own = [results[step] for step in task.steps if step in results]
        passed, name = {result.step for result in own if result.passed}, f"{task.name}.py"
        marked = [step for step in task.steps if position_of(step) in paper.marks]
        failed = [result for result in own if result.state == score.FAILED and task.name not in absent]
        steps = [(step, results.get(step)) for step in task.steps if step in marked or step not in passed]
        lines = [result.line for result in failed if result.file.endswith(name)]
        code = highlighted(paper.files[name], lines) if name in paper.files else Markup()
        views.append(TaskView(task, steps, code, bool(failed or marked)))
    return views


def helper_modules(paper: Paper) -> dict[str, Markup]:
    tasks = {f"{task.name}.py" for task in paper.course.tasks}
    return {
        name: highlighted(code, []) for name, code in paper.files.items() if name.endswith(".py") and name not in tasks
    }


def highlighted(content: bytes, marked_lines: list[int]) -> Markup:
    code = plain(decode(content))
    lexer = PythonLexer if len(code) <= _LONGEST_HIGHLIGHTED else TextLexer
    formatter = HtmlFormatter(cssclass="code", linenos="inline", hl_lines=marked_lines)
    return Markup(highlight(code, lexer(stripnl=False), formatter))


def code_style() -> str:
    return HtmlFormatter(style="default").get_style_defs(".code")


def _papers_to_mark(book: Gradebook, question: Question) -> list[Paper]:
    """A mark can outlive its answer, and must then stay reachable."""
    return [paper for paper in book.papers.values() if question in paper.answered or question.heading in paper.marks]


def _is_marked(paper: Paper, question: Question) -> bool:
    mark = paper.marks.get(question.heading)
    if mark is None or question.heading in paper.outdated:
        return False
    return mark.points is not None or not question.points

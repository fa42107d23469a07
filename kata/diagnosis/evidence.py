"""All that a rule may look at: what the code says, what it did, what it raised, and a way to try it again."""

import ast
import inspect
import sys
import traceback
from collections import ChainMap
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import FrameType
from typing import Any

from kata.calling.exceptions import detail
from kata.calling.failure import Failure
from kata.checks.comparing import Comparison
from kata.checks.result import WrongResult
from kata.course import Step
from kata.diagnosis.laboratory import Laboratory, Test
from kata.diagnosis.source import DoesNotApply, Source, parse


@dataclass(frozen=True)
class Evidence:
    """A rule may take what it reads here for granted: what is not there raises DoesNotApply."""

    failure: Failure
    lab: Laboratory
    test: Test | None = None  # which has failed; behind the fence, a hidden one is not at hand

    @property
    def step(self) -> Step:
        return self.lab.step

    @property
    def folder(self) -> Path:
        return self.lab.work.folder

    @property
    def comparison(self) -> Comparison:
        """The one that failed."""
        return required(self.wrong_result.comparison)

    @property
    def wrong_result(self) -> WrongResult:
        return required(self.failure, WrongResult)

    @property
    def failed_test(self) -> Test:
        return required(self.test)

    @cached_property
    def source(self) -> Source:
        return Source(self.folder / f"{self.step.task}.py", self.step.name)

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(self.failure.call.arguments) if self.failure.call else {}

    @cached_property
    def arguments_of_step(self) -> list[str]:
        """The names of all its parameters, given in this call or not."""
        return list(inspect.signature(self.lab.function).parameters)

    def ask(self, *arguments: Any) -> Any:
        """What the function returns for other arguments."""
        return self.lab.trials.call(self.lab.function, *arguments)

    def offered(self, name: str) -> list[Any]:
        """What stands under that name in the rules about scikit-learn, if the run uses it, and in the topic's."""
        models = import_module("kata.diagnosis.models") if "sklearn" in sys.modules else None
        modules = (models, self.lab.work.course.topic_module("diagnosis"))
        return [getattr(module, name) for module in modules if hasattr(module, name)]

    def declared(self, name: str) -> Any:
        """The step's entry in one of the topic's tables."""
        return required(ChainMap(*self.offered(name)).get(self.step.name))

    @property
    def error(self) -> Any:
        """The exception that the student's code raised, if any."""
        return self.failure.__cause__

    def raised(self, kind: Any) -> Any:
        return required(self.error, kind)

    @cached_property
    def message(self) -> str:
        return detail(self.error) if self.error else ""

    @property
    def frame(self) -> FrameType:
        """The innermost of the student's frames."""
        return self._site[0]

    @cached_property
    def node(self) -> Any:
        """The expression or statement that was running in that frame."""
        frame, instruction = self._site
        line, end_line, column, end_column = next(islice(frame.f_code.co_positions(), instruction // 2, None))
        required(column is not None)
        tree = parse(Path(frame.f_code.co_filename))
        nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr | ast.stmt)]
        ending_there = [node for node in nodes if (node.end_lineno, node.end_col_offset) == (end_line, end_column)]
        around = [node for node in ending_there if (node.lineno, node.col_offset) <= (line, column)]
        return required(around)[-1]

    def node_of(self, kind: Any) -> Any:
        return required(self.node, kind)

    def value_of(self, node: ast.expr) -> Any:
        """That expression's value in the frame that raised."""
        return self.lab.trials.evaluate(node, self.frame)

    @cached_property
    def _site(self) -> tuple[FrameType, int]:
        sites, link = [], self.error.__traceback__
        for frame, _ in traceback.walk_tb(link):
            if self.folder in Path(frame.f_code.co_filename).parents:
                sites.append((frame, link.tb_lasti))
            link = link.tb_next
        return required(sites)[-1]


def required(value: Any, kind: Any = None) -> Any:
    """The value, if it is of that kind or, given none, if it is true."""
    if not (isinstance(value, kind) if kind else value):
        raise DoesNotApply
    return value


Rule = Callable[[Evidence], str | None]

"""Small changes to a reference solution. The operators are mutmut's, with a few of our own."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass

import libcst as cst
import libcst.matchers as m
from mutmut.mutation.mutators import mutation_operators

from kata.course import Step, Task

# Those left out only put None where a value was, or change a text's case. Any test notices that.
_USED = {"number", "string.wrap", "name", "assignment.augmented", "operator.unary", "argument.removal", "keyword"}
_USED |= {"operator", "if_expression"}
_OPPOSITES = {"min": "max", "idxmin": "idxmax", "argmin": "argmax", "any": "all", "mean": "median"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_NO_LOGIC = m.Import() | m.ImportFrom() | m.Annotation() | m.Expr(m.SimpleString())

CONSTANT = "zawsze wynik pierwszego wywołania"
_FROZEN = """
def _stala(funkcja, wyniki=[]):
    @__import__("functools").wraps(funkcja)
    def stala(*argumenty):
        wyniki[:] = wyniki or [funkcja(*argumenty)]
        return wyniki[0]
    return stala

{0} = _stala({0})
"""


@dataclass(frozen=True)
class Mutant:
    task: Task
    owner: str  # the changed function's name, or the task's for other code
    source: str
    line: int
    removed: tuple[str, ...]
    added: tuple[str, ...]

    @property
    def steps(self) -> tuple[Step, ...]:
        """A step's own tests must notice a change in it. Any step's may notice one in a helper."""
        return tuple(step for step in self.task.steps if step.name == self.owner) or self.task.steps

    @property
    def key(self) -> str:
        """It names the change in the record, and survives edits of other lines."""
        return " ".join(" ".join(self.added).split()) or "bez: " + " ".join(" ".join(self.removed).split())


def mutants_of(task: Task, source: str) -> list[Mutant]:
    module, found = cst.parse_module(source), {}
    for statement in module.body:
        is_step = isinstance(statement, cst.FunctionDef) and statement.name.value in [s.name for s in task.steps]
        owner = statement.name.value if isinstance(statement, cst.FunctionDef | cst.ClassDef) else task.name
        for node in _nodes(statement.body if isinstance(statement, cst.FunctionDef) and is_step else statement):
            for changed in _changes(node):
                text = cst.ensure_type(module.deep_replace(node, changed), cst.Module).code
                found[text] = Mutant(task, owner, text, *_difference(source, text))
        if is_step:
            line = source.count("\n", 0, source.index(f"def {owner}(")) + 1
            found[owner] = Mutant(task, owner, source + _FROZEN.format(owner), line, (), (CONSTANT,))
    return list(found.values())


def _nodes(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    if not m.matches(node, _NO_LOGIC):
        yield node
        for child in node.children:
            yield from _nodes(child)


def _changes(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for kind, name, operator in mutation_operators:
        if name in _USED and isinstance(node, kind):
            yield from (changed for changed in operator(node) if not _only_passes_none(node, changed))
    if isinstance(node, cst.Name) and node.value in _OPPOSITES:
        yield node.with_changes(value=_OPPOSITES[node.value])
    if isinstance(node, cst.Call) and len(node.args) == 1 and node.args[0].keyword:  # mutmut keeps a lone argument
        yield node.with_changes(args=[])
    if isinstance(node, cst.Call) and isinstance(node.func, cst.Attribute):  # a method that is never called
        yield node.func.value
    if isinstance(node, cst.Integer) and node.evaluated_value:  # mutmut only adds one
        yield node.with_changes(value=repr(node.evaluated_value - 1))
    if isinstance(node, cst.Float) and node.evaluated_value:
        yield from (node.with_changes(value=repr(node.evaluated_value * times)) for times in (0.5, 1.25))


def _only_passes_none(node: cst.CSTNode, changed: cst.CSTNode) -> bool:
    return isinstance(node, cst.Call) and isinstance(changed, cst.Call) and len(node.args) == len(changed.args)


def _difference(source: str, changed: str) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
    before, after = source.splitlines(), changed.splitlines()
    edits = [each for each in difflib.SequenceMatcher(None, before, after, False).get_opcodes() if each[0] != "equal"]
    (_, start, _, new_start, _), (_, _, end, _, new_end) = edits[0], edits[-1]
    return start + 1, tuple(before[start:end]), tuple(after[new_start:new_end])

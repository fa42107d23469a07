"""Facts that show in the code's syntax tree."""

import ast
import copy
import inspect

import pandas as pd

from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.source import called_name, find, names_read, names_written
from kata.verdict.words import nearest


def unused_argument(evidence: Evidence) -> str | None:
    """It is at most printed, or overwritten first. One number rests on all the arguments; a table's part may not."""
    required(evidence.comparison.part in ("", "Series"))
    function = evidence.source.function
    reads_by_name = {"locals", "vars", "eval"} & set(map(called_name, find(function, ast.Call)))
    required(not (function.args.vararg or function.args.kwarg or reads_by_name))
    read: set[str] = set()
    overwritten: set[str] = set()
    for statement in _without_prints(function).body:
        read |= set(names_read(statement)) - overwritten
        overwritten |= {name for target in getattr(statement, "targets", ()) for name in names_written(target)}
    unused = [name for name in evidence.arguments if name not in read]
    return f"Obliczenia nie korzystają z {'argumentów' if required(unused)[1:] else 'argumentu'} {', '.join(unused)}."


def _without_prints(function: ast.FunctionDef) -> ast.FunctionDef:
    prints = [call for call in find(function, ast.Call) if called_name(call) == "print"]
    return copy.deepcopy(function, {id(call): ast.Constant(None) for call in prints})


def state_between_calls(evidence: Evidence) -> str | None:
    """A call changes a container that outlives it, and the same call then gives another answer."""
    module = evidence.lab.names
    kept = {name: module.get(name) for function in evidence.source.functions for name in names_read(function)}
    for helper in list(kept.values()):
        if inspect.isfunction(helper):
            kept |= {name: each.default for name, each in inspect.signature(helper).parameters.items()}
        elif inspect.isclass(helper) and helper.__module__ == module.get("__name__"):
            kept |= vars(helper)
    before = required({name: repr(value) for name, value in kept.items() if isinstance(value, list | dict | set)})
    answers = (evidence.ask(*evidence.arguments.values()) for _ in range(2))
    first, second = (
        len(each) if isinstance(each, pd.DataFrame) else repr(each) for each in answers
    )  # it may hold times
    for name in (name for name in before if first != second and repr(kept[name]) != before[name]):
        return f"Zmienna `{name}` powstaje raz, poza wywołaniem, więc zbiera też wyniki poprzednich wywołań."
    return None


def loop_that_changes_nothing(evidence: Evidence) -> str | None:
    lines = [place.line for place in evidence.failure.problem.trace]
    for loop in evidence.source.nodes(ast.While):
        if not any(loop.lineno <= line <= (loop.end_lineno or 0) for line in lines):
            continue
        body = ast.Module(loop.body, [])
        if any(isinstance(node, ast.Break | ast.Return | ast.Raise) for node in ast.walk(body)):
            continue
        touched = {name for call in find(body, ast.Call) for name in names_read(call.func)} | set(names_written(body))
        if not touched & set(names_read(loop.test)):
            return f"W pętli while z wiersza {loop.lineno} nie zmienia się nic, od czego zależy jej warunek."
    return None


def misnamed_function(evidence: Evidence) -> str | None:
    name, source = evidence.step.name, evidence.source
    required(name not in source.definitions)
    if nested := [node for node in find(source.module, ast.FunctionDef) if node.name == name]:
        return f"W pliku brakuje funkcji {name}: jej definicja w wierszu {nested[0].lineno} jest wcięta w inny blok."
    if close := nearest(name, source.definitions, 0.85):
        return f"W pliku brakuje funkcji {name}. Jest za to {close}: przywróć pierwotną nazwę."
    return None


def work_at_the_top_level(evidence: Evidence) -> str | None:
    first, source = required(evidence.failure.problem.trace)[0], evidence.source
    if isinstance(evidence.error, SyntaxError | ImportError) or not first.file.endswith(source.path.name):
        return None
    statement = [node for node in source.module.body if (node.end_lineno or 0) >= first.line][0]
    if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
        return None  # these belong at the top level
    return (
        f"Wiersz {first.line} pliku {first.file} stoi poza funkcjami, "
        "więc wykonuje się przy imporcie i zgłasza wyjątek. "
        'Własne próby przenieś pod `if __name__ == "__main__":`.'
    )


def leans_on_a_failed_step(evidence: Evidence) -> str | None:
    for name in (name for function in evidence.source.functions for name in names_read(function)):
        if name != evidence.step.name and evidence.lab.has_failed(name):
            return f"Czy błąd nie pochodzi z funkcji {name}? Ten krok z niej korzysta, a ona sama nie zalicza testów."
    return None

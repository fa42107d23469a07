"""What the code says: slips that show in its syntax tree."""

import ast
import inspect
from itertools import pairwise

import pandas as pd

from kata.diagnosis.evidence import Evidence
from kata.diagnosis.rules.edits import RETURN_A_NEW_OBJECT
from kata.diagnosis.source import called_name, find, names_read, names_written, quoted
from kata.verdict.words import nearest


def return_inside_a_loop(evidence: Evidence) -> str | None:
    for loop in evidence.source.nodes(ast.For):
        can_skip = find(loop, ast.Continue)
        for statement in loop.body:
            if isinstance(statement, ast.Return) and not can_skip:
                return (
                    f"Instrukcja return w wierszu {statement.lineno} stoi wewnątrz pętli, więc pętla kończy się po "
                    "pierwszym obrocie. Zmniejsz wcięcie."
                )
    return None


def unused_argument(evidence: Evidence) -> str | None:
    function = evidence.source.function
    read = names_read(function)
    unused = [name for name in evidence.arguments_of_step if name not in read]
    reads_by_name = {"locals", "vars", "eval"} & set(map(called_name, find(function, ast.Call)))
    if not unused or function.args.vararg or function.args.kwarg or reads_by_name:
        return None
    cause = f"Funkcja nie korzysta z {'argumentu' if len(unused) == 1 else 'argumentów'} {', '.join(unused)}."
    module, own = evidence.lab.function.__globals__, names_written(function)
    outside = [name for name in read if name in module and name not in own and _is_data(module[name])]
    if outside:
        return f"{cause} Sięga za to po zmienne spoza funkcji: {', '.join(outside)}."
    return cause


def _is_data(value: object) -> bool:
    return not (callable(value) or inspect.ismodule(value))


def overwritten_argument(evidence: Evidence) -> str | None:
    read: set[str] = set()
    for statement in evidence.source.function.body:
        read.update(names_read(statement))
        if isinstance(statement, ast.Assign):
            for name in set(names_written(statement)) & set(evidence.arguments_of_step) - read:
                return f"Wiersz {statement.lineno} nadpisuje argument {name}, zanim funkcja z niego skorzysta."
    return None


def unused_loop_variable(evidence: Evidence) -> str | None:
    for loop in evidence.source.nodes(ast.For):
        is_over_argument = getattr(loop.iter, "id", None) in evidence.arguments_of_step
        name = getattr(loop.target, "id", "_")
        if is_over_argument and name != "_" and name not in names_read(loop):
            return f"Pętla w wierszu {loop.lineno} nie korzysta ze swojej zmiennej {name}: każdy obrót robi to samo."
    return None


def collected_after_the_loop(evidence: Evidence) -> str | None:
    for owner in evidence.source.nodes(ast.stmt):
        for loop, after in pairwise(getattr(owner, "body", [])):
            if isinstance(loop, ast.For) and called_name(getattr(after, "value", None)) == "append":
                collects = any(called_name(call) == "append" for call in find(loop, ast.Call))
                if not collects and not find(loop, ast.If) and set(names_written(loop.target)) & set(names_read(after)):
                    return (
                        f"append w wierszu {after.lineno} stoi za pętlą, "
                        "więc zapisuje tylko jej ostatni obrót. Zwiększ wcięcie."
                    )
    return None


def exhausted_generator(evidence: Evidence) -> str | None:
    for node in evidence.source.nodes(ast.Assign):
        name = ast.unparse(node.targets[0])
        is_splitter = called_name(node.value) == "split" and len(getattr(node.value, "args", ())) > 1
        if is_splitter or called_name(node.value) in ("zip", "map", "filter", "product"):
            uses = [use for use in evidence.source.nodes(ast.Name) if use.id == name and use.lineno > node.lineno]
            loops = [loop for loop in evidence.source.nodes(ast.For) if loop.lineno > node.lineno]
            if len(uses) > 1 or any(name in names_read(part) for loop in loops for part in loop.body):
                return (
                    f"`{name}` to generator: wyczerpuje się po pierwszym użyciu i potem jest pusty. Zrób z niego listę."
                )
    return None


def one_object_many_times(evidence: Evidence) -> str | None:
    for node in evidence.source.nodes(ast.BinOp):
        if isinstance(node.op, ast.Mult) and ast.unparse(node.left) in ("[[]]", "[{}]", "[set()]"):
            return f"{quoted(node)} powtarza jeden i ten sam obiekt, więc wszystkie pozycje dzielą zawartość."
    for loop in evidence.source.nodes(ast.For):
        rebound = {ast.unparse(target) for node in find(loop, ast.Assign) for target in node.targets}
        changed = [node.value for node in find(loop, ast.Subscript) if isinstance(node.ctx, ast.Store)]
        changed += [node.target for node in find(loop, ast.AugAssign) if "predict" in ast.unparse(node.value)]
        appended = [each for call in find(loop, ast.Call) if called_name(call) == "append" for each in call.args]
        kept = {ast.unparse(part) for argument in appended for part in getattr(argument, "elts", [argument])}
        for name in kept & set(map(ast.unparse, changed)) - rebound - set(names_written(loop.target)):
            return (
                f"Lista dostaje wciąż ten sam obiekt `{name}`, który pętla potem zmienia. "
                "Dopisuj kopię albo nowy obiekt."
            )
    return None


def result_thrown_away(evidence: Evidence) -> str | None:
    for statement in evidence.source.nodes(ast.Expr):
        call = statement.value
        in_place = any(keyword.arg == "inplace" for keyword in getattr(call, "keywords", ()))
        if (name := called_name(call)) in RETURN_A_NEW_OBJECT - {"append"} and not in_place:
            return f"{name} w wierszu {statement.lineno} zwraca nowy obiekt, a kod nigdzie go nie zapisuje."
    return None


def overwritten_sum(evidence: Evidence) -> str | None:
    for loop in evidence.source.nodes(ast.For):
        for node in (each for each in loop.body if isinstance(each, ast.Assign)):
            name = ast.unparse(node.targets[0])
            start = evidence.source.assigned_to(name, loop.lineno)
            if start and ast.unparse(start) in ("0", "0.0") and name.isidentifier() and name not in names_read(loop):
                return f"Wiersz {node.lineno} nadpisuje `{name}` w każdym obrocie pętli, zamiast sumować (+=)."
    return None


def state_between_calls(evidence: Evidence) -> str | None:
    for function in evidence.source.functions:
        shared = {name for name in names_read(function) if name not in names_written(function)}
        if function is not evidence.source.function:
            defaults = zip(reversed(function.args.args), reversed(function.args.defaults), strict=False)
            shared |= {argument.arg for argument, default in defaults if isinstance(default, ast.List)}
        for call in find(function, ast.Call):
            name = getattr(getattr(call.func, "value", None), "id", None)
            if called_name(call) in ("append", "extend") and name in shared and _answers_differ(evidence):
                return f"Lista `{name}` powstaje raz, poza wywołaniem, więc zbiera też wyniki poprzednich wywołań."
    return None


def _answers_differ(evidence: Evidence) -> bool:
    return repr(evidence.ask(*evidence.arguments.values())) != repr(evidence.ask(*evidence.arguments.values()))


def caret_for_a_power(evidence: Evidence) -> str | None:
    for node in evidence.source.nodes(ast.BinOp):
        if isinstance(node.op, ast.BitXor) and ast.unparse(node.right) == "2":
            return f"Znak ^ w wierszu {node.lineno} nie potęguje: to bitowe XOR. Potęgę zapisuje się jako **."
    return None


def compared_with_none(evidence: Evidence) -> str | None:
    columns = {name for value in evidence.arguments.values() if isinstance(value, pd.DataFrame) for name in value}
    for node in evidence.source.nodes(ast.Compare):
        column = getattr(node.left, "attr", None) or getattr(getattr(node.left, "slice", None), "value", None)
        is_whole_column = column in columns and ast.unparse(getattr(node.left, "value", node)) in evidence.arguments
        if is_whole_column and ast.unparse(node.comparators[0]) in ("None", "'None'", "np.nan"):
            return f"Porównanie {quoted(node)} nie wykrywa pustych komórek. Znajduje je metoda .isna()."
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
    if name in source.definitions:
        return None
    if nested := [node for node in find(source.module, ast.FunctionDef) if node.name == name]:
        return f"W pliku brakuje funkcji {name}: jej definicja w wierszu {nested[0].lineno} jest wcięta w inny blok."
    if close := nearest(name, source.definitions, 0.85):
        return f"W pliku brakuje funkcji {name}. Jest za to {close}: przywróć pierwotną nazwę."
    return None


def work_at_the_top_level(evidence: Evidence) -> str | None:
    first, source = evidence.failure.problem.trace[0], evidence.source
    if isinstance(evidence.error, SyntaxError | ImportError) or not first.file.endswith(source.path.name):
        return None
    statement = next(node for node in source.module.body if node.lineno <= first.line <= (node.end_lineno or 0))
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
            return f"Ten krok korzysta z funkcji {name}, która sama nie zalicza testów. Popraw najpierw ją."
    return None


RULES = [
    unused_loop_variable,
    collected_after_the_loop,
    exhausted_generator,
    one_object_many_times,
    result_thrown_away,
    overwritten_sum,
    state_between_calls,
    caret_for_a_power,
    compared_with_none,
]
